//! Trivy Operator: `aquasecurity.github.io/v1alpha1`. A report's findings are about another object.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind(
    "aquasecurity.github.io",
    "ClusterComplianceReport|ClusterConfigAuditReport|ClusterInfraAssessmentReport|\
         ClusterRbacAssessmentReport|ClusterSbomReport|ClusterVulnerabilityReport|ConfigAuditReport|\
         ExposedSecretReport|InfraAssessmentReport|RbacAssessmentReport|SbomReport|VulnerabilityReport",
    &Quiet,
)];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_report_that_awaits_its_schedule_is_quiet() {
        object("aquasecurity.github.io/v1alpha1 ClusterComplianceReport").is(Healthy);
    }
}
