//! Tells the program its own target.

fn main() -> Result<(), std::env::VarError> {
    println!("cargo::rustc-env=TARGET={}", std::env::var("TARGET")?);
    Ok(())
}
