//! Spot's Ocean CD: `spot.io/v1beta1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("spot.io", "SpotDeployment", &(alarm("InvalidSpec", Failed), PROGRESS, PHASE))];

const PROGRESS: Conditions = ready("Progressing").optional().suspended("*Paused");
const PHASE: Phase =
    phase("status.phase").healthy("Healthy").progressing("Progressing").suspended("Paused").degraded("Degraded");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn deployment() {
        let it = object("spot.io/v1beta1 SpotDeployment");
        it.phase("Healthy").is(Healthy);
        it.phase("Paused").is(Suspended);
        it.phase("Degraded").when("Progressing=False/RolloutAborted: aborted").is(Degraded).says("aborted");
        it.phase("Degraded").when("InvalidSpec=True").is(Failed);
    }
}
