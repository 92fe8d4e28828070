//! `cargo xtask bench [NAME…]`: measures speed and memory, and prints each figure beside its target.
//!
//! A benchmark is a module with `pub fn run(&mut Figures) -> Result<()>` and a line in [`BENCHMARKS`].
//! `kubehale_tests::Workdir` runs the `kubehale` that was built beside this program.

mod child;
mod controller;
mod figures;
mod languages;
mod live;
mod objects;
mod peers;
mod scale;
mod scripts;
mod served;
mod speed;
mod startup;
mod store;
mod timing;

use anyhow::{Context, Result, bail};
use figures::Figures;
use std::process::ExitCode;

type Benchmark = fn(&mut Figures) -> Result<()>;

#[rustfmt::skip]
const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("languages", languages::run),
    ("scripts", scripts::run),
    ("speed", speed::run),
    ("peers", peers::run),
    ("scale", scale::run),
    ("startup", startup::run),
    ("live", live::run),
    ("store", store::run),
    ("controller", controller::run),
];

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let Some(code) = child::serve(&arguments)? {
        return Ok(code);
    }
    let known: Vec<&str> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = arguments.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("there is no benchmark {unknown:?}; use any of {}", known.join(", "));
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so the figures mean nothing; use `cargo xtask bench`");
    }
    let mut figures = Figures::default();
    for (name, run) in BENCHMARKS {
        if arguments.is_empty() || arguments.iter().any(|wanted| wanted == name) {
            figures.begin(name);
            run(&mut figures).with_context(|| format!("the benchmark {name} failed"))?;
        }
    }
    Ok(if figures.all_met() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
