//! What a Zarf package has deployed, and what its definition waits for.

use super::helm::record_field;
use super::references::references;
use crate::json::Json;
use crate::{Object, ObjectRef, Status};
use std::collections::HashSet;

pub(super) const NAMESPACE: &str = "zarf";

pub(super) fn secret_name(package: &str) -> String {
    format!("zarf-package-{package}")
}

/// What stands for the package itself in a report.
pub(super) fn id(package: &str) -> ObjectRef {
    ObjectRef::new("zarf.dev/v1alpha1", "ZarfPackage", "", package)
}

pub(super) fn is_definition(document: Json<'_>) -> bool {
    matches!(&*document.get("kind").text(), "ZarfPackageConfig" | "ZarfInitConfig")
}

/// The `healthChecks` of these components; of all, if none is named.
pub(super) fn chosen_health_checks(definition: Json<'_>, chosen: &[String]) -> Result<Vec<ObjectRef>, String> {
    let names: Vec<_> = definition.get("components").items().map(|it| it.get("name").scalar()).collect();
    if let Some(unknown) = chosen.iter().find(|chosen| !names.contains(&chosen.as_str().into())) {
        return Err(format!("the package has no component {unknown:?}; it has {}", names.join(", ")));
    }
    health_checks(definition, |name| chosen.is_empty() || chosen.iter().any(|chosen| chosen == name))
}

fn health_checks(definition: Json<'_>, is_chosen: impl Fn(&str) -> bool) -> Result<Vec<ObjectRef>, String> {
    let mut ids = Vec::new();
    for [name, checks] in definition.get("components").items().map(|it| it.pick(["name", "healthChecks"])) {
        if is_chosen(&name.scalar()) {
            ids.extend(references(checks, None).map_err(|it| format!("healthChecks of {}: {it}", name.scalar()))?);
        }
    }
    Ok(ids)
}

pub(super) struct Package {
    pub(super) version: String,
    /// The namespace and name of each Helm release.
    pub(super) releases: Vec<[String; 2]>,
    pub(super) health_checks: Vec<ObjectRef>,
    /// The status, reason and message, unless every component is deployed.
    pub(super) trouble: Option<(Status, &'static str, String)>,
}

impl Package {
    pub(super) fn read(secret: &Object) -> Result<Self, String> {
        let bytes = record_field(secret, "data")?;
        let record = crate::object::compact(&String::from_utf8_lossy(&bytes)).map_err(|_| "it is not JSON")?;
        let [definition, deployed] = Json(&record).pick(["data", "deployedComponents"]);
        let names: HashSet<_> = deployed.items().map(|component| component.get("name").text()).collect();
        let charts = deployed.items().flat_map(|component| component.get("installedCharts").items());
        let troubles = deployed.items().filter_map(|component| {
            let [name, status] = component.pick(["name", "status"]).map(Json::text);
            let (status, reason, verb) = match &*status {
                "Failed" => (Status::Failed, "ComponentFailed", "failed to deploy"),
                "Deploying" => (Status::Progressing, "Deploying", "is deploying"),
                "Removing" => (Status::Terminating, "Removing", "is removing"),
                _ => return None,
            };
            Some((status, reason, format!("Zarf {verb} the component {name}")))
        });
        Ok(Self {
            version: definition.get("metadata").get("version").scalar().into(),
            releases: charts.map(|chart| chart.pick(["namespace", "chartName"]).map(|it| it.text().into())).collect(),
            health_checks: health_checks(definition, |name| names.contains(name))?,
            trouble: troubles.max(),
        })
    }
}
