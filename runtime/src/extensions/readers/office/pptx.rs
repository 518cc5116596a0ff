//! Slides, in the order in which they are shown, each with its speaker's notes.

use std::collections::HashMap;

use super::excerpt::{Excerpt, MAX_SECTIONS};
use super::fault::damaged;
use super::inline::Inline;
use super::package::Package;
use super::xml::Element;
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::one_line;

pub(super) fn read(package: &Package, main: &str, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let links = package.links(main)?;
    let targets: HashMap<_, _> = links.iter().map(|it| (it.id.as_str(), &it.target)).collect();
    let order = package.stream(main)?.next_of(&["sldIdLst"])?.unwrap_or_default();
    let total = order.all("sldId").count();
    for (entry, number) in order.all("sldId").zip(1..) {
        if excerpt.is_cut() || number > MAX_SECTIONS {
            excerpt.note(&format!("Slides from {number} of {total} on were not read."));
            break;
        }
        let part = entry.link().and_then(|id| targets.get(id)).ok_or_else(|| damaged(()))?;
        slide(package, part, &format!("Slide {number} of {total}"), excerpt)?;
    }
    Ok(())
}

fn slide(
    package: &Package,
    part: &str,
    name: &str,
    excerpt: &mut Excerpt,
) -> Result<(), Unreadable> {
    let slide = package.stream(part)?.next_of(&["sld"])?.ok_or_else(|| damaged(()))?;
    let is_hidden = matches!(slide.attribute("show"), Some("0" | "false"));
    excerpt.note(&format!("{name}{}", if is_hidden { ", hidden" } else { "" }));

    let mut inline = Inline::default();
    let is_title = |shape: &&Element| matches!(role(shape), Some("title" | "ctrTitle"));
    for title in shapes(&slide).filter(is_title) {
        let title = one_line(&inline.text(title));
        if !title.is_empty() {
            excerpt.line(&format!("# {title}"));
        }
    }
    for shape in shapes(&slide).filter(|shape| !is_title(shape) && role(shape) != Some("sldNum")) {
        excerpt.line(inline.text(shape).trim_matches('\n'));
    }

    if let Some(link) = package.links(part)?.iter().find(|link| link.kind == "notesSlide") {
        let page = package.stream(&link.target)?.next_of(&["notes"])?.unwrap_or_default();
        let notes = shapes(&page).filter(|shape| matches!(role(shape), Some("body") | None));
        let notes: String = notes.map(|shape| inline.text(shape)).collect();
        if !notes.trim().is_empty() {
            excerpt.line(&format!("[speaker's notes] {notes}"));
        }
    }
    Ok(())
}

fn shapes(page: &Element) -> impl Iterator<Item = &Element> {
    page.at(&["cSld", "spTree"]).into_iter().flat_map(|tree| &tree.children)
}

/// Which of the layout's places a shape fills.
fn role(shape: &Element) -> Option<&str> {
    shape.at(&["nvSpPr", "nvPr", "ph"])?.attribute("type")
}
