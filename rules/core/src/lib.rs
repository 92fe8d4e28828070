//! The rule for Kubernetes' own kinds.
