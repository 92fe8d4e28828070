//! A CRD in `eval`'s input names its kind's rule.

use crate::support::*;
use kubehale_tests::Registry;

#[test]
fn a_trusted_rule_judges_and_later_needs_no_registry() {
    let (dir, registry) = (user(), Registry::start());
    let input = annotated(&registry.push_widget(&dir, "acme/widget"));
    let warning = dir.eval("", &input).stderr;
    let flag = &warning[warning.find("--trust").unwrap()..].trim();
    is_vendors(dir.eval(flag, &input));
    drop(registry);
    is_vendors(dir.eval(&format!("{flag} --require-rule"), &input));
}

#[test]
fn a_crds_rule_judges_that_kind_alone() {
    let (dir, registry) = (user(), Registry::start());
    let (target, trust) = (format!("{}/greedy", registry.host), format!("--trust oci://{}/", registry.host));
    let others =
        r#"{"apiVersion": "apps/v1", "kind": "Deployment"} {"apiVersion": "acme.example/v1", "kind": "Gadget"}"#;
    rebuild(&dir, "{name: greedy, match: [{group: '*', kind: '*'}, {group: apps, kind: Deployment}]}");
    let judges = dir.eval(&trust, annotated(&push(&dir, &target)) + others).results("rule/name");
    assert_eq!(judges, ["greedy", "core", "core", "generic"]);

    // No CRD can define one of Kubernetes' own kinds.
    let impostor = crd("apps", &push(&dir, &target)).to_string().replace("Widget", "Deployment");
    assert_eq!(dir.eval(&trust, impostor + others).results("rule/name")[1], "core");

    rebuild(&dir, "{name: other, match: [{group: apps, kind: Deployment}]}");
    dir.eval(&trust, annotated(&push(&dir, &target)))
        .exits(2)
        .says("a rule for apps/Deployment, not for acme.example/Widget");
}

#[test]
fn a_rule_for_one_version_is_not_shown_another() {
    let (dir, registry) = (user(), Registry::start());
    rebuild(&dir, "{name: newer, match: [{group: acme.example, version: v2, kind: Widget}]}");
    let input = annotated(&push(&dir, &format!("{}/a", registry.host)));
    let ran = dir.eval(&format!("--trust oci://{}", registry.host), input).exits(1);
    assert_eq!(ran.results("reason")[0], "VersionMismatch");
}

#[test]
fn what_came_from_elsewhere_is_not_passed_off_as_trusted() {
    let (dir, registry) = (user(), Registry::start());
    let stranger = registry.push_widget(&dir, "stranger/widget");
    dir.kubehale(&format!("inspect {stranger}")).exits(0);
    let input = annotated(&stranger.replace("stranger", "acme"));
    dir.eval(&format!("--trust oci://{}/acme", registry.host), input).exits(2).says("404");
}
