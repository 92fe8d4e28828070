//! A set of objects that one list and one watch can follow, and the requests for it.

use super::api::{Api, Failure, JSON, Lines, encoded, field_is};
use super::resource::Resource;
use crate::Object;
use crate::json::Json;
use crate::object::{Identified, ItemType};
use std::sync::Arc;
use std::time::Duration;

const PAGE: usize = 500;

const METADATA: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";
const METADATA_LIST: &str = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub(super) resource: Arc<Resource>,
    /// Empty for all, and for a kind that has none.
    pub(super) namespace: String,
    pub(super) narrowing: Narrowing,
    pub(super) metadata_only: bool,
}

/// What the server leaves out.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Narrowing {
    None,
    Name(String),
    Labels(String),
    Fields(String),
}

#[derive(Default)]
pub(super) struct Listing {
    pub(super) objects: Vec<Object>,
    /// Where a watch goes on from.
    pub(super) version: String,
}

impl Source {
    pub(super) async fn list(&self, api: &Api, patience: Duration) -> Result<Listing, Failure> {
        let (mut objects, mut token) = (Vec::new(), String::new());
        loop {
            let next = if token.is_empty() { String::new() } else { format!("&continue={}", encoded(&token)) };
            let path = self.query(&format!("limit={PAGE}{next}"));
            let page = api.get(&path, if self.metadata_only { METADATA_LIST } else { JSON }, patience).await?;
            let [metadata, items] = Json(&page).pick(["metadata", "items"]);
            if !metadata.exists() {
                return Err(Failure::unreadable("it is not a list"));
            }
            for item in items.items() {
                objects.push(self.object(item)?);
            }
            token = metadata.get("continue").text().into();
            if token.is_empty() {
                return Ok(Listing { objects, version: version_of(Json(&page)) });
            }
        }
    }

    /// For a user who may not list.
    pub(super) async fn get(&self, api: &Api, name: &str, patience: Duration) -> Result<Listing, Failure> {
        let path = format!("{}/{}", self.resource.path(&self.namespace), encoded(name));
        match api.get(&path, self.accept_one(), patience).await {
            Ok(text) => Ok(Listing { objects: vec![self.object(Json(&text))?], version: version_of(Json(&text)) }),
            Err(Failure::Refused { code: 404, is_about_an_object: true, .. }) => Ok(Listing::default()),
            Err(failure) => Err(failure),
        }
    }

    pub(super) async fn watch(&self, api: &Api, version: &str, duration: Duration) -> Result<Lines, Failure> {
        let (version, seconds) = (encoded(version), duration.as_secs());
        let query = format!("watch=1&allowWatchBookmarks=true&resourceVersion={version}&timeoutSeconds={seconds}");
        api.stream(&self.query(&query), self.accept_one()).await
    }

    pub(super) fn object(&self, json: Json<'_>) -> Result<Object, Failure> {
        let implied = ItemType { api_version: self.resource.api_version.clone(), kind: self.resource.kind.clone() };
        let bare = self.metadata_only.then(|| format!("{{\"metadata\":{}}}", json.get("metadata").0));
        let bare = bare.filter(|_| json.get("metadata").is_object());
        match Object::identify(bare.as_deref().map_or(json, Json), &implied) {
            Ok(Identified::Object(object)) => Ok(object),
            Ok(Identified::List(..)) => Err(Failure::unreadable("it holds a list in place of an object")),
            Err(problem) => {
                let name = json.get("metadata").get("name").text();
                Err(Failure::unreadable(format_args!("{} {name}: {problem}", self.resource.kind)))
            }
        }
    }

    /// The right that reading this takes, as in `list pods in namespace shop`.
    pub(super) fn right(&self) -> String {
        let what = match &self.narrowing {
            Narrowing::Name(name) => format!("get {} {name:?}", self.resource),
            _ => format!("list {}", self.resource),
        };
        match &*self.namespace {
            "" if self.resource.is_namespaced => format!("{what} in all namespaces"),
            "" => what,
            namespace => format!("{what} in namespace {namespace}"),
        }
    }

    fn accept_one(&self) -> &'static str {
        if self.metadata_only { METADATA } else { JSON }
    }

    fn query(&self, query: &str) -> String {
        let selector = match &self.narrowing {
            Narrowing::None => String::new(),
            Narrowing::Name(name) => format!("&fieldSelector={}", encoded(&field_is("metadata.name", name))),
            Narrowing::Labels(labels) => format!("&labelSelector={}", encoded(labels)),
            Narrowing::Fields(fields) => format!("&fieldSelector={}", encoded(fields)),
        };
        format!("{}?{query}{selector}", self.resource.path(&self.namespace))
    }
}

pub(super) fn version_of(object: Json<'_>) -> String {
    object.get("metadata").get("resourceVersion").text().into()
}
