//! The levels of precedence.

use serde::Serialize;
use std::fmt;

/// Where a binding comes from. An earlier level wins over a later one, however closely that fits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Level {
    /// An expression flag such as `--success`, or [`CheckerBuilder::bind_all`](crate::CheckerBuilder::bind_all).
    Expression,
    /// `--rule`, or [`CheckerBuilder::bind`](crate::CheckerBuilder::bind).
    Flag,
    /// The config's `rules`.
    Config,
    /// A file of Argo CD or Flux that is imported.
    Import,
    /// An imported directory of Argo CD's scripts, which yields to `argocd-cm` as it does there.
    ImportedLibrary,
    /// The rule that the kind's CustomResourceDefinition names.
    Crd,
    /// A rule that comes with kubehale.
    Builtin,
    /// The rule for kinds that no other matches.
    Generic,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
