//! `kubehale.yaml`.

mod sources;

use crate::binding::Source;
use crate::binding::script::{self, Text};
use crate::fetch::{Mirror, Server, Trust};
use crate::import::Import;
use crate::sandbox::limits::MAX_MEMORY_BYTES;
use crate::{Binding, Digest, Error, KindMatch, Result, yaml};
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;
use sources::{MirrorEntry, RegistryEntry, TrustEntry};
use std::path::Path;

pub(crate) struct Config {
    pub(crate) rules: Vec<Binding>,
    pub(crate) imports: Vec<Import>,
    pub(crate) checks_generation: Option<bool>,
    pub(crate) trust: Vec<Trust>,
    pub(crate) mirrors: Vec<Mirror>,
    pub(crate) servers: Vec<Server>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct File {
    rules: List<Entry>,
    import: List<String>,
    check_generation: Option<bool>,
    trust: List<TrustEntry>,
    mirrors: List<MirrorEntry>,
    registries: List<RegistryEntry>,
}

/// A key whose entries are all commented out is null.
type List<T> = Option<Vec<Spanned<T>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Entry {
    #[serde(rename = "match")]
    kinds: Option<yaml::OneOrMany<KindMatch>>,
    module: Option<String>,
    lua: Option<Spanned<String>>,
    cel: Option<script::Cel>,
    condition: Option<script::Condition>,
    check_generation: Option<bool>,
    digest: Option<String>,
    params: Option<Value>,
    limits: Option<Limits>,
    secrets: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Limits {
    fuel: Option<u64>,
    memory: Option<Value>,
}

impl Config {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let text = Text::read(path)?;
        let file: File = yaml::parse(&name, text.as_str()).map_err(Error::config)?.unwrap_or_default();
        let base = path.parent().unwrap_or(Path::new(""));
        Ok(Self {
            rules: each(&name, file.rules, |entry, origin| {
                Ok(Binding { origin: Some(origin), ..entry.into_binding(base, &text)? })
            })?,
            imports: each(&name, file.import, |path, _| Import::read(&base.join(path)))?,
            checks_generation: file.check_generation,
            trust: each(&name, file.trust, |entry, _| entry.into_trust(base))?,
            mirrors: each(&name, file.mirrors, |entry, _| entry.into_mirror(base))?,
            servers: each(&name, file.registries, |entry, _| entry.into_server(base))?,
        })
    }
}

/// Converts each entry, given its file and line, which also lead an error.
fn each<T, U>(file: &str, entries: List<T>, convert: impl Fn(T, String) -> Result<U>) -> Result<Vec<U>> {
    let converted = entries.into_iter().flatten().map(|entry| {
        let origin = format!("{file}:{}", entry.referenced.line());
        convert(entry.value, origin.clone()).map_err(|error| error.at(origin))
    });
    converted.collect()
}

impl Entry {
    /// What judges: a module or a script.
    fn rule(&self, base: &Path, file: &Text) -> Result<Binding> {
        let lua = self.lua.as_ref().map(|lua| script::lua(file.spanned(lua)));
        let cel = self.cel.as_ref().map(|cel| cel.binding(file));
        let condition = self.condition.as_ref().map(|condition| condition.binding(file));
        let mut scripts = [lua, cel, condition].into_iter().flatten();
        let is_path = |lua: &Spanned<String>| matches!(lua.value.split_whitespace().collect::<Vec<_>>()[..], [word] if word.ends_with(".lua"));
        let mistake = match (&self.module, scripts.next(), scripts.next()) {
            _ if self.lua.as_ref().is_some_and(is_path) => {
                "`lua` holds a script, not the name of one; paste it after `lua: |`, or save it as DIR/GROUP/KIND/health.lua and write `import: [DIR]`"
            }
            (Some(_), None, _) if self.check_generation.is_some() => {
                "`checkGeneration` is for `lua`, `cel` and `condition`; a module takes `params`"
            }
            (Some(module), None, _) => {
                let digest = self.digest.as_deref().map(str::parse::<Digest>).transpose()?;
                return Source::parse(module, digest, base).map(Binding::of);
            }
            (None, Some(_), None) if self.params.is_some() || self.digest.is_some() => {
                "`params` and `digest` are for a `module`; a script takes neither"
            }
            (None, Some(_), None) if self.kinds.is_none() => {
                "a script needs a `match`, such as {group: acme.example, kind: Widget}"
            }
            (None, Some(script), None) => {
                return Ok(self
                    .check_generation
                    .and_then(|checks| script.checking_generation(checks))
                    .unwrap_or(script));
            }
            (None, None, _) => {
                "the rule needs a `module`, such as ./rule.wasm or builtin:always-healthy, or else `lua`, `cel` or `condition`"
            }
            _ => "a rule has one of `module`, `lua`, `cel` and `condition`; make a rule of each",
        };
        Err(Error::config(mistake))
    }

    fn into_binding(self, base: &Path, file: &Text) -> Result<Binding> {
        let mut binding = self.rule(base, file)?.secrets(self.secrets.unwrap_or(false));
        for kinds in self.kinds.into_iter().flat_map(|kinds| kinds.0) {
            kinds.check().map_err(Error::config)?;
            binding = binding.matching(kinds);
        }
        if let Some(params) = self.params {
            binding = binding.params(&params)?;
        }
        let Limits { fuel, memory } = self.limits.unwrap_or_default();
        let memory = memory.map(|memory| memory_bytes(&memory)).transpose()?;
        Ok(memory.into_iter().fold(fuel.into_iter().fold(binding, Binding::fuel), Binding::memory))
    }
}

/// Reads a Kubernetes quantity.
fn memory_bytes(quantity: &Value) -> Result<u64> {
    const UNITS: [(&str, f64); 7] =
        [("Ki", 1024.0), ("Mi", 1_048_576.0), ("Gi", 1_073_741_824.0), ("k", 1e3), ("M", 1e6), ("G", 1e9), ("", 1.0)];
    let text = quantity.as_str().map_or_else(|| quantity.to_string(), Into::into);
    let bytes = UNITS.iter().find_map(|(unit, size)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * size));
    let bytes = bytes.filter(|bytes| (65_536.0..=MAX_MEMORY_BYTES as f64).contains(bytes));
    bytes.map(|bytes| bytes as u64).ok_or_else(|| {
        Error::config(format_args!("limits.memory is {text}; write a size from 64Ki to 4Gi, such as 32Mi"))
    })
}
