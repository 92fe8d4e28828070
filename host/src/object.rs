//! A Kubernetes object, and what names one.

use crate::json::{self, Json, Malformed, Outline};
use crate::{Error, Result};
use serde::{Serialize, Serializer};
use std::fmt::{self, Write};
use std::sync::Arc;

/// The most that one object may be as compact JSON. etcd stores 1.5 MiB by default.
pub(crate) const MAX_OBJECT_BYTES: usize = 4 << 20;

pub(crate) const TOO_LARGE: &str =
    "the object is larger than 4 MiB, which is the limit; leave it out, as no cluster would store it";

const IGNORE_ANNOTATIONS: [&str; 2] = ["kubehale.dev/ignore", "argocd.argoproj.io/ignore-healthcheck"];

/// The `apiVersion`, kind, namespace and name of an object, which need not exist.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectRef {
    /// The four parts end to end: a report holds one of these for each object.
    text: Arc<str>,
    ends: [u32; 3],
}

impl ObjectRef {
    /// Names an object. The namespace is empty for one that has none.
    pub fn new(api_version: &str, kind: &str, namespace: &str, name: &str) -> Self {
        let mut end = 0;
        let ends = [api_version, kind, namespace].map(|part| {
            end += part.len() as u32;
            end
        });
        Self { text: [api_version, kind, namespace, name].concat().into(), ends }
    }

    /// Such as `apps/v1`.
    pub fn api_version(&self) -> &str {
        &self.text[..self.ends[0] as usize]
    }

    /// The API group; empty for the core group.
    pub fn group(&self) -> &str {
        split_api_version(self.api_version()).0
    }

    /// Such as `Deployment`.
    pub fn kind(&self) -> &str {
        &self.text[self.ends[0] as usize..self.ends[1] as usize]
    }

    /// Empty if the object has none.
    pub fn namespace(&self) -> &str {
        &self.text[self.ends[1] as usize..self.ends[2] as usize]
    }

    /// Empty if the object has none.
    pub fn name(&self) -> &str {
        &self.text[self.ends[2] as usize..]
    }
}

/// `Kind namespace/name`
impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace() {
            "" => write!(f, "{} {}", self.kind(), self.name()),
            namespace => write!(f, "{} {namespace}/{}", self.kind(), self.name()),
        }
    }
}

impl fmt::Debug for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.api_version())
    }
}

/// The group and the version.
pub(crate) fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

/// A Kubernetes object, held as compact JSON without `managedFields`. Cheap to clone.
#[derive(Clone)]
pub struct Object {
    id: ObjectRef,
    json: Arc<str>,
    asks_to_be_ignored: bool,
    /// Of the values of `metadata`, `spec` and `status`; 0 where it is not known.
    lengths: [u16; 3],
}

/// What a document turned out to be.
pub(crate) enum Identified<'a> {
    Object(Object),
    /// The list's `items`, and the type of those that do not state theirs.
    List(Json<'a>, ItemType),
}

/// The `apiVersion` and kind that a typed list such as `PodList` implies; empty where it implies none.
#[derive(Debug, Clone, Default)]
pub(crate) struct ItemType {
    pub(crate) api_version: String,
    pub(crate) kind: String,
}

impl ItemType {
    /// The type of a list's items; `None` if `kind` is not a list's.
    pub(crate) fn of_list(api_version: &str, kind: &str) -> Option<Self> {
        match kind.strip_suffix("List")? {
            "" => Some(Self::default()),
            kind => Some(Self { api_version: api_version.into(), kind: kind.into() }),
        }
    }
}

impl Object {
    /// Takes one object from JSON text, a `serde_json::Value`, or anything that serializes as one.
    ///
    /// # Errors
    /// If it is not one object with an `apiVersion` and a `kind`, or is larger than 4 MiB.
    pub fn new<T: Serialize + ?Sized>(object: &T) -> Result<Self> {
        let mut text = String::new();
        if write!(text, "{}", AsText(object)).is_err() {
            text = serde_json::to_string(object).map_err(Error::input)?;
        }
        let mut outline = Outline::default();
        let text = compact_outlined(&text, &mut outline).map_err(Error::input)?;
        match Self::identify_outlined(Json(&text), &outline, &ItemType::default()) {
            Ok(Identified::Object(object)) => Ok(object),
            Ok(Identified::List(..)) => Err(Error::input("this is a list, not one object; use Object::read")),
            Err(problem) => Err(Error::input(problem)),
        }
    }

    /// What names the object.
    pub fn id(&self) -> &ObjectRef {
        &self.id
    }

    /// The object as compact JSON.
    pub fn as_json(&self) -> &str {
        &self.json
    }

    pub(crate) fn json(&self) -> Json<'_> {
        Json(&self.json)
    }

    /// The length of a top-level value by its quoted key, if that is known.
    pub(crate) fn length_of(&self, key: &str) -> Option<usize> {
        let at = ["\"metadata\"", "\"spec\"", "\"status\""].iter().position(|known| *known == key)?;
        Some(self.lengths[at].into()).filter(|length| *length > 0)
    }

    pub(crate) fn metadata(&self) -> Json<'_> {
        self.json().pick_checking(["metadata"], |key, _| self.length_of(key)).0[0]
    }

    pub(crate) fn owner_uids(&self) -> Vec<String> {
        let uids = self.metadata().get("ownerReferences").items().map(|owner| owner.get("uid").scalar());
        uids.filter(|uid| !uid.is_empty()).map(Into::into).collect()
    }

    pub(crate) fn asks_to_be_ignored(&self) -> bool {
        self.asks_to_be_ignored
    }

    pub(crate) fn identify<'a>(json: Json<'a>, implied: &ItemType) -> Result<Identified<'a>, String> {
        Self::identify_outlined(json, &Outline::default(), implied)
    }

    pub(crate) fn identify_outlined<'a>(
        json: Json<'a>,
        outline: &Outline,
        implied: &ItemType,
    ) -> Result<Identified<'a>, String> {
        if !json.is_object() {
            return Err(format!("expected a Kubernetes object, found {}", crate::text::clip(json.0, 60)));
        }
        let noted = outline.lengths_in(json);
        let ([api_version, kind, metadata, spec, status, items], top_is_plain) =
            json.pick_checking(["apiVersion", "kind", "metadata", "spec", "status", "items"], noted);
        let (own_api_version, own_kind) = (api_version.text(), kind.text());
        if (items.is_array() || items.0 == "null" || (own_kind == "List" && items.0.is_empty()))
            && let Some(item_type) = ItemType::of_list(&own_api_version, &own_kind)
        {
            return Ok(Identified::List(items, item_type));
        }

        let ([name, namespace, annotations, managed_fields], metadata_is_plain) =
            metadata.pick_checking(["name", "namespace", "annotations", "managedFields"], noted);
        let api_version = if own_api_version.is_empty() { &implied.api_version } else { &*own_api_version };
        let kind = if own_kind.is_empty() { &implied.kind } else { &*own_kind };
        if kind.is_empty() {
            return Err("the object has no `kind`; is this a Kubernetes manifest?".into());
        }
        if api_version.is_empty() {
            return Err(format!(
                "the {} has no `apiVersion`; add one, such as v1 or apps/v1",
                crate::text::clip(kind, 60)
            ));
        }

        let states_its_type = !own_api_version.is_empty() && !own_kind.is_empty();
        let mut rewritten = String::new();
        // A key that occurs twice has two lengths.
        let mut lengths = if top_is_plain { [metadata, spec, status].map(|value| value.0.len()) } else { [0; 3] };
        if !states_its_type {
            json.without(&[&["apiVersion"], &["kind"], &["metadata", "managedFields"]], &mut rewritten);
            rewritten = with_type(api_version, kind, &rewritten);
            lengths[0] = 0;
        } else if !managed_fields.0.is_empty() {
            match json.cut("\"managedFields\":", managed_fields).filter(|_| top_is_plain && metadata_is_plain) {
                Some(rest) => rewritten = rest,
                None => json.without(&[&["metadata", "managedFields"]], &mut rewritten),
            }
            lengths[0] = lengths[0].saturating_sub(json.0.len() - rewritten.len());
        }
        let text = if rewritten.is_empty() { json.0 } else { &rewritten };
        if text.len() > MAX_OBJECT_BYTES {
            return Err(TOO_LARGE.into());
        }
        Ok(Identified::Object(Self {
            id: ObjectRef::new(api_version, kind, &namespace.scalar(), &name.scalar()),
            json: text.into(),
            asks_to_be_ignored: annotations
                .pick_checking(IGNORE_ANNOTATIONS, noted)
                .0
                .iter()
                .any(|value| value.scalar() == "true"),
            lengths: lengths.map(|length| length.try_into().unwrap_or(0)),
        }))
    }
}

fn with_type(api_version: &str, kind: &str, untyped: &str) -> String {
    let mut text = String::with_capacity(untyped.len() + 64);
    text.push_str("{\"apiVersion\":");
    json::push_string(&mut text, api_version);
    text.push_str(",\"kind\":");
    json::push_string(&mut text, kind);
    text.extend([if untyped == "{}" { "" } else { "," }, &untyped[1..]]);
    text
}

/// One JSON value, checked and without white space.
pub(crate) fn compact(text: &str) -> Result<String, Malformed> {
    compact_outlined(text, &mut Outline::default())
}

fn compact_outlined(text: &str, outline: &mut Outline) -> Result<String, Malformed> {
    let bytes = text.trim_start_matches('\u{feff}').as_bytes();
    let mut out = Vec::with_capacity(bytes.len());
    let end = json::skip_space(bytes, json::compact_outlined(bytes, 0, &mut out, outline)?);
    if end < bytes.len() {
        return Err(Malformed::Expected(end, "nothing after the object"));
    }
    Ok(String::from_utf8(out).expect("only ASCII was taken out of a string"))
}

/// Prints a value that serializes as a string, and fails for a map or a struct.
struct AsText<'a, T: ?Sized>(&'a T);

impl<T: Serialize + ?Sized> fmt::Display for AsText<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.serialize(f)
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value: serde_json::Value = serde_json::from_str(&self.json).map_err(serde::ser::Error::custom)?;
        value.serialize(serializer)
    }
}

/// The name alone: the content may be a Secret's.
impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}
