//! Reads targets from the files in which other tools list what they wait for.

use super::{Target, What};
use crate::binding::script::Text;
use crate::import::Import;
use crate::input::{Fault, read_documents};
use crate::json::Json;
use crate::live::references::reference;
use crate::live::{flux, zarf};
use crate::{Error, ObjectRef, Result};
use std::path::Path;
use std::sync::Arc;

const FORMS: &str =
    "a zarf.yaml, a Flux Kustomization or HelmRelease, or a list of {apiVersion, kind, name, namespace}";

impl Target {
    /// Reads the `healthChecks` of a `zarf.yaml`, a Flux Kustomization with what it waits for, a
    /// Flux HelmRelease, or a list of `{apiVersion, kind, name, namespace}`. Unless `components`
    /// is empty, only those components of a `zarf.yaml` count. To use Flux's `healthCheckExprs`
    /// too, pass the targets to [`CheckerBuilder::import_from`](crate::CheckerBuilder::import_from).
    ///
    /// # Errors
    /// If the file is none of these, or lacks one of the components.
    pub fn read_file(path: impl AsRef<Path>, components: &[String]) -> Result<Vec<Self>> {
        let name = path.as_ref().display().to_string();
        let text = crate::yaml::read_text(path.as_ref()).map_err(Error::input)?;
        let (mut targets, mut is_known, mut is_zarf) = (Vec::new(), false, false);
        let read = read_documents(&mut text.as_bytes(), &mut |document| {
            let json = Json(&document.json);
            let found = targets_of(json, components).map_err(|problem| Fault::new(document.line, problem))?;
            (is_known, is_zarf) = (is_known || found.is_some(), is_zarf || zarf::is_definition(json));
            let place = format!("{name}:{}", document.line);
            targets.extend(found.into_iter().flatten().map(|target| target.asked_at(&place)));
            Ok(())
        });
        read.map_err(|fault| fault.in_file(&name))?;
        match (is_known, is_zarf || components.is_empty()) {
            (false, _) => Err(Error::input(format_args!("{name}: expected {FORMS}; for manifests, use -f"))),
            (_, false) => Err(Error::input(format_args!("{name}: only a zarf.yaml has components to choose from"))),
            _ => {
                let expressions = Some(Arc::new(Import::of_flux(&Text::named(&name, &text))?));
                Ok(targets.into_iter().map(|target| Self { expressions: expressions.clone(), ..target }).collect())
            }
        }
    }
}

/// `None` for a document that lists no targets, such as the GitRepository beside a Kustomization.
fn targets_of(document: Json<'_>, components: &[String]) -> Result<Option<Vec<Target>>, String> {
    let objects = |ids: Vec<ObjectRef>| Some(ids.iter().map(Target::object).collect());
    if zarf::is_definition(document) {
        return zarf::chosen_health_checks(document, components).map(objects);
    }
    let [api_version, kind, metadata, name] = document.pick(["apiVersion", "kind", "metadata", "name"]);
    // The reader hands over a list entry by entry.
    if (name.exists() || kind.exists()) && !metadata.exists() && !api_version.text().starts_with("kustomize.config.") {
        return reference(document, None).map(|id| objects(vec![id]));
    }
    let [namespace, name] = metadata.pick(["namespace", "name"]).map(Json::scalar);
    let id = ObjectRef::new(&api_version.text(), &kind.text(), &namespace, &name);
    Ok(match (id.group(), id.kind()) {
        flux::KUSTOMIZATION => {
            let checks = flux::health_checks(document.get("spec"))?;
            Some(vec![Target::new(What::Kustomization(id.clone(), checks)).in_own_namespace(&id)])
        }
        flux::HELM_RELEASE => objects(vec![id]),
        _ => None,
    })
}
