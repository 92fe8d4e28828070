//! The library as an embedder uses it.

use kubehale::{Checker, ErrorKind, Object, Status};
use serde_json::json;

fn checker() -> Checker {
    Checker::builder().cache_dir(env!("CARGO_TARGET_TMPDIR")).build().unwrap()
}

#[test]
fn text_a_value_and_a_struct_give_one_outcome() {
    #[derive(serde::Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Pod {
        api_version: &'static str,
        kind: &'static str,
        status: serde_json::Value,
    }
    let pod = Pod { api_version: "v1", kind: "Pod", status: json!({"phase": "Succeeded"}) };
    let (checker, value) = (checker(), json!(pod));
    let object = Object::new(&value).unwrap();
    for outcome in [
        checker.evaluate(&pod),
        checker.evaluate(&value),
        checker.evaluate(&format!("{value:#}")),
        checker.evaluate(&object),
    ] {
        let outcome = outcome.unwrap();
        assert_eq!(
            (outcome.status(), outcome.is_finished(), outcome.rule().unwrap().name()),
            (Status::Healthy, true, "core")
        );
    }
}

#[test]
fn what_is_not_one_object_is_an_input_error() {
    for text in [
        "",
        "7",
        "[]",
        "{}",
        "{} {}",
        r#"{"kind": "Pod"}"#,
        r#"{"apiVersion": "v1", "kind": "SecretList", "items": []}"#,
    ] {
        assert_eq!(checker().evaluate(text).unwrap_err().kind(), ErrorKind::Input, "{text}");
    }
}

#[test]
fn more_threads_than_the_pool_has_slots_all_get_their_verdict() {
    let (checker, barrier) = (checker(), std::sync::Barrier::new(300));
    std::thread::scope(|threads| {
        for _ in 0..300 {
            threads.spawn(|| {
                barrier.wait();
                let outcome = checker.clone().evaluate(r#"{"apiVersion": "v1", "kind": "ConfigMap"}"#).unwrap();
                assert_eq!(outcome.status(), Status::Healthy);
            });
        }
    });
}
