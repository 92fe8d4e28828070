//! Patterns for groups, versions and kinds.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Which kinds a rule judges. In each part `*` matches any run of characters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KindMatch {
    group: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    kind: String,
    /// Argo CD's `*/*` needs a group.
    #[serde(skip)]
    skips_core_group: bool,
}

/// How closely a pattern fits a kind: the greater wins. The fields are in order of weight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Specificity {
    exact_kind: bool,
    exact_group: bool,
    literal_bytes: usize,
    version: VersionFit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum VersionFit {
    Other,
    Any,
    Named,
}

impl Specificity {
    /// Whether no pattern could fit better, but for the version.
    pub(crate) fn is_exact(self) -> bool {
        self.exact_kind && self.exact_group
    }

    pub(crate) fn names_another_version(self) -> bool {
        self.version == VersionFit::Other
    }
}

impl KindMatch {
    /// Matches a kind in any version. The core group is `""`.
    pub fn new(group: &str, kind: &str) -> Self {
        Self { group: group.into(), version: None, kind: kind.into(), skips_core_group: false }
    }

    pub(crate) fn outside_core_group(self) -> Self {
        Self { skips_core_group: true, ..self }
    }

    /// Names the one version that the rule understands; it is never shown another.
    #[must_use]
    pub fn with_version(self, version: &str) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// The pattern for the group.
    pub fn group(&self) -> &str {
        &self.group
    }

    /// The pattern for the version, if one is named.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref().filter(|version| !matches!(*version, "" | "*"))
    }

    /// The pattern for the kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Says what is wrong with a pattern that could never match.
    pub(crate) fn check(&self) -> Result<(), String> {
        if self.kind.is_empty() {
            return Err("`kind` is empty; write \"*\" for every kind".into());
        }
        if let Some((group, version)) = self.group.split_once('/') {
            return Err(format!(
                "{:?} is an apiVersion, not a group; write group: {group} and version: {version}",
                self.group
            ));
        }
        if matches!(self.group.as_str(), "v1" | "core") {
            return Err(format!("there is no group {:?}; write group: \"\" for the core group", self.group));
        }
        Ok(())
    }

    pub(crate) fn covers(&self, group: &str, kind: &str) -> bool {
        glob(&self.kind, kind) && glob(&self.group, group) && !(self.skips_core_group && group.is_empty())
    }

    pub(crate) fn accepts_version(&self, version: &str) -> bool {
        self.version().is_none_or(|pattern| glob(pattern, version))
    }

    /// `None` if the group or the kind differs. With no `version`, any named one fits.
    pub(crate) fn fit(&self, group: &str, version: Option<&str>, kind: &str) -> Option<Specificity> {
        self.covers(group, kind).then(|| Specificity {
            exact_kind: !self.kind.contains('*'),
            exact_group: !self.group.contains('*'),
            literal_bytes: self.group.bytes().chain(self.kind.bytes()).filter(|byte| *byte != b'*').count(),
            version: match self.version() {
                None => VersionFit::Any,
                Some(_) if version.is_none_or(|version| self.accepts_version(version)) => VersionFit::Named,
                Some(_) => VersionFit::Other,
            },
        })
    }
}

/// `GROUP/KIND` or `GROUP/VERSION/KIND`, without the group if it is the core group.
impl fmt::Display for KindMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [&self.group, self.version().unwrap_or(""), &self.kind];
        f.pad(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/"))
    }
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((prefix, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, suffix) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = text.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix));
    between.and_then(|rest| middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::glob;

    #[test]
    fn a_star_matches_any_run_of_characters() {
        for (pattern, text) in [("*", ""), ("*.io", "a.b.io"), ("a*b*c", "abbc"), ("a**", "a"), ("*a*a*", "banana")] {
            assert!(glob(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [("", "a"), ("*.io", "io"), ("ab*ba", "aba"), ("a*b*c", "acb"), ("*a*a*", "cat")] {
            assert!(!glob(pattern, text), "{pattern} {text}");
        }
    }
}
