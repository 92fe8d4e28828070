//! Reads the health checks of Argo CD and Flux from their own files.

mod argo;
mod flux;
mod shadows;
mod tree;

use crate::binding::script::Text;
use crate::{Binding, Error, Level, Result};
use std::collections::BTreeSet;
use std::path::Path;
use tree::Node;

const FORMS: &str = "an argocd-cm ConfigMap, the values of Argo CD's chart, a resource_customizations directory, \
    or a Flux Kustomization or HelmRelease";

const MAX_SCRIPTS: usize = 10_000;

/// Adds the checks of a document, if that is of the form that it knows.
type Reader = fn(&Node, &mut Import) -> Result<()>;

/// What one file or directory holds.
#[derive(Debug, Clone, Default)]
pub(crate) struct Import {
    name: String,
    bindings: Vec<(Binding, Level)>,
    warnings: Vec<String>,
    /// Whether any of it is of a form that may hold checks.
    is_known: bool,
    aliased_bytes: usize,
    patterns: usize,
}

impl Import {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut import = match path.is_dir() {
            true => argo::library(path)?,
            false => Self::of_text(&Text::read(path)?, &[flux::add_expressions, argo::add_settings])?,
        };
        if !import.is_known {
            return Err(Error::config(format_args!("cannot import {}: expected {FORMS}", path.display())));
        }
        if import.bindings.is_empty() {
            import.warnings.push(format!("{} holds no health check to import", path.display()));
        }
        Ok(import)
    }

    /// The `healthCheckExprs` in a text, if there are any.
    #[cfg(feature = "kube")]
    pub(crate) fn of_flux(text: &Text) -> Result<Self> {
        match text.as_str().contains("healthCheckExprs") {
            true => Self::of_text(text, &[flux::add_expressions]),
            false => Ok(Self::default()),
        }
    }

    fn of_text(text: &Text, readers: &[Reader]) -> Result<Self> {
        let mut import = Self { name: text.name().into(), ..Self::default() };
        for document in tree::parse(text, &mut import.aliased_bytes)? {
            for object in [&document].into_iter().chain(document.items()).chain(document.get("items").items()) {
                readers.iter().try_for_each(|read| read(object, &mut import))?;
            }
        }
        Ok(import)
    }

    /// Adds its rules to a checker's, but not one that is there already, and gives what the user should be told.
    pub(crate) fn add_to(&self, bindings: &mut Vec<(Binding, Level)>) -> Result<Vec<String>> {
        if self.bindings.len() > MAX_SCRIPTS {
            return Err(Error::config("an import may hold 10,000 health checks").at(&self.name));
        }
        let identity = |(binding, level): &(Binding, Level)| {
            (*level, Vec::from_iter(binding.matches.iter().map(ToString::to_string)), binding.params.clone())
        };
        let (first_new, mut known) = (bindings.len(), BTreeSet::from_iter(bindings.iter().map(identity)));
        bindings.extend(self.bindings.iter().filter(|binding| known.insert(identity(binding))).cloned());
        let patterns: Vec<_> = bindings[first_new..].iter().flat_map(|(binding, _)| &binding.matches).collect();
        Ok(self.warnings.iter().cloned().chain(shadows::warning(&self.name, &patterns)?).collect())
    }
}
