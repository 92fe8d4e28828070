//! How rules in registries and on web servers are named, trusted and pinned. `oci` moves them.

#![cfg_attr(not(feature = "oci"), allow(dead_code, unused_imports))]

mod file;
mod lock;
mod reference;
mod remote;
mod settings;
mod trust;

pub(crate) use file::write_atomically;
pub(crate) use lock::{LOCK_FILE_NAME, LockFile};
pub(crate) use reference::{Reference, Repository, is_loopback, is_tag, normal_host, split_port};
pub(crate) use remote::{Remote, without_secrets};
pub(crate) use settings::{FetchSettings, Mirror, Mirrored, Observer, Pem, Server, Trust};
pub(crate) use trust::Annotated;
