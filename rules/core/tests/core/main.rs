//! The core rule's verdicts, one module for each family of kinds.

mod batch;
mod cluster;
mod deployment;
mod pod;
mod properties;
mod storage;
mod support;
mod workloads;
