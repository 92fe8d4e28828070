//! `kubehale test`

mod argo;
mod case;
mod expectation;
mod mistakes;
mod report;
mod trial;

use super::{CASES_FILE, MANIFEST_FILE, RULE_FILE, build, language};
use crate::cli::{Exit, output};
use anyhow::{Result, ensure};
use kubehale::Rule;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// The rule's directory, or one with Argo CD's health_test.yaml files in or below it
    #[arg(default_value = ".")]
    dir: PathBuf,

    /// The rule to test [default: DIR/rule.wasm, which is built if it is not there]
    #[arg(long, value_name = "FILE.wasm")]
    rule: Option<PathBuf>,

    /// The cases to run; may be repeated [default: DIR/cases.yaml]
    #[arg(long, value_name = "FILE")]
    cases: Vec<PathBuf>,

    /// Run only the cases whose name holds this text
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// Show what the rule logs in passing cases too
    #[arg(long)]
    logs: bool,

    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

pub fn run(mut arguments: Arguments) -> Result<Exit> {
    if arguments.cases.is_empty() {
        let suites = argo::suites(&arguments.dir)?;
        if !suites.is_empty() {
            return argo::run(&suites, &arguments);
        }
        arguments.cases.push(arguments.dir.join(CASES_FILE));
    }
    let mut cases = Vec::new();
    for file in &arguments.cases {
        cases.append(&mut case::read(file)?);
    }
    if let Some(text) = &arguments.filter {
        cases.retain(|case| case.name.contains(text));
        ensure!(!cases.is_empty(), "no case has {text:?} in its name");
    }
    let rule = match &arguments.rule {
        Some(file) => Rule::from_file(file, None)?,
        None => built_rule(&arguments.dir, arguments.strict)?,
    };

    let trials = trial::run_all(&rule, &cases)?;
    output::print(|out| report::write(&trials, arguments.logs, out))?;
    Ok(Exit::of(trials.iter().all(|trial| trial.passes() && (!arguments.strict || trial.warnings.is_empty()))))
}

/// An existing rule is not built again: these are the bytes that will be pushed, and they may
/// have come from `build --component`.
fn built_rule(dir: &Path, strict: bool) -> Result<Rule> {
    let file = dir.join(RULE_FILE);
    if !file.exists() {
        return build::build(dir, None, &file);
    }
    let rule = Rule::from_file(&file, None)?;
    let manifest = dir.join(MANIFEST_FILE);
    ensure!(
        !manifest.exists() || rule.manifest() == Some(&language::manifest(dir)?),
        "{} or its script has changed since {} was built; run `kubehale build` again",
        manifest.display(),
        file.display()
    );
    if let Some(source) = newer_source(dir, &file) {
        let advice = format!("{} is newer than {}; run `kubehale build` again", source.display(), file.display());
        ensure!(!strict, advice);
        output::warning(&advice);
    }
    Ok(rule)
}

fn newer_source(dir: &Path, rule: &Path) -> Option<PathBuf> {
    const SOURCE_ENDINGS: [&str; 9] = ["rs", "go", "c", "h", "py", "js", "ts", "lua", "cel"];
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    // A checkout writes a committed rule and its source in any order.
    let built = modified(rule)? + Duration::from_secs(2);
    let entries = [dir.to_owned(), dir.join("src")].into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    entries.map(|entry| entry.path()).find(|path| {
        path.extension().is_some_and(|ending| SOURCE_ENDINGS.iter().any(|known| ending == *known))
            && modified(path).is_some_and(|changed| changed > built)
    })
}
