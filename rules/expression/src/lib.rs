//! What the rules `cel` and `condition` share. Not a rule itself.

pub mod float;
mod mistake;
mod parsed;
pub mod text;
pub mod time;

pub use mistake::Mistake;
pub use parsed::Parsed;
