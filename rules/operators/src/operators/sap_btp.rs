//! SAP BTP service operator: `services.cloud.sap.com/v1`.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind("services.cloud.sap.com", "ServiceBinding|ServiceInstance", &SERVICE)];

/// `Succeeded` is about the last operation. `Ready` stays true after an update that failed.
const SERVICE: Shared = &(
    alarm("Failed", Degraded),
    ready("Succeeded").progressing("*InProgress|Blocked"),
    ready("Ready").otherwise(Progressing).of_any_generation().serving(),
    alarm("CredRotationInProgress", Progressing),
);

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn instance() {
        let it = object("services.cloud.sap.com/v1 ServiceInstance");
        it.when("Succeeded=True; Ready=True").is(Healthy);
        it.when("Succeeded=True@1; Ready=True@1").is(Progressing);
        it.when("Succeeded=False/CreateInProgress; Ready=False").is(Progressing);
        it.when("Succeeded=False/UpdateFailed: no such plan; Ready=True").is(Degraded).says("plan").serving(true);
    }
}
