//! YAML of unknown shape, in which each string knows its place.

use crate::binding::script::Text;
use crate::json::MAX_DEPTH;
use crate::{Error, Result};
use granit_parser::{Event, Options, Parser, ScalarStyle, Span, StrInput};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// What the aliases of one import may stand for, in bytes of text.
const MAX_ALIASED_BYTES: usize = 16 << 20;

/// What a node counts as beside its text.
const NODE_BYTES: usize = 8;

#[derive(Clone)]
pub(super) enum Node {
    Null,
    Scalar(Text),
    List(Arc<[Node]>),
    Map(Arc<BTreeMap<String, Node>>),
}

impl Node {
    pub(super) fn get(&self, key: &str) -> &Self {
        match self {
            Self::Map(entries) => entries.get(key).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = if let Self::Map(entries) = self { Some(entries.iter()) } else { None };
        entries.into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// Empty unless it is a scalar.
    pub(super) fn as_str(&self) -> &str {
        if let Self::Scalar(text) = self { text.as_str() } else { "" }
    }

    /// The text under `key`, which must be text if it is there.
    pub(super) fn text(&self, key: &str) -> Result<Option<&Text>, String> {
        match self.get(key) {
            Self::Null => Ok(None),
            Self::Scalar(text) => Ok(Some(text)),
            _ => Err(format!("`{key}` must be text; write it as a block, after `|`")),
        }
    }
}

/// The documents of a text. As in kubectl, the last of two equal keys counts. `aliased` is the
/// import's running total of what aliases stand for.
pub(super) fn parse(text: &Text, aliased: &mut usize) -> Result<Vec<Node>> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    let parser = Parser::new_from_str_with_options(text.as_str(), options);
    let mut reader = Reader { text, parser, anchors: HashMap::new(), aliased, bytes: 0, deepest: 0 };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(documents),
            (Event::DocumentStart(..), _) => documents.extend(reader.node(0)?),
            _ => {}
        }
    }
}

struct Reader<'a> {
    text: &'a Text,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored>,
    aliased: &'a mut usize,
    /// Of all that was read, with aliases written out.
    bytes: usize,
    deepest: usize,
}

struct Anchored {
    node: Node,
    bytes: usize,
    height: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span)> {
        self.parser.next_event().unwrap_or(Ok((Event::StreamEnd, Span::default()))).map_err(|error| {
            let place = self.text.place(error.marker().line(), Some(error.marker().col() + 1));
            Error::config(format_args!("{place}: invalid YAML: {}", error.info()))
        })
    }

    /// `None` at the end of a list or map.
    fn node(&mut self, depth: usize) -> Result<Option<Node>> {
        let (event, span) = self.next()?;
        let (text, written, anchor) = (self.text, span.byte_range().unwrap_or_default(), event.anchor_id());
        let refuse = |problem: &str| Err(Error::config(problem).at(text.place_of_byte(written.start)));
        let aliased = if let Event::Alias(id) = &event { self.anchors.get(id) } else { None };
        let (alias_bytes, alias_height) = aliased.map_or((0, 0), |anchored| (anchored.bytes, anchored.height));
        let (bytes_before, deepest_before) = (self.bytes, self.deepest);
        (self.bytes, self.deepest) = (self.bytes + NODE_BYTES + alias_bytes, depth + alias_height);
        *self.aliased += alias_bytes;
        if self.deepest > MAX_DEPTH {
            return refuse("the YAML nests more than 200 levels deep, which is the limit");
        }
        if *self.aliased > MAX_ALIASED_BYTES {
            return refuse("the aliases stand for more than 16 MiB, which is the limit");
        }
        let node = match event {
            Event::Scalar(value, ScalarStyle::Plain, ..) if matches!(&*value, "" | "~" | "null") => Some(Node::Null),
            Event::Scalar(value, ..) => {
                self.bytes += value.len();
                Some(Node::Scalar(text.scalar(&value, written.clone())))
            }
            Event::Alias(_) => Some(aliased.map_or(Node::Null, |anchored| anchored.node.clone())),
            Event::SequenceStart(..) => {
                Some(Node::List(std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<_>>()?))
            }
            Event::MappingStart(..) => Some(Node::Map(self.entries(depth + 1)?.into())),
            _ => None,
        };
        if let (Some(id), Some(node)) = (anchor, node.clone()) {
            self.anchors.insert(id, Anchored { node, bytes: self.bytes - bytes_before, height: self.deepest - depth });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(node)
    }

    fn entries(&mut self, depth: usize) -> Result<BTreeMap<String, Node>> {
        let mut entries = BTreeMap::new();
        while let Some(key) = self.node(depth)? {
            let value = self.node(depth)?.unwrap_or(Node::Null);
            if key.as_str() != "<<" {
                entries.insert(key.as_str().to_owned(), value);
                continue;
            }
            for (key, value) in [&value].into_iter().chain(value.items()).flat_map(Node::entries) {
                entries.entry(key.to_owned()).or_insert_with(|| value.clone());
            }
        }
        Ok(entries)
    }
}
