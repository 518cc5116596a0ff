//! Word documents: the body, and then the notes, comments, headers and footers.

use std::collections::HashSet;

use super::excerpt::Excerpt;
use super::figure::Reader;
use super::inline::Inline;
use super::marks::{aside, hidden};
use super::numbering::Numbering;
use super::package::Package;
use super::sections::Sections;
use super::xml::Step;
use crate::extensions::readers::unreadable::Unreadable;

/// The kinds of parts beside the body, and the element that holds one item of each.
const ASIDES: [(&str, &str); 5] = [
    ("footnotes", "footnote"),
    ("endnotes", "endnote"),
    ("comments", "comment"),
    ("header", "hdr"),
    ("footer", "ftr"),
];

/// These may hold the whole body, so they are not taken whole.
const WRAPPERS: [&str; 6] = ["document", "body", "tbl", "sdt", "sdtContent", "customXml"];

pub(super) fn read(package: &Package, main: &str, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let links = package.links(main)?;
    let parts = |kind| package.parts(&links, kind);
    let mut numbering = Numbering::default();
    for part in parts("styles").take(1).chain(parts("numbering").take(1)) {
        numbering.learn(package.list(part)?)?;
    }
    let mut inline = Inline::new(numbering);
    inline.follow(&links);
    let settings =
        parts("settings").next().map(|it| package.stream(it)?.next_of(&["evenAndOddHeaders"]));
    let has_even_pages = settings.transpose()?.flatten().is_some_and(|it| it.is_on());
    let mut sections = Sections::new(has_even_pages);
    body(package, main, &mut inline, &mut sections, excerpt)?;

    // Sections often have the same header.
    let mut seen = HashSet::new();
    for (kind, item) in ASIDES {
        for link in links.iter().filter(|it| it.kind == kind && package.has(&it.target)) {
            let is_off = sections.is_switched_off(&link.id);
            inline.follow(&package.links(&link.target)?);
            let mut stream = package.stream(&link.target)?;
            while let Some(it) = stream.next_of(&[item])?.filter(|_| !excerpt.is_cut()) {
                let text = inline.content(&it) + &inline.rest();
                let text = if is_off { hidden(text.trim()) } else { text };
                let label = it.attribute("id").map_or(kind.to_owned(), |id| inline.note(item, id));
                let line = aside(&label, it.attribute("author"), &text);
                if !line.is_empty() && seen.insert(line.clone()) {
                    excerpt.gap();
                    excerpt.line(&line);
                }
            }
        }
    }
    Ok(())
}

fn body(
    package: &Package,
    main: &str,
    inline: &mut Inline,
    sections: &mut Sections,
    excerpt: &mut Excerpt,
) -> Result<(), Unreadable> {
    let mut stream = package.stream(main)?;
    let is_block = |name: &str| !WRAPPERS.contains(&name);
    while let Some(step) = stream.next_where(&is_block)?.filter(|_| !excerpt.is_cut()) {
        match step {
            Step::Element(it) if is_block(&it.name) => {
                sections.follow(&it);
                excerpt.line(&inline.text(&it));
            }
            Step::Element(it) if it.name == "tbl" => excerpt.gap(),
            Step::End(name) if name == "tbl" => excerpt.gap(),
            _ => {}
        }
    }
    excerpt.line(&inline.rest());
    Ok(())
}
