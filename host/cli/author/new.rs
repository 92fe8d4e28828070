//! `kubehale new`

use super::language::{File, Language, SDK_DIR, files};
use super::{CASES_FILE, RULE_FILE};
use crate::cli::options::read_objects;
use crate::cli::output::{self, printable};
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};

const COMMON: &[File] = files!("common", ["rule.yaml", "cases.yaml"]);

#[derive(clap::Args)]
#[command(after_help = "Example: kubehale new widget-health --group acme.example --kind Widget")]
pub struct Arguments {
    /// The directory to write the rule in
    dir: PathBuf,

    /// The API group of the kind to judge, such as acme.example
    #[arg(long, required_unless_present = "from_crd")]
    group: Option<String>,

    /// The kind to judge, such as Widget
    #[arg(long, required_unless_present = "from_crd")]
    kind: Option<String>,

    /// Take the group and kind from a CustomResourceDefinition; --kind picks one of several
    #[arg(long, value_name = "FILE|-")]
    from_crd: Option<PathBuf>,

    /// The language to write the rule in
    #[arg(long, default_value = Language::DEFAULT, value_parser = Language::parser())]
    lang: &'static Language,
}

pub fn run(Arguments { dir, group, kind, from_crd, lang }: Arguments) -> Result<()> {
    let subject = match from_crd {
        Some(file) => Subject::of_crd(&file, group.as_deref(), kind.as_deref())?,
        None => Subject::new(&group.unwrap_or_default(), "v1", &kind.unwrap_or_default())?,
    };
    let common = COMMON.iter().filter(|file| lang.template.iter().all(|own| own.path() != file.path()));
    let source = common.chain(lang.template).map(|file| (dir.join(file.path()), subject.fill(file.content)));
    let sdk = lang.sdk.iter().map(|file| (dir.join(SDK_DIR).join(file.path()), file.content.to_owned()));
    let mut files: Vec<(PathBuf, String)> = source.chain(sdk).collect();

    let is_there = |path: &Path| path.symlink_metadata().is_ok();
    if let Some((path, _)) = files.iter().find(|(path, _)| is_there(path)) {
        bail!("{} exists; name a new directory", path.display());
    }
    ensure!(Language::of(&dir).is_err(), "{} holds other source code; name a new directory", dir.display());
    if !is_there(&dir.join(".gitignore")) {
        let lines = [RULE_FILE].iter().chain(lang.ignored).map(|name| format!("/{name}\n"));
        files.push((dir.join(".gitignore"), lines.collect()));
    }
    for (path, content) in &files {
        create(path, content).with_context(|| format!("cannot write {}", path.display()))?;
    }

    let dir = dir.display().to_string();
    let (dir, kind) = (printable(&dir), &subject.kind);
    output::print(|out| {
        writeln!(out, "Wrote a rule for the Ready condition of {kind}, with its cases in {CASES_FILE}. Next:")?;
        writeln!(out, "  kubehale build {dir}\n  kubehale test {dir}")
    })
}

fn create(path: &Path, content: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    std::fs::File::create_new(path)?.write_all(content.as_bytes())
}

/// The kind that the new rule judges. Its parts are safe to paste into YAML and source code.
struct Subject {
    group: String,
    version: String,
    kind: String,
}

impl Subject {
    fn new(group: &str, version: &str, kind: &str) -> Result<Self> {
        let is_lower_case = |text: &str| text.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-'));
        ensure!(
            is_lower_case(group) && group.len() <= 253 && !matches!(group, "v1" | "core"),
            "{group:?} is not an API group; write it without a version, as in acme.example, or \"\" for the core group"
        );
        ensure!(!version.is_empty() && is_lower_case(version), "{version:?} is not a version such as v1");
        ensure!(
            kind.starts_with(|c: char| c.is_ascii_alphabetic())
                && kind.len() <= 63
                && kind.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-'),
            "{kind:?} is not a kind; write it as objects do, as in Widget"
        );
        if kind.starts_with(|c: char| c.is_ascii_lowercase()) {
            output::warning(&format!("kinds are case-sensitive; {kind} matches only objects with `kind: {kind}`"));
        }
        Ok(Self { group: group.into(), version: version.into(), kind: kind.into() })
    }

    fn of_crd(file: &Path, group: Option<&str>, kind: Option<&str>) -> Result<Self> {
        let spec = crd_spec(file, group, kind)?;
        let versions = spec["versions"].as_array().map_or(&[][..], Vec::as_slice);
        let stored = versions.iter().find(|version| version["storage"] == true).or(versions.first());
        let version = stored.map_or(&spec["version"], |version| &version["name"]);
        let subject = Self::new(text(&spec["group"]), text(version), text(&spec["names"]["kind"]));
        let subject = subject.with_context(|| file.display().to_string())?;
        if stored.is_some_and(|version| rules_out_conditions(&version["schema"]["openAPIV3Schema"])) {
            output::warning(&format!(
                "the schema of {} has no status.conditions, which the new rule reads; change it to read what the controller does report",
                subject.kind
            ));
        }
        Ok(subject)
    }

    fn fill(&self, template: &str) -> String {
        let Self { group, version, kind } = self;
        let api_version = if group.is_empty() { version.clone() } else { format!("{group}/{version}") };
        template
            .replace("{{name}}", &format!("{}-health", kind.to_lowercase()))
            .replace("{{group}}", group)
            .replace("{{apiVersion}}", &api_version)
            .replace("{{kind}}", kind)
    }
}

/// The `spec` of the file's one CRD of this group and kind.
fn crd_spec(file: &Path, group: Option<&str>, kind: Option<&str>) -> Result<Value> {
    let mut specs = Vec::new();
    for object in read_objects(&[file.to_owned()])? {
        if (object.id().group(), object.id().kind()) == ("apiextensions.k8s.io", "CustomResourceDefinition") {
            let mut crd = serde_json::to_value(&object).with_context(|| file.display().to_string())?;
            specs.push(crd["spec"].take());
        }
    }
    ensure!(!specs.is_empty(), "{} holds no CustomResourceDefinition", file.display());
    let name = |spec: &Value| format!("{}/{}", text(&spec["group"]), text(&spec["names"]["kind"]));
    let names: Vec<String> = specs.iter().map(name).collect();
    specs.retain(|spec| {
        group.is_none_or(|group| spec["group"] == group) && kind.is_none_or(|kind| spec["names"]["kind"] == kind)
    });
    ensure!(specs.len() == 1, "{} defines {}; pick one with --kind and --group", file.display(), names.join(", "));
    Ok(specs.remove(0))
}

/// Whether the API server would drop `status.conditions` from an object of this schema.
fn rules_out_conditions(schema: &Value) -> bool {
    let keeps_unknown = |schema: &Value| schema["x-kubernetes-preserve-unknown-fields"] == true;
    match &schema["properties"]["status"] {
        Value::Null => schema.is_object() && !keeps_unknown(schema),
        status => status["properties"]["conditions"].is_null() && !keeps_unknown(status),
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
