//! Asks an API server which kinds it serves.

use super::api::{Api, Failure, JSON, patience};
use super::catalog::Catalog;
use super::resource::{Resource, is_extensible, path_of};
use crate::json::Json;
use crate::kind::schema_declares_status;
use crate::object::split_api_version;
use futures::future::{join_all, try_join};
use std::sync::Arc;
use tokio::time::Instant;

const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
                          application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";

/// As often as kubectl tries while a server asks it to come back.
const MAX_TRIES_WHEN_BUSY: u32 = 10;

pub(super) async fn discover(api: &Api) -> Result<Catalog, Failure> {
    let mut catalog = Catalog::new(Instant::now());
    let (core, others) = try_join(insist(api, "/api", AGGREGATED), insist(api, "/apis", AGGREGATED)).await?;
    for document in [Json(&core), Json(&others)] {
        match &*document.get("kind").text() {
            "APIGroupDiscoveryList" => add_aggregated(&mut catalog, document),
            "APIVersions" | "APIGroupList" => add_one_by_one(&mut catalog, api, document).await?,
            _ => return Err(Failure::unreadable("it lists no API groups; is this a Kubernetes API server?")),
        }
    }
    Ok(catalog)
}

async fn insist(api: &Api, path: &str, accept: &str) -> Result<String, Failure> {
    let mut failures = 0;
    loop {
        let failure = match api.get(path, accept, patience(failures)).await {
            Ok(document) => return Ok(document),
            Err(failure) => failure,
        };
        let tries = match failure.code() {
            Some(429 | 503) => MAX_TRIES_WHEN_BUSY,
            Some(400..500) => 1,
            _ => 2,
        };
        if failures + 1 >= tries {
            return Err(failure);
        }
        tokio::time::sleep(failure.backoff(failures)).await;
        failures += 1;
    }
}

fn texts(list: Json<'_>) -> Vec<String> {
    list.items().map(|item| item.text().into()).collect()
}

/// The part that both forms of discovery write alike; `None` for what cannot be read, such as reviews.
fn readable(api_version: &str, entry: Json<'_>) -> Option<Resource> {
    let [verbs, short_names, categories] = entry.pick(["verbs", "shortNames", "categories"]).map(texts);
    let has = |wanted: &str| verbs.iter().any(|verb| verb == wanted);
    (has("get") || has("list")).then(|| Resource {
        api_version: api_version.into(),
        short_names,
        categories,
        can_be_watched: has("list") && has("watch"),
        ..Resource::default()
    })
}

fn add_aggregated(catalog: &mut Catalog, document: Json<'_>) {
    for group in document.get("items").items() {
        let name = group.get("metadata").get("name").text();
        for version in group.get("versions").items() {
            let [version, freshness, entries] = version.pick(["version", "freshness", "resources"]);
            let api_version = format!("{name}/{}", version.text()).trim_start_matches('/').to_owned();
            if freshness.text() == "Stale" {
                catalog.broken.push(api_version);
                continue;
            }
            catalog.resources.extend(entries.items().filter_map(|entry| {
                let [plural, singular, kind, scope, subresources] =
                    entry.pick(["resource", "singularResource", "responseKind", "scope", "subresources"]);
                Some(Arc::new(Resource {
                    kind: kind.get("kind").text().into(),
                    plural: plural.text().into(),
                    singular: singular.text().into(),
                    is_namespaced: scope.text() == "Namespaced",
                    has_status_subresource: subresources.items().any(|it| it.get("subresource").text() == "status"),
                    ..readable(&api_version, entry)?
                }))
            }));
        }
    }
}

/// For servers before 1.27, and proxies that do not pass the aggregated form on.
async fn add_one_by_one(catalog: &mut Catalog, api: &Api, document: Json<'_>) -> Result<(), Failure> {
    let mut api_versions = texts(document.get("versions"));
    for group in document.get("groups").items() {
        let preferred = group.get("preferredVersion").get("groupVersion").text();
        let mut versions: Vec<_> = group.get("versions").items().map(|it| it.get("groupVersion").text()).collect();
        versions.sort_by_key(|version| *version != preferred);
        api_versions.extend(versions.into_iter().map(String::from));
    }
    let lists = join_all(api_versions.iter().map(|api_version| resources_of(api, api_version))).await;
    for (api_version, list) in api_versions.into_iter().zip(lists) {
        let Some(list) = list? else {
            catalog.broken.push(api_version);
            continue;
        };
        let entries = Json(&list).get("resources");
        let names: Vec<_> = entries.items().map(|entry| entry.get("name").text()).collect();
        let wholes = entries.items().zip(&names).filter(|(_, name)| !name.contains('/'));
        catalog.resources.extend(wholes.filter_map(|(entry, plural)| {
            let [singular, kind, is_namespaced] = entry.pick(["singularName", "kind", "namespaced"]);
            Some(Arc::new(Resource {
                kind: kind.text().into(),
                plural: plural.to_string(),
                singular: singular.text().into(),
                is_namespaced: is_namespaced.scalar() == "true",
                has_status_subresource: names.contains(&format!("{plural}/status").into()),
                ..readable(&api_version, entry)?
            }))
        }));
    }
    Ok(())
}

/// `None` for an aggregated API that does not answer. Sweeps pass over those, so a server that is
/// merely busy, or fails on one of its own groups, is asked again instead.
async fn resources_of(api: &Api, api_version: &str) -> Result<Option<String>, Failure> {
    let path = path_of(api_version);
    match api.get(&path, JSON, patience(0)).await {
        Ok(list) => Ok(Some(list)),
        Err(failure) if failure.code() != Some(429) && is_extensible(split_api_version(api_version).0) => Ok(None),
        Err(failure) => {
            tokio::time::sleep(failure.backoff(0)).await;
            insist(api, &path, JSON).await.map(Some)
        }
    }
}

/// Whether the published schema of a kind has a `status`. Any user may read it, unlike the CRD.
pub(super) async fn schema_has_status(api: &Api, resource: &Resource) -> Option<bool> {
    let document = insist(api, &format!("/openapi/v3{}", path_of(&resource.api_version)), JSON).await.ok()?;
    let mut schemas = Json(&document).get("components").get("schemas").members().map(|member| member.value());
    let wanted = [resource.group(), resource.version(), &resource.kind];
    let is_wanted = |of: Json<'_>| of.pick(["group", "version", "kind"]).map(Json::text) == wanted;
    schema_declares_status(schemas.find(|schema| schema.get("x-kubernetes-group-version-kind").items().any(is_wanted))?)
}
