//! Reads `cases.yaml`.

use super::expectation::Expectation;
use crate::cli::options::parse_time;
use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use kubehale::Object;
use serde::Deserialize;
use serde_json::{Map, Value};
use serde_saphyr::Spanned;
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

const MAX_FILE_BYTES: u64 = 8 << 20;

/// The clock of a case that sets none, as in the SDKs' own test kits.
const DEFAULT_NOW: &str = "2026-01-01T00:00:00Z";

pub struct Case {
    pub name: String,
    /// The file and line.
    pub place: String,
    pub object: Object,
    pub related: Vec<Object>,
    pub params: Value,
    pub now: SystemTime,
    pub expect: Expectation,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: String,
    object: Value,
    #[serde(default)]
    related: Vec<Value>,
    #[serde(default)]
    params: Map<String, Value>,
    now: Option<String>,
    expect: Expectation,
}

pub fn read(file: &Path) -> Result<Vec<Case>> {
    let name = file.display().to_string();
    let text = read_text(file).with_context(|| format!("cannot read {name}"))?;
    // Any number of cases may start from one anchor. Octals are read as kubectl reads them.
    let budget = serde_saphyr::budget! { enforce_alias_anchor_ratio: false };
    let options = serde_saphyr::options! { budget: budget, legacy_octal_numbers: true };
    let documents =
        serde_saphyr::from_multiple_with_options::<Vec<Spanned<Written>>>(&text, options).map_err(|error| {
            let error = error.without_snippet();
            let place = error.location().map_or(name.clone(), |at| format!("{name}:{}", at.line()));
            let problem = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let problem = problem.rsplit_once(" at line ").map_or(&*problem, |(problem, _)| problem);
            anyhow!("{place}: {problem}\nthe file is a list of cases, each with `name`, `object` and `expect`")
        })?;
    let base = file.parent().unwrap_or(Path::new(""));
    let cases = documents.into_iter().flatten().map(|written| {
        let place = format!("{name}:{}", written.referenced.line());
        written.value.into_case(base, place.clone()).context(place)
    });
    let cases: Vec<Case> = cases.collect::<Result<_>>()?;
    ensure!(!cases.is_empty(), "{name} holds no case; add one with `name`, `object` and `expect`");
    Ok(cases)
}

pub fn read_text(file: &Path) -> Result<String> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(std::fs::File::open(file)?);
    let mut bytes = Vec::new();
    decoded.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is larger than 8 MiB, which is the limit; move objects to files");
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).context("it is not UTF-8 text; save it as UTF-8")
}

impl Written {
    fn into_case(self, base: &Path, place: String) -> Result<Case> {
        self.expect.check()?;
        let mut judged = objects(&self.object, base).context("`object`")?;
        ensure!(judged.len() == 1, "`object` must be one object, not {}; put others under `related`", judged.len());
        let mut related = Vec::new();
        for written in &self.related {
            related.append(&mut objects(written, base).context("`related`")?);
        }
        let now = parse_time(self.now.as_deref().unwrap_or(DEFAULT_NOW)).map_err(|hint| anyhow!("`now`: {hint}"))?;
        let Self { name, params, expect, .. } = self;
        Ok(Case { name, place, object: judged.remove(0), related, params: params.into(), now, expect })
    }
}

/// An object that is written out, or those of a file that is named.
fn objects(written: &Value, base: &Path) -> Result<Vec<Object>> {
    match written {
        Value::String(path) => Ok(Object::read_path(base.join(path))?),
        Value::Object(_) => Ok(vec![Object::new(written)?]),
        _ => bail!("write an object, or the path of a file that holds one"),
    }
}
