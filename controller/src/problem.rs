//! What went wrong with a request, in one line for the log.

use kube::core::Status;
use std::error::Error;

/// kube's own text for a refusal ends in a dump of the whole `Status`. `if_forbidden` is the way out of a 403.
pub fn describe(error: &(dyn Error + 'static), if_forbidden: &str) -> String {
    let causes = || std::iter::successors(Some(error), |&error| error.source());
    match causes().find_map(|cause| cause.downcast_ref::<Box<Status>>()) {
        Some(status) if status.code == 403 => format!("{}; {if_forbidden}", status.message),
        Some(status) => format!("the API server answers {}: {}", status.code, status.message.trim()),
        None => causes().last().unwrap_or(error).to_string(),
    }
}

/// For the rights that the chart always grants.
pub const AS_THE_CHART_DOES: &str = "grant that, as the chart's ClusterRole does";
