//! Where a CRD's annotation may point, and whose signature is required there.

use super::{FetchSettings, Pem, Reference, Repository, Trust};
use crate::text::clip;
use crate::{Object, Result};

const ANNOTATION: &str = "kubehale.dev/rule";

/// Whether a CRD has the annotation, and whether that may be followed.
pub(crate) enum Annotated {
    No,
    /// Why not, and what would allow it.
    Untrusted(String),
    Trusted(Reference),
}

impl FetchSettings {
    fn covering(&self, repository: &Repository) -> impl Iterator<Item = &Trust> {
        self.trust.iter().filter(|trust| repository.below(&trust.source).is_some())
    }

    /// One of these must have signed what comes from `repository`. An entry without a key, such as
    /// a `--trust` flag, does not lift that.
    pub(crate) fn keys_for(&self, repository: &Repository) -> Vec<&Pem> {
        self.covering(repository).flat_map(|trust| &trust.key).collect()
    }

    /// # Errors
    /// If the annotation points to a trusted source but is malformed: its rule must not be passed over.
    pub(crate) fn annotation_of(&self, crd: &Object) -> Result<Annotated> {
        let written = crd.metadata().get("annotations").get(ANNOTATION).scalar();
        let (written, name) = (written.trim(), crd.id().name());
        Ok(match Repository::of_reference(written) {
            _ if written.is_empty() => Annotated::No,
            Some(repository) if self.covering(&repository).next().is_some() => {
                Annotated::Trusted(Reference::parse(written)?)
            }
            Some(repository) => Annotated::Untrusted(format!(
                "the CRD {name} names a rule from a source that is not trusted; to use it, pass --trust {repository}"
            )),
            None => Annotated::Untrusted(format!(
                "the CRD {name} names the rule {:?}, but {ANNOTATION} is followed only to oci://HOST/PATH@sha256:…",
                clip(written, 200)
            )),
        })
    }
}
