//! A success and a failure condition, as in a resource template of Argo Workflows.

use crate::Finding;
use crate::jq::Jq;
use crate::selector::Selector;
use kubehale_sdk::{Json, Verdict};

/// A verdict that rests on the clock is due again after this many seconds.
const CLOCK_RECHECK_SECONDS: u32 = 5;

pub struct Conditions {
    success: Option<Condition>,
    failure: Option<Condition>,
}

/// How many of a selector's requirements, or of jq's results, must be true.
#[derive(Clone, Copy, PartialEq)]
pub enum Quorum {
    All,
    Any,
}

struct Condition {
    key: &'static str,
    source: String,
    test: Test,
}

enum Test {
    Selector(Selector),
    Jq(Jq),
}

impl Conditions {
    pub fn parse(success: Option<String>, failure: Option<String>) -> Result<Self, String> {
        Ok(Self {
            success: success.map(|source| Condition::parse("success", source)).transpose()?,
            failure: failure.map(|source| Condition::parse("failure", source)).transpose()?,
        })
    }

    pub fn judge(&self, object: Json<'_>) -> Result<Verdict, String> {
        let verdict = self.verdict(object)?;
        let mut conditions = self.success.iter().chain(&self.failure);
        let reads_clock = conditions.any(|condition| matches!(&condition.test, Test::Jq(jq) if jq.reads_clock));
        Ok(if reads_clock { verdict.recheck_after(CLOCK_RECHECK_SECONDS) } else { verdict })
    }

    fn verdict(&self, object: Json<'_>) -> Result<Verdict, String> {
        let mut not_failed = String::new();
        if let Some(failure) = &self.failure {
            let (Finding { holds, why }, is_told) = failure.test(object, Quorum::Any)?;
            if holds {
                return Ok(Verdict::failed().reason("FailureConditionMet").message(why));
            }
            if !is_told {
                let message = why + "; if it may stay so, write `?` or `// DEFAULT` after it";
                return Ok(Verdict::progressing().reason("FailureConditionUndecided").message(message));
            }
            not_failed = why;
        }
        let Some(success) = &self.success else {
            return Ok(Verdict::healthy().reason("FailureConditionNotMet").message(not_failed));
        };
        Ok(match success.test(object, Quorum::All)?.0 {
            Finding { holds: true, why } => Verdict::healthy().reason("ConditionMet").message(why),
            Finding { holds: false, why } => Verdict::progressing().reason("ConditionNotMet").message(why),
        })
    }
}

impl Condition {
    fn parse(key: &'static str, source: String) -> Result<Self, String> {
        let test = match source.trim_start().strip_prefix("jq:") {
            Some(program) => Jq::parse(&source, source.len() - program.trim_start().len()).map(Test::Jq),
            None => Selector::parse(&source).map(Test::Selector),
        };
        Ok(Self { key, test: test.map_err(|mistake| mistake.placed(key, &source))?, source })
    }

    /// With whether it could be told.
    fn test(&self, object: Json<'_>, quorum: Quorum) -> Result<(Finding, bool), String> {
        let (Finding { holds, why }, is_told) = match &self.test {
            Test::Selector(selector) => (selector.test(object, quorum), true),
            Test::Jq(jq) => jq.test(object, quorum).map_err(|mistake| mistake.placed(self.key, &self.source))?,
        };
        Ok((Finding { holds, why: [self.key, " ", &why].concat() }, is_told))
    }
}
