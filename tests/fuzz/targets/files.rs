//! Users' own files. No checker is built from them, so nothing is fetched.

use super::{Seeds, Target, file, other_forms, seeds, text_file, written};
use kubehale::{Checker, Digest, fuzzing};
use serde_json::{Value, json};
use std::path::Path;

/// A file reads the same however it is saved, and a refusal names it.
fn assert_same_in_every_form<T: PartialEq + std::fmt::Debug>(bytes: &[u8], read: fn(&Path) -> kubehale::Result<T>) {
    let read =
        |bytes: &[u8]| read(written(bytes)).map_err(|error| assert!(error.to_string().contains("in.yaml"), "{error}"));
    let found = read(bytes);
    other_forms(bytes).iter().for_each(|form| assert_eq!(read(form), found, "{}", form.escape_ascii()));
}

pub const CONFIG: Target = Target {
    name: "config",
    seeds: || {
        let mut seeds = seeds(&[
            &text_file("tests/fixtures/0.1/kubehale.yaml").replace("key: acme.pub", ""),
            "checkGeneration: true\nrules:\n- match: &a {group: a, kind: A}\n  lua: |\n    return 1\n- {match: [*a], cel: {current: 'a', failed: \"b\"}}\n- {match: *a, condition: {success: a}, checkGeneration: false}",
            "import: [in.yaml]\nregistries: [{host: 'a:1', ca: in.yaml}]\nconfigs: {cm: {}}",
        ]);
        seeds.extend(
            text_file("docs/config.md").split("```").filter_map(|block| Some(block.strip_prefix("yaml")?.into())),
        );
        seeds
    },
    check: |bytes| {
        // A config names other files, and none outside the target's directory is to be read.
        let text = String::from_utf8_lossy(bytes);
        let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
        if !(has_any(&["\\", "!!", "!<", "%TAG", "\0"]) || has_any(&["import", "key", "ca"]) && has_any(&["/", ".."])) {
            assert_same_in_every_form(bytes, |path| Checker::builder().offline(true).config_file(path).map(drop));
        }
    },
};

/// A tag stands for the digest that the file's tree has for it, and for none otherwise.
pub const LOCK: Target = Target {
    name: "lock",
    seeds: || vec![file("tests/fixtures/0.1/kubehale.lock")],
    check: |bytes| {
        const TAG: &str = "oci://registry.example/acme/widget-health:1.0.0";
        let found = fuzzing::pinned(written(bytes), TAG);
        other_forms(bytes).iter().for_each(|form| assert_eq!(fuzzing::pinned(written(form), TAG), found));
        if let (Some(digest), Ok(Ok(tree))) = (found, str::from_utf8(bytes).map(serde_saphyr::from_str::<Value>)) {
            assert_eq!(tree["pins"][TAG].as_str().and_then(|text| text.parse::<Digest>().ok()), Some(digest));
        }
    },
};

fn import_seeds() -> Seeds {
    seeds(&[
        "kind: ConfigMap\nmetadata: {name: argocd-cm}\ndata:\n  resource.customizations.health.a.b_C: \"return '\\u00e9'\"\n  resource.customizations: |\n    '*.a/{B,C}': &a\n      health.lua: |\n        return 1\n    D: {<<: *a}\n",
        "argo:\n  configs:\n    cm:\n      resource.customizations.health.all: 'a''b'",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  wait: false\n  healthChecks: [{kind: A, name: a}]\n  healthCheckExprs:\n  - apiVersion: a/v1\n    kind: A\n    current: a\n    failed: >\n      b\n",
    ])
}

pub const IMPORT: Target = Target {
    name: "import",
    seeds: import_seeds,
    check: |bytes| {
        assert_same_in_every_form(bytes, |path| Checker::builder().import(path).map(|it| it.warnings().to_vec()));
    },
};

pub const TARGETS: Target = Target {
    name: "targets",
    seeds: || {
        let zarf = "kind: ZarfPackageConfig\ncomponents:\n- name: a\n  healthChecks:\n  - {apiVersion: v1, kind: Pod, name: a, namespace: b}";
        let others = "- {apiVersion: v1, kind: Pod, name: 1}\n---\n{\"apiVersion\": \"helm.toolkit.fluxcd.io/v2\", \"kind\": \"HelmRelease\", \"metadata\": {}}";
        [import_seeds(), seeds(&[zarf, others])].concat()
    },
    check: |bytes| assert_same_in_every_form(bytes, |path| kubehale::Target::read_file(path, &[]).map(|all| all.len())),
};

/// Three lines: a glob of Argo CD, a group and a kind. It matches as the regular expression of the same meaning does.
pub const GLOB: Target = Target {
    name: "glob",
    seeds: || seeds(&["*.a/{B,C*}\nx.a\nCd", "*\n\nPod", "a*B\na.b\nB", "{a/,}*\n\nA", "*/*\n\nA"]),
    check: |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let [glob, group, kind] = text.split('\n').collect::<Vec<_>>()[..] else { return };
        let is_plain = |text: &str, also: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || also.contains(c));
        if kind.is_empty() || !is_plain(kind, "") || !is_plain(group, ".") || ["v1", "core"].contains(&group) {
            return;
        }
        let scripts = json!({glob: {"health.lua": "a"}}).to_string();
        let values = json!({"configs": {"cm": {"resource.customizations": scripts}}}).to_string();
        let Some(matches) = fuzzing::import_covers(written(values), group, kind) else { return };
        let mut in_braces = false;
        let translated = glob.chars().map(|c| {
            in_braces = c == '{' || (in_braces && c != '}');
            match c {
                '*' => ".*".into(),
                '{' => "(?:".into(),
                '}' => ")".into(),
                ',' if in_braces => "|".into(),
                c => regex_lite::escape(&c.to_string()),
            }
        });
        let regex = regex_lite::Regex::new(&format!("^{}$", translated.collect::<String>())).unwrap();
        assert_eq!(matches, regex.is_match(format!("{group}/{kind}").trim_start_matches('/')));
    },
};
