//! Kubeflow: training jobs and notebooks of `kubeflow.org/v1`, Katib's `v1beta1`, `trainer.kubeflow.org/v1alpha1`.

use crate::prelude::*;

const GROUP: &str = "kubeflow.org";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "JAXJob|MPIJob|PaddleJob|PyTorchJob|TFJob|XGBoostJob", &JOB),
    kind(GROUP, "Experiment|Trial", &JOB),
    kind(GROUP, "Notebook", &Logic(notebook)).looks_up(WORKLOADS),
    kind("trainer.kubeflow.org", "TrainJob", &JOB),
    kind("trainer.kubeflow.org", "ClusterTrainingRuntime|TrainingRuntime", &Quiet),
];

const JOB: Shared = &Run((
    alarm("Succeeded|Complete|EarlyStopped", Healthy),
    alarm("Failed|Killed|MetricsUnavailable", Failed),
    alarm("Suspended", Suspended),
    alarm("Restarting", Progressing),
));

fn notebook(notebook: &Object) -> Verdict {
    if let Some(stopped) = Resting(annotated("kubeflow-resource-stopped", "*", Suspended)).check(notebook) {
        return stopped;
    }
    let ready = notebook.at("status.readyReplicas").count();
    let container = phase("status.containerState.waiting.reason")
        .message("status.containerState.waiting.message")
        .degraded("*BackOff|Err*|*Error|InvalidImageName")
        .optional();
    (container, owns("StatefulSet")).check(notebook).into_iter().fold(tally(1, ready, 1, 1), worse)
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn training() {
        let it = object("kubeflow.org/v1 PyTorchJob");
        it.when("Created=True; Running=True").is(Progressing);
        it.when("Created=True; Running=False; Succeeded=True").is(Healthy).finished(true);
        it.when("Created=True; Failed=True: worker exited").is(Failed).says("worker exited");
        it.when("Created=True; Suspended=True").is(Suspended);
        object("trainer.kubeflow.org/v1alpha1 TrainJob").when("Suspended=False; Complete=True").is(Healthy);
    }

    #[test]
    fn notebook() {
        let it = object("kubeflow.org/v1 Notebook");
        it.set("status.readyReplicas", 1).is(Healthy);
        it.set("status.containerState.waiting.reason", "ContainerCreating").is(Progressing);
        it.set("status.containerState.waiting.reason", "ImagePullBackOff").is(Degraded);
        it.annotated("kubeflow-resource-stopped", "2025-01-01T00:00:00Z").is(Suspended).tolerable(true);
    }
}
