//! MinIO Operator: `minio.min.io/v2` and `sts.min.io/v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("minio.min.io", "Tenant", &(Logic(tenant), owns("StatefulSet"))).looks_up(WORKLOADS),
    kind("sts.min.io", "PolicyBinding", &Quiet),
];

/// The state is a sentence: a step, a known fault, or the text of any other error.
const FAULTS: &str = "Statefulset not controlled by operator|Another MinIO Tenant already exists*|\
    Tenant credentials are not set properly|Different versions across MinIO Pools|Pool Decommissioning Not Allowed|\
    Can't *|*cannot *|*must *|*not found*|*invalid*|*rror*|*ailed*";

fn tenant(tenant: &Object) -> Verdict {
    match tenant.at("status.currentState").text() {
        "" => not_reported("status.currentState"),
        "Initialized" => {
            let drives = phase("status.healthStatus").message("status.healthMessage").degraded("yellow|red").optional();
            let verdict = drives.check(tenant).unwrap_or_else(|| Verdict::healthy().reason("Initialized"));
            verdict.serving(tenant.at("status.healthStatus").text() != "red")
        }
        fault if one_of(FAULTS, fault) => Verdict::degraded().reason("Error").message(fault),
        step => Verdict::progressing().reason("NotInitialized").message(step),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn tenant() {
        let it = object("minio.min.io/v2 Tenant");
        it.each_word(
            "status.currentState",
            &[
                ("Initialized", Healthy),
                ("|Provisioning initial users|Waiting for KES TLS Certificate|Restarting MinIO", Progressing),
                ("Different versions across MinIO Pools|secrets \"env\" not found", Degraded),
            ],
        );
        let up = it.set("status.currentState", "Initialized");
        up.set("status.healthStatus", "yellow")
            .set("status.healthMessage", "Healing")
            .is(Degraded)
            .says("Healing")
            .serving(true);
        up.set("status.healthStatus", "red").is(Degraded).serving(false);
    }
}
