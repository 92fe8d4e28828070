//! `new`, `build --component`, `test` and `inspect`, on committed components.

mod build;
mod new;
mod test;
