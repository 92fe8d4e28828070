use crate::language::Language;

pub const RUST: Language = Language {
    name: "rust",
    example: "rust",
    source: "src/lib.rs",
    checks: &["cargo fmt --check", "cargo clippy --all-targets -- -D warnings", "cargo test"],
    install_command: "rustup target add wasm32-unknown-unknown",
    guest: include_str!("guests/guest.rs"),
    prints_and_tells_time: false,
};

language_tests!(RUST);
language_tests!(RUST, builds_reproducibly);
