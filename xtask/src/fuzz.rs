//! Runs the targets of `tests/fuzz` under libFuzzer, one on each core.

use crate::shell::{Run, cargo, root, target_dir};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

const DEFAULT_SECONDS: u32 = 60;

/// An input that needs more time or memory than this is a find.
const LIMITS: [&str; 4] = ["-max_len=4096", "-timeout=10", "-rss_limit_mb=2048", "-print_final_stats=1"];

/// How long each target runs.
#[derive(Clone, Copy)]
enum Effort {
    Seconds(u32),
    /// From a fixed seed and a new corpus, so that CI does not fail by chance.
    Seeded,
}

pub fn check() -> Result<()> {
    run_targets(&[], Effort::Seeded)
}

pub fn run(arguments: &[&str]) -> Result<()> {
    let seconds: Option<u32> = arguments.first().and_then(|first| first.parse().ok());
    let chosen = &arguments[usize::from(seconds.is_some())..];
    ensure!(seconds != Some(0), "give each target at least a second");
    run_targets(chosen, Effort::Seconds(seconds.unwrap_or(DEFAULT_SECONDS)))
}

fn run_targets(chosen: &[&str], effort: Effort) -> Result<()> {
    let program = build()?;
    let known = Command::new(&program).read()?;
    let known: Vec<&str> = known.lines().collect();
    ensure!(chosen.iter().all(|name| known.contains(name)), "the targets are {}", known.join(", "));

    let waiting = Mutex::new(if chosen.is_empty() { &known } else { chosen }.iter());
    let next = || waiting.lock().ok()?.next();
    let work = || {
        let results = std::iter::from_fn(next).map(|name| fuzz(&program, name, effort));
        results.filter_map(|result| Some(format!("{:#}", result.err()?))).collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism()?.get();
    let failures: Vec<String> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker does not panic")).collect()
    });
    ensure!(failures.is_empty(), "{}", failures.join("\n\n"));
    Ok(())
}

/// Only the workspace's crates are instrumented. Their dependencies are those that the tests are built with.
fn build() -> Result<PathBuf> {
    let mut runtime = cargo(&["build", "--package", "kubehale-fuzz", "--package", "libfuzzer-sys"]);
    runtime.args(["--features", "kubehale-fuzz/libfuzzer-sys"]).env("CXXFLAGS", "-O1");
    let runtime = built(&mut runtime, "libfuzzer-sys", "out_dir")?;
    let mut targets = cargo(&["build", "--workspace", "--test", "fuzz"]);
    targets.env("RUSTC_WORKSPACE_WRAPPER", root().join("tests/fuzz/rustc.sh")).env("KUBEHALE_LIBFUZZER", runtime);
    built(&mut targets, "kubehale-fuzz", "executable")
}

/// Runs a build, and gives the path that cargo tells under `key` for a package.
fn built(build: &mut Command, package: &str, key: &str) -> Result<PathBuf> {
    let messages = build.args(["--quiet", "--message-format", "json-render-diagnostics"]).read()?;
    let mut messages = messages.lines().filter(|line| line.contains(package)).flat_map(serde_json::from_str::<Value>);
    messages.find_map(|message| message[key].as_str().map(Into::into)).context("cargo did not tell what it built")
}

/// The corpus grows from run to run, beside the log and each input that failed.
fn fuzz(program: &Path, name: &str, effort: Effort) -> Result<()> {
    let (dir, bounds) = match effort {
        Effort::Seconds(seconds) => (target_dir().join("fuzz").join(name), vec![format!("-max_total_time={seconds}")]),
        Effort::Seeded => {
            let dir = target_dir().join("fuzz/seeded").join(name);
            _ = fs::remove_dir_all(&dir);
            (dir, ["-seed=1", "-runs=1000", "-reload=0"].map(String::from).into())
        }
    };
    fs::create_dir_all(&dir)?;
    let mut command = Command::new(program);
    command.args([name, "corpus"]).args(bounds).args(LIMITS);
    let status = command.current_dir(&dir).stderr(File::create(dir.join("log"))?).status()?;
    let log = String::from_utf8_lossy(&fs::read(dir.join("log"))?).into_owned();
    let after =
        |label: &str| log.rsplit_once(label).and_then(|(_, rest)| rest.split_whitespace().next()).unwrap_or("-");
    let outcome = if status.success() { "ok" } else { "FAILED" };
    println!("{name:<12}{outcome:<8}{:>9} runs {:>6} edges", after("number_of_executed_units:"), after(" cov:"));
    let is_progress =
        |line: &&str| ["#", "\t", "INFO:", "WARNING:", "stat::"].iter().any(|start| line.starts_with(start));
    let report: Vec<&str> = log.lines().filter(|line| !is_progress(line)).collect();
    ensure!(
        status.success(),
        "{name} failed; to repeat it, run in {}: {} {name} {}\n{}",
        dir.display(),
        program.display(),
        after("Test unit written to"),
        report.join("\n")
    );
    Ok(())
}
