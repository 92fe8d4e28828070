//! The SDK's view of JSON, held against serde_json's.

use kubehale_sdk::Json;
use kubehale_sdk::testing::object;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn any_json() -> impl Strategy<Value = Value> {
    let text = || prop_oneof!["[a-c\"\\\\\n]{0,3}", any::<String>()];
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 48, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

fn assert_same(ours: Json<'_>, theirs: &Value) {
    assert_eq!(ours.exists(), !theirs.is_null());
    assert_eq!(ours.as_str(), theirs.as_str());
    assert_eq!(ours.as_bool(), theirs.as_bool());
    assert_eq!(&ours.decode::<Value>().unwrap(), theirs);
    assert_eq!(ours.items().count(), theirs.as_array().map_or(0, Vec::len));
    assert_eq!(ours.entries().count(), theirs.as_object().map_or(0, |map| map.len()));
    match theirs {
        Value::Number(number) => assert_eq!(ours.as_i64(), number.as_i64()),
        Value::Array(items) => ours.items().zip(items).for_each(|(ours, theirs)| assert_same(ours, theirs)),
        Value::Object(map) => map.iter().for_each(|(key, theirs)| assert_same(ours.get(key), theirs)),
        _ => {}
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn reads_what_serde_json_reads(value in any_json()) {
        assert_same(object(&value).json(), &value);
        assert_same(object(format!("{value:#}")).json(), &value);
    }
}

#[test]
fn decodes_escapes_in_keys_and_values() {
    let object = object(r#"{"\u0061": "\u00e9\ud83d\ude00\/\ud800x"}"#);
    assert_eq!(object.at("a").text(), "é😀/\u{fffd}x");
}

#[test]
fn the_last_duplicate_key_counts() {
    assert_eq!(object(r#"{"a": 1, "b": 2, "a": 3}"#).at("a").count(), 3);
}

#[test]
fn an_integer_may_be_a_string_but_a_hash_is_none() {
    let object = object(r#"{"a": "12", "b": "7bcdbf7bd9", "c": 3.0, "d": 3.5, "e": 9223372036854775807}"#);
    assert_eq!(
        ["a", "b", "c", "d", "e"].map(|key| object.at(key).as_i64()),
        [Some(12), None, Some(3), None, Some(i64::MAX)]
    );
}

#[test]
fn reads_rfc_3339_times() {
    let time = |text: &str| object(json!({"at": text})).at("at").as_time();
    assert_eq!(time("1970-01-01T00:00:00Z"), Some(0));
    assert_eq!(time("2024-02-29T23:59:59.999Z"), Some(1_709_251_199));
    assert_eq!(time("2024-03-01T02:00:00+02:00"), Some(1_709_251_200));
    assert_eq!(time("2100-03-01T00:00:00-00:30"), Some(4_107_544_200));
    assert_eq!(time("0001-01-01T00:00:00Z"), Some(-62_135_596_800));
    for bad in ["", "2024-13-01T00:00:00Z", "2024-00-01T00:00:00Z", "2024-01-01T00:00:00", "2024-01-01T00:00:0é"] {
        assert_eq!(time(bad), None, "{bad}");
    }
    assert_eq!(time("2023-12-31T00:00:00+23:59"), Some(1_703_894_460));
    for impossible in
        ["02-29T00:00:00Z", "04-31T00:00:00Z", "01-01T00:00:00.Z", "01-01T00:00:00+24:00", "01-01T00:00:00-00:60"]
    {
        assert_eq!(time(&format!("2023-{impossible}")), None, "{impossible}");
    }
}

#[test]
fn a_key_differs_from_every_other_of_its_length() {
    for length in 1..30 {
        let key = "a".repeat(length);
        let object = kubehale_sdk::testing::object(format!(r#"{{"{key}":1}}"#));
        assert_eq!(object.json().get(&key).count(), 1);
        for at in 0..length {
            let other = format!("{}b{}", &key[..at], &key[at + 1..]);
            assert!(!object.json().get(&other).exists(), "{other}");
        }
    }
}
