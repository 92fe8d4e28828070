//! Camel K: `camel.apache.org/v1`.

use crate::prelude::*;

const GROUP: &str = "camel.apache.org";

pub const KINDS: &[Kind] = &[
    kind(GROUP, "Integration|Pipe", &(READY, PHASE)),
    kind(GROUP, "CamelCatalog|IntegrationKit|IntegrationPlatform", &PHASE),
    kind(GROUP, "IntegrationProfile|Kamelet", &(Quiet, phase("status.phase").degraded("Error").optional())),
    kind(GROUP, "Build", &Run(BUILD)),
];

const READY: Conditions =
    ready("Ready").otherwise(Progressing).degraded("Error|InitializationFailed|LastJobFailed|UnsupportedLanguage");

/// At `Build Complete` it waits to be deployed by hand.
const PHASE: Phase = phase("status.phase")
    .healthy("Running|Ready")
    .progressing("Initialization|Waiting For *|Build*|Deploying|Undeploying|Creating|Warming|CreateCatalog")
    .suspended("Build Complete")
    .degraded("Error");

/// A `Failed` build is tried again; `Error` is what it comes to in the end.
const BUILD: Phase = phase("status.phase")
    .message("status.error")
    .healthy("Succeeded")
    .progressing("Initialization|Scheduling|Pending|Running")
    .degraded("Failed")
    .failed("Error|Interrupted");

#[test]
fn integration() {
    use crate::testing::*;
    let it = object("camel.apache.org/v1 Integration");
    it.phase("Building Kit").is(Progressing);
    it.phase("Build Complete").is(Suspended);
    it.phase("Running").when("Ready=False/DeploymentProgressing").is(Progressing);
    it.phase("Running").when("Ready=True; CronJobAvailable=False").is(Healthy);
    it.phase("Error").when("Ready=False/Error: back-off").is(Degraded).says("back-off");
    let build = object("camel.apache.org/v1 Build");
    build.phase("Failed").is(Degraded);
    build.phase("Error").set("status.error", "no artifact").is(Failed).says("no artifact");
}
