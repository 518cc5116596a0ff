//! Slides, in the order in which they are shown, each with its comments and its speaker's notes.

use std::collections::HashMap;
use std::mem::take;

use super::excerpt::{Excerpt, MAX_SECTIONS};
use super::fault::damaged;
use super::figure::Reader;
use super::inline::Inline;
use super::layout::{Frame, Layout, in_reading_order, role, shows_master};
use super::marks::{aside, hidden, left_out};
use super::package::{Link, Package};
use super::xml::{Element, is_on};
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::one_line;

pub(super) fn read(package: &Package, main: &str, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let links = package.links(main)?;
    let targets: HashMap<_, _> = links.iter().map(|it| (it.id.as_str(), &it.target)).collect();
    let mut stream = package.stream(main)?;
    let order = stream.next_of(&["sldIdLst"])?.unwrap_or_default();
    let size = stream
        .next_of(&["sldSz"])?
        .and_then(|it| Some((it.number("cx")?.into(), it.number("cy")?.into())));
    let total = order.all("sldId").count();
    let authors = package.names(&links, ["commentAuthors", "authors"], &["cmAuthor", "author"])?;
    let mut deck = Deck { package, size, authors, layouts: HashMap::new() };
    for (entry, number) in order.all("sldId").zip(1..) {
        if excerpt.is_cut() || number > MAX_SECTIONS {
            excerpt.note(&format!("Slides from {number} of {total} on were not read."));
            break;
        }
        let part = entry.link().and_then(|id| targets.get(id)).ok_or_else(|| damaged(()))?;
        deck.slide(part, &format!("Slide {number} of {total}"), excerpt)?;
    }
    Ok(())
}

struct Deck<'a> {
    package: &'a Package<'a>,
    size: Option<(i64, i64)>,
    /// Those who have commented, by their ids.
    authors: HashMap<String, String>,
    /// Layouts and masters, by their parts.
    layouts: HashMap<String, Layout>,
}

impl Deck<'_> {
    fn slide(&mut self, part: &str, name: &str, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
        let package = self.package;
        let slide = package.stream(part)?.next_of(&["sld"])?.ok_or_else(|| damaged(()))?;
        let is_hidden = matches!(slide.attribute("show"), Some("0" | "false"));
        excerpt.note(&format!("{name}{}", if is_hidden { ", hidden" } else { "" }));

        let (links, mut inline) = (package.links(part)?, Inline::default());
        inline.follow(&links);
        for title in shapes(&slide).filter(|shape| role(shape) == Some("title")) {
            let title = one_line(&inline.shape(title, Default::default()));
            if !title.is_empty() {
                excerpt.line(&format!("# {title}"));
            }
        }
        let mut others =
            shapes(&slide).filter(|shape| !matches!(role(shape), Some("title" | "sldNum")));
        let size = self.size;
        let layout = self.layout(&links)?;
        texts(&mut others, layout, size, &mut inline).iter().for_each(|text| excerpt.line(text));
        if shows_master(&slide) {
            let (mut drawn, master) = (take(&mut layout.drawn), layout.shown_master.clone());
            if let Some(master) = master.and_then(|it| self.layouts.get_mut(&it)) {
                drawn.append(&mut master.drawn);
            }
            drawn.dedup();
            excerpt.line(&aside("on this slide and those like it", None, &drawn.join("\n")));
        }
        let background = slide.at(&["cSld", "bg"]).and_then(|it| it.find("blip"));
        let marks = [
            ("background picture", background),
            ("form control", slide.at(&["cSld", "controls", "AlternateContent"])),
        ];
        marks
            .iter()
            .filter(|(_, it)| it.is_some())
            .for_each(|(kind, _)| excerpt.line(&left_out(kind, "")));

        for link in package.parts(&links, "comments") {
            let mut stream = package.stream(link)?;
            while let Some(comment) = stream.next_of(&["cm"])?.filter(|_| !excerpt.is_cut()) {
                let replies = comment.all("replyLst").flat_map(|list| list.all("reply"));
                [&comment]
                    .into_iter()
                    .chain(replies)
                    .for_each(|it| excerpt.line(&self.comment(it)));
            }
        }
        if let Some(part) = package.parts(&links, "notesSlide").next() {
            let page = package.stream(part)?.next_of(&["notes"])?.unwrap_or_default();
            inline.follow(&package.links(part)?);
            let mut notes =
                shapes(&page).filter(|shape| matches!(role(shape), Some("body") | None));
            excerpt.line(&aside(
                "speaker's notes",
                None,
                &texts(&mut notes, &Layout::default(), None, &mut inline).join("\n"),
            ));
        }
        Ok(())
    }

    fn layout(&mut self, links: &[Link]) -> Result<&mut Layout, Unreadable> {
        let package = self.package;
        let part = package.parts(links, "slideLayout").next().unwrap_or_default();
        if !part.is_empty() && !self.layouts.contains_key(part) {
            let links = package.links(part)?;
            let master = package.parts(&links, "slideMaster").next().unwrap_or_default();
            if !master.is_empty() && !self.layouts.contains_key(master) {
                self.layouts.insert(
                    master.into(),
                    Layout::read(package, master, ("", &Layout::default()))?,
                );
            }
            let layout = Layout::read(
                package,
                part,
                (master, self.layouts.entry(master.into()).or_default()),
            )?;
            self.layouts.insert(part.into(), layout);
        }
        Ok(self.layouts.entry(part.into()).or_default())
    }

    fn comment(&self, comment: &Element) -> String {
        let author = comment.attribute("authorId").and_then(|id| self.authors.get(id));
        let body = comment.at(&["txBody"]).map(|it| Inline::default().content(it));
        let text = body.or_else(|| comment.at(&["text"]).map(Element::own_text));
        aside("comment", author.map(String::as_str), &text.unwrap_or_default())
    }
}

/// A group is read as a whole, where it stands. Its members have measures of its own, and so no `slide_size`.
fn texts(
    shapes: &mut dyn Iterator<Item = &Element>,
    layout: &Layout,
    slide_size: Option<(i64, i64)>,
    inline: &mut Inline,
) -> Vec<String> {
    let (mut placed, mut frame) = (Vec::new(), Frame::default());
    for shape in shapes.filter(|it| !it.name.is_empty()) {
        let inherited = layout.of(shape);
        let text = match shape.name.as_str() {
            "grpSp" => {
                let mut members = texts(&mut shape.children.iter(), layout, None, inline);
                let properties = shape.at(&["nvGrpSpPr", "cNvPr"]);
                let description =
                    properties.and_then(|it| it.attribute("descr")).unwrap_or_default();
                if members.is_empty() || !description.is_empty() {
                    members.push(left_out("drawing", description));
                }
                let text = members.join("\n");
                if is_on(properties.and_then(|it| it.attribute("hidden"))) {
                    hidden(&text)
                } else {
                    text
                }
            }
            "AlternateContent" => {
                let mut forms = shape
                    .children
                    .iter()
                    .map(|it| texts(&mut it.children.iter(), layout, slide_size, inline));
                forms.find(|it| !it.is_empty()).unwrap_or_default().join("\n")
            }
            "sp" | "pic" | "graphicFrame" | "cxnSp" | "contentPart" => {
                inline.shape(shape, inherited.levels)
            }
            _ => inline.text(shape),
        };
        let is_parked =
            inherited.frame.zip(slide_size).is_some_and(|(own, size)| own.is_outside(size));
        let text = if is_parked { hidden(&text) } else { text };
        // One that does not say where it stands follows the one before it.
        frame = inherited.frame.unwrap_or(frame);
        placed.extend((!text.trim().is_empty()).then_some((frame, text)));
    }
    let mut texts = in_reading_order(placed);
    texts.dedup_by(|text, before| text == before && *text == left_out("arrow", ""));
    texts
}

fn shapes(page: &Element) -> impl Iterator<Item = &Element> {
    page.at(&["cSld", "spTree"]).into_iter().flat_map(|tree| &tree.children)
}
