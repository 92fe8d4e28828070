//! One evaluation by each interpreter, from JSON text to outcome, on one core.

use crate::child::{kubehale, measure};
use crate::figures::Figures;
use crate::objects::{custom, texts};
use crate::timing::{median_of, micros_each};
use anyhow::{Result, ensure};
use kubehale::{Binding, Checker};
use kubehale_tests::Workdir;
use serde_json::json;

const OBJECTS: usize = 400;

/// About as many as Argo CD's library has.
const LIBRARY_SCRIPTS: usize = 250;

const LUA: &str = r#"
local health = {status = "Progressing", message = "waiting for " .. obj.spec.secretName}
for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
  if condition.type == "Ready" then
    health.status = condition.status == "True" and "Healthy" or "Degraded"
    health.message = string.format("%s: %s", condition.reason, condition.message)
  end
end
return health
"#;

pub fn run(figures: &mut Figures) -> Result<()> {
    let objects = texts(OBJECTS, |n| custom("bench.example/v1", "Gizmo", n));
    let ready = |status: &str| format!("status.conditions.exists(c, c.type == 'Ready' && c.status == '{status}')");
    let jq = r#"jq: any(.status.conditions[]; .type == "Ready" and .status == "True")"#;
    for (what, module, params, target) in [
        ("Lua", "lua", json!({"script": LUA}), 100.0),
        ("CEL", "cel", json!({"current": ready("True"), "failed": ready("False")}), 50.0),
        (
            "condition, GJSON",
            "condition",
            json!({"success": r#"status.conditions.#(type=="Ready").status == "True""#}),
            50.0,
        ),
        ("condition, jq", "condition", json!({"success": jq}), 50.0),
        ("--for condition=Ready", "condition", json!({"for": ["condition=Ready"]}), 50.0),
    ] {
        let checker =
            Checker::builder().bind_all(Binding::module(&format!("builtin:{module}"))?.params(&params)?).build()?;
        let (ready, not_ready) = (checker.evaluate(&objects[0])?, checker.evaluate(&objects[3])?);
        ensure!(
            ready.passes() && !not_ready.passes() && not_ready.error().is_none(),
            "{what}: {ready:?} {not_ready:?}"
        );
        let micros = micros_each(&objects, |object| Ok(checker.evaluate(object)?))?;
        figures.at_most(&format!("{what} ({} B, {} fuel)", objects[0].len(), ready.fuel()), micros, target, "µs");
    }
    start_up(figures, &objects[0])
}

fn start_up(figures: &mut Figures, object: &str) -> Result<()> {
    let dir = Workdir::new().own_cache();
    dir.write("object.json", object).write("one/bench.example/Gizmo/health.lua", LUA);
    for n in 0..LIBRARY_SCRIPTS {
        dir.write(&format!("many/bench.example/Kind{n}/health.lua"), LUA);
    }
    for (what, flags) in [
        ("no script", ""),
        ("one Lua script", "--import one"),
        (&format!("{LIBRARY_SCRIPTS} more Lua scripts"), "--import one --import many"),
    ] {
        let command = kubehale(&dir, &format!("eval object.json {flags}"));
        measure(&command, 0)?;
        let wall_ms = median_of(15, || Ok(measure(&command, 0)?.wall_ms))?;
        figures.show(&format!("eval of one object, warm cache, {what}"), wall_ms, "ms");
    }
    Ok(())
}
