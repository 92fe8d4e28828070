//! A rule author's loop, with the real toolchains.

#[macro_use]
mod language;
mod c;
mod go;
mod package;
mod rust;
mod tutorial;
