//! `fuzz` lists the targets, and `fuzz TARGET ARGUMENT…` runs libFuzzer on one, in a directory that it may write to.

#[cfg(fuzzing)]
mod driver;
#[cfg(fuzzing)]
mod targets;

fn main() {
    #[cfg(fuzzing)]
    driver::run();
    #[cfg(not(fuzzing))]
    panic!("this is built and run by `cargo xtask fuzz`");
}
