//! Config Connector: every service under `cnrm.cloud.google.com` (`v1beta1`), and its operator.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[
    kind("*.cnrm.cloud.google.com", "*", &OrQuiet(READY)),
    kind("core.cnrm.cloud.google.com", "ConfigConnector|ConfigConnectorContext", &OPERATOR),
    kind("customize.core.cnrm.cloud.google.com", "*", &OPERATOR),
];

/// Every error is retried.
const READY: Conditions =
    ready("Ready").progressing("Creating|Updating|DependencyNotReady").terminating("Deleting|Deleted");
const OPERATOR: Shared =
    &(present("status.errors", Degraded), phase("status.healthy").healthy("true").degraded("false"));

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn resource() {
        let it = object("sql.cnrm.cloud.google.com/v1beta1 SQLInstance");
        it.when("Ready=True/UpToDate").is(Healthy);
        it.when("Ready=False/DependencyNotReady").is(Progressing);
        it.when("Ready=False/UpdateFailed: quota").is(Degraded).says("quota");
    }

    #[test]
    fn operator() {
        let it = object("core.cnrm.cloud.google.com/v1beta1 ConfigConnector");
        it.set("status.healthy", true).is(Healthy);
        it.set("status.healthy", false).is(Degraded);
        it.set("status", json!({"healthy": false, "errors": ["no key"]})).is(Degraded).says("no key");
    }
}
