use crate::language::{Language, workdir};
use kubehale_tests::repo;

/// In place of `npm install`: the pinned packages.
const INSTALL: &str = r#"sh -c 'ln -s "$(dirname "$(command -v tsc)")/../lib/node_modules" node_modules'"#;

const JS: Language = Language {
    name: "js",
    example: "js",
    source: "rule.js",
    checks: &[INSTALL, "npm run check", "npm test"],
    install_command: "npm install",
    guest: include_str!("guests/guest.js"),
    prints_and_tells_time: true,
};

const TS: Language = Language { name: "ts", source: "rule.ts", ..JS };

language_tests!(
    JS,
    a_new_rule_builds_passes_and_judges,
    a_missing_toolchain_is_named,
    the_example_passes_the_shared_cases
);

#[test]
fn a_guest_gets_nothing() {
    let dir = JS.a_guest_gets_nothing();
    dir.write("cases.yaml", include_str!("guests/scripted.yaml")).kubehale("test").exits(0).says("6 passed");
}

#[test]
fn the_sdk_and_the_example_pass_their_own_checks() {
    for project in ["guest-sdk/js", "examples/widget/js"] {
        let dir = workdir();
        for step in [&format!("cp -RL '{}/.' .", repo(project).display()), INSTALL, "tsc", "eslint", "node --test"] {
            dir.run(step, "");
        }
    }
}

#[test]
fn a_rule_that_cannot_be_built_says_why() {
    let dir = JS.new_rule("Widget");
    for (source, why) in [
        ("export default (", "rule.js:1"),
        ("import fs from 'node:fs'; export default fs;", "node:fs"),
        ("export default () => {};", "must be made by rule()"),
        ("import { params } from '#kubehale'; export default params();", "no object is being judged"),
    ] {
        dir.write("rule.js", source).kubehale("build").exits(2).says(why);
    }
}

mod typescript {
    use super::TS;
    use serde_json::json;

    language_tests!(TS, a_new_rule_builds_passes_and_judges, a_missing_toolchain_is_named);

    #[test]
    fn an_exception_names_its_line_in_any_module_with_the_projects_own_tools() {
        let dir = TS.new_rule("Widget");
        let sizes = "interface Spec {\n  size: number;\n}\n\nenum Size { Odd = 1 }\n\nexport function check({ size }: Spec): never {\n  throw new RangeError(`${size} is not ${Size[1]}`);\n}\n";
        let rule = "import { rule } from '#kubehale';\nimport { check } from './lib/größe.ts';\nexport default rule(({ spec }) => check(spec));\n";
        dir.write("lib/größe.ts", sizes).write("rule.ts", rule);
        dir.write("rule.yaml", "{name: sizes, match: [{group: acme.example, kind: Widget}]}");
        let link =
            r#"for tool in node esbuild componentize-qjs; do ln -s "$(command -v $tool)" node_modules/.bin; done"#;
        dir.run(&format!("sh -c 'mkdir -p node_modules/.bin; {link}'"), "");

        let nowhere = dir.path("nowhere");
        let dir = dir.env("PATH", nowhere);
        dir.kubehale("build").exits(0);
        let widget = json!({"apiVersion": "acme.example/v1", "kind": "Widget", "spec": {"size": 4}});
        dir.eval("--rule rule.wasm", widget.to_string()).says("lib/größe.ts:8: RangeError: 4 is not Odd");
    }
}
