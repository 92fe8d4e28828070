//! The types of `wit/rule.wit`. wasmtime checks them against each component as it is loaded.

use wasmtime::component::{ComponentType, Lift};

pub(super) type Evaluated = (Result<Verdict, String>,);
pub(super) type Checked = (Result<(), String>,);

#[derive(Debug, Clone, Copy, ComponentType, Lift)]
#[component(enum)]
#[repr(u8)]
#[allow(dead_code, reason = "wasmtime makes the variants from their numbers")]
pub(crate) enum Status {
    #[component(name = "healthy")]
    Healthy,
    #[component(name = "progressing")]
    Progressing,
    #[component(name = "suspended")]
    Suspended,
    #[component(name = "degraded")]
    Degraded,
    #[component(name = "failed")]
    Failed,
    #[component(name = "terminating")]
    Terminating,
    #[component(name = "unknown")]
    Unknown,
}

impl From<Status> for crate::Status {
    fn from(status: Status) -> Self {
        match status {
            Status::Healthy => Self::Healthy,
            Status::Progressing => Self::Progressing,
            Status::Suspended => Self::Suspended,
            Status::Degraded => Self::Degraded,
            Status::Failed => Self::Failed,
            Status::Terminating => Self::Terminating,
            Status::Unknown => Self::Unknown,
        }
    }
}

#[derive(Debug, ComponentType, Lift)]
#[component(record)]
pub(crate) struct Cause {
    #[component(name = "api-version")]
    pub(crate) api_version: String,
    pub(crate) kind: String,
    pub(crate) name: String,
    pub(crate) message: String,
}

#[derive(Debug, ComponentType, Lift)]
#[component(record)]
pub(crate) struct Verdict {
    pub(crate) status: Status,
    pub(crate) reason: String,
    pub(crate) message: String,
    pub(crate) serving: bool,
    pub(crate) tolerable: bool,
    pub(crate) finished: bool,
    #[component(name = "recheck-after")]
    pub(crate) recheck_after: Option<u32>,
    pub(crate) causes: Vec<Cause>,
}

impl Verdict {
    pub(super) fn text_bytes(&self) -> usize {
        let of_cause =
            |cause: &Cause| cause.api_version.len() + cause.kind.len() + cause.name.len() + cause.message.len();
        self.reason.len() + self.message.len() + self.causes.iter().map(of_cause).sum::<usize>()
    }
}

#[derive(Debug, ComponentType, Lift)]
#[component(variant)]
pub(super) enum Selection {
    #[component(name = "named")]
    Named(String),
    #[component(name = "labelled")]
    Labelled(String),
    #[component(name = "owned-by")]
    OwnedBy(String),
}

impl Selection {
    pub(super) fn text(&self) -> &str {
        let (Self::Named(text) | Self::Labelled(text) | Self::OwnedBy(text)) = self;
        text
    }
}
