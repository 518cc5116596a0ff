//! A drawing. Its text is read, and anything else is named, so that its absence is no secret.

use super::marks::{hidden, left_out, link};
use super::xml::{Element, is_on};

/// The elements that hold a drawing's text.
const TEXTS: [&str; 4] = ["txbxContent", "txBody", "tbl", "p"];

/// An element, and what we call the thing that it stands for. The first that is found names it.
const KINDS: [(&str, &str); 12] = [
    ("oleObj", "embedded object"),
    ("OLEObject", "embedded object"),
    ("control", "form control"),
    ("videoFile", "video"),
    ("audioFile", "sound"),
    ("chart", "chart"),
    ("relIds", "diagram"),
    ("contentPart", "ink drawing"),
    ("blip", "picture"),
    ("imagedata", "picture"),
    ("wgp", "drawing"),
    ("wpc", "drawing"),
];

/// What a drawing's text and links are read with.
pub(super) trait Reader {
    fn content(&mut self, element: &Element) -> String;
    fn address(&mut self, link: &Element) -> Option<std::rc::Rc<str>>;
}

pub(super) fn read(figure: &Element, reader: &mut dyn Reader) -> String {
    let mut texts = Vec::new();
    let mut kinds = [false; KINDS.len()];
    gather(figure, reader, &mut texts, &mut kinds);
    let properties = outside_text(figure, &["docPr", "cNvPr", "shape"]);
    let attribute = |name| properties?.attribute(name);
    // A bare line or box says nothing, but a frame holds something whatever it is.
    let other = outside_text(figure, &["graphicData"])
        .filter(|it| it.at(&["wsp"]).is_none() && it.at(&["tbl"]).is_none());
    let mut found =
        KINDS.iter().zip(kinds).filter(|(_, is_there)| *is_there).map(|((_, kind), _)| *kind);
    let kind = found.next().or(other.map(|_| "object"));
    let description = attribute("descr").or(attribute("alt")).unwrap_or_default();
    let kind = kind.or((texts.is_empty() && is_arrow(figure)).then_some("arrow"));
    let kind = kind.or((!description.is_empty()).then_some("drawing"));
    let kind = kind.filter(|kind| texts.is_empty() || !["drawing", "object"].contains(kind));
    let has_text = !texts.is_empty();
    texts.extend(kind.map(|kind| left_out(kind, description)));
    let mut text = texts.join("\n");
    let address = properties.and_then(|it| reader.address(it.at(&["hlinkClick"])?));
    if let Some(address) = address {
        text = link(&text, &address);
    }
    if is_on(attribute("hidden")) {
        text = hidden(&text);
    }
    if has_text { format!("\n{text}\n") } else { text }
}

/// Which way it points may be all that a slide says.
fn is_arrow(figure: &Element) -> bool {
    let has = |name, attribute, test: fn(&str) -> bool| {
        outside_text(figure, &[name]).and_then(|it| it.attribute(attribute)).is_some_and(test)
    };
    has("prstGeom", "prst", |it| it.contains("Arrow"))
        || ["headEnd", "tailEnd"].into_iter().any(|end| has(end, "type", |it| it != "none"))
}

fn gather(element: &Element, reader: &mut dyn Reader, texts: &mut Vec<String>, kinds: &mut [bool]) {
    let name = element.name.as_str();
    KINDS.iter().zip(&mut *kinds).for_each(|((own, _), is_there)| *is_there |= *own == name);
    let text = match name {
        _ if TEXTS.contains(&name) => reader.content(element),
        // A watermark.
        "textpath" => element.attribute("string").unwrap_or_default().to_owned(),
        // A fallback repeats its sibling, for older programs.
        "Fallback" => return,
        // Each member of a group has its own description.
        "wgp" | "wpc" | "grpSp" => {
            let members = element
                .children
                .iter()
                .filter(|it| !it.name.is_empty() && !it.name.ends_with("Pr"));
            let members = members.map(|it| read(it, reader).trim_matches('\n').to_owned());
            Vec::from_iter(members.filter(|it| !it.is_empty())).join("\n")
        }
        _ => return element.children.iter().for_each(|it| gather(it, reader, texts, kinds)),
    };
    texts.extend((!text.trim().is_empty()).then(|| text.trim_matches('\n').to_owned()));
}

/// A text box may hold drawings of its own.
fn outside_text<'a>(element: &'a Element, names: &[&str]) -> Option<&'a Element> {
    let mut children = element.children.iter().filter(|it| !TEXTS.contains(&it.name.as_str()));
    children.find_map(|it| {
        if names.contains(&it.name.as_str()) { Some(it) } else { outside_text(it, names) }
    })
}
