//! Finding the objects that another one owns.

use kubehale_sdk::{Json, Object, Select, lookup};

/// The pods of `owner`; none if pods cannot be seen.
pub fn pods(owner: &Object) -> impl Iterator<Item = Object> {
    objects(owner, "v1", "Pod")
}

/// The objects of a kind that `owner` owns; none if the kind cannot be seen.
pub fn objects(owner: &Object, api_version: &str, kind: &str) -> impl Iterator<Item = Object> {
    let uid = owner.uid();
    let found = match uid {
        "" => lookup(api_version, kind, Select::Labelled(&selector(owner))),
        _ => lookup(api_version, kind, Select::OwnedBy(uid)),
    };
    found
        .into_iter()
        .flatten()
        .filter(move |object| !uid.is_empty() || owner_name(object, owner.kind()) == Some(owner.name()))
}

/// The name of the object's owner of this kind.
pub fn owner_name<'a>(object: &'a Object, kind: &str) -> Option<&'a str> {
    let mut owners = object.at("metadata.ownerReferences").items();
    owners.find(|owner| owner.get("kind").text() == kind)?.get("name").as_str()
}

/// A selector for at least the owner's objects. It only narrows the search; owner references decide.
pub fn selector(owner: &Object) -> String {
    let labels: Json<'_> = match owner.kind() {
        "CronJob" => return String::new(),
        "ReplicationController" => owner.at("spec.selector"),
        _ => owner.at("spec.selector.matchLabels"),
    };
    let mut selector = String::new();
    for (key, value) in labels.entries().filter(|(key, value)| is_plain(key) && is_plain(value.text())) {
        selector.extend([if selector.is_empty() { "" } else { "," }, key, "=", value.text()]);
    }
    selector
}

/// Whether the text cannot be mistaken for a selector's own syntax.
fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
}
