//! The rule that a kind's CustomResourceDefinition names.

use super::ranked::{Ranked, rank};
use super::script;
use super::{Binding, Bound, Level, Loader, Source};
use crate::fetch::{Annotated, Remote};
use crate::kind::Kind;
use crate::sync::lock;
use crate::{Error, KindMatch, Manifest, Object, Result};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// What a CRD says of its kind's rule.
pub(super) struct Named {
    pub(super) rule: Option<Ranked>,
    /// Why the rule that it would rather have may not be used. Its expressions stand in, if it has any.
    pub(super) skipped: Option<String>,
}

/// The latest binding of each group and kind, so that its rule is loaded once.
#[derive(Default)]
pub(super) struct CrdRules(Mutex<HashMap<(String, String), Arc<Bound>>>);

impl CrdRules {
    /// The rule has the default limits and sees no Secret's values.
    pub(super) fn find(&self, loader: &Loader, kind: &Kind, crd: &Object) -> Result<Named> {
        let origin = format!("CRD {}", crd.id().name());
        let expressions = || script::of_crd(crd).map_err(|error| error.at(&origin));
        let (binding, skipped) = match loader.fetch_settings().annotation_of(crd).map_err(|error| error.at(&origin))? {
            Annotated::Trusted(reference) => (Some(Binding::of(Source::Remote(Remote::OfCrd(reference), None))), None),
            Annotated::Untrusted(why) => (expressions()?, Some(why)),
            Annotated::No => (expressions()?, None),
        };
        let Some(binding) = binding else { return Ok(Named { rule: None, skipped }) };
        let binding = Binding { origin: Some(origin), ..binding };
        let key = (kind.group().to_owned(), kind.name.clone());
        let is_same =
            |known: &Binding| known.source.to_string() == binding.source.to_string() && known.params == binding.params;
        let known = lock(&self.0).get(&key).filter(|known| is_same(&known.binding)).cloned();
        let bound = match known {
            Some(bound) => bound,
            None => Arc::new(confined(binding, kind, loader)?),
        };
        lock(&self.0).insert(key, Arc::clone(&bound));
        Ok(Named { rule: rank(&bound, loader, kind.group(), Some(kind.version()), &kind.name)?, skipped })
    }
}

/// Binds the rule to this kind alone, in the versions that its manifest names for it.
fn confined(binding: Binding, kind: &Kind, loader: &Loader) -> Result<Bound> {
    let mut bound = Bound::new(binding, Level::Crd);
    let (rule, own) = (bound.rule(loader)?.clone(), KindMatch::new(kind.group(), &kind.name));
    let claimed: Vec<&KindMatch> = rule.manifest().into_iter().flat_map(Manifest::matches).collect();
    let fitting = claimed.iter().filter(|pattern| pattern.covers(kind.group(), &kind.name));
    bound.binding.matches = match claimed.first() {
        None => vec![own.clone()],
        Some(_) => {
            fitting.map(|pattern| pattern.version().into_iter().fold(own.clone(), KindMatch::with_version)).collect()
        }
    };
    if bound.binding.matches.is_empty() {
        return Err(bound.placed(Error::rule(format_args!(
            "{} is a rule for {}, not for {own}; correct the annotation, or bind a rule in kubehale.yaml",
            bound.binding.source, claimed[0]
        ))));
    }
    Ok(bound)
}
