//! PodDisruptionBudget.

use crate::not_reported;
use crate::text::counted;
use kubehale_sdk::{Object, Verdict};

/// A budget that is met is healthy even if it allows no disruption, which is a documented use.
pub fn judge(budget: &Object) -> Verdict {
    if let Some(failure) = budget.condition("DisruptionAllowed").filter(|allowed| allowed.reason == "SyncFailed") {
        return Verdict::degraded().because(failure);
    }
    // A new budget's counters are all zero, which would read as met.
    if budget.observed_generation().is_none_or(|observed| observed <= 0) {
        return not_reported();
    }
    let count = |key| budget.json().get("status").get(key).count();
    let (healthy, needed) = (count("currentHealthy"), count("desiredHealthy"));
    let message = format!("{} healthy, {needed} needed", counted(healthy, "pod"));
    if healthy >= needed {
        let allowed = counted(count("disruptionsAllowed"), "disruption");
        Verdict::healthy().reason("BudgetMet").message(format!("{message}; allows {allowed}"))
    } else if budget.at("status.expectedPods").as_i64() == Some(0) {
        // As beside a workload that is scaled to zero: there is nothing to protect.
        Verdict::degraded().reason("NoPods").message(format!("selects no pods, {needed} needed")).tolerable()
    } else {
        Verdict::degraded().reason("InsufficientPods").message(message)
    }
}
