//! Word documents: the body, and then the notes, comments, headers and footers.

use std::collections::HashSet;

use super::excerpt::Excerpt;
use super::inline::Inline;
use super::numbering::Numbering;
use super::package::Package;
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

pub(super) fn read(package: &Package, main: &str, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let links = package.links(main)?;
    let parts = |kind| links.iter().filter(move |it| it.kind == kind && package.has(&it.target));
    let mut numbering = Numbering::default();
    for part in parts("styles").take(1).chain(parts("numbering").take(1)) {
        numbering.learn(package.list(&part.target)?)?;
    }
    let mut inline = Inline::new(numbering);
    inline.follow(&links);
    body(package, main, &mut inline, excerpt)?;

    // Sections often have the same header.
    let mut seen = HashSet::new();
    for (kind, item) in ASIDES {
        for part in parts(kind) {
            inline.follow(&package.links(&part.target)?);
            let mut stream = package.stream(&part.target)?;
            while let Some(aside) = stream.next_of(&[item])?.filter(|_| !excerpt.is_cut()) {
                let label = match (aside.attribute("id"), aside.attribute("author")) {
                    (Some(id), Some(author)) => format!("{item} {id}, by {author}"),
                    (Some(id), None) => format!("{item} {id}"),
                    (None, _) => kind.to_owned(),
                };
                let text = inline.content(&aside);
                let line = format!("[{label}] {}", text.trim());
                if !text.trim().is_empty() && seen.insert(line.clone()) {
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
    excerpt: &mut Excerpt,
) -> Result<(), Unreadable> {
    const BLOCKS: [&str; 4] = ["p", "tr", "altChunk", "Fallback"];
    let mut stream = package.stream(main)?;
    while let Some(step) = stream.next(&BLOCKS)?.filter(|_| !excerpt.is_cut()) {
        match step {
            Step::Element(it) if BLOCKS.contains(&it.name.as_str()) => {
                excerpt.line(&inline.text(&it))
            }
            Step::Element(it) if it.name == "tbl" => excerpt.gap(),
            Step::End(name) if name == "tbl" => excerpt.gap(),
            _ => {}
        }
    }
    Ok(())
}
