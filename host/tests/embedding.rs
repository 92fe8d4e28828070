//! What a host supplies to the library: rules, lookups, typed resources and a runtime.
#![cfg(feature = "cli")]

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::Pod;
use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
use kube::api::{ApiResource, DynamicObject};
use kube::runtime::wait::Condition as _;
use kubehale::{Binding, Checker, CheckerBuilder, Condition, KindMatch, Lookups, Object, Report, Rule, Status};
use serde_json::{Value, from_value, json};
use std::sync::{Arc, Mutex};
use tracing::span::{Attributes, Id, Record};

fn builder() -> CheckerBuilder {
    Checker::builder().cache_dir(env!("CARGO_TARGET_TMPDIR"))
}

fn pod(phase: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "task"}, "status": {"phase": phase}})
}

fn for_pods(rule: Binding) -> CheckerBuilder {
    builder().bind(rule.matching(KindMatch::new("", "Pod")))
}

/// With an empty custom section at its end, it is no longer the built-in rule.
fn from_bytes() -> Binding {
    let bytes = [&include_bytes!("../builtin/always-healthy.wasm")[..], &[0, 1, 0]].concat();
    Binding::new(Rule::from_bytes("mine", bytes).unwrap())
}

#[test]
fn typed_and_dynamic_resources_are_judged_alike() {
    let checker = builder().build().unwrap();
    let typed = checker.evaluate(&from_value::<Pod>(pod("Failed")).unwrap()).unwrap();
    let dynamic = checker.evaluate(&from_value::<DynamicObject>(pod("Failed")).unwrap()).unwrap();
    assert_eq!((typed.status(), typed.message()), (Status::Failed, dynamic.message()));
    assert_eq!(dynamic.status(), Status::Failed);
}

#[test]
fn a_rule_from_bytes_wins_over_the_built_in_one() {
    assert_eq!(for_pods(from_bytes()).build().unwrap().evaluate(&pod("Failed")).unwrap().status(), Status::Healthy);
}

#[test]
fn loading_the_rules_finds_what_would_fail_later() {
    let problem = |builder: CheckerBuilder| builder.build().unwrap().load_rules().unwrap_err().to_string();
    assert!(problem(for_pods(Binding::module("./absent.wasm").unwrap())).contains("absent.wasm"));
    let rival = Binding::module("builtin:generic").unwrap().matching(KindMatch::new("", "Pod"));
    assert!(problem(for_pods(from_bytes()).bind(rival)).contains("builtin:generic"));
    for_pods(from_bytes()).build().unwrap().load_rules().unwrap();
}

#[test]
fn supplied_lookups_give_the_cause() {
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "migrate", "namespace": "shop", "uid": "1"},
        "spec": {"selector": {"matchLabels": {"job": "1"}}}, "status": {"active": 1}});
    let waiting = json!({"name": "app", "state": {"waiting": {"reason": "ImagePullBackOff"}}});
    let owner = json!({"apiVersion": "batch/v1", "kind": "Job", "name": "migrate", "uid": "1", "controller": true});
    let pod = json!({"apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": "migrate-x", "namespace": "shop", "labels": {"job": "1"}, "ownerReferences": [owner]},
        "status": {"phase": "Pending", "containerStatuses": [waiting]}});
    let checker = builder().build().unwrap();
    assert_eq!(checker.evaluate(&job).unwrap().status(), Status::Progressing);
    let outcome = checker.evaluate_with(&job, &Lookups::new(&[Object::new(&pod).unwrap()])).unwrap();
    assert_eq!((outcome.status(), outcome.causes()[0].name()), (Status::Degraded, "migrate-x"));
}

#[test]
fn a_condition_fits_the_type_of_k8s_openapi() {
    let (mut conditions, healthy) = (Vec::<meta::Condition>::new(), Condition::healthy(&Report::default()));
    assert_eq!([(); 2].map(|()| healthy.set_in(&mut conditions, 3).unwrap()), [true, false]);
    assert_eq!((&*conditions[0].status, conditions[0].observed_generation), ("Unknown", Some(3)));
}

#[tokio::test]
async fn the_condition_for_kube_matches_only_what_passes() {
    let checker = builder().build().unwrap();
    let typed = checker.passing::<Deployment>(&()).await.unwrap();
    assert!(!typed.matches_object(None) && !typed.matches_object(Some(&Deployment::default())));

    let dynamic = checker.passing::<DynamicObject>(&ApiResource::erase::<Pod>(&())).await.unwrap();
    let as_listed = |phase| DynamicObject { types: None, ..from_value(pod(phase)).unwrap() };
    assert_eq!(["Pending", "Succeeded"].map(|phase| dynamic.matches_object(Some(&as_listed(phase)))), [false, true]);
}

/// The runtime has one thread, and the compiler goes on only once another task has run on it.
#[tokio::test]
async fn other_tasks_run_while_a_rule_is_compiled() {
    let (go_on, gate) = std::sync::mpsc::channel();
    let (gate, has_waited) = (Mutex::new(gate), Arc::new(Mutex::new(false)));
    let seen = Arc::clone(&has_waited);
    let checker = Checker::builder().bind(from_bytes().matching(KindMatch::new("", "Pod"))).on_compile(move |_| {
        *seen.lock().unwrap() = gate.lock().unwrap().recv_timeout(std::time::Duration::from_secs(60)).is_ok();
    });
    tokio::spawn(async move { go_on.send(()) });
    assert!(checker.build().unwrap().evaluate_async(&pod("Failed")).await.unwrap().passes());
    assert!(*has_waited.lock().unwrap());
}

#[derive(Default)]
struct SpanNames(Mutex<Vec<&'static str>>);

impl tracing::Subscriber for SpanNames {
    fn enabled(&self, metadata: &tracing::Metadata<'_>) -> bool {
        metadata.target().starts_with("kubehale")
    }
    fn new_span(&self, span: &Attributes<'_>) -> Id {
        self.0.lock().unwrap().push(span.metadata().name());
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &tracing::Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn loading_and_evaluating_have_spans() {
    let names = Arc::new(SpanNames::default());
    tracing::subscriber::set_global_default(Arc::clone(&names)).unwrap();
    builder().build().unwrap().evaluate(&pod("Failed")).unwrap();
    let names = names.0.lock().unwrap();
    assert!(names.contains(&"load_rule") && names.contains(&"evaluate"), "{names:?}");
}
