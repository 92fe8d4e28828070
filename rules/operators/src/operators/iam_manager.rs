//! Keiko's iam-manager: `iammanager.keikoproj.io/v1alpha1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("iammanager.keikoproj.io", "Iamrole", &STATE)];

const STATE: Phase = phase("status.state")
    .message("status.errorDescription")
    .healthy("Ready")
    .degraded("Error|PolicyNotAllowed|RoleNameNotAvailable|RolesMaxLimitReached");

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn role() {
        let it = object("iammanager.keikoproj.io/v1alpha1 Iamrole");
        it.set("status.state", "Ready").is(Healthy);
        it.set("status", json!({"state": "Error", "errorDescription": "denied"})).is(Degraded).says("denied");
    }
}
