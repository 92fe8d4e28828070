//! `check` and `wait` against a real control plane.
