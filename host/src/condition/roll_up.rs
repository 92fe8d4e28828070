//! What a report comes to, as conditions.

use super::Condition;
use crate::text::clip;
use crate::{Outcome, Report, Status};
use std::fmt::Write;

/// So that an outcome's own message leaves room for its cause.
const MAX_PART_BYTES: usize = 400;

impl Condition {
    /// `Healthy`: true when all that exists serves, false when something does not, and unknown when
    /// nothing is installed or something cannot be told.
    ///
    /// What is ignored, tolerable or finished is not expected to serve, and neither is the record of
    /// a Helm release. They never make it false, and unless they serve, they alone do not make it true.
    pub fn healthy(report: &Report) -> Self {
        let serves = |it: &Outcome| it.rule.is_some() && it.serving;
        let is_down =
            |it: &Outcome| it.rule.is_some() && !it.serving && !is_excused(it) && !it.finished && !is_untold(it);
        let otherwise = || match report.outcomes.iter().any(serves) {
            true => Self::new("Healthy", Some(true), "Serving", "all that is meant to serve does"),
            false if report.outcomes.iter().any(|it| it.rule.is_some() || it.tolerable) => {
                Self::new("Healthy", None, "NothingServes", "nothing that was judged is meant to serve")
            }
            false => Self::new("Healthy", None, "NotInstalled", "nothing is installed"),
        };
        blaming("Healthy", Some(false), report, is_down)
            .or_else(|| blaming("Healthy", None, report, |it| is_untold(it) && !serves(it)))
            .unwrap_or_else(otherwise)
    }

    /// `Progressing`: true while anything that is not ignored is on its way in or out.
    pub fn progressing(report: &Report) -> Self {
        let is_moving = |it: &Outcome| !it.ignored && matches!(it.status, Status::Progressing | Status::Terminating);
        blaming("Progressing", Some(true), report, is_moving)
            .or_else(|| blaming("Progressing", None, report, is_untold))
            .unwrap_or_else(|| Self::new("Progressing", Some(false), "Settled", "nothing is on its way"))
    }

    /// `Installed`: whether every target exists. False if there is none.
    pub fn installed(report: &Report) -> Self {
        blaming("Installed", Some(false), report, |it| it.status == Status::Missing && !is_excused(it))
            .or_else(|| blaming("Installed", None, report, |it| is_untold(it) && it.rule.is_none()))
            .or_else(|| of_nothing("Installed", report))
            .unwrap_or_else(|| Self::new("Installed", Some(true), "Present", "every target exists"))
    }

    /// `Ready`: whether there are targets and all of them pass, which is when a wait would end well.
    pub fn ready(report: &Report) -> Self {
        // Objects that are out of reach hold nothing up, but they alone are no ground to go on.
        let is_unjudged = report.outcomes.iter().all(|it| it.rule.is_none());
        blaming("Ready", Some(false), report, |it| !it.passes && it.status != Status::Unknown)
            .or_else(|| blaming("Ready", None, report, |it| !it.passes))
            .or_else(|| blaming("Ready", None, report, |it| is_unjudged && it.status == Status::Unknown))
            .or_else(|| of_nothing("Ready", report))
            .unwrap_or_else(|| match report.passes() {
                true => Self::new("Ready", Some(true), "Passing", "every target passes"),
                false => Self::new("Ready", Some(false), "CutShort", "the wait ended before all had passed for good"),
            })
    }

    /// `Stalled`: whether a target has failed, so that waiting is pointless. False while Helm is still
    /// at work on a release, since the objects may be as the last deploy left them.
    pub fn stalled(report: &Report) -> Self {
        let is_deploying = report.outcomes.iter().any(|it| it.rule.is_none() && it.status == Status::Progressing);
        blaming("Stalled", Some(true), report, |it| !is_deploying && !it.passes && it.status == Status::Failed)
            .unwrap_or_else(|| Self::new("Stalled", Some(false), "NotStalled", "nothing has failed for good"))
    }
}

fn is_excused(outcome: &Outcome) -> bool {
    outcome.ignored || outcome.tolerable
}

fn is_untold(outcome: &Outcome) -> bool {
    outcome.status == Status::Unknown && !is_excused(outcome)
}

fn of_nothing(name: &str, report: &Report) -> Option<Condition> {
    report.outcomes.is_empty().then(|| Condition::new(name, Some(false), "NoObjects", "there is no object to judge"))
}

/// A condition that names the worst of the outcomes to blame, if there are any.
fn blaming(name: &str, status: Option<bool>, report: &Report, blames: impl Fn(&Outcome) -> bool) -> Option<Condition> {
    let blamed: Vec<&Outcome> = report.outcomes.iter().filter(|outcome| blames(outcome)).collect();
    let worst = blamed.iter().rev().max_by_key(|outcome| outcome.status)?;
    let mut message = match blamed.len() {
        1 => format!("{} is {}", worst.id, worst.status),
        count => format!("{} (and {} more) is {}", worst.id, count - 1, worst.status),
    };
    if !worst.message.is_empty() {
        _ = write!(message, ": {}", clip(&worst.message, MAX_PART_BYTES));
    }
    if let Some(cause) = worst.causes.first() {
        _ = write!(message, "; {} {}: {}", cause.kind(), cause.name(), cause.message());
    }
    Some(Condition::new(name, status, &worst.reason, message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Digest, ObjectRef, RuleInfo};
    use std::sync::Arc;

    /// A status and its flags, joined by `+`. `unruled` is for what the host says by itself.
    fn outcome(words: &str) -> Outcome {
        let status: Status = words.split('+').next().unwrap().parse().unwrap();
        let has = |flag: &str| words.contains(flag);
        let rule = RuleInfo { name: "rule".into(), digest: Digest::of(b""), skipped: None };
        Outcome {
            serving: has("serving") || (status == Status::Healthy && !has("unruled")),
            passes: status == Status::Healthy || has("tolerable") || has("ignored"),
            tolerable: has("tolerable"),
            ignored: has("ignored"),
            finished: has("finished"),
            rule: (status != Status::Missing && !has("unruled")).then(|| Arc::new(rule)),
            ..Outcome::new(ObjectRef::new("v1", "Thing", "", words), status, "Why", "because")
        }
    }

    fn report(outcomes: &str) -> Report {
        Report { outcomes: outcomes.split_whitespace().map(outcome).collect(), ..Report::default() }
    }

    #[test]
    fn each_condition_answers_its_own_question() {
        // Healthy, Progressing, Installed, Ready, Stalled
        for (outcomes, expected) in [
            ("", "?FFFF"),
            ("missing", "?FFFF"),
            ("healthy", "TFTTF"),
            ("healthy missing", "TFFFF"),
            ("healthy missing+tolerable", "TFTTF"),
            ("progressing+serving", "TTTFF"),
            ("healthy progressing", "FTTFF"),
            ("terminating", "FTTFF"),
            ("healthy degraded", "FFTFF"),
            ("failed", "FFTFT"),
            ("failed+serving", "TFTFT"),
            ("healthy failed+finished", "TFTFT"),
            ("failed+finished", "?FTFT"),
            ("healthy degraded+tolerable failed+ignored progressing+ignored", "TFTTF"),
            ("suspended+tolerable", "?FTTF"),
            ("healthy unknown", "??T?F"),
            ("healthy unknown+unruled", "????F"),
            ("healthy unknown+unruled+tolerable", "TFTTF"),
            ("unknown+unruled+tolerable", "?FT?F"),
            ("degraded unknown", "F?TFF"),
            ("healthy progressing+unruled", "TTTFF"),
            ("healthy failed+unruled", "TFTFT"),
            ("failed+finished progressing+unruled", "?TTFF"),
        ] {
            let all = [
                Condition::healthy,
                Condition::progressing,
                Condition::installed,
                Condition::ready,
                Condition::stalled,
            ];
            let statuses = all.map(|roll_up| roll_up(&report(outcomes)).status());
            let letters = statuses.map(|status| status.map_or('?', |is_true| if is_true { 'T' } else { 'F' }));
            assert_eq!(String::from_iter(letters), expected, "{outcomes}");
        }
    }

    #[test]
    fn the_message_names_the_worst_and_counts_the_rest() {
        let healthy = Condition::healthy(&report("progressing degraded healthy progressing"));
        assert_eq!((healthy.reason(), healthy.message()), ("Why", "Thing degraded (and 2 more) is degraded: because"));
    }
}
