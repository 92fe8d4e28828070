//! The worst few pods of a workload, and what they do to its verdict.

use crate::text::detailed;
use crate::trouble::{Severity, Trouble};
use kubehale_sdk::{Cause, Object, Status, Verdict};

const MAX_NAMED_PODS: usize = 3;

/// Worst first; of equals, the first that was added.
#[derive(Default)]
pub struct Findings(Vec<Finding>);

struct Finding {
    severity: Severity,
    reason: String,
    cause: Cause,
}

impl Findings {
    /// The troubles of those pods that still count towards their workload.
    pub fn of(pods: impl Iterator<Item = Object>) -> Self {
        let mut findings = Self::default();
        pods.filter(is_active).for_each(|pod| findings.examine(&pod));
        findings
    }

    pub fn examine(&mut self, pod: &Object) {
        if let Some(trouble) = Trouble::of(pod) {
            self.add(pod, &trouble);
        }
    }

    pub fn add(&mut self, pod: &Object, trouble: &Trouble<'_>) {
        let rank = self.0.iter().take_while(|finding| finding.severity >= trouble.severity).count();
        if rank < MAX_NAMED_PODS {
            let cause = Cause::new("v1", "Pod", pod.name(), trouble.describe());
            self.0.insert(rank, Finding { severity: trouble.severity, reason: trouble.reason.to_owned(), cause });
            self.0.truncate(MAX_NAMED_PODS);
        }
    }

    /// Names the pods, and lets a broken one worsen the status and give the reason.
    pub fn worsen(self, mut verdict: Verdict) -> Verdict {
        let takes_over = |worst: &&Finding| match verdict.status {
            Status::Progressing => worst.severity > Severity::Starting,
            Status::Degraded => worst.severity > Severity::Broken,
            _ => false,
        };
        if let Some(worst) = self.0.first().filter(takes_over) {
            verdict.status = worst.severity.status();
            verdict.reason.clone_from(&worst.reason);
            verdict.message = detailed(&verdict.message, &worst.cause.message);
        }
        self.explain(verdict)
    }

    /// Names the pods, and changes nothing else.
    pub fn explain(self, mut verdict: Verdict) -> Verdict {
        verdict.causes.extend(self.0.into_iter().map(|finding| finding.cause));
        verdict
    }
}

/// Controllers replace a pod that has ended or is being deleted, so its state says nothing of theirs.
pub fn is_active(pod: &Object) -> bool {
    pod.at("metadata.deletionTimestamp").is_empty() && !matches!(pod.at("status.phase").text(), "Failed" | "Succeeded")
}
