//! Which of a Word document's headers and footers show. It keeps those that were switched off.

use std::collections::{HashMap, HashSet};

use super::xml::Element;

/// Each section counts it again.
const MAX_ID: usize = 255;

#[derive(Default)]
pub(super) struct Sections {
    has_even_pages: bool,
    /// The id of each one's link, by whether it is a header and by its pages. A section takes over
    /// those of the one before it.
    current: HashMap<(bool, &'static str), String>,
    named: HashSet<String>,
    shown: HashSet<String>,
}

impl Sections {
    pub(super) fn new(has_even_pages: bool) -> Self {
        Self { has_even_pages, ..Self::default() }
    }

    /// Takes in a block of the body, which may end a section.
    pub(super) fn follow(&mut self, block: &Element) {
        let section =
            Some(block).filter(|it| it.name == "sectPr").or_else(|| block.at(&["pPr", "sectPr"]));
        let Some(section) = section else { return };
        for (it, id) in section.children.iter().filter_map(|it| Some((it, it.link()?))) {
            let pages = ["default", "first", "even"]
                .into_iter()
                .find(|pages| it.attribute("type") == Some(pages));
            if let Some(pages) = pages.filter(|_| id.len() <= MAX_ID) {
                self.current.insert((it.name == "headerReference", pages), id.into());
                self.named.insert(id.into());
            }
        }
        let shown = self.current.iter().filter(|((_, pages), _)| match *pages {
            "first" => section.switch("titlePg") == Some(true),
            "even" => self.has_even_pages,
            _ => true,
        });
        self.shown.extend(shown.map(|(_, id)| id.clone()));
    }

    pub(super) fn is_switched_off(&self, link: &str) -> bool {
        self.named.contains(link) && !self.shown.contains(link)
    }
}
