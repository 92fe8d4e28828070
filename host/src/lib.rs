//! Tells whether Kubernetes objects are healthy, and if not, why.
//!
//! The knowledge of each kind lives in a *rule*: a WebAssembly component that runs in a sandbox
//! under a fuel limit. A [`Checker`] binds rules to kinds and judges objects with them.
//!
//! ```
//! use kubehale::{Checker, Object, Status};
//!
//! let yaml = "
//! apiVersion: batch/v1
//! kind: Job
//! metadata: {name: migrate}
//! status: {conditions: [{type: Failed, status: 'True', reason: BackoffLimitExceeded}]}
//! ";
//! let checker = Checker::builder().build()?;
//! let report = checker.evaluate_all(&Object::read("job.yaml", yaml.as_bytes())?)?;
//! assert_eq!(report.status(), Status::Failed);
//! assert_eq!(report.outcomes()[0].reason(), "BackoffLimitExceeded");
//! # Ok::<(), kubehale::Error>(())
//! ```

#![warn(missing_docs)]
// The build with every feature is the one that finds dead code.
#![cfg_attr(not(feature = "kube"), allow(dead_code))]

mod binding;
mod builder;
mod checker;
mod condition;
mod config;
mod digest;
mod error;
mod event;
mod fetch;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub mod fuzzing;
mod import;
mod input;
mod json;
mod judge;
mod kind;
#[cfg(feature = "kube")]
mod live;
mod lookup;
mod object;
#[cfg(feature = "oci")]
mod oci;
mod outcome;
mod policy;
mod report;
mod rule;
mod rule_error;
mod sandbox;
mod settings;
mod status;
mod sync;
mod text;
mod yaml;

pub use binding::{Binding, Candidate, Level};
pub use builder::CheckerBuilder;
pub use checker::Checker;
pub use condition::Condition;
pub use digest::Digest;
pub use error::{Error, ErrorKind, Result};
pub use event::Event;
#[cfg(feature = "kube")]
pub use live::{Cluster, Monitor, Target, Wait};
pub use lookup::Lookups;
pub use object::{Object, ObjectRef};
#[cfg(feature = "oci")]
pub use oci::{Fetcher, Pin, Pulled};
pub use outcome::{Cause, Outcome, RuleInfo};
pub use policy::Ignore;
pub use report::Report;
pub use rule::{KindMatch, Manifest, Rule};
pub use rule_error::{RuleError, RuleErrorKind};
pub use status::Status;
