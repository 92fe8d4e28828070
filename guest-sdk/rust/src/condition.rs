//! Kubernetes conditions, with the generation that each was written for.

use crate::Json;

/// One entry of a list of conditions.
///
/// A condition whose `observedGeneration` is below the object's generation is *stale*: it is
/// neither true nor false, and a verdict given [`because`](crate::Verdict::because) of it
/// becomes `progressing`.
#[derive(Debug, Clone, Copy)]
pub struct Condition<'a> {
    /// The condition's `type`.
    pub kind: &'a str,
    /// `True` or `False`, however the object spells it; any other word as it stands.
    pub status: &'a str,
    /// The condition's `reason`; empty if it has none.
    pub reason: &'a str,
    /// The condition's `message`; empty if it has none.
    pub message: &'a str,
    json: Json<'a>,
    observed_generation: Option<i64>,
    object_generation: Option<i64>,
}

impl<'a> Condition<'a> {
    pub(crate) fn new(json: Json<'a>, object_generation: Option<i64>) -> Self {
        let mut condition =
            Self { kind: "", status: "", reason: "", message: "", json, observed_generation: None, object_generation };
        for (key, value) in json.entries() {
            match key {
                "type" => condition.kind = value.text(),
                "status" => condition.status = truth(value),
                "reason" => condition.reason = value.text(),
                "message" => condition.message = value.text(),
                "observedGeneration" => condition.observed_generation = value.as_i64(),
                _ => {}
            }
        }
        condition
    }

    /// Whether the status is `True`, and the condition is not stale.
    pub fn is_true(&self) -> bool {
        self.status == "True" && !self.is_stale()
    }

    /// Whether the status is `False`, and the condition is not stale.
    pub fn is_false(&self) -> bool {
        self.status == "False" && !self.is_stale()
    }

    /// Whether the condition was written for an older generation of the object.
    pub fn is_stale(&self) -> bool {
        self.lag().is_some()
    }

    /// The generation that a stale condition was written for, and the object's.
    pub(crate) fn lag(&self) -> Option<(i64, i64)> {
        self.observed_generation.zip(self.object_generation).filter(|(observed, current)| observed < current)
    }

    /// The same condition, never stale: for a controller that does not rewrite it with each generation.
    pub fn of_any_generation(self) -> Self {
        Self { object_generation: None, ..self }
    }

    /// `lastTransitionTime`, in seconds since the Unix epoch.
    pub fn since(&self) -> Option<i64> {
        self.json.get("lastTransitionTime").as_time()
    }

    /// The whole entry, for other fields such as `severity`.
    pub fn json(&self) -> Json<'a> {
        self.json
    }

    /// The later of two entries. Ties are settled by content, so that their order plays no part.
    pub(crate) fn newer(self, other: Self) -> Self {
        let rank = |c: &Self| (c.observed_generation, c.since(), c.status != "True", c.json.raw());
        if rank(&other) > rank(&self) { other } else { self }
    }
}

fn truth(status: Json<'_>) -> &str {
    match status.as_str().unwrap_or_else(|| status.raw()) {
        word if word.eq_ignore_ascii_case("true") => "True",
        word if word.eq_ignore_ascii_case("false") => "False",
        _ => status.text(),
    }
}
