//! Argo CD's health scripts: in `argocd-cm`, in its chart's values, and in a library directory.

use super::Import;
use super::tree::{self, Node};
use crate::binding::script::{self, Text};
use crate::text::clip;
use crate::{Binding, Error, KindMatch, Level, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const CUSTOMIZATIONS: &str = "resource.customizations";
const HEALTH_PREFIX: &str = "resource.customizations.health.";
const SCRIPT_FILE: &str = "health.lua";

/// What Argo CD reads of one kind in the older map.
const OLDER_KEYS: [&str; 6] =
    [SCRIPT_FILE, "health.lua.useOpenLibs", "actions", "ignoreDifferences", "ignoreResourceUpdates", "knownTypeFields"];

/// How many patterns one key's `{a,b}` may stand for.
const MAX_ALTERNATIVES: usize = 64;

const MAX_GLOB_BYTES: usize = 512;

/// Of all the globs of an import. Each alternative makes one, and so may each star in it.
const MAX_PATTERNS: usize = 20_000;

pub(super) fn add_settings(document: &Node, import: &mut Import) -> Result<()> {
    if document.get("kind").as_str() == "ConfigMap" {
        import.is_known |= document.get("metadata").get("name").as_str() == "argocd-cm";
        return add_scripts(document.get("data"), import);
    }
    // A chart that depends on Argo CD's has its values under a key of its choice.
    for values in [document].into_iter().chain(document.entries().map(|(_, values)| values)) {
        let settings = values.get("configs").get("cm");
        import.is_known |= matches!(settings, Node::Map(_));
        add_scripts(settings, import)?;
    }
    Ok(())
}

fn add_scripts(settings: &Node, import: &mut Import) -> Result<()> {
    import.is_known |= settings.entries().any(|(key, _)| key.starts_with(CUSTOMIZATIONS));
    let name = import.name.clone();
    let mistake = |problem: String| Error::config(problem).at(&name);
    // By `group/Kind`. A key of its own wins over the older map.
    let mut scripts: BTreeMap<String, Option<Text>> = BTreeMap::new();
    if let Some(older) = settings.text(CUSTOMIZATIONS).map_err(mistake)? {
        for document in tree::parse(older, &mut import.aliased_bytes)? {
            let malformed = |key: &str| {
                let problem =
                    format!("{key} must be a map; write GROUP/KIND: and, indented below it, {SCRIPT_FILE}: |");
                Err(Error::config(problem).at(older.place(1, None).of_line()))
            };
            if matches!(document, Node::Scalar(_) | Node::List(_)) {
                return malformed(CUSTOMIZATIONS);
            }
            for (key, customization) in document.entries() {
                if matches!(customization, Node::Scalar(_) | Node::List(_)) {
                    return malformed(key);
                }
                let script = customization.text(SCRIPT_FILE).map_err(mistake)?;
                let unknown = customization.entries().find(|(key, _)| !OLDER_KEYS.contains(key));
                if let (None, Some((unknown, _))) = (script, unknown) {
                    let (key, unknown) = (clip(key, 100), clip(unknown, 60));
                    import.warnings.push(format!(
                        "{name}: {key} has the key `{unknown}`, which Argo CD ignores too; a health script goes under `{SCRIPT_FILE}`"
                    ));
                }
                scripts.insert(key.into(), script.cloned());
            }
        }
    }
    for (key, _) in settings.entries() {
        let Some(kind) = key.strip_prefix(HEALTH_PREFIX) else { continue };
        let kind = if kind == "all" { "*/*".into() } else { kind.replace('_', "/") };
        scripts.insert(kind, settings.text(key).map_err(mistake)?.cloned());
    }
    for (key, script) in scripts {
        let Some(script) = script.filter(|script| !script.as_str().is_empty()) else { continue };
        let origin = script.place(1, None).of_line();
        let patterns = patterns(&key).map_err(|problem| Error::config(problem).at(&origin))?;
        import.patterns += patterns.len();
        if import.patterns > MAX_PATTERNS {
            return Err(Error::config("the globs stand for more than 20,000 patterns, which is the limit").at(origin));
        }
        add(import, script, patterns, origin, Level::Import);
    }
    Ok(())
}

fn add(import: &mut Import, script: Text, mut matches: Vec<KindMatch>, origin: String, level: Level) {
    matches.retain(|pattern| pattern.check().is_ok() && !pattern.kind().contains('/'));
    match matches.is_empty() {
        true => import.warnings.push(format!(
            "{origin}: this script is for no kind, in Argo CD either; name the group with no version, or the kind alone for the core group"
        )),
        false => import.bindings.push((Binding { origin: Some(origin), matches, ..script::lua(script) }, level)),
    }
}

/// What a glob matches of `group/Kind`, or of `Kind` alone in the core group.
fn patterns(glob: &str) -> Result<Vec<KindMatch>, String> {
    let mut patterns = Vec::new();
    for glob in alternatives(glob)? {
        let in_a_group = |group: &str, kind: &str| KindMatch::new(group, kind).outside_core_group();
        if let Some((group, kind)) = glob.split_once('/') {
            patterns.extend((!group.is_empty()).then(|| in_a_group(group, kind)));
            continue;
        }
        // Any star may stand for the slash too. No kind has a dot.
        let crossing = glob.match_indices('*').map(|(at, _)| in_a_group(&glob[..=at], &glob[at..]));
        patterns.extend(crossing.chain([KindMatch::new("", &glob)]).filter(|pattern| !pattern.kind().contains('.')));
    }
    Ok(patterns)
}

/// The globs that `{a,b}` stands for.
fn alternatives(glob: &str) -> Result<Vec<String>, String> {
    let (mut globs, mut rest) = (vec![String::new()], glob);
    while let Some((before, (choices, after))) =
        rest.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        && glob.len() <= MAX_GLOB_BYTES
        && globs.len() * choices.split(',').count() <= MAX_ALTERNATIVES
    {
        globs = globs
            .iter()
            .flat_map(|start| choices.split(',').map(move |choice| [start, before, choice].concat()))
            .collect();
        rest = after;
    }
    globs.iter_mut().for_each(|start| *start += rest);
    match glob.len() > MAX_GLOB_BYTES || globs.iter().any(|glob| glob.contains(['?', '[', '{', '}', '\\'])) {
        true => Err(format!(
            "cannot import the pattern {}; use only * and {{a,b}}, in at most {MAX_GLOB_BYTES} bytes that stand for at most {MAX_ALTERNATIVES} patterns",
            clip(glob, 100)
        )),
        false => Ok(globs),
    }
}

/// Reads `GROUP/KIND/health.lua`, where `_` stands for `*`, and `KIND/health.lua` for the core group.
pub(super) fn library(dir: &Path) -> Result<Import> {
    let mut import = Import { name: dir.display().to_string(), ..Import::default() };
    for (group, group_dir) in subdirectories(dir)? {
        let kinds = subdirectories(&group_dir)?
            .into_iter()
            .map(|(kind, dir)| (KindMatch::new(&group, &kind).outside_core_group(), dir));
        for (pattern, dir) in kinds.chain([(KindMatch::new("", &group), group_dir.clone())]) {
            let file = dir.join(SCRIPT_FILE);
            if file.symlink_metadata().is_ok() {
                import.is_known = true;
                add(&mut import, Text::read(&file)?, vec![pattern], file.display().to_string(), Level::ImportedLibrary);
            }
        }
    }
    Ok(import)
}

/// Each with the pattern that its name stands for.
fn subdirectories(dir: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let entries = std::fs::read_dir(dir).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let entries = entries.map_err(|error| Error::config(format_args!("cannot read {}: {error}", dir.display())))?;
    let named = entries.iter().filter_map(|entry| Some((entry.file_name().to_str()?.replace('_', "*"), entry.path())));
    Ok(named.filter(|(name, path)| !name.starts_with('.') && path.is_dir()).collect())
}
