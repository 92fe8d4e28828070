//! What a checker is told beside its rules.

use crate::policy::Policy;
use std::time::SystemTime;

#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    pub(crate) policy: Policy,
    pub(crate) now: Option<SystemTime>,
    pub(crate) keep_logs: bool,
    pub(crate) requires_rule: bool,
    /// For scripts that leave it open; unless set, they make the check only on live objects.
    pub(crate) checks_generation: Option<bool>,
    pub(crate) revision: Option<String>,
}
