//! Kiali operator: `kiali.io/v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("kiali.io", "Kiali|OSSMConsole", &ANSIBLE)];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn kiali() {
        let it = object("kiali.io/v1alpha1 Kiali");
        it.when("Running=True/Successful").is(Healthy);
        it.when("Running=True/Running; Successful=True").is(Progressing);
        it.when("Running=False; Failure=True/Failed: bad version").is(Degraded).says("bad version");
    }
}
