//! Cassandra's operators: `cassandra.datastax.com/v1beta1`, K8ssandra's `v1alpha1` groups and `cassandra.rook.io/v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind(
        "cassandra.datastax.com",
        "CassandraDatacenter",
        &(Logic(|object| datacenter(object, object.at("status"))), owns("StatefulSet")),
    )
    .looks_up(WORKLOADS),
    kind("k8ssandra.io", "K8ssandraCluster", &Logic(cluster)).reads("spec.cassandra.datacenters.metadata.name"),
    kind(
        "control.k8ssandra.io",
        "CassandraTask|K8ssandraTask",
        &Run((alarm("Complete", Healthy), alarm("Failed|Invalid", Failed))),
    ),
    kind(
        "medusa.k8ssandra.io",
        "MedusaBackupJob|MedusaRestoreJob",
        &Run((present("status.finishTime", Healthy), present("status.failed", Failed))),
    ),
    kind("reaper.k8ssandra.io", "Reaper", SIDE_SERVICE).looks_up(WORKLOADS),
    kind("stargate.k8ssandra.io", "Stargate", SIDE_SERVICE).looks_up(WORKLOADS),
    kind("cassandra.rook.io", "Cluster", &Logic(racks)).reads("spec.datacenter.racks.members"),
];

const SIDE_SERVICE: Shared = &(ready("Ready").otherwise(Progressing), owns("Deployment|StatefulSet"));

const DATACENTER: &[Conditions] = &[
    ready("Ready").otherwise(Progressing).serving(),
    alarm("Stopped", Suspended),
    ready("Valid|Healthy").optional(),
    alarm(
        "Updating|ScalingUp|ScalingDown|ReplacingNodes|Resuming|RollingRestart|ResizingVolumes|Decommission",
        Progressing,
    ),
];

fn datacenter(object: &Object, status: Json<'_>) -> Verdict {
    let updating = (status.get("cassandraOperatorProgress").text() == "Updating")
        .then(|| Verdict::progressing().reason("Updating").message("the operator is updating the datacenter"));
    let conditions = DATACENTER.iter().filter_map(|wanted| wanted.check_in(object, status.get("conditions")));
    conditions.chain(updating).reduce(worse).unwrap_or_else(|| not_reported("its health"))
}

fn cluster(cluster: &Object) -> Verdict {
    let error = cluster.at("status.error").text();
    if !matches!(error, "" | "None") {
        return Verdict::degraded().reason("Error").message(error);
    }
    let wanted = cluster.at("spec.cassandra.datacenters").items().count();
    let reported = cluster.at("status.datacenters").entries();
    let missing = (reported.clone().count() < wanted).then(|| not_reported("on every datacenter"));
    let verdicts = reported.map(|(name, status)| {
        let mut verdict = datacenter(cluster, status.get("cassandra"));
        verdict.message = ["datacenter ", name, ": ", &verdict.message].concat();
        verdict
    });
    verdicts.chain(missing).reduce(worse).unwrap_or_else(|| not_reported("on a datacenter"))
}

fn racks(cluster: &Object) -> Verdict {
    let wanted = cluster.at("spec.datacenter.racks").items().map(|rack| rack.get("members").count());
    let sum =
        |key| cluster.at("status.racks").entries().map(|(_, rack)| rack.get(key).count()).fold(0, i64::saturating_add);
    let wanted = wanted.fold(0, i64::saturating_add).max(sum("members")).max(1);
    tally(wanted, sum("readyMembers"), wanted, wanted)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn datacenter() {
        let it = object("cassandra.datastax.com/v1beta1 CassandraDatacenter");
        it.when("Ready=True; Valid=True; Stopped=False").is(Healthy);
        it.when("Ready=True; ScalingUp=True").is(Progressing).serving(true);
        it.when("Ready=True").set("status.cassandraOperatorProgress", "Updating").is(Progressing);
        it.when("Ready=True; Valid=False: cannot shrink").is(Degraded).says("cannot shrink");
        it.when("Ready=False; Stopped=True").is(Suspended);
    }

    #[test]
    fn k8ssandra() {
        let named = |name| json!({"metadata": {"name": name}});
        let it = object("k8ssandra.io/v1alpha1 K8ssandraCluster")
            .set("spec.cassandra.datacenters", json!([named("east"), named("west")]))
            .set("status.datacenters.east.cassandra.conditions", conditions("Ready=True"));
        it.is(Progressing);
        let west = |text| it.set("status.datacenters.west.cassandra.conditions", conditions(text));
        west("Ready=False").is(Progressing).says("datacenter west");
        west("Ready=True").each_word("status.error", &[("None", Healthy), ("no such context", Degraded)]);

        object("control.k8ssandra.io/v1alpha1 CassandraTask").when("Complete=True; Failed=True").is(Failed);
        let backup =
            object("medusa.k8ssandra.io/v1alpha1 MedusaBackupJob").set("status.finishTime", "2025-01-01T00:00:00Z");
        backup.is(Healthy);
        backup.set("status.failed", json!(["web-0"])).is(Failed);
    }

    #[test]
    fn rook() {
        let it = object("cassandra.rook.io/v1alpha1 Cluster").set("spec.datacenter.racks", json!([{"members": 2}]));
        it.set("status.racks.a", json!({"members": 1, "readyMembers": 1})).is(Progressing).says("1 of 2");
        it.set("status.racks.a", json!({"members": 2, "readyMembers": 2})).is(Healthy);
    }
}
