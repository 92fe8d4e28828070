//! Runs an Argo CD health script: real Lua, changed in `c/` to behave as gopher-lua does.
//!
//! The script is compiled once. Lua's heap is then saved, and put back before each object.

mod bridge;
mod clock;
mod format;
mod heap;
mod number;
mod object;
mod source;
mod state;

use kubehale_sdk::{Checks, Object, Verdict};
use serde::Deserialize;
use state::{Health, State};
use std::cell::OnceCell;

/// A script that read the clock may say something else later, though the object is the same.
const RECHECK_SECONDS: u32 = 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Params {
    script: String,
    #[serde(default)]
    check_generation: bool,
}

struct Interpreter {
    state: State,
    checks: Checks,
}

thread_local! {
    /// An instance serves one binding, so its params never change.
    static INTERPRETER: OnceCell<Result<Interpreter, String>> = const { OnceCell::new() };
}

fn with_interpreter<T>(then: impl FnOnce(&Interpreter) -> Result<T, String>) -> Result<T, String> {
    let start = || {
        let Params { script, check_generation } = kubehale_sdk::params()?;
        let checks = Checks::ALL.skip_paused();
        let checks = if check_generation { checks } else { checks.skip_generation() };
        Ok(Interpreter { state: State::compile(&script)?, checks })
    };
    INTERPRETER.with(|cell| then(cell.get_or_init(start).as_ref().map_err(String::clone)?))
}

fn compile() -> Result<(), String> {
    with_interpreter(|_| Ok(()))
}

#[kubehale_sdk::rule(skip(deletion, paused, generation), check_params = compile)]
fn lua(object: &Object) -> Result<Verdict, String> {
    with_interpreter(|interpreter| {
        if let Some(settled) = interpreter.checks.apply(object) {
            return Ok(settled);
        }
        let verdict = interpreter.state.run(object.json())?.map_or_else(no_verdict, verdict);
        Ok(if clock::was_read() { verdict.recheck_after(RECHECK_SECONDS) } else { verdict })
    })
}

/// Such an object holds up nothing in Argo CD.
fn no_verdict() -> Verdict {
    Verdict::unknown().reason("NoVerdict").message("the script returned no status").tolerable()
}

fn verdict(Health { status, message }: Health) -> Verdict {
    let verdict = match status.as_str() {
        "Healthy" => Verdict::healthy(),
        "Progressing" => Verdict::progressing(),
        "Suspended" => Verdict::suspended(),
        "Degraded" => Verdict::degraded(),
        "Missing" | "Unknown" => Verdict::unknown(),
        _ => {
            return Verdict::unknown().reason("InvalidStatus").message(format!(
                "the script returned the status {status:?}; \
                 use Healthy, Progressing, Suspended, Degraded, Missing or Unknown"
            ));
        }
    };
    verdict.reason(status).message(message)
}
