//! One module for each operator, with its `KINDS`. A `mod` line here is all that registers it.

pub(crate) const ALL: &[&[crate::kind::Kind]] = include!(concat!(env!("OUT_DIR"), "/kinds.rs"));

mod argo_rollouts;
mod cert_manager;
mod cluster_api;
mod crossplane;
mod flux;
mod gateway_api;
mod knative;
mod openshift;
mod prometheus;
