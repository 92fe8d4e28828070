//! Each target is a function that panics if the product is wrong about some bytes, with inputs to start from.

mod bulk;
mod components;
mod expressions;
mod files;
mod objects;
mod sdk;
mod words;

pub struct Target {
    pub name: &'static str,
    pub check: fn(&[u8]),
    pub seeds: fn() -> Seeds,
}

type Seeds = Vec<Vec<u8>>;

pub const ALL: &[Target] = &[
    objects::JSON,
    objects::YAML,
    bulk::JSON,
    bulk::YAML,
    objects::PROJECTION,
    objects::HELM,
    components::MANIFEST,
    components::COMPONENT,
    files::CONFIG,
    files::LOCK,
    files::IMPORT,
    files::GLOB,
    files::TARGETS,
    words::REFERENCE,
    words::CHALLENGE,
    words::LABELS,
    words::DURATION,
    expressions::GJSON,
    expressions::JSONPATH,
    expressions::JQ,
    expressions::CEL,
    sdk::INDEX,
    sdk::TIME,
];

fn seeds(texts: &[&str]) -> Seeds {
    texts.iter().map(|text| text.as_bytes().into()).collect()
}

/// A file of the project.
fn file(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).expect(path)
}

fn text_file(path: &str) -> String {
    String::from_utf8(file(path)).expect(path)
}

/// Writes a file in the target's own directory.
fn written(bytes: impl AsRef<[u8]>) -> &'static std::path::Path {
    // Some file systems wait for the disk when a file is written over.
    std::fs::remove_file("scratch/in.yaml")
        .or_else(|_| std::fs::create_dir_all("scratch"))
        .expect("the directory is writable");
    std::fs::write("scratch/in.yaml", bytes).expect("the directory is writable");
    "scratch/in.yaml".as_ref()
}

/// The same text as Windows saves it: with CRLF, and as UTF-16. None if it is not plain text.
fn other_forms(bytes: &[u8]) -> Vec<Vec<u8>> {
    let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains(['\r', '\u{feff}'])) else {
        return Vec::new();
    };
    let wide = [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    vec![format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), wide.collect()]
}
