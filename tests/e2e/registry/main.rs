//! Publishing and fetching rules, with a real registry, oras and cosign.

mod access;
mod air_gap;
mod annotation;
mod faults;
mod live;
mod lock;
mod protocol;
mod publish;
mod signatures;
mod support;
