//! The object that a rule judges.

use crate::document::Document;
use crate::{Condition, Json};
use serde::de::DeserializeOwned;

/// A Kubernetes object.
///
/// Plain `Object` is read by path, and no content can make that fail. `Object<Spec, Status>` also
/// decodes those two fields with serde; content that does not fit them is a rule error.
pub struct Object<Spec = Untyped, Status = Untyped> {
    /// The decoded `spec`. An absent one is decoded from `{}`.
    pub spec: Spec,
    /// The decoded `status`, if there is one with anything in it.
    pub status: Option<Status>,
    document: Document,
}

/// Stands for a `spec` or `status` that is read by path and not decoded.
#[derive(Debug, Clone, Copy)]
pub struct Untyped;

/// [`Untyped`], or any type that serde can decode.
pub trait Part: Sized {
    fn decode(json: &str) -> Result<Self, serde_json::Error>;
}

impl Part for Untyped {
    fn decode(_: &str) -> Result<Self, serde_json::Error> {
        Ok(Untyped)
    }
}

impl<T: DeserializeOwned> Part for T {
    fn decode(json: &str) -> Result<Self, serde_json::Error> {
        serde_json::from_str(json)
    }
}

impl Object {
    pub(crate) fn new(text: String) -> Self {
        let document = Document::new(text);
        let status = (!Json::root(&document).get("status").is_empty()).then_some(Untyped);
        Self { spec: Untyped, status, document }
    }

    /// Decodes `spec` and `status`, as for an object that came from a [`lookup`](crate::lookup).
    pub fn typed<Spec: Part, Status: Part>(self) -> Result<Object<Spec, Status>, String> {
        fn field<T: Part>(object: &Object, name: &str) -> Result<T, String> {
            let json = object.json().get(name);
            T::decode(if json.exists() { json.raw() } else { "{}" })
                .map_err(|error| format!("cannot decode {name}: {error}"))
        }
        let spec = field(&self, "spec")?;
        let status = self.status.map(|Untyped| field(&self, "status")).transpose()?;
        Ok(Object { spec, status, document: self.document })
    }
}

impl<Spec, Status> Object<Spec, Status> {
    /// The whole object.
    pub fn json(&self) -> Json<'_> {
        Json::root(&self.document)
    }

    /// The value at a path of keys joined by dots, such as `status.readyReplicas`.
    pub fn at(&self, path: &str) -> Json<'_> {
        self.json().at(path)
    }

    fn metadata(&self, key: &str) -> Json<'_> {
        self.json().get("metadata").get(key)
    }

    /// `apiVersion`, such as `apps/v1`.
    pub fn api_version(&self) -> &str {
        self.json().get("apiVersion").text()
    }

    /// The API group; empty for the core group.
    pub fn group(&self) -> &str {
        self.api_version().split_once('/').map_or("", |(group, _)| group)
    }

    /// `kind`, such as `Deployment`.
    pub fn kind(&self) -> &str {
        self.json().get("kind").text()
    }

    /// `metadata.name`; empty if there is none.
    pub fn name(&self) -> &str {
        self.metadata("name").text()
    }

    /// `metadata.namespace`; empty if there is none.
    pub fn namespace(&self) -> &str {
        self.metadata("namespace").text()
    }

    /// `metadata.uid`; empty if there is none.
    pub fn uid(&self) -> &str {
        self.metadata("uid").text()
    }

    /// `metadata.generation`.
    pub fn generation(&self) -> Option<i64> {
        self.metadata("generation").as_i64()
    }

    /// `status.observedGeneration`, if it is an integer or a string of one.
    pub fn observed_generation(&self) -> Option<i64> {
        self.json().get("status").get("observedGeneration").as_i64()
    }

    /// The value of a label.
    pub fn label(&self, key: &str) -> Option<&str> {
        self.metadata("labels").get(key).as_str()
    }

    /// The value of an annotation.
    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata("annotations").get(key).as_str()
    }

    /// The condition of this type in `status.conditions`.
    pub fn condition(&self, kind: &str) -> Option<Condition<'_>> {
        self.condition_in(self.json().get("status").get("conditions"), kind)
    }

    /// All of `status.conditions`, in the object's order, which means nothing.
    pub fn conditions(&self) -> impl Iterator<Item = Condition<'_>> + Clone {
        self.conditions_in(self.json().get("status").get("conditions"))
    }

    /// The condition of this type in another list, such as one parent's of a Gateway API route.
    ///
    /// Of several with one type the newest counts, wherever it stands.
    pub fn condition_in<'a>(&self, list: Json<'a>, kind: &str) -> Option<Condition<'a>> {
        let of_kind = list.items().filter(|json| json.get("type").text() == kind);
        of_kind.map(|json| Condition::new(json, self.generation())).reduce(Condition::newer)
    }

    /// All conditions of another list.
    pub fn conditions_in<'a>(
        &self,
        list: Json<'a>,
    ) -> impl Iterator<Item = Condition<'a>> + Clone + use<'a, Spec, Status> {
        let generation = self.generation();
        list.items().map(move |json| Condition::new(json, generation))
    }
}

impl<Spec, Status> std::fmt::Debug for Object<Spec, Status> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.json().fmt(f)
    }
}
