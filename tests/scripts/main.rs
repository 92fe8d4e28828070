//! Other tools' health checks, run unchanged by the built-in interpreters.

mod authoring;
mod binding;
mod expressions;
mod imports;
mod lua;
mod objects;
