//! YAML as a tree of text with positions.
//!
//! Built on parser events rather than on serde, because `36.10` must stay `36.10` and an edit
//! must know which bytes a value occupies.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, StructureStyle};

const MAX_DEPTH: usize = 32;
/// How much anchors and aliases may copy in all, counting one for each node and each byte of text.
const MAX_COPIED: usize = 64 * 1024;

/// Something wrong with a file, and the line that it is on.
#[derive(Debug)]
pub struct LineFault {
    pub line: usize,
    pub message: String,
}

impl LineFault {
    pub fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// The bytes of the source that the node occupies.
    pub span: Range<usize>,
    pub line: usize,
    /// Written without quotes, brackets or a block indicator.
    pub bare: bool,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// A scalar, whatever it looks like. A missing value is empty text.
    Text(String),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

impl Entry {
    /// Keys match in any letter case.
    pub fn is(&self, key: &str) -> bool {
        self.key.text().is_some_and(|text| text.eq_ignore_ascii_case(key))
    }
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text.trim()),
            _ => None,
        }
    }

    /// The cost of a copy, and the levels of nesting.
    fn size(&self) -> (usize, usize) {
        let add = |(cost, depth): (usize, usize), child: &Node| {
            let size = child.size();
            (cost + size.0, depth.max(size.1 + 1))
        };
        match &self.value {
            Value::Text(text) => (1 + text.len(), 0),
            Value::List(items) => items.iter().fold((1, 1), add),
            Value::Map(entries) => {
                entries.iter().flat_map(|e| [&e.key, &e.value]).fold((1, 1), add)
            }
        }
    }
}

/// Where a piece of YAML starts in its file.
#[derive(Clone, Copy)]
pub struct Start {
    pub offset: usize,
    pub lines_before: usize,
}

/// Parses one document. There is no node if it holds only comments and blank lines.
pub fn parse(source: &str, origin: Start) -> Result<Option<Node>, LineFault> {
    let mut reader = TreeBuilder {
        events: Parser::new_from_str(source),
        source,
        origin,
        anchors: HashMap::new(),
        copied: 0,
    };
    let mut root = None;
    loop {
        let (event, span) = reader.next()?;
        match event {
            Event::StreamEnd { .. } => return Ok(root),
            _ if !event.is_node() => {}
            _ if root.is_some() => {
                let message = "invalid YAML: the front matter holds a second document";
                return Err(LineFault::new(reader.line(span), message));
            }
            _ => root = Some(reader.node(event, span, 0)?),
        }
    }
}

struct TreeBuilder<'a> {
    events: Parser<'a, StrInput<'a>>,
    source: &'a str,
    origin: Start,
    anchors: HashMap<usize, Node>,
    copied: usize,
}

impl<'a> TreeBuilder<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), LineFault> {
        let lines_before = self.origin.lines_before;
        match self.events.next() {
            Some(Ok(event)) => Ok(event),
            Some(Err(error)) => Err(LineFault::new(
                lines_before + error.marker().line(),
                format!(
                    "invalid YAML: {}; indent with spaces, and quote a value that holds \
                     punctuation",
                    error.info()
                ),
            )),
            None => Err(LineFault::new(lines_before + 1, "invalid YAML: it ends too early")),
        }
    }

    fn line(&self, span: Span) -> usize {
        self.origin.lines_before + span.start.line()
    }

    /// The span in the file, without the blank lines that a block scalar takes with it.
    fn bytes(&self, span: Span) -> Range<usize> {
        let range = span.byte_range().unwrap_or_default();
        let start = self.origin.offset + range.start;
        start..start + self.source.get(range).map_or(0, |text| text.trim_ascii_end().len())
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, LineFault> {
        let line = self.line(span);
        let mut span = self.bytes(span);
        check_depth(depth, line)?;
        let (value, bare, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let bare = matches!(style, ScalarStyle::Plain { .. });
                let text = if bare && span.is_empty() { String::new() } else { value.into_owned() };
                (Value::Text(text), bare, anchor_id)
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                let items = self.children(&mut span, style, depth)?;
                (Value::List(items), style == StructureStyle::Block, anchor_id)
            }
            Event::MappingStart { style, anchor_id, .. } => {
                let mut nodes = self.children(&mut span, style, depth)?.into_iter();
                let entry = || Some(Entry { key: nodes.next()?, value: nodes.next()? });
                let entries = std::iter::from_fn(entry).collect();
                (Value::Map(entries), style == StructureStyle::Block, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let Some(target) = self.anchors.get(&anchor_id) else {
                    return Err(LineFault::new(line, "invalid YAML: an alias refers to itself"));
                };
                (copy(target, &mut self.copied, depth, line)?.value, false, 0)
            }
            _ => return Err(LineFault::new(line, "invalid YAML: a value is missing")),
        };
        let node = Node { value, span, line, bare };
        if anchor != 0 {
            let kept = copy(&node, &mut self.copied, depth, line)?;
            self.anchors.insert(anchor, kept);
        }
        Ok(node)
    }

    /// Reads to the end of a collection, and stretches `whole` over it.
    fn children(
        &mut self,
        whole: &mut Range<usize>,
        style: StructureStyle,
        depth: usize,
    ) -> Result<Vec<Node>, LineFault> {
        let mut nodes = Vec::new();
        loop {
            let (event, span) = self.next()?;
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    if style != StructureStyle::Block {
                        whole.end = self.bytes(span).end;
                    }
                    return Ok(nodes);
                }
                // Comments arrive too if another crate turns that feature of the parser on.
                _ if !event.is_node() => {}
                _ => {
                    let node = self.node(event, span, depth + 1)?;
                    if !node.span.is_empty() {
                        whole.end = node.span.end;
                    }
                    nodes.push(node);
                }
            }
        }
    }
}

fn copy(node: &Node, copied: &mut usize, depth: usize, line: usize) -> Result<Node, LineFault> {
    let (cost, levels) = node.size();
    check_depth(depth + levels, line)?;
    *copied += cost;
    if *copied > MAX_COPIED {
        let limit = MAX_COPIED / 1024;
        let message = format!("YAML aliases expand to more than {limit} KiB; write the values out");
        return Err(LineFault::new(line, message));
    }
    Ok(node.clone())
}

fn check_depth(depth: usize, line: usize) -> Result<(), LineFault> {
    if depth > MAX_DEPTH {
        let message = format!("YAML is nested more than {MAX_DEPTH} levels deep; flatten it");
        return Err(LineFault::new(line, message));
    }
    Ok(())
}
