//! Reads the health checks of Argo CD and Flux from their own files.

mod argo;
mod flux;
mod shadows;
mod tree;

use crate::script::Text;
use crate::{Binding, Error, Level, Result};
use std::path::Path;
use tree::Node;

const FORMS: &str = "an argocd-cm ConfigMap, the values of Argo CD's chart, a resource_customizations directory, \
    or a Flux Kustomization or HelmRelease";

/// What one file or directory holds.
#[derive(Debug, Clone, Default)]
pub(crate) struct Import {
    name: String,
    bindings: Vec<(Binding, Level)>,
    warnings: Vec<String>,
    /// Whether any of it is of a form that may hold checks.
    is_known: bool,
}

impl Import {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let mut import = match path.is_dir() {
            true => argo::library(path)?,
            false => Self::of_text(&Text::read(path)?)?,
        };
        if !import.is_known {
            return Err(Error::config(format_args!("cannot import {}: expected {FORMS}", path.display())));
        }
        if import.bindings.is_empty() {
            import.warnings.push(format!("{} holds no health check to import", path.display()));
        }
        Ok(import)
    }

    /// Whatever checks a YAML or JSON text holds, if any.
    pub(crate) fn of_text(text: &Text) -> Result<Self> {
        let mut import = Self { name: text.name().into(), ..Self::default() };
        for document in tree::parse(text)? {
            let (list, items) = (document.items(), document.get("items").items());
            [&document].into_iter().chain(list).chain(items).try_for_each(|node| import.add_document(node))?;
        }
        Ok(import)
    }

    fn add_document(&mut self, document: &Node) -> Result<()> {
        flux::add_expressions(document, self)?;
        argo::add_settings(document, self)
    }

    /// Adds its rules to a checker's, but not one that is there already, and gives what the user should be told.
    pub(crate) fn add_to(&self, bindings: &mut Vec<(Binding, Level)>) -> Result<Vec<String>> {
        let first_new = bindings.len();
        for (binding, level) in &self.bindings {
            let is_same = |(known, of_known): &(Binding, Level)| {
                (of_known, &known.matches, &known.params) == (level, &binding.matches, &binding.params)
            };
            if !bindings.iter().any(is_same) {
                bindings.push((binding.clone(), *level));
            }
        }
        let patterns: Vec<_> = bindings[first_new..].iter().flat_map(|(binding, _)| &binding.matches).collect();
        Ok(self.warnings.iter().cloned().chain(shadows::warning(&self.name, &patterns)?).collect())
    }
}
