//! Parses a YAML file into a tree with source locations. Every scalar is text, so `007` and `no` stay as typed.

use std::collections::BTreeMap;

use granit_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput};

use super::as_typed::{decode, mask_sentences, unmask};
use super::{MAX_BYTES, Problem, SourceLocation};
use crate::language::quoted_length;

const MAX_DEPTH: usize = 16;
const MAX_ALIASES: usize = 200;
/// What each node adds, besides its text, to the size of a file with its aliases expanded.
const NODE_BYTES: usize = 16;
const MAX_EXPANDED_BYTES: usize = 2 * MAX_BYTES;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub value: Value,
    pub place: SourceLocation,
    /// The position just after the last character.
    pub end: SourceLocation,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Nothing,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub(super) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The items under this key. A single value counts as a list of one.
    pub(super) fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], |node| match &node.value {
            Value::List(list) if !list.is_empty() => list,
            _ => std::slice::from_ref(node),
        })
    }

    /// The step that starts at this place, however deep it is in conditions and loops.
    pub(super) fn step_at(&self, place: &SourceLocation) -> Option<&Node> {
        let own = if let Value::List(steps) = &self.value { &steps[..] } else { &[] };
        let mut steps = own.iter().chain(["steps", "else", "finally"].into_iter().flat_map(|key| self.list(key)));
        steps.find_map(|step| if step.place == *place { Some(step) } else { step.step_at(place) })
    }

    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        let Value::Map(entries) = &self.value else { return None };
        entries.iter().find(|(name, _)| name.text() == Some(key)).map(|(_, value)| value)
    }
}

pub(super) fn parse(file: &str, bytes: &[u8]) -> Result<Node, Problem> {
    let start = SourceLocation::new(file, 1, 1);
    if bytes.len() > MAX_BYTES {
        return Err(start.problem("the file is over 1 MB; split it, and use include for the parts"));
    }
    let text = decode(bytes).map_err(|line| {
        SourceLocation::new(file, line, 1).problem("this is not UTF-8 text; save the file in the UTF-8 encoding")
    })?;
    if let Some(line) = text.lines().position(|line| line.starts_with("```")) {
        return Err(
            SourceLocation::new(file, line + 1, 1).problem("this is a Markdown code fence; remove the lines with ```")
        );
    }
    let (text, tab_shifts) = mask_sentences(&text);
    let events = Parser::new_from_str(&text);
    let mut builder = Builder { file, tab_shifts, events, anchors: BTreeMap::new(), aliases: 0, size: 0 };
    let root = builder.node(0)?.unwrap_or(Node { value: Value::Nothing, end: start.clone(), place: start });
    while let Some(more) = builder.node(0)? {
        if !matches!(more.value, Value::Nothing) {
            return Err(more.place.problem("a second document starts here; keep one flow in a file"));
        }
    }
    Ok(root)
}

struct Builder<'a> {
    file: &'a str,
    tab_shifts: Vec<usize>,
    events: Parser<'a, StrInput<'a>>,
    /// Each anchored node, with its expanded size.
    anchors: BTreeMap<usize, (Node, usize)>,
    aliases: usize,
    size: usize,
}

impl<'a> Builder<'a> {
    /// The next node, or none at the end of a list, a map or the file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Problem> {
        let Some((event, span)) = self.event()? else { return Ok(None) };
        let place = self.place(&span.start);
        if depth > MAX_DEPTH {
            return Err(place.problem(format!("this is nested over {MAX_DEPTH} deep, which no flow needs")));
        }
        if event.tag().is_some_and(|tag| !tag.is_yaml_core_schema()) {
            return Err(place.problem("YAML takes a leading ! for a tag; put the value in quotes"));
        }
        let (anchor, size_before) = (event.anchor_id(), self.size);
        let value = match event {
            Event::Scalar(text, style, ..) => {
                self.add_size(text.len(), &place)?;
                scalar(unmask(&text), style == ScalarStyle::Plain, span.is_empty())
            }
            Event::Alias(anchor) => return self.alias(anchor, &place).map(Some),
            Event::SequenceStart(..) => Value::List(self.children(depth)?),
            Event::MappingStart(..) => {
                let mut children = self.children(depth)?.into_iter();
                Value::Map(std::iter::from_fn(|| children.next().zip(children.next())).collect())
            }
            _ => return Ok(None),
        };
        self.add_size(NODE_BYTES, &place)?;
        let node = Node { value, place, end: self.place(&span.end) };
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, (node.clone(), self.size - size_before));
        }
        Ok(Some(node))
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Problem> {
        std::iter::from_fn(|| self.node(depth + 1).transpose()).collect()
    }

    fn alias(&mut self, anchor: usize, place: &SourceLocation) -> Result<Node, Problem> {
        self.aliases += 1;
        if self.aliases > MAX_ALIASES {
            return Err(place.problem(format!("the file has over {MAX_ALIASES} aliases; use include to share steps")));
        }
        let (node, size) =
            self.anchors.get(&anchor).cloned().ok_or_else(|| place.problem("this alias holds itself"))?;
        self.add_size(size, place)?;
        Ok(node)
    }

    fn add_size(&mut self, bytes: usize, place: &SourceLocation) -> Result<(), Problem> {
        self.size += bytes;
        if self.size > MAX_EXPANDED_BYTES {
            return Err(place.problem("with its aliases written out, the file is too large; split it into flows"));
        }
        Ok(())
    }

    fn event(&mut self) -> Result<Option<(Event<'a>, Span)>, Problem> {
        loop {
            match self.events.next() {
                Some(Ok((
                    Event::StreamStart | Event::DocumentStart(..) | Event::DocumentEnd | Event::Comment(..),
                    _,
                ))) => {}
                Some(Ok(event)) => return Ok(Some(event)),
                Some(Err(error)) => {
                    let remedy = "line up the keys of a step, close every quote, and put quotes round a value that \
                        starts with a symbol";
                    let message = format!("this is not valid YAML ({}); {remedy}", unmask(&error.info()));
                    return Err(self.place(error.marker()).problem(message));
                }
                None => return Ok(None),
            }
        }
    }

    fn place(&self, marker: &Marker) -> SourceLocation {
        let shift = self.tab_shifts.get(marker.line().saturating_sub(1)).unwrap_or(&0);
        SourceLocation::new(self.file, marker.line(), marker.col().saturating_sub(*shift) + 1)
    }
}

fn scalar(text: String, bare: bool, absent: bool) -> Value {
    if bare && absent {
        return Value::Nothing;
    }
    // Strips the quotes that YAML did not: curly ones, and straight ones around a sentence that has its own.
    if bare && quoted_length(&text, &[]) == Some(text.len()) {
        let mut inside = text.chars();
        inside.next();
        inside.next_back();
        return Value::Text(inside.as_str().to_owned());
    }
    Value::Text(text)
}
