//! Dapr: `dapr.io/v1alpha1`, Subscription `v2alpha1`. None of its kinds has a status.

use crate::prelude::*;

pub const KINDS: &[Kind] = &[kind(
    "dapr.io",
    "Component|Configuration|HTTPEndpoint|MCPServer|Resiliency|Subscription|WorkflowAccessPolicy",
    &Quiet,
)];

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_component_is_quiet() {
        object("dapr.io/v1alpha1 Component").is(Healthy);
    }
}
