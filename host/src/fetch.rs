//! Rules in registries and on web servers: where they may come from, and how they get here.

mod reference;
mod remote;
mod trust;

pub(crate) use reference::{Reference, Repository};
pub(crate) use remote::Remote;
pub(crate) use trust::{Annotated, Trust};

use crate::{Error, Result, Rule};

#[derive(Debug, Clone, Default)]
pub(crate) struct FetchSettings {
    pub(crate) trust: Vec<Trust>,
}

pub(crate) fn load(_: &FetchSettings, remote: &Remote) -> Result<Rule> {
    Err(Error::rule(format_args!("cannot fetch {remote}: this build of kubehale cannot fetch rules")))
}
