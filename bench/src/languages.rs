//! The example rule in each language: its size, first compile, fuel and time per object.

use crate::figures::Figures;
use crate::objects::{custom, texts};
use crate::timing::micros_each;
use anyhow::{Result, ensure};
use kubehale::{Binding, Checker, Rule, Status};
use kubehale_tests::{Workdir, build_dir, repo};
use std::path::Path;
use std::time::Instant;

const OBJECTS: usize = 40;

pub fn run(figures: &mut Figures) -> Result<()> {
    let examples = repo("examples/widget");
    let mut names = Vec::new();
    for entry in std::fs::read_dir(&examples)? {
        names.extend(entry?.file_name().into_string());
    }
    names.retain(|name| name != "rust" && examples.join(name).join("rule.yaml").exists());
    names.sort();

    let rust = measure(figures, "rust", &Rule::from_file(examples.join("rust/rule.wasm"), None)?)?;
    figures.show("  time per object", rust, "µs");
    for name in names {
        let Some(rule) = build(&examples.join(&name))? else {
            eprintln!("{name}: not measured, because its toolchain is not installed");
            continue;
        };
        let micros = measure(figures, &name, &rule)?;
        match name.as_str() {
            "js" | "ts" => figures.at_most("  time per object", micros, 500.0, "µs"),
            "go" | "python" => figures.at_most("  time per object", micros, 2_000.0, "µs"),
            _ => figures.show("  time per object", micros, "µs"),
        }
        if name == "c" {
            figures.at_most("  over Rust's", micros / rust, 2.0, "times");
        }
    }
    Ok(())
}

/// `None` if the toolchain is missing.
fn build(example: &Path) -> Result<Option<Rule>> {
    let dir = Workdir::new().env("CARGO_TARGET_DIR", build_dir().join("test-rules"));
    let built = dir.kubehale(&format!("build '{}' --out rule.wasm", example.display()));
    if built.stderr.contains("is not on PATH") {
        return Ok(None);
    }
    ensure!(built.code == Some(0), "cannot build {}:\n{}", example.display(), built.stderr);
    Ok(Some(Rule::from_file(dir.path("rule.wasm"), None)?))
}

/// Shows what has no target, and gives the microseconds per object.
fn measure(figures: &mut Figures, name: &str, rule: &Rule) -> Result<f64> {
    figures.show(&format!("{name}: size"), rule.bytes().len() as f64 / 1024.0, "KiB");
    let checker = Checker::builder().bind(Binding::new(rule.clone())).build()?;
    let start = Instant::now();
    checker.compile(rule)?;
    figures.show("  first compile", start.elapsed().as_secs_f64() * 1e3, "ms");

    let objects = texts(OBJECTS, |n| custom("acme.example/v1", "Widget", n));
    let mut fuel = 0;
    for object in &objects {
        let outcome = checker.evaluate(object)?;
        ensure!(outcome.error().is_none() && outcome.status() != Status::Unknown, "{name}: {outcome:?}");
        fuel += outcome.fuel();
    }
    figures.show("  fuel per object", fuel as f64 / OBJECTS as f64, "");
    micros_each(&objects, |object| Ok(checker.evaluate(object)?))
}
