//! Reads objects from files and streams, in every form that kubectl prints or accepts.

mod json;
mod scalar;
mod yaml;

use crate::json::Json;
use crate::object::{Identified, ItemType};
use crate::{Error, Object, Result};
use std::io::Read;
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "jsonl", "ndjson"];

impl Object {
    /// Reads all objects of a stream: YAML or JSON, in any number of documents, lists or lines.
    /// `name` stands for the stream in errors.
    ///
    /// ```
    /// let objects = kubehale::Object::read("pods", "kind: PodList\napiVersion: v1\nitems: [{}, {}]".as_bytes())?;
    /// assert_eq!(objects[1].id().kind(), "Pod");
    /// # Ok::<(), kubehale::Error>(())
    /// ```
    pub fn read(name: &str, reader: impl Read) -> Result<Vec<Self>> {
        let mut objects = Vec::new();
        let read =
            read(&mut crate::text::decoded(reader), Wanted::Objects, &mut |document| document.split(&mut objects));
        read.map_err(|fault| fault.in_file(name))?;
        Ok(objects)
    }

    /// Reads all objects of a file, or of the YAML and JSON files in and below a directory, by
    /// name. Hidden files and `kubehale.yaml` are left out of a directory.
    pub fn read_path(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        collect_files(path.as_ref(), &mut files)?;
        let mut objects = Vec::new();
        for path in files {
            let file = std::fs::File::open(&path).map_err(|error| unreadable(&path, error))?;
            objects.append(&mut Self::read(&path.display().to_string(), file)?);
        }
        Ok(objects)
    }
}

fn unreadable(path: &Path, error: std::io::Error) -> Error {
    Error::input(format_args!("cannot read {}: {error}", path.display()))
}

fn collect_files(path: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let entries = std::fs::read_dir(path).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|error| unreadable(path, error))?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries {
        let (name, path) = (entry.file_name(), entry.path());
        if name.as_encoded_bytes().starts_with(b".") || name == "kubehale.yaml" {
            continue;
        }
        // A link to a directory is not followed, because it may lead back here.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect_files(&path, files)?;
        } else if path.extension().is_some_and(|ext| EXTENSIONS.iter().any(|known| ext.eq_ignore_ascii_case(known))) {
            files.push(path);
        }
    }
    Ok(())
}

/// Takes each document as soon as it is read.
pub(crate) type Sink<'a> = dyn FnMut(Document) -> Result<(), Fault> + 'a;

/// Reads documents that need not be Kubernetes objects.
pub(crate) fn read_documents(reader: &mut dyn Read, sink: &mut Sink<'_>) -> Result<(), Fault> {
    read(reader, Wanted::Documents, sink)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Documents,
    /// Runs of them may then come in [`Document::objects`].
    Objects,
}

/// Reads JSON for as long as the stream is JSON, which is fast and needs little memory, and
/// whatever remains as YAML.
fn read(reader: &mut dyn Read, wanted: Wanted, sink: &mut Sink<'_>) -> Result<(), Fault> {
    let Some(rest) = json::read(reader, wanted, sink)? else { return Ok(()) };
    let read = crate::text::utf8(&rest.bytes)
        .map_err(|(line, problem)| Fault::syntax(rest.first_line + line - 1, problem))
        .and_then(|text| yaml::read(text, rest.first_line, sink));
    // Text that began as JSON and is not YAML either was most likely meant as JSON.
    match (read, rest.as_json) {
        (Err(as_yaml), Some(as_json)) if as_yaml.is_syntax => Err(as_json),
        (read, _) => read,
    }
}

/// A problem at a place in a stream.
#[derive(Debug)]
pub(crate) struct Fault {
    line: usize,
    problem: String,
    is_syntax: bool,
}

impl Fault {
    pub(crate) fn new(line: usize, problem: impl ToString) -> Self {
        Self { line, problem: problem.to_string(), is_syntax: false }
    }

    fn syntax(line: usize, problem: impl ToString) -> Self {
        Self { is_syntax: true, ..Self::new(line, problem) }
    }

    pub(crate) fn in_file(self, name: &str) -> Error {
        Error::input(format_args!("{name}:{}: {}", self.line, self.problem))
    }
}

/// One top-level value as compact JSON.
pub(crate) struct Document {
    pub(crate) json: String,
    pub(crate) line: usize,
    /// The elements of a top-level `items`, which are then not in `json`. They are read one by
    /// one, since a list may be far larger than an object, and its `kind` often comes after them.
    items: Option<Vec<Document>>,
    /// In place of `json`: a run of values that are already known to be objects.
    objects: Vec<Object>,
}

impl Document {
    fn new(json: String, line: usize) -> Self {
        Self { json, line, items: None, objects: Vec::new() }
    }

    fn of(objects: Vec<Object>) -> Self {
        Self { objects, ..Self::new(String::new(), 0) }
    }

    fn add_to(self, objects: &mut Vec<Object>, implied: &ItemType) -> Result<(), Fault> {
        objects.extend(self.objects);
        add(Json(&self.json), self.line, implied, objects)
    }

    fn split(mut self, objects: &mut Vec<Object>) -> Result<(), Fault> {
        let Some(items) = self.items.take() else {
            return self.add_to(objects, &ItemType::default());
        };
        let [api_version, kind] = Json(&self.json).pick(["apiVersion", "kind"]);
        if let Some(implied) = ItemType::of_list(&api_version.text(), &kind.text()) {
            return items.into_iter().try_for_each(|item| item.add_to(objects, &implied));
        }
        let texts = items.iter().flat_map(|item| item.objects.iter().map(Object::as_json).chain([item.json.as_str()]));
        let items: Vec<&str> = texts.filter(|text| !text.is_empty()).collect();
        let others = &self.json[1..];
        let whole = format!("{{\"items\":[{}]{}{others}", items.join(","), if others == "}" { "" } else { "," });
        add(Json(&whole), self.line, &ItemType::default(), objects)
    }
}

fn add(json: Json<'_>, line: usize, implied: &ItemType, objects: &mut Vec<Object>) -> Result<(), Fault> {
    if !json.exists() {
        return Ok(());
    }
    match Object::identify(json, implied).map_err(|problem| Fault::new(line, problem))? {
        Identified::Object(object) => objects.push(object),
        Identified::List(items, implied) => items.items().try_for_each(|item| add(item, line, &implied, objects))?,
    }
    Ok(())
}
