//! Other tools' health checks, run unchanged by the built-in interpreters.

mod lua;
