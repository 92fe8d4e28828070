//! Splitting input into objects, cutting them down, and Helm's records of them.

use super::{Seeds, Target, components, file, other_forms, seeds, text_file};
use base64::prelude::{BASE64_STANDARD, Engine};
use kubehale::{Object, Status, fuzzing};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use std::io::Write;

const POD: &str = r#"{"apiVersion":"v1","kind":"Pod","metadata":{"name":"é\n","managedFields":[{"a":"]"}]},"spec":{"a":[{"b":-1.5e3,"c":null},true]}}"#;

pub fn json_seeds() -> Seeds {
    seeds(&[
        POD,
        &format!("{POD}\n[{POD}, null]"),
        &format!(r#"{{"apiVersion": "v1", "items": [{POD}, {{"kind": "List", "items": [{POD}]}}], "kind": "List"}}"#),
        r#"{"kind":"PodList","apiVersion":"v1","items":[{},{"metadata":{"namespace":"\ud83d\ude00"}}]}"#,
        r#"{"\u0069tems":[1],"items":[2],"kind":"A","\u006bind":"B","apiVersion":"a/v1","metadata":{},"metadata":{"managedFields":1}}"#,
    ])
}

/// The objects as trees; `None` if they are refused, or hold what no `Value` can.
fn read(bytes: &[u8]) -> Option<Vec<Value>> {
    let tree = |object: &Object| {
        serde_json::from_str::<IgnoredAny>(object.as_json()).expect("an object is JSON");
        let tree: Value = serde_json::from_str(object.as_json()).ok()?;
        let id = object.id();
        assert_eq!([&tree["apiVersion"], &tree["kind"]], [id.api_version(), id.kind()]);
        assert_eq!(tree["metadata"]["name"].as_str().unwrap_or(id.name()), id.name());
        Some(tree)
    };
    Object::read("in", bytes).ok()?.iter().map(tree).collect()
}

/// The objects in a document, worked out on its tree.
fn split(mut value: Value, implied: [&str; 2]) -> Option<Vec<Value>> {
    if value.is_null() {
        return Some(Vec::new());
    }
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| value[key].as_str().unwrap_or("").to_owned());
    if let Some(item_kind) = kind.strip_suffix("List")
        && value.get("items").map_or(kind == "List", |items| items.is_array() || items.is_null())
    {
        let implied = if item_kind.is_empty() { ["", ""] } else { [&*api_version, item_kind] };
        return split_each(value["items"].as_array().cloned().unwrap_or_default(), implied);
    }
    for (key, own, implied) in [("apiVersion", &*api_version, implied[0]), ("kind", &*kind, implied[1])] {
        value.as_object_mut()?.insert(key.into(), [own, implied].into_iter().find(|it| !it.is_empty())?.into());
    }
    remove(&mut value, "/metadata", "managedFields");
    Some(vec![value])
}

fn split_each(values: Vec<Value>, implied: [&str; 2]) -> Option<Vec<Value>> {
    Some(values.into_iter().map(|value| split(value, implied)).collect::<Option<Vec<_>>>()?.concat())
}

fn remove(value: &mut Value, parent: &str, key: &str) {
    value.pointer_mut(parent).and_then(Value::as_object_mut).map(|members| members.remove(key));
}

/// Validity and value are serde_json's.
pub const JSON: Target = Target {
    name: "json",
    seeds: json_seeds,
    check: |bytes| {
        let found = read(bytes);
        let documents: Result<Vec<Value>, _> = serde_json::Deserializer::from_slice(bytes).into_iter().collect();
        if let Some(documents) = documents.ok().filter(|all| all.iter().all(|it| it.is_object() || it.is_array())) {
            let elements = documents.into_iter().flat_map(|it| it.as_array().cloned().unwrap_or_else(|| vec![it]));
            assert_eq!(found, split_each(elements.collect(), ["", ""]));
        }
        let wrapped = format!(r#"{{"v":{},"apiVersion":"v1","kind":"A"}}"#, String::from_utf8_lossy(bytes));
        match Object::new(&wrapped) {
            Err(error) if error.to_string().contains("200 deep") => {}
            object => assert_eq!(object.is_ok(), serde_json::from_str::<IgnoredAny>(&wrapped).is_ok()),
        }
    },
};

/// Whether two trees agree, where `leaves` tells it of two scalars.
fn agree(a: &Value, b: &Value, leaves: fn(&Value, &Value) -> bool) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| agree(a, b, leaves)),
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| agree(a, b, leaves))
        }
        (Value::Array(_) | Value::Object(_), _) | (_, Value::Array(_) | Value::Object(_)) => false,
        _ => leaves(a, b),
    }
}

/// The same objects however the file is saved, from the JSON reader, and in serde-saphyr's tree.
pub const YAML: Target = Target {
    name: "yaml",
    seeds: || {
        let anchors =
            "apiVersion: v1\nkind: A\na: &a {b: [0x1F, 010, 1_0, 1e3, yes, ~, !!str 1]}\nc:\n  <<: *a\n  d: |\n    e\n";
        let list =
            "# a\n---\napiVersion: v1\nitems:\n- metadata: {name: 'a'}\n-\n  b: >\n   c\n- {}\nkind: PodList\n...\n";
        [seeds(&[anchors, list, &format!("--- {POD}\n---\n- {POD}")]), vec![file("examples/apps/broken.yaml")]].concat()
    },
    check: |bytes| {
        let found = read(bytes);
        other_forms(bytes).iter().for_each(|form| assert_eq!(read(form), found, "{}", form.escape_ascii()));
        let Some(found) = found.map(Value::from) else { return };
        // As in kubectl, `1.0` in YAML is the integer.
        let again = Value::from(read(format!("--- {found}").as_bytes()).expect("JSON is YAML"));
        let equal =
            |a: &Value, b: &Value| a == b || a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| a as f32 == b as f32);
        assert!(agree(&found, &again, equal), "{found} {again}");

        // It reads YAML 1.2, so other scalars are strings for it, and tags mean other things.
        let tree = str::from_utf8(bytes).ok().filter(|text| !text.contains(['!', '\u{feff}']));
        let tree = tree.and_then(|text| serde_saphyr::from_str::<Value>(text).ok());
        if let Some(expected) = tree.and_then(|tree| split(tree, ["", ""])).map(Value::from) {
            assert!(agree(&found, &expected, |a, b| a == b || !a.is_string() || !b.is_string()), "{found} {expected}");
        }
    },
};

fn projected(value: &Value, paths: &[&[String]]) -> Value {
    let member = |(key, value): (&String, &Value)| {
        let below: Vec<_> = paths.iter().filter_map(|path| path.strip_prefix(std::slice::from_ref(key))).collect();
        (!below.is_empty()).then(|| (key.clone(), projected(value, &below)))
    };
    match value {
        _ if paths.iter().any(|path| path.is_empty()) => value.clone(),
        Value::Object(members) => members.iter().filter_map(member).collect(),
        Value::Array(items) => items.iter().map(|item| projected(item, paths)).collect(),
        scalar => scalar.clone(),
    }
}

/// A line of `reads`, then an object: the rule sees what is worked out on the object's tree.
pub const PROJECTION: Target = Target {
    name: "projection",
    seeds: || {
        let secret = r#"{"apiVersion":"v1","kind":"Secret","d\u0061ta":{"a.b":1},"type":{"a.b":[{}]},"metadata":{"annotations":{"kapp.k14s.io/original":""}}}"#;
        seeds(&[&format!("spec.a.b status\n{POD}"), &format!("data type.a\\.b\n{secret}")])
    },
    check: |bytes| {
        let Some((reads, text)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')) else { return };
        let manifest = json!({"name": "a", "reads": Vec::from_iter(reads.split(' '))}).to_string();
        let manifest = components::manifest_of(manifest.as_bytes()).filter(|_| !reads.contains('\0'));
        let (Some(manifest), Ok(object)) = (manifest, Object::new(text)) else { return };
        let Ok(mut tree) = serde_json::from_str::<Value>(object.as_json()) else { return };
        if object.id().kind() == "Secret" && object.id().group().is_empty() {
            remove(&mut tree, "", "data");
            remove(&mut tree, "", "stringData");
            remove(&mut tree, "/metadata/annotations", "kubectl.kubernetes.io/last-applied-configuration");
            remove(&mut tree, "/metadata/annotations", "kapp.k14s.io/original");
        }
        let reads = format!("{reads} apiVersion kind metadata spec.paused spec.suspend status.observedGeneration");
        let keys = |path: &str| Vec::from_iter(path.replace("\\.", "\0").split('.').map(|key| key.replace('\0', ".")));
        let paths: Vec<_> = reads.split(' ').map(keys).collect();
        let seen: Value = serde_json::from_str(&fuzzing::projected(&manifest, &object)).expect("a rule is given JSON");
        assert_eq!(seen, projected(&tree, &Vec::from_iter(paths.iter().map(Vec::as_slice))));
    },
};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(bytes).and_then(|()| packer.finish()).expect("memory can be written")
}

/// A record says what serde_json finds in it, packed in a Secret or plain in a ConfigMap.
pub const HELM: Target = Target {
    name: "helm",
    seeds: || {
        let record = |status: &str, manifest: &str| {
            json!({"version": 3, "info": {"status": status, "description": "é"}, "chart": {"metadata": {"version": "1"}}, "manifest": manifest}).to_string()
        };
        let small = record("deployed", "---\n# Source: a\napiVersion: v1\nkind: Service\nmetadata: {name: web}\n");
        vec![
            gzip(small.as_bytes()),
            small.into(),
            record("pending-install", &text_file("examples/apps/healthy.yaml")).into(),
        ]
    },
    check: |bytes| {
        let release = |kind: &str, text: String| {
            fuzzing::helm_release(
                &Object::new(&format!(r#"{{"apiVersion":"v1","kind":"{kind}","data":{{"release":"{text}"}}}}"#))
                    .unwrap(),
            )
        };
        let found = release("ConfigMap", BASE64_STANDARD.encode(bytes));
        let Ok(record) = serde_json::from_slice::<Value>(bytes) else { return };
        assert_eq!(release("Secret", BASE64_STANDARD.encode(BASE64_STANDARD.encode(gzip(bytes)))), found);
        if record["version"].is_u64() {
            let objects = Object::read("", record["manifest"].as_str().unwrap_or("").as_bytes()).ok();
            let ids = objects.map(|objects| Vec::from_iter(objects.iter().map(|object| object.id().clone())));
            let expected = ids.map(|ids| (record["info"]["status"] == "deployed", ids));
            assert_eq!(found.map(|(status, ids)| (status == Status::Healthy, ids)), expected);
        }
    },
};
