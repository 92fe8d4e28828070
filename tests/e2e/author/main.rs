//! A rule author's loop, with real toolchains.
