//! What `#[rule]` makes of an author's function.

use crate::object::Part;
use crate::{Checks, Object, Verdict};
use std::fmt::Display;

/// A rule's function together with its checks. `#[rule]` defines one, named `RULE`.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    pub(crate) evaluate: fn(String) -> Result<Verdict, String>,
    pub(crate) check_params: fn() -> Result<(), String>,
}

#[doc(hidden)]
pub const fn rule(evaluate: fn(String) -> Result<Verdict, String>, check_params: fn() -> Result<(), String>) -> Rule {
    Rule { evaluate, check_params }
}

#[doc(hidden)]
pub fn accept_any_params() -> Result<(), String> {
    Ok(())
}

/// What an author's function may return.
pub trait Answer {
    fn into_result(self) -> Result<Verdict, String>;
}

impl Answer for Verdict {
    fn into_result(self) -> Result<Verdict, String> {
        Ok(self)
    }
}

impl<E: Display> Answer for Result<Verdict, E> {
    fn into_result(self) -> Result<Verdict, String> {
        self.map_err(|error| error.to_string())
    }
}

#[doc(hidden)]
pub fn evaluate<Spec: Part, Status: Part, A: Answer>(
    text: String,
    checks: Checks,
    judge: impl FnOnce(&Object<Spec, Status>) -> A,
) -> Result<Verdict, String> {
    let object = Object::new(text);
    // Before decoding: a status of an older generation need not fit today's types.
    let verdict = match checks.apply(&object) {
        Some(settled) => settled,
        None => judge(&object.typed()?).into_result()?,
    };
    Ok(verdict.clipped())
}

/// Makes the crate's `RULE` the component's exports.
#[doc(hidden)]
#[macro_export]
macro_rules! __export_rule {
    ($rule:ident) => {
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            struct ThisRule;
            impl $crate::__private::Exported for ThisRule {
                const RULE: $crate::Rule = $rule;
            }
            type Component = $crate::__private::Exports<ThisRule>;
    $crate::__private::bindings::export!(Component with_types_in $crate::__private::bindings);
        };
    };
}
