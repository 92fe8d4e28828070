//! Reads objects from files and streams, in every form that kubectl prints or accepts.

mod document;
mod json;
mod scalar;
mod yaml;

pub(crate) use document::Fault;

use crate::object::ItemType;
use crate::{Error, Object, Result};
use document::{Document, Sink, Wanted};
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
        read_into(&mut objects, name, reader).map(|()| objects)
    }

    /// Reads all objects of a file, or of the YAML and JSON files in and below a directory, by
    /// name. Hidden files and `kubehale.yaml` are left out of a directory.
    pub fn read_path(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        collect_files(path.as_ref(), &mut files)?;
        let mut objects = Vec::new();
        for path in files {
            let file = std::fs::File::open(&path).map_err(|error| unreadable(&path, error))?;
            read_into(&mut objects, &path.display().to_string(), file)?;
        }
        Ok(objects)
    }
}

fn read_into(objects: &mut Vec<Object>, name: &str, reader: impl Read) -> Result<()> {
    let mut sink = |document: Document| document.split(&ItemType::default(), objects);
    read(&mut crate::text::decoded(reader), Wanted::Objects, &mut sink).map_err(|fault| fault.in_file(name))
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

/// Reads documents that need not be Kubernetes objects.
pub(crate) fn read_documents(reader: &mut dyn Read, sink: &mut Sink<'_>) -> Result<(), Fault> {
    read(reader, Wanted::Documents, sink)
}

/// Reads JSON for as long as the stream is JSON, which is fast and needs little memory, and
/// whatever remains as YAML.
fn read(reader: &mut dyn Read, wanted: Wanted, sink: &mut Sink<'_>) -> Result<(), Fault> {
    let Some(rest) = json::read(reader, wanted, sink)? else { return Ok(()) };
    let read = crate::text::utf8(&rest.bytes)
        .map_err(|(line, problem)| Fault::syntax(rest.first_line + line - 1, problem))
        .and_then(|text| yaml::read(text, rest.first_line, wanted, sink));
    // Text that began as JSON and is not YAML either was most likely meant as JSON.
    match (read, rest.as_json) {
        (Err(as_yaml), Some(as_json)) if as_yaml.is_syntax => Err(as_json),
        (read, _) => read,
    }
}
