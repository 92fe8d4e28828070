//! Flags that say what healthy means for every object.

use anyhow::{Result, bail};
use kubehale::{Binding, CheckerBuilder};
use serde_json::json;

/// What `--for` can name that only `wait` can see happen.
const EVENTS: [&str; 2] = ["create", "delete"];

#[derive(clap::Args)]
#[command(next_help_heading = "Expressions, which judge every object in place of its rule")]
pub struct ExpressionOptions {
    /// Healthy if this holds, as in Flux: "status.phase == 'Ready'"
    #[arg(long, value_name = "CEL", conflicts_with_all = ["success", "failure", "waits"])]
    current: Option<String>,

    /// Progressing if this holds; asked first
    #[arg(long, value_name = "CEL", requires = "current", conflicts_with_all = ["success", "failure", "waits"])]
    in_progress: Option<String>,

    /// Failed if this holds; asked before --current
    #[arg(long, value_name = "CEL", requires = "current", conflicts_with_all = ["success", "failure", "waits"])]
    failed: Option<String>,

    /// Healthy if this holds, as in Argo Workflows: 'status.phase = Running'; or jq:EXPRESSION
    #[arg(long, value_name = "CONDITION", conflicts_with = "waits")]
    success: Option<String>,

    /// Failed if this holds; asked before --success
    #[arg(long, value_name = "CONDITION", conflicts_with = "waits")]
    failure: Option<String>,

    /// As in kubectl wait: condition=TYPE[=STATUS] or jsonpath='{PATH}'[=VALUE], and for wait
    /// also create or delete; may be repeated
    #[arg(long = "for", value_name = "WHAT")]
    waits: Vec<String>,
}

impl ExpressionOptions {
    /// Whether `--for` names this event, `create` or `delete`, which no rule judges.
    pub fn waits_for(&self, event: &str) -> bool {
        self.waits.iter().any(|wanted| wanted.eq_ignore_ascii_case(event))
    }

    /// For the commands that look once.
    pub fn refuse_events(&self) -> Result<()> {
        match EVENTS.into_iter().find(|event| self.waits_for(event)) {
            Some(event) => bail!("only `kubehale wait` takes --for {event}"),
            None => Ok(()),
        }
    }

    pub fn apply(&self, builder: CheckerBuilder) -> Result<CheckerBuilder> {
        let Self { current, in_progress, failed, success, failure, waits } = self;
        let is_event = |wanted: &str| EVENTS.iter().any(|event| wanted.eq_ignore_ascii_case(event));
        let waits: Vec<&String> = waits.iter().filter(|wanted| !is_event(wanted)).collect();
        let (module, params) = if current.is_some() {
            ("builtin:cel", json!({"current": current, "inProgress": in_progress, "failed": failed}))
        } else if success.is_some() || failure.is_some() {
            ("builtin:condition", json!({"success": success, "failure": failure}))
        } else if !waits.is_empty() {
            ("builtin:condition", json!({"for": waits}))
        } else {
            return Ok(builder);
        };
        Ok(builder.bind_all(Binding::module(module)?.params(&params)?))
    }
}
