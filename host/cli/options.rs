//! Flags that several commands share.

mod expression;
mod fetch;

use anyhow::Result;
use kubehale::{Binding, Checker, CheckerBuilder, Ignore, Object, Status};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const DEFAULT_CONFIG: &str = "kubehale.yaml";

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// The config file [default: $KUBEHALE_CONFIG, else ./kubehale.yaml if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// Use this rule (a file, oci://…@sha256:… or https://…@sha256:…) for its kinds, over all others; may be repeated
    #[arg(long, value_name = "MODULE")]
    rule: Vec<String>,

    /// Use the health checks of an argocd-cm, Argo CD's chart values, a resource_customizations
    /// directory, or a Flux Kustomization or HelmRelease; may be repeated
    #[arg(long, value_name = "FILE|DIR")]
    import: Vec<PathBuf>,

    /// Do not run if a CRD's rule is skipped, or only the generic rule matches a kind
    #[arg(long)]
    require_rule: bool,

    #[command(flatten)]
    fetching: fetch::FetchOptions,
}

impl RuleOptions {
    pub fn builder(&self) -> Result<CheckerBuilder> {
        let mut builder = self.fetching.apply(Checker::builder().user_cache().on_compile(super::output::compiling))?;
        if let Some(path) = self.config_file() {
            builder = builder.config_file(path)?;
        }
        for module in &self.rule {
            builder = builder.bind(Binding::module(module)?);
        }
        builder = self.import.iter().try_fold(builder, CheckerBuilder::import)?;
        builder.warnings().iter().for_each(|warning| super::output::warning(warning));
        Ok(builder.require_rule(self.require_rule))
    }

    fn config_file(&self) -> Option<PathBuf> {
        let from_environment =
            || std::env::var_os("KUBEHALE_CONFIG").filter(|path| !path.is_empty()).map(PathBuf::from);
        // A link that leads nowhere is a config that cannot be read, not the absence of one.
        let at_hand = || Path::new(DEFAULT_CONFIG).symlink_metadata().is_ok().then(|| DEFAULT_CONFIG.into());
        self.config.clone().or_else(from_environment).or_else(at_hand)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "What passes")]
pub struct JudgeOptions {
    /// Pass only what is healthy, and not what its rule calls tolerable
    #[arg(long)]
    strict: bool,

    /// Let these statuses pass too
    #[arg(long, value_name = "STATUS,…", value_delimiter = ',')]
    allow: Vec<Status>,

    /// Let these objects pass whatever their status; may be repeated
    #[arg(long, value_name = "TYPE[/NAME]", value_delimiter = ',')]
    ignore: Vec<Ignore>,

    /// Pass when there is no object to judge
    #[arg(long)]
    pub allow_empty: bool,

    #[command(flatten)]
    pub rules: RuleOptions,

    /// Fix the time that rules see
    #[arg(long, value_name = "RFC3339", value_parser = parse_time)]
    now: Option<SystemTime>,

    /// Show what rules log
    #[arg(long)]
    logs: bool,

    #[command(flatten)]
    pub expressions: expression::ExpressionOptions,
}

impl JudgeOptions {
    pub fn builder(&self) -> Result<CheckerBuilder> {
        let builder = self.expressions.apply(self.rules.builder()?)?.strict(self.strict).keep_logs(self.logs);
        let builder = self.allow.iter().copied().fold(builder, CheckerBuilder::allow);
        let builder = self.ignore.iter().cloned().fold(builder, CheckerBuilder::ignore);
        Ok(self.now.into_iter().fold(builder, CheckerBuilder::now))
    }
}

pub fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    let time = text.parse::<jiff::Timestamp>().ok().and_then(|time| time.try_into().ok());
    time.ok_or("write a time like 2026-09-01T12:00:00Z")
}

/// The objects of files and directories; `-` is standard input.
pub fn read_objects(paths: &[PathBuf]) -> Result<Vec<Object>> {
    let mut objects = Vec::new();
    for path in paths {
        let mut found = match path.as_os_str() == "-" {
            true => Object::read("<stdin>", std::io::stdin().lock())?,
            false => Object::read_path(path)?,
        };
        if objects.is_empty() { objects = found } else { objects.append(&mut found) }
    }
    Ok(objects)
}
