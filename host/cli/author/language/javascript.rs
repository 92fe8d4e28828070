//! Rules in JavaScript and TypeScript. esbuild makes one module of the source, and componentize-qjs runs that in
//! QuickJS and keeps the state that it leaves.

use super::tool::Tool;
use super::{File, Language, SDK_DIR, files, read, require_sdk, write_wit};
use anyhow::{Context, Result};
use std::path::Path;

pub const JS: Language = Language {
    name: "js",
    marker: "rule.js",
    template: files!("js/template", ["eslint.config.js", "package.json", "rule.js", "rule.test.js", "tsconfig.json"]),
    sdk: SDK,
    ignored: &["node_modules"],
    compile: |dir, scratch| compile("js", "rule.js", dir, scratch),
};

pub const TS: Language = Language {
    name: "ts",
    marker: "rule.ts",
    template: files!("ts/template", ["eslint.config.js", "package.json", "rule.ts", "rule.test.ts", "tsconfig.json"]),
    compile: |dir, scratch| compile("ts", "rule.ts", dir, scratch),
    ..JS
};

const SDK: &[File] = files!(
    "js/sdk",
    [
        "index.d.ts",
        "index.js",
        "package.json",
        "src/case.js",
        "src/checks.js",
        "src/component/console.js",
        "src/component/imports.d.ts",
        "src/component/json.js",
        "src/component/main.js",
        "src/component/places.js",
        "src/condition.js",
        "src/host.js",
        "src/rule.js",
        "src/values.js",
        "src/verdict.js",
        "testing.d.ts",
        "testing.js"
    ]
);

const INSTALL: &str = "with Node.js from https://nodejs.org, run `npm install` in the rule's directory";
const ESBUILD: Tool = Tool { program: "esbuild", install: INSTALL };
const COMPONENTIZE: Tool = Tool { program: "componentize-qjs", install: INSTALL };
const INSTALLED: &str = "node_modules/.bin";

const BUNDLE_FLAGS: [&str; 9] = [
    "--bundle",
    "--format=esm",
    "--target=es2024",
    "--platform=neutral",
    "--main-fields=module,main",
    "--external:kubehale:*",
    "--sourcemap=inline",
    "--sources-content=false",
    "--log-level=warning",
];

const SOURCE_MAP: &str = "//# sourceMappingURL=data:application/json;base64,";

fn compile(name: &str, source: &str, dir: &Path, scratch: &Path) -> Result<Vec<u8>> {
    require_sdk(dir, name)?;
    let mut esbuild = ESBUILD.project_command(dir, INSTALLED)?;
    esbuild.arg(format!("{SDK_DIR}/src/component/main.js")).arg(format!("--alias:kubehale-rule=./{source}"));
    let bundled = ESBUILD.output(esbuild.args(BUNDLE_FLAGS))?;
    let (bundle, source_map) = bundled.rsplit_once(SOURCE_MAP).context("esbuild wrote no source map")?;

    // The SDK needs the source map to name the line of an exception.
    let main = format!(
        "import {{ start }} from './bundle.js';
        export const {{ evaluate, checkParams }} = start(JSON.parse(atob('{}')));",
        source_map.trim()
    );
    std::fs::write(scratch.join("bundle.js"), bundle)?;
    std::fs::write(scratch.join("main.js"), main)?;

    let component = scratch.join("component.wasm");
    let mut command = COMPONENTIZE.project_command(dir, INSTALLED)?;
    // An instance lasts for one object, and counting references frees all but cycles.
    command.args(["--disable-gc", "--sync", "--world", "configurable-rule", "--wit"]).arg(write_wit(scratch)?);
    command.arg("--module-root").arg(scratch).arg("--js").arg(scratch.join("main.js"));
    COMPONENTIZE.output(command.arg("--output").arg(&component))?;
    read(&component)
}
