//! Rules in Lua, CEL or conditions. They need no compiler: the rule is a copy of the built-in
//! interpreter, with the script in its manifest.

use super::{Language, files};
use crate::cli::author::MANIFEST_FILE;
use anyhow::Result;
use kubehale::{Binding, Checker, Manifest};
use std::path::Path;

pub static LUA: Language = Language {
    name: "lua",
    marker: "health.lua",
    template: files!("lua/template", ["health.lua", "rule.yaml", "cases.yaml"]),
    sdk: &[],
    ignored: &[],
    compile: |dir, _| interpreter(&LUA, dir),
};

pub static CEL: Language = Language {
    name: "cel",
    marker: "cel.yaml",
    template: files!("cel/template", ["cel.yaml", "rule.yaml", "cases.yaml"]),
    sdk: &[],
    ignored: &[],
    compile: |dir, _| interpreter(&CEL, dir),
};

pub static CONDITION: Language = Language {
    name: "condition",
    marker: "condition.yaml",
    template: files!("condition/template", ["condition.yaml", "rule.yaml", "cases.yaml"]),
    sdk: &[],
    ignored: &[],
    compile: |dir, _| interpreter(&CONDITION, dir),
};

/// A directory's `rule.yaml`, with its script if it is written in one of these languages.
pub fn manifest(dir: &Path) -> Result<Manifest> {
    let manifest = Manifest::from_file(dir.join(MANIFEST_FILE))?;
    match Language::of(dir) {
        Ok(language) if [LUA.name, CEL.name, CONDITION.name].contains(&language.name) => {
            Ok(manifest.with_script_file(dir.join(language.marker))?)
        }
        _ => Ok(manifest),
    }
}

/// The interpreter's component, once it has parsed the script.
fn interpreter(language: &Language, dir: &Path) -> Result<Vec<u8>> {
    let checker = Checker::builder().user_cache().bind_all(Binding::script_file(dir.join(language.marker))?).build()?;
    Ok(checker.read_rule(&format!("builtin:{}", language.name))?.bytes().to_vec())
}
