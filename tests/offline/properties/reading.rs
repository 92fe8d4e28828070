//! The hand-written splitter and projection, against serde_json's tree.

use super::{for_all, json_of};
use crate::guest::Guest;
use crate::input_forms::read;
use kubehale::{Binding, Checker, Object, Rule};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

const WORDS: &[&str] =
    &["a", "b", "items", "kind", "metadata", "", "\"", "\\", "}],", "\n", "é😀", "\0", "a: b #", "<<", "*x"];

/// What is spliced into a text to damage it.
#[rustfmt::skip]
const SPLINTERS: &[&[u8]] = &[
    b"", b"{", b"}", b"[", b"]", b",", b":", b"\"", b"\\", b"\\u", b"\\ud800", b"-", b"0", b"1e", b".", b"null", b"tru", b" ", b"\n", b"\r",
    b"\t", b"#", b"\n---\n", b"\n...\n", b"- ", b"? ", b"&x ", b"*x", b"<<: ", b"!!str ", b"|\n", b"'", b"\0", b"\xff", b"\xc3", b"\xef\xbb\xbf",
    b"\"items\":[", b"\"kind\":\"List\",", b"\"managedFields\":1,", b"\"metadata\":{},", b"items:\n",
];

fn objects() -> impl Strategy<Value = Value> {
    let any = || json_of(select(WORDS).prop_map(String::from).boxed());
    (any(), any(), any()).prop_map(|(a, items, metadata)| {
        json!({"apiVersion": "test.example/v1", "kind": "Guest", "a": a, "items": items, "metadata": metadata})
    })
}

fn block_yaml(value: &Value, indent: usize) -> String {
    let line = |label: String, value: &Value| format!("\n{:indent$}{label} {}", "", block_yaml(value, indent + 2));
    match value {
        Value::Array(items) if !items.is_empty() => items.iter().map(|item| line("-".into(), item)).collect(),
        Value::Object(map) if !map.is_empty() => {
            map.iter().map(|(key, value)| line(format!("{}:", json!(key)), value)).collect()
        }
        scalar => scalar.to_string(),
    }
}

fn texts(object: &Value) -> [String; 5] {
    let list = json!({"apiVersion": "v1", "items": [object], "kind": "List"});
    [object.to_string(), format!("{object:#}"), format!("{list:#}"), block_yaml(object, 0), block_yaml(&list, 0)]
}

#[test]
fn any_object_is_read_back_from_every_form() {
    for_all(300, objects(), |object| {
        for text in texts(&object) {
            assert_eq!(read(&text), Ok(json!([object])), "{text}");
        }
    });
}

#[test]
fn damaged_text_is_refused_or_read_as_serde_json_reads_it() {
    let edits = prop::collection::vec((any::<Index>(), 0..3_usize, select(SPLINTERS)), 1..4);
    for_all(1000, (objects(), edits), |(object, edits)| {
        for mut bytes in texts(&object).map(String::into_bytes) {
            for (at, removed, splinter) in &edits {
                let at = at.index(bytes.len());
                bytes.splice(at..bytes.len().min(at + removed), splinter.iter().copied());
            }
            let found = Object::read("in", &bytes[..]);
            for object in found.iter().flatten() {
                serde_json::from_str::<serde::de::IgnoredAny>(object.as_json()).unwrap();
            }
            let mut tree = serde_json::from_slice::<Value>(&bytes).unwrap_or_default();
            if tree["kind"] == "Guest" && tree["apiVersion"] == "test.example/v1" {
                tree.get_mut("metadata")
                    .and_then(Value::as_object_mut)
                    .map(|metadata| metadata.remove("managedFields"));
                let [object] = &found.unwrap()[..] else { panic!("{}", bytes.escape_ascii()) };
                assert_eq!(serde_json::from_str::<Value>(object.as_json()).unwrap(), tree, "{}", bytes.escape_ascii());
            }
        }
    });
}

fn projected(value: &Value, paths: &[&[&str]]) -> Value {
    let member = |(key, value): (&String, &Value)| {
        let below: Vec<&[&str]> = paths.iter().filter_map(|path| path.strip_prefix(&[key.as_str()])).collect();
        (!below.is_empty()).then(|| (key.clone(), projected(value, &below)))
    };
    match value {
        _ if paths.iter().any(|path| path.is_empty()) => value.clone(),
        Value::Object(members) => members.iter().filter_map(member).collect(),
        Value::Array(items) => items.iter().map(|item| projected(item, paths)).collect(),
        scalar => scalar.clone(),
    }
}

#[test]
fn a_projection_keeps_exactly_its_paths() {
    for reads in [["a.a", "a.b.a", "items.é😀"], ["a", "a.a", "items.items.\""], ["a.}],", "a.kind", "b"]] {
        let rule = Rule::from_bytes("echo", Guest::echo().reading(reads.map(Into::into).into()).bytes()).unwrap();
        let checker = Checker::builder().bind(Binding::new(rule)).build().unwrap();
        let paths = reads.iter().chain(&["apiVersion", "kind", "metadata"]);
        let paths: Vec<Vec<&str>> = paths.map(|path| path.split('.').collect()).collect();
        for_all(300, objects(), |object| {
            let expected = projected(&object, &paths.iter().map(Vec::as_slice).collect::<Vec<_>>());
            let escaped = format!("{object:#}").replace(r#""a":"#, r#""\u0061":"#);
            for text in [object.to_string(), escaped] {
                assert_eq!(
                    serde_json::from_str::<Value>(checker.evaluate(&text).unwrap().message()).unwrap(),
                    expected
                );
            }
        });
    }
}

#[test]
fn of_two_keys_called_items_the_last_counts() {
    let pod = json!({"apiVersion": "v1", "kind": "Pod"});
    for (members, last) in [
        (format!(r#""items":[{pod}],"items":null"#), json!(null)),
        (format!(r#""items":null,"items":[{pod}]"#), json!([pod])),
        (format!(r#""items":[],"\u0069tems":[{pod}]"#), json!([pod])),
        (format!(r#""\u0069tems":[],"items":[{pod}]"#), json!([pod])),
    ] {
        for start in ["", "--- "] {
            let of_kind = |kind| read(format!(r#"{start}{{"apiVersion":"v1","kind":"{kind}",{members}}}"#)).unwrap();
            assert_eq!(of_kind("Guest")[0]["items"], last, "{start}{members}");
            assert_eq!(of_kind("List"), if last.is_null() { json!([]) } else { last.clone() }, "{start}{members}");
        }
    }
}

/// An object remembers how long these values are, through all that may be cut from it or added to it.
#[test]
fn a_projection_finds_the_ends_of_metadata_spec_and_status() {
    let rule = Rule::from_bytes("echo", Guest::echo().reading(vec!["spec.a".into(), "z".into()]).bytes()).unwrap();
    let checker = Checker::builder().bind(Binding::new(rule)).build().unwrap();
    let keys = select(&[r#""metadata""#, r#""spec""#, r#""sp\u0065c""#, r#""status""#, r#""z""#][..]);
    let padding = select(&[r#""managedFields""#, r#""managed\u0046ields""#, r#""annotations""#][..]);
    let member = (keys, padding, select(&[0, 60, 5000][..]), 0..20_usize).prop_map(|(key, padding, bytes, a)| {
        let bytes = if key == r#""status""# { 14 * bytes } else { bytes };
        format!(r#"{key} : {{"a": {a}, {padding}: {{"b": "{}"}}}}, "#, "x".repeat(bytes))
    });
    for_all(300, prop::collection::vec(member, 0..5), |members| {
        let (members, typed) = (members.concat(), r#""apiVersion": "test.example/v1", "kind": "Guest"#);
        let whole = format!(r#"{{{members}{typed}"}}"#);
        let mut tree: Value = whole.parse().unwrap();
        tree.get_mut("metadata").and_then(Value::as_object_mut).map(|metadata| metadata.remove("managedFields"));
        let paths: [&[&str]; 6] = [&["apiVersion"], &["kind"], &["metadata"], &["spec", "a"], &["status", "b"], &["z"]];
        let listed = format!(r#"{{{typed}List", "items": [{{{members}"y": 1}}]}}"#);
        let objects = [Object::new(&whole).unwrap(), Object::read("in", listed.as_bytes()).unwrap().remove(0)];
        for outcome in checker.evaluate_all(&objects).unwrap().outcomes() {
            assert_eq!(outcome.message().parse::<Value>().unwrap(), projected(&tree, &paths));
        }
    });
}
