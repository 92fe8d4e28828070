//! Other tools' health checks.

use super::CheckerBuilder;
use crate::import::Import;
use crate::{Binding, KindMatch, Level, Result};
use std::path::Path;

impl CheckerBuilder {
    /// Adds the health checks of an `argocd-cm` ConfigMap, the values of Argo CD's chart, a
    /// `resource_customizations` directory, or a Flux Kustomization or HelmRelease. They yield to
    /// the config's rules, and win over a CRD's and the built-in ones.
    ///
    /// # Errors
    /// If the path is none of these.
    pub fn import(self, path: impl AsRef<Path>) -> Result<Self> {
        self.with_import(&Import::read(path.as_ref())?)
    }

    /// Imports the `healthCheckExprs` of the files that these targets were [read](crate::Target::read_file) from.
    #[cfg(feature = "kube")]
    pub fn import_from(self, targets: &[crate::Target]) -> Result<Self> {
        let mut imports: Vec<_> = targets.iter().filter_map(|target| target.expressions.as_ref()).collect();
        imports.dedup_by(|a, b| std::sync::Arc::ptr_eq(a, b));
        imports.into_iter().try_fold(self, |builder, import| builder.with_import(import))
    }

    pub(crate) fn with_import(mut self, import: &Import) -> Result<Self> {
        self.warnings.extend(import.add_to(&mut self.bindings)?);
        Ok(self)
    }

    /// What the user should be told of the imports so far, such as the built-in rules that they shadow.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Lets one rule judge every object, whatever else is bound to its kind.
    ///
    /// ```
    /// use kubehale::{Binding, Checker};
    ///
    /// let params = serde_json::json!({"script": "return {status = obj.data and 'Healthy' or 'Progressing'}"});
    /// let checker = Checker::builder().bind_all(Binding::module("builtin:lua")?.params(&params)?).build()?;
    /// assert!(!checker.evaluate(r#"{"apiVersion": "v1", "kind": "ConfigMap"}"#)?.passes());
    /// # Ok::<(), kubehale::Error>(())
    /// ```
    pub fn bind_all(mut self, binding: Binding) -> Self {
        self.bindings.push((Binding { matches: vec![KindMatch::new("*", "*")], ..binding }, Level::Expression));
        self
    }
}
