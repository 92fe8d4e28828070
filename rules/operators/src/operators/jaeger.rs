//! Jaeger Operator: `jaegertracing.io/v1`.

use crate::prelude::*;

// `Running` says only that the workloads were applied.
pub const KINDS: &[Kind] = &[kind(
    "jaegertracing.io",
    "Jaeger",
    &(phase("status.phase").healthy("Running").degraded("Failed"), owns("Deployment|DaemonSet")),
)
.looks_up(WORKLOADS)];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn jaeger() {
        let it = object("jaegertracing.io/v1 Jaeger");
        it.each_word("status.phase", &[("Running", Healthy), ("", Progressing), ("Failed", Degraded)]);
        it.phase("Running").beside(&workload("Deployment", 1, 2)).is(Progressing);
    }
}
