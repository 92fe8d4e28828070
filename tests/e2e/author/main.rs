//! A rule author's loop, with the real toolchains.

#[macro_use]
mod language;
mod c;
mod go;
mod javascript;
mod package;
mod python;
mod rust;
mod tutorial;
