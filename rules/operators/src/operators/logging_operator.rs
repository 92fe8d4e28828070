//! Logging operator: the flows and outputs of `logging.banzaicloud.io/v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind(
    "logging.banzaicloud.io",
    "ClusterFlow|ClusterOutput|Flow|Output|SyslogNGClusterFlow|SyslogNGClusterOutput|SyslogNGFlow|\
         SyslogNGOutput",
    &(Reading("status.problems", problem), VALIDATED),
)];

/// An output that no flow uses is not active, which is no fault.
const VALIDATED: Phase = phase("status.active").healthy("true|false");

fn problem(object: &Object) -> Option<Verdict> {
    let first = object.at("status.problems").items().next()?;
    Some(Verdict::degraded().reason("Problems").message(first.text()))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn output() {
        let it = object("logging.banzaicloud.io/v1beta1 Output");
        it.is(Progressing);
        it.set("status.active", false).is(Healthy);
        it.set("status", json!({"active": true, "problems": ["no such secret"]})).is(Degraded).says("no such secret");
    }
}
