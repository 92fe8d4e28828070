//! Turns YAML into JSON event by event, with no tree in between.

mod bulk;

use super::document::{Document, Fault, Sink, Wanted};
use super::scalar;
use crate::json::{Json, MAX_DEPTH, Malformed, push_string};
use crate::object::{MAX_OBJECT_BYTES, TOO_LARGE, compact};
use granit_parser::{Event, Options, Parser, ScalarStyle, StrInput};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// How many bytes anchors and aliases may copy: this much, and so many for each byte of the stream.
const ALIAS_ALLOWANCE_BYTES: usize = 4 * MAX_OBJECT_BYTES;
const ALIAS_BYTES_PER_BYTE: usize = 10;

/// If two of these are repeated in an object, it is most likely two objects.
const IDENTITY_KEYS: [&str; 3] = ["\"apiVersion\"", "\"kind\"", "\"metadata\""];

pub(super) fn read(text: &str, first_line: usize, wanted: Wanted, sink: &mut Sink<'_>) -> Result<(), Fault> {
    // Joining files leaves the byte-order mark of each.
    let unmarked = text.contains('\u{feff}').then(|| text.replace("\n\u{feff}", "\n").replace("\r\u{feff}", "\r"));
    let text = unmarked.as_deref().unwrap_or(text);
    match (wanted == Wanted::Objects).then(|| bulk::read(text)).flatten() {
        Some(objects) => sink(Document::of(objects)),
        None => Reader::new(text, first_line, ALIAS_ALLOWANCE_BYTES + ALIAS_BYTES_PER_BYTE * text.len()).read(sink),
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    first_line: usize,
    /// The line of the last event.
    line: usize,
    out: String,
    /// Where in `out` the keys of the open mappings are.
    keys: Vec<Range<usize>>,
    /// The JSON of each anchored node of this document.
    anchors: HashMap<usize, String>,
    alias_budget: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, first_line: usize, alias_budget: usize) -> Self {
        let mut options = Options::default();
        options.set_emit_comments(false);
        Self {
            parser: Parser::new_from_str_with_options(text, options),
            first_line,
            line: first_line,
            out: String::new(),
            keys: Vec::new(),
            anchors: HashMap::new(),
            alias_budget,
        }
    }

    fn read(mut self, sink: &mut Sink<'_>) -> Result<(), Fault> {
        loop {
            match self.next()? {
                Event::StreamEnd => return Ok(()),
                Event::DocumentStart(..) => self.documents()?.into_iter().try_for_each(&mut *sink)?,
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>, Fault> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                self.line = self.first_line + span.start.line() - 1;
                Ok(event)
            }
            Some(Err(error)) if matches!(error.kind(), granit_parser::ErrorKind::RecursionLimitExceeded) => {
                Err(Fault::new(self.first_line + error.marker().line().max(1) - 1, Malformed::TooDeep(0)))
            }
            Some(Err(error)) => Err(Fault::syntax(
                self.first_line + error.marker().line().max(1) - 1,
                format_args!("invalid YAML at column {}: {}", error.marker().col() + 1, error.info()),
            )),
            None => Ok(Event::StreamEnd),
        }
    }

    /// One YAML document; a top-level sequence counts as a document for each element.
    fn documents(&mut self) -> Result<Vec<Document>, Fault> {
        self.anchors.clear();
        let event = self.next()?;
        let line = self.line;
        match event {
            Event::SequenceStart(..) => self.elements(),
            Event::MappingStart(..) => {
                let items = self.mapping(1, true)?;
                Ok(vec![self.document(0, line)?.with_items(items)])
            }
            other => {
                self.node(other, 0)?;
                Ok(vec![self.document(0, line)?])
            }
        }
    }

    fn elements(&mut self) -> Result<Vec<Document>, Fault> {
        let mut elements = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(elements),
                event => {
                    let (from, line) = (self.out.len(), self.line);
                    self.node(event, 0)?;
                    elements.push(self.document(from, line)?);
                }
            }
        }
    }

    /// Takes what was appended to `out` since `from` as a document.
    fn document(&mut self, from: usize, line: usize) -> Result<Document, Fault> {
        let json = self.out[from..].to_owned();
        self.out.truncate(from);
        // Aliases can nest values more deeply than the text does.
        if !self.anchors.is_empty() && matches!(compact(&json), Err(Malformed::TooDeep(_))) {
            return Err(Fault::new(line, Malformed::TooDeep(0)));
        }
        Ok(Document::new(json, line))
    }

    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<(), Fault> {
        let (start, anchor) = (self.out.len(), event.anchor_id());
        match event {
            Event::Scalar(text, ScalarStyle::Plain, _, tag) if tag.as_ref().is_none_or(|tag| tag.suffix() != "str") => {
                scalar::push_plain(&mut self.out, &text);
            }
            Event::Scalar(text, ..) => push_string(&mut self.out, &text),
            Event::Alias(id) => {
                let json = self
                    .anchors
                    .get(&id)
                    .ok_or_else(|| Fault::new(self.line, "an alias refers to a node that contains it"))?;
                self.out.push_str(json);
                self.spend(self.out.len() - start)?;
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= MAX_DEPTH => {
                return Err(Fault::new(self.line, Malformed::TooDeep(0)));
            }
            Event::SequenceStart(..) => self.sequence(depth + 1)?,
            Event::MappingStart(..) => drop(self.mapping(depth + 1, false)?),
            _ => return Err(Fault::syntax(self.line, "invalid YAML: expected a value")),
        }
        if self.out.len() > 2 * MAX_OBJECT_BYTES {
            return Err(Fault::new(self.line, TOO_LARGE));
        }
        if let Some(id) = anchor {
            self.spend(self.out.len() - start)?;
            self.anchors.insert(id, self.out[start..].to_owned());
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Fault> {
        let left = self.alias_budget.checked_sub(bytes);
        self.alias_budget = left.ok_or_else(|| {
            Fault::new(self.line, "aliases expand to far more than the file holds; write the values out")
        })?;
        Ok(())
    }

    fn sequence(&mut self, depth: usize) -> Result<(), Fault> {
        self.out.push('[');
        let start = self.out.len();
        loop {
            let event = self.next()?;
            if event == Event::SequenceEnd {
                self.out.push(']');
                return Ok(());
            }
            self.out.extend((self.out.len() > start).then_some(','));
            self.node(event, depth)?;
        }
    }

    /// Writes a mapping. At the top level, a sequence under `items` is returned and not written.
    fn mapping(&mut self, depth: usize, is_top_level: bool) -> Result<Option<Vec<Document>>, Fault> {
        let (start, outer_keys) = (self.out.len(), self.keys.len());
        let (mut items, mut merged, mut identity) = (None::<Vec<Document>>, Vec::new(), [0; 3]);
        self.out.push('{');
        loop {
            let key = self.next()?;
            if key == Event::MappingEnd {
                break;
            }
            let is_merge = key.scalar() == Some(("<<", ScalarStyle::Plain));
            let before = self.out.len();
            self.out.extend((before > start + 1).then_some(','));
            let key = self.key(key, depth)?;
            if depth == 1 {
                self.refuse_second_object(key.clone(), &mut identity, is_top_level)?;
            }
            self.out.push(':');
            let is_items = is_top_level && &self.out[key.clone()] == "\"items\"";
            items.take_if(|_| is_items);
            match self.next()? {
                Event::SequenceStart(..) if is_items => {
                    self.out.truncate(before);
                    items = Some(self.elements()?);
                }
                value if is_merge => {
                    self.node(value, depth)?;
                    merged.push(self.out[key.end + 1..].to_owned());
                    self.out.truncate(before);
                }
                value => {
                    self.node(value, depth)?;
                    self.keys.push(key);
                }
            }
        }
        self.out.push('}');
        if self.has_duplicates(outer_keys) || !merged.is_empty() {
            let own = self.out.split_off(start);
            merge(Json(&own), &merged, &mut self.out).map_err(|problem| Fault::new(self.line, problem))?;
        }
        self.keys.truncate(outer_keys);
        Ok(items)
    }

    /// Letting the last key win, as elsewhere, would drop an object unjudged. `seen` counts the [`IDENTITY_KEYS`].
    fn refuse_second_object(&self, key: Range<usize>, seen: &mut [usize; 3], is_top_level: bool) -> Result<(), Fault> {
        let key = &self.out[key];
        IDENTITY_KEYS.iter().zip(&mut *seen).for_each(|(name, count)| *count += usize::from(*name == key));
        let way_out = match seen.iter().filter(|count| **count > 1).count() {
            _ if is_top_level && key.starts_with("\"---") => "put `---` on a line of its own",
            ..2 => return Ok(()),
            _ if is_top_level => "put a line of `---` before it",
            _ => "begin each item with `- `",
        };
        Err(Fault::new(self.line, format_args!("a second object begins here; {way_out}")))
    }

    /// Writes a key as a JSON string, and returns where it is.
    fn key(&mut self, event: Event<'a>, depth: usize) -> Result<Range<usize>, Fault> {
        let start = self.out.len();
        match event {
            Event::Scalar(text, _, 0, _) => push_string(&mut self.out, &text),
            Event::Scalar(..) | Event::Alias(_) => {
                self.node(event, depth)?;
                let json = self.out.split_off(start);
                push_string(&mut self.out, &Json(&json).scalar());
            }
            _ => {
                return Err(Fault::syntax(self.line, "a key must be a string; if this is a template, render it first"));
            }
        }
        Ok(start..self.out.len())
    }

    fn has_duplicates(&mut self, from: usize) -> bool {
        let (keys, out) = (&mut self.keys[from..], self.out.as_bytes());
        keys.sort_unstable_by_key(|key| &out[key.clone()]);
        keys.windows(2).any(|pair| out[pair[0].clone()] == out[pair[1].clone()])
    }
}

/// Writes `own` with the last of each duplicate key, and what `<<` adds to it.
fn merge(own: Json<'_>, merged: &[String], out: &mut String) -> Result<(), &'static str> {
    let mut seen = HashSet::new();
    let mut members: Vec<_> = own.members().collect();
    members.reverse();
    members.retain(|member| seen.insert(member.label()));
    members.reverse();
    for value in merged.iter().map(|value| Json(value)) {
        for source in value.items().chain((!value.is_array()).then_some(value)) {
            if !source.is_object() {
                return Err("`<<` takes a mapping or a list of mappings");
            }
            members.extend(source.members().filter(|member| seen.insert(member.label())));
        }
    }
    let members: Vec<&str> = members.iter().map(|member| member.text).collect();
    out.extend(["{", &members.join(","), "}"]);
    Ok(())
}
