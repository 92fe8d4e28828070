//! A rule author's loop, with the real toolchains.

#[macro_use]
mod language;
mod package;
mod rust;
