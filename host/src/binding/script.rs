//! Binds other tools' scripts to the built-in rules that interpret them. None runs in the host:
//! a script is its interpreter's params.

mod baked;
mod text;

pub(crate) use baked::interpreter_in;
pub(crate) use text::Text;

use super::Source;
use crate::{Binding, Error, Object, Result, RuleError, yaml};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_saphyr::Spanned;
use std::path::Path;

pub(super) const INTERPRETERS: [&str; 3] = ["lua", "cel", "condition"];
const CHECK_GENERATION: &str = "checkGeneration";
const CEL_ANNOTATION: &str = "kubehale.dev/cel";

/// The config's `cel`, and the same map in an annotation or a `cel.yaml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Cel {
    current: Spanned<String>,
    in_progress: Option<Spanned<String>>,
    failed: Option<Spanned<String>>,
}

/// The config's `condition`, and the same map in a `condition.yaml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Condition {
    success: Option<Spanned<String>>,
    failure: Option<Spanned<String>>,
}

impl Cel {
    /// `file` is the text that this was read from.
    pub(crate) fn binding(&self, file: &Text) -> Binding {
        let written = |scalar: Option<&Spanned<String>>| scalar.map(|scalar| file.spanned(scalar));
        cel([Some(&self.current), self.in_progress.as_ref(), self.failed.as_ref()].map(written))
    }
}

impl Condition {
    /// `file` is the text that this was read from.
    pub(crate) fn binding(&self, file: &Text) -> Binding {
        let written = |scalar: &Option<Spanned<String>>| scalar.as_ref().map(|scalar| file.spanned(scalar));
        interpreted("condition", [("success", written(&self.success)), ("failure", written(&self.failure))])
    }
}

pub(crate) fn lua(script: Text) -> Binding {
    interpreted("lua", [("script", Some(script))])
}

pub(crate) const CEL_KEYS: [&str; 3] = ["current", "inProgress", "failed"];

/// In the order of [`CEL_KEYS`].
pub(crate) fn cel(expressions: [Option<Text>; 3]) -> Binding {
    interpreted("cel", CEL_KEYS.into_iter().zip(expressions))
}

fn interpreted(interpreter: &str, texts: impl IntoIterator<Item = (&'static str, Option<Text>)>) -> Binding {
    let texts: Vec<(&str, Text)> = texts.into_iter().filter_map(|(key, text)| Some((key, text?))).collect();
    let params: Map<String, Value> = texts.iter().map(|(key, text)| ((*key).into(), text.as_str().into())).collect();
    let binding = Binding::of(Source::Builtin(interpreter.into()));
    Binding { params: Value::Object(params).to_string(), scripts: Scripts(texts), ..binding }
}

/// The rule in a CRD's annotation `kubehale.dev/cel`.
pub(crate) fn of_crd(crd: &Object) -> Result<Option<Binding>> {
    let annotation = crd.metadata().get("annotations").get(CEL_ANNOTATION);
    if !annotation.exists() {
        return Ok(None);
    }
    let text = Text::named(CEL_ANNOTATION, &annotation.text());
    let cel = parse::<Cel>(&text).map_err(|error| match text.as_str().contains("current") {
        true => error,
        false => Error::config(format_args!("{error}; write `current: \"EXPRESSION\"`")),
    })?;
    Ok(Some(cel.binding(&text)))
}

fn parse<T: DeserializeOwned>(text: &Text) -> Result<T> {
    let empty = || format!("{} holds no expression", text.name());
    yaml::parse(text.name(), text.as_str()).and_then(|parsed| parsed.ok_or_else(empty)).map_err(Error::config)
}

impl Binding {
    /// Binds the script in a file to its interpreter: an Argo CD health script if the name ends in
    /// `.lua`; the config's `cel` or `condition` map if it is `cel.yaml` or `condition.yaml`.
    /// Say which kinds it judges with [`matching`](Self::matching).
    pub fn script_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = Text::read(path)?;
        match path.file_name().and_then(|name| name.to_str()).unwrap_or_default() {
            "cel.yaml" => Ok(parse::<Cel>(&text)?.binding(&text)),
            "condition.yaml" => Ok(parse::<Condition>(&text)?.binding(&text)),
            name if name.ends_with(".lua") => Ok(lua(text)),
            _ => Err(Error::config("a script is a .lua file, cel.yaml or condition.yaml").at(text.name())),
        }
    }

    pub(crate) fn is_script(&self) -> bool {
        INTERPRETERS.iter().any(|name| self.source.is_builtin(name))
    }

    pub(super) fn params_map(&self) -> Map<String, Value> {
        serde_json::from_str(&self.params).unwrap_or_default()
    }

    /// The same script with the generation check on or off; `None` if it is no script, or says that itself.
    pub(crate) fn checking_generation(&self, checks: bool) -> Option<Self> {
        let mut params = self.is_script().then(|| self.params_map())?;
        let is_new = params.insert(CHECK_GENERATION.into(), checks.into()).is_none();
        is_new.then(|| Self { params: Value::Object(params).to_string(), ..self.clone() })
    }
}

/// Where a binding's scripts were written, by their key in its params.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scripts(Vec<(&'static str, Text)>);

impl Scripts {
    /// Reads an interpreter's `KEY:LINE:COLUMN: problem`, where the column may be missing.
    fn locate<'a>(&'a self, message: &'a str) -> Option<(text::Place<'a>, bool, &'a str)> {
        let (place, problem) = message.split_once(": ")?;
        let mut parts = place.split(':');
        let key = parts.next()?;
        let (_, text) = self.0.iter().find(|(known, _)| *known == key)?;
        let (line, column) = (parts.next()?.parse().ok()?, parts.next().and_then(|column| column.parse().ok()));
        Some((text.place(line, column), column.is_some(), problem))
    }

    /// A refusal of the params, with the place in the user's file for that in the script.
    pub(crate) fn syntax_error(&self, refusal: &str) -> Option<String> {
        let (place, has_column, problem) = self.locate(refusal)?;
        Some(format!("{}: {problem}", if has_column { place.to_string() } else { place.of_line() }))
    }

    /// An error at run time, with the place in the user's file after it.
    pub(crate) fn placed(&self, error: RuleError) -> RuleError {
        let place = self.locate(error.message()).map(|(place, ..)| place.of_line());
        match place {
            Some(place) => RuleError::new(error.kind(), format!("{} ({place})", error.message())),
            None => error,
        }
    }
}
