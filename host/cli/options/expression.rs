//! Flags that say what healthy means for every object.

use anyhow::{Result, bail};
use kubehale::{Binding, CheckerBuilder};
use serde_json::{Value, json};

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
    /// `create` or `delete`, if a wait is for that alone. With an expression, `create` adds nothing:
    /// an object that is missing does not pass.
    pub fn event(&self) -> Result<Option<&'static str>> {
        let has_expression = self.interpreter().is_some();
        match EVENTS.map(|event| self.waits_for(event)) {
            [false, true] if !has_expression => Ok(Some("delete")),
            [_, true] => bail!("--for delete goes with no other --for, and with no expression"),
            [is_for_creation, false] => Ok((is_for_creation && !has_expression).then_some("create")),
        }
    }

    fn waits_for(&self, event: &str) -> bool {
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
        let Some((module, params)) = self.interpreter() else { return Ok(builder) };
        Ok(builder.bind_all(Binding::module(module)?.params(&params)?))
    }

    /// The rule that runs the expressions, and its params.
    fn interpreter(&self) -> Option<(&'static str, Value)> {
        let Self { current, in_progress, failed, success, failure, waits } = self;
        let is_event = |wanted: &str| EVENTS.iter().any(|event| wanted.eq_ignore_ascii_case(event));
        let waits: Vec<&String> = waits.iter().filter(|wanted| !is_event(wanted)).collect();
        if current.is_some() {
            Some(("builtin:cel", json!({"current": current, "inProgress": in_progress, "failed": failed})))
        } else if success.is_some() || failure.is_some() {
            Some(("builtin:condition", json!({"success": success, "failure": failure})))
        } else {
            (!waits.is_empty()).then(|| ("builtin:condition", json!({"for": waits})))
        }
    }
}
