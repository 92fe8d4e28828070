//! Coralogix Operator: `coralogix.com/v1alpha1` and `v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind(
    "coralogix.com",
    "AICustomEvaluation|AIEvaluation|Alert|AlertScheduler|AlertSet|ApiKey|ArchiveLogsTarget|ArchiveMetricsTarget|\
     Connector|CustomEnrichment|CustomRole|Dashboard|DashboardsFolder|Enrichment|Events2Metric|GlobalRouter|Group|\
     IPAccess|Integration|OutboundWebhook|Preset|QuotaAllocationRuleSet|RecordingRuleGroupSet|RuleGroup|SLO|Scope|\
     TCOLogsPolicies|TCORumPolicies|TCOTracesPolicies|View|ViewFolder",
    &ready("RemoteSynced"),
)];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn alert() {
        let it = object("coralogix.com/v1beta1 Alert");
        it.when("RemoteSynced=True/RemoteSyncedSuccessfully").is(Healthy);
        it.when("RemoteSynced=True@1").is(Progressing);
        it.when("RemoteSynced=False/RemoteCreationFailed: bad query").is(Degraded).says("bad query");
    }
}
