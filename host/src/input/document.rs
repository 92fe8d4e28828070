//! What the readers of JSON and YAML find, and the objects in it.

use crate::json::Json;
use crate::object::{Identified, ItemType};
use crate::{Error, Object};

/// Takes each document as soon as it is read.
pub(crate) type Sink<'a> = dyn FnMut(Document) -> Result<(), Fault> + 'a;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Documents,
    /// Runs of them may then come in [`Document::objects`].
    Objects,
}

/// A problem at a place in a stream.
#[derive(Debug)]
pub(crate) struct Fault {
    line: usize,
    problem: String,
    pub(super) is_syntax: bool,
}

impl Fault {
    pub(crate) fn new(line: usize, problem: impl ToString) -> Self {
        Self { line, problem: problem.to_string(), is_syntax: false }
    }

    pub(super) fn syntax(line: usize, problem: impl ToString) -> Self {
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
    pub(super) fn new(json: String, line: usize) -> Self {
        Self { json, line, items: None, objects: Vec::new() }
    }

    pub(super) fn of(objects: Vec<Object>) -> Self {
        Self { objects, ..Self::new(String::new(), 0) }
    }

    pub(super) fn with_items(self, items: Option<Vec<Self>>) -> Self {
        Self { items, ..self }
    }

    /// The type of its items, if it is a list.
    pub(super) fn item_type(&self) -> Option<ItemType> {
        self.items.as_ref()?;
        let [api_version, kind] = Json(&self.json).pick(["apiVersion", "kind"]);
        ItemType::of_list(&api_version.text(), &kind.text())
    }

    /// Appends the objects that it is or lists. `implied` is for those that state no type.
    pub(super) fn split(self, implied: &ItemType, objects: &mut Vec<Object>) -> Result<(), Fault> {
        let of_items = self.item_type();
        objects.extend(self.objects);
        let Some(items) = self.items else { return add(Json(&self.json), self.line, implied, objects) };
        if let Some(implied) = of_items {
            return items.into_iter().try_for_each(|item| item.split(&implied, objects));
        }
        let texts = items.iter().flat_map(|item| item.objects.iter().map(Object::as_json).chain([item.json.as_str()]));
        let items: Vec<&str> = texts.filter(|text| !text.is_empty()).collect();
        // Last, so that they win over any other `items`.
        let others = &self.json[..self.json.len() - 1];
        let whole = format!("{others}{}\"items\":[{}]}}", if others == "{" { "" } else { "," }, items.join(","));
        add(Json(&whole), self.line, implied, objects)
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
