use crate::support::*;
use kubehale_tests::Registry;

#[test]
fn a_tag_runs_only_as_it_was_locked() {
    let (vendor, dir, registry) = (user(), user(), Registry::start());
    let (first, tag) = (registry.push_widget(&vendor, "acme/widget:v1"), format!("{}/acme/widget:v1", registry.host));
    dir.write("deploy/kubehale.yaml", format!("rules: [{{module: 'oci://{tag}'}}]"));
    let config = "--config deploy/kubehale.yaml";
    let judge = |dir: &kubehale_tests::Workdir| dir.eval(config, WIDGET).exits(1).results("rule/name");
    is_refused(&dir, config, "kubehale lock");
    dir.kubehale(&format!("lock {config}")).exits(0).says("new").says(digest_of(&first));

    rebuild(&vendor, "{name: second, match: [{group: acme.example, kind: Widget}]}");
    let second = push(&vendor, &tag);
    std::fs::remove_dir_all(dir.path("cache/store")).unwrap();
    assert_eq!(judge(&dir), ["acme-widget"]);

    let locked = std::fs::read(dir.path("deploy/kubehale.lock")).unwrap();
    dir.kubehale(&format!("lock {config} oci://{tag} oci://{tag}-absent")).exits(2).says("404");
    assert_eq!(std::fs::read(dir.path("deploy/kubehale.lock")).unwrap(), locked);
    dir.kubehale(&format!("lock {config}")).exits(0).says("moved").says(digest_of(&second));
    dir.kubehale(&format!("lock {config} oci://{}/acme/widget:v1", registry.host)).exits(0).says("unchanged");
    drop(registry);
    assert_eq!(judge(&dir), ["second"]);
}

#[test]
fn a_tag_in_an_annotation_is_locked_too_and_other_pins_stay() {
    let (dir, registry) = (user(), Registry::start());
    let [a, b] = ["a", "b"].map(|name| {
        registry.push_widget(&dir, &format!("{name}:v1"));
        format!("oci://{}/{name}:v1", registry.host)
    });
    let trust = format!("--trust oci://{}", registry.host);
    dir.eval(&trust, annotated(&a)).exits(2).says("a tag can be moved");
    dir.start(&format!("lock -f - {trust}"), annotated(&a)).finish().exits(0);
    dir.kubehale(&format!("lock {b}")).exits(0);
    is_vendors(dir.eval(&trust, annotated(&a)));

    dir.kubehale(&format!("pull {b} --to layout")).exits(0);
    let (other_side, mirror) = (user(), format!("--offline --mirror {}", dir.path("layout").display()));
    other_side.kubehale(&format!("lock {b} {mirror}")).exits(0);
    is_vendors(other_side.eval(&format!("--offline --rule {b}"), WIDGET));
}
