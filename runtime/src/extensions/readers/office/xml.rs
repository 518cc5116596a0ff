//! XML as a stream, of which chosen elements, such as a paragraph or a row, are taken whole.

use std::io::Cursor;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::fault::{damaged, too_large};
use super::work::Work;
use crate::extensions::readers::unreadable::Unreadable;

/// Elements are read by recursion.
const MAX_DEPTH: usize = 128;
/// Bytes of one element that is taken whole. Its text is copied several times as it is laid out.
const MAX_WHOLE: usize = 8 << 20;
/// What a tag or an attribute counts for, beside its text.
const NODE: usize = 16;

/// An element, named without its prefix. Text is a child with no name.
#[derive(Default)]
pub(super) struct Element {
    pub(super) name: String,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) children: Vec<Element>,
    pub(super) text: String,
}

impl Element {
    fn new(tag: &BytesStart) -> Result<Self, Unreadable> {
        let mut attributes = Vec::new();
        // The check for repeated names is quadratic.
        for attribute in tag.attributes().with_checks(false).take(256) {
            let attribute = attribute.map_err(damaged)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)?;
            attributes.push((attribute.key.into_inner().to_owned(), value.into_owned()));
        }
        Ok(Self { name: tag.local_name().into_inner().to_owned(), attributes, ..Self::default() })
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key.rsplit(':').next() == Some(name));
        found.map(|(_, value)| value.as_str())
    }

    pub(super) fn number(&self, attribute: &str) -> Option<u32> {
        self.attribute(attribute)?.parse().ok()
    }

    /// The id of the link to another part, which an element may have beside an id of its own.
    pub(super) fn link(&self) -> Option<&str> {
        let ids = self
            .attributes
            .iter()
            .filter(|(key, _)| key.ends_with(":id") || key.ends_with(":embed"));
        // Word numbers its bookmarks with an attribute of the same name.
        ids.map(|(_, id)| id.as_str()).find(|id| id.parse::<i64>().is_err())
    }

    /// Its text, without that of its elements.
    pub(super) fn own_text(&self) -> String {
        self.children.iter().map(|it| it.text.as_str()).collect()
    }

    /// Whether a switch such as `<w:strike/>` is on, if it is there.
    pub(super) fn switch(&self, name: &str) -> Option<bool> {
        self.at(&[name]).map(Self::is_on)
    }

    /// Of an element that is a switch.
    pub(super) fn is_on(&self) -> bool {
        self.attribute("val").is_none_or(|it| is_on(Some(it)))
    }

    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The descendant that these names lead to.
    pub(super) fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter()
            .try_fold(self, |parent, name| parent.children.iter().find(|it| it.name == *name))
    }

    /// The `val` of the descendant that these names lead to.
    pub(super) fn value(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.attribute("val")
    }

    /// The first descendant of this name, at any depth.
    pub(super) fn find(&self, name: &str) -> Option<&Self> {
        self.children.iter().find_map(|it| if it.name == name { Some(it) } else { it.find(name) })
    }
}

pub(super) fn is_on(value: Option<&str>) -> bool {
    matches!(value, Some("1" | "true" | "on"))
}

/// Where each element of this name starts. It is quick, as nothing is kept of them.
pub(super) fn starts_of(part: &[u8], name: &str) -> Result<Vec<u32>, Unreadable> {
    let (mut reader, mut starts) = (Reader::from_reader(part), Vec::new());
    // It would keep the name of each open element.
    reader.config_mut().check_end_names = false;
    loop {
        let start = u32::try_from(reader.buffer_position()).map_err(damaged)?;
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) if tag.local_name().into_inner() == name => {
                starts.push(start);
                reader.read_to_end(tag.name()).map_err(damaged)?;
            }
            Event::Empty(tag) if tag.local_name().into_inner() == name => starts.push(start),
            Event::Eof => return Ok(starts),
            _ => {}
        }
    }
}

pub(super) enum Step {
    /// A start tag, or all of an element that was asked for.
    Element(Element),
    End(String),
}

pub(super) struct Stream {
    reader: Reader<Cursor<Vec<u8>>>,
    buffer: Vec<u8>,
    depth: usize,
    work: Work,
}

impl Stream {
    pub(super) fn new(part: Vec<u8>, work: Work) -> Self {
        let mut reader = Reader::from_reader(Cursor::new(part));
        reader.config_mut().expand_empty_elements = true;
        Self { reader, buffer: Vec::new(), depth: 0, work }
    }

    pub(super) fn root(mut self) -> Result<String, Unreadable> {
        match self.next(&[])? {
            Some(Step::Element(root)) => Ok(root.name),
            _ => Err(damaged(())),
        }
    }

    /// The next tag. An element whose name is in `whole` comes with its content.
    pub(super) fn next(&mut self, whole: &[&str]) -> Result<Option<Step>, Unreadable> {
        self.next_where(&|name| whole.contains(&name))
    }

    pub(super) fn next_where(
        &mut self,
        is_whole: &dyn Fn(&str) -> bool,
    ) -> Result<Option<Step>, Unreadable> {
        loop {
            match self.token()? {
                Some(Step::Element(text)) if text.name.is_empty() => {}
                Some(Step::Element(mut element)) if is_whole(&element.name) => {
                    self.fill(&mut element, &mut 0)?;
                    return Ok(Some(Step::Element(element)));
                }
                step => return Ok(step),
            }
        }
    }

    /// The next element of one of these names, with its content.
    pub(super) fn next_of(&mut self, names: &[&str]) -> Result<Option<Element>, Unreadable> {
        while let Some(step) = self.next(names)? {
            match step {
                Step::Element(it) if names.contains(&it.name.as_str()) => return Ok(Some(it)),
                _ => {}
            }
        }
        Ok(None)
    }

    fn fill(&mut self, parent: &mut Element, size: &mut usize) -> Result<(), Unreadable> {
        while let Some(Step::Element(mut child)) = self.token()? {
            let attributes = child.attributes.iter().map(|(_, value)| NODE + value.len());
            *size += NODE + child.text.len() + attributes.sum::<usize>();
            if *size > MAX_WHOLE {
                return Err(too_large("one paragraph, row or slide of it is too large to read"));
            }
            if !child.name.is_empty() {
                self.fill(&mut child, size)?;
            }
            parent.children.push(child);
        }
        parent.children.shrink_to_fit();
        Ok(())
    }

    fn token(&mut self) -> Result<Option<Step>, Unreadable> {
        loop {
            self.work.spend()?;
            self.buffer.clear();
            let text = match self.reader.read_event_into(&mut self.buffer).map_err(damaged)? {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    return Err(too_large(&format!("it nests more than {MAX_DEPTH} levels deep")));
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    return Ok(Some(Step::Element(Element::new(&tag)?)));
                }
                Event::End(tag) => {
                    self.depth = self.depth.saturating_sub(1);
                    return Ok(Some(Step::End(tag.local_name().into_inner().to_owned())));
                }
                Event::Text(text) => text.xml10_content().into_owned(),
                Event::CData(text) => text.xml10_content().into_owned(),
                Event::GeneralRef(name) => match name.resolve_char_ref().map_err(damaged)? {
                    Some(character) => character.to_string(),
                    None => resolve_xml_entity(&name).ok_or_else(|| damaged(()))?.to_owned(),
                },
                Event::Eof if self.depth > 0 => return Err(damaged(())),
                Event::Eof => return Ok(None),
                _ => continue,
            };
            return Ok(Some(Step::Element(Element { text, ..Element::default() })));
        }
    }
}
