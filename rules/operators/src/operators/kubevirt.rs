//! KubeVirt (`kubevirt.io/v1`, and `v1beta1` of its other groups) and its data importer (`cdi.kubevirt.io/v1beta1`).

use crate::prelude::*;

const GROUP: &str = "kubevirt.io";
const CDI: &str = "cdi.kubevirt.io";

pub const KINDS: &[Kind] = &[
    // Its `observedGeneration` is that of the running guest, so it stays behind until a start or a restart.
    kind(GROUP, "VirtualMachine", &Logic(machine))
        .checks(Checks::ALL.skip_generation())
        .reads("spec.running|spec.runStrategy"),
    kind(GROUP, "VirtualMachineInstance", &Logic(instance)),
    kind(GROUP, "VirtualMachineInstanceReplicaSet", &REPLICATED),
    kind(GROUP, "VirtualMachineInstanceMigration", &Run(ENDS.progressing("Pending|Schedul*|*Target*|Running|*Sync*"))),
    kind(GROUP, "KubeVirt", &(OPENSHIFT, agrees("status.targetKubeVirtVersion", "status.observedKubeVirtVersion"))),
    kind("pool.kubevirt.io", "VirtualMachinePool", &REPLICATED),
    kind("clone.kubevirt.io", "VirtualMachineClone", &Run(ENDS.progressing("*InProgress|CreatingTargetVM"))),
    kind(
        "snapshot.kubevirt.io",
        "VirtualMachineSnapshot",
        &Run(ENDS.progressing("InProgress").message("status.error.message")),
    ),
    kind("snapshot.kubevirt.io", "VirtualMachineRestore", &Run((alarm("Failure", Failed), COMPLETE))),
    kind("export.kubevirt.io", "VirtualMachineExport", &EXPORT),
    kind("migrations.kubevirt.io", "MigrationPolicy", &Quiet),
    kind(
        "instancetype.kubevirt.io",
        "VirtualMachineClusterInstancetype|VirtualMachineClusterPreference|VirtualMachineInstancetype|\
         VirtualMachinePreference",
        &Quiet,
    ),
    kind(CDI, "DataVolume", &Logic(volume)),
    kind(CDI, "DataSource", &ready("Ready").progressing("*InProgress|*Scheduled|Pending")),
    kind(CDI, "DataImportCron", &ready("UpToDate").otherwise(Progressing)),
    kind(CDI, "CDI", &OPENSHIFT),
];

const ENDS: Phase = phase("status.phase").healthy("Succeeded").failed("Failed");
const COMPLETE: Phase = phase("status.complete").healthy("true").progressing("false");
const EXPORT: Phase = phase("status.phase").healthy("Ready|Skipped").progressing("Pending").terminating("Terminated");
const REPLICATED: Shared =
    &(alarm("ReplicaFailure", Degraded), replicas("spec.replicas", "status.readyReplicas").total("status.replicas"));
const GUEST: Conditions = ready("Ready").otherwise(Progressing).serving();
const PLACED: Conditions = ready("PodScheduled|Synchronized").optional();

const PRINTED: Phase = phase("status.printableStatus")
    .optional()
    .progressing("Migrating|Provisioning|Starting|Stopping|Waiting*")
    .suspended("Paused")
    .degraded("CrashLoopBackOff|DataVolumeError|Err*|ImagePullBackOff")
    .terminating("Terminating");

fn machine(machine: &Object) -> Verdict {
    let (running, strategy) = (machine.at("spec.running").as_bool(), machine.at("spec.runStrategy").text());
    let failure = alarm("Failure", Degraded).check(machine);
    let should_run = running == Some(true) || strategy == "Always";
    if machine.at("status.printableStatus").text() == "Stopped" && !should_run && failure.is_none() {
        let stopped = Verdict::suspended().reason("Stopped").message("the machine is stopped");
        let on_purpose = running == Some(false) || one_of("Halted|Manual", strategy);
        return if on_purpose { stopped.tolerable() } else { stopped };
    }
    let verdict = (alarm("Paused|RestartRequired", Suspended), PLACED, PRINTED, Current(GUEST)).judge(machine);
    failure.into_iter().fold(verdict, |verdict, failure| worse(failure, verdict))
}

fn instance(instance: &Object) -> Verdict {
    const STARTING: Phase = ENDS.progressing("Pending|Scheduled|Scheduling|WaitingForSync");
    match instance.at("status.phase").text() {
        "Succeeded" | "Failed" => Run(ENDS).judge(instance),
        "Running" => (alarm("Paused", Suspended), GUEST).judge(instance),
        _ => (PLACED, STARTING).judge(instance),
    }
}

fn volume(volume: &Object) -> Verdict {
    const FILLING: Phase = ENDS
        .progressing("*InProgress|*Scheduled|PVCBound|Pending*|WaitForFirstConsumer")
        .suspended("Paused|UploadReady");
    const WORKER: Conditions = ready("Running").optional().otherwise(Progressing).degraded("*Err*|*Failed|*BackOff");
    match volume.at("status.phase").text() {
        "Succeeded" => FILLING.judge(volume),
        // Nothing happens until a machine that uses it starts.
        "PendingPopulation" | "WaitForFirstConsumer" => FILLING.judge(volume).tolerable(),
        _ => (FILLING, WORKER).judge(volume),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn machine() {
        let state = |word| object("kubevirt.io/v1 VirtualMachine").set("status.printableStatus", word);
        let running = state("Running").when("Ready=True");
        running.is(Healthy);
        running.set("status.observedGeneration", 1).is(Progressing);
        running.set("status.observedGeneration", 1).when("Ready=True; RestartRequired=True").is(Suspended);
        state("Stopped").set("spec.runStrategy", "Halted").is(Suspended).tolerable(true);
        state("Stopped").set("spec.running", true).is(Progressing);
        state("ErrorPvcNotFound").is(Degraded);
    }

    #[test]
    fn instance() {
        let it = object("kubevirt.io/v1 VirtualMachineInstance");
        it.phase("Scheduling").when("PodScheduled=False/Unschedulable").is(Degraded);
        it.phase("Running").when("Ready=False").is(Progressing);
        it.phase("Running").when("Ready=True").is(Healthy);
        it.phase("Failed").is(Failed).finished(true);
    }

    #[test]
    fn data_volume() {
        let it = object("cdi.kubevirt.io/v1beta1 DataVolume");
        it.phase("ImportScheduled").when("Running=False/ContainerCreating").is(Progressing);
        it.phase("ImportInProgress").when("Running=False/Error: 404").is(Degraded).says("404");
        it.phase("WaitForFirstConsumer").is(Progressing).tolerable(true);
        it.phase("Succeeded").when("Running=False/Completed").is(Healthy);
    }
}
