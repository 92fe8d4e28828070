//! What every Rust rule reads objects with.

use super::{Target, seeds};
use kubehale_rule_expression::time;
use kubehale_sdk::{Json, testing};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn assert_reads(json: Json<'_>, tree: &Value) {
    assert_eq!(json.decode::<Value>().as_ref(), Ok(tree));
    assert_eq!((json.exists(), json.as_str(), json.as_bool()), (!tree.is_null(), tree.as_str(), tree.as_bool()));
    assert!(tree.as_i64().is_none_or(|number| json.as_i64() == Some(number)));
    assert_eq!(json.as_f64().is_some(), tree.is_number());
    let (items, members) = (tree.as_array().into_iter().flatten(), tree.as_object().into_iter().flatten());
    assert_eq!(json.items().count(), items.clone().count());
    json.items().zip(items).for_each(|(json, tree)| assert_reads(json, tree));
    assert!(BTreeMap::from_iter(json.entries()).into_keys().eq(tree.as_object().into_iter().flat_map(|it| it.keys())));
    members.for_each(|(key, tree)| assert_reads(json.get(key), tree));
}

fn visit(json: Json<'_>) {
    _ = (json.text(), json.is_empty(), json.get("a"));
    json.items().chain(json.entries().map(|(_, value)| value)).for_each(visit);
}

/// Each value is what serde_json reads.
pub const INDEX: Target = Target {
    name: "sdk-json",
    seeds: || {
        let keys = r#"{"observedGeneration-a-long-key":1,"observedXeneration-a-long-key":2,"replicas":3,"replicaz":4,"kind":5}"#;
        seeds(&[keys, r#"{"a": [1, -2.5e3, true, null, {}], "\u0061": "\ud83d\ude00\n\"", "é\\": [[]]}"#])
    },
    check: |bytes| {
        let Some(text) = str::from_utf8(bytes).ok().filter(|text| serde_json::from_str::<IgnoredAny>(text).is_ok())
        else {
            return;
        };
        let object = testing::object(text);
        visit(object.json());
        serde_json::from_str(text).iter().for_each(|tree| assert_reads(object.json(), tree));
    },
};

/// A time that the SDK or the expression rules read is one for jiff, and the same.
pub const TIME: Target = Target {
    name: "time",
    seeds: || seeds(&["2024-02-29T23:59:59Z", "1969-12-31T00:00:00.123456789-02:30"]),
    check: |bytes| {
        let Ok(text) = str::from_utf8(bytes) else { return };
        let (seconds, nanos) = (testing::object(json!(text)).json().as_time(), time::parse(text));
        // jiff has no year 10000, no tenth digit of a fraction, and takes a leap second for the one before.
        if text.starts_with("9999-12-3")
            || text.len() > 30 && text.as_bytes()[29].is_ascii_digit()
            || text.contains(":60")
        {
            return;
        }
        let expected = text.parse::<jiff::Timestamp>().ok().map(|time| time.as_nanosecond());
        assert!(nanos.is_none() || nanos == expected, "{nanos:?} {expected:?}");
        let expected = expected.map(|nanos| nanos.div_euclid(time::SECOND) as i64);
        assert!((seconds.is_none() && nanos.is_none()) || seconds == expected, "{seconds:?} {expected:?}");
    },
};
