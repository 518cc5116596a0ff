//! What people have added to a page: the values of its form, comments and markings.

use hayro::hayro_interpret::util::RectExt;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};

use super::{limit, string};
use crate::extensions::readers::unreadable::Unreadable;

/// The flags Hidden and NoView.
const UNSEEN: u32 = 2 | 32;
const PUSH_BUTTON: u32 = 1 << 16;

pub(super) struct Field {
    pub(super) area: Rect,
    /// A blank, if nothing is filled in.
    pub(super) value: String,
    /// For a field with no label near it.
    pub(super) name: String,
    pub(super) is_box: bool,
}

#[derive(Default)]
pub(super) struct Annotations {
    pub(super) fields: Vec<Field>,
    pub(super) comments: Vec<String>,
    /// Something is highlighted, struck out, stamped or drawn by hand.
    pub(super) has_markings: bool,
}

impl Annotations {
    /// `to_page` takes the file's coordinates to those of the words.
    pub(super) fn of(page: &Page<'_>, to_page: Affine) -> Result<Self, Unreadable> {
        let (mut found, mut length) = (Self::default(), 0);
        let Some(all) = page.raw().get::<Array<'_>>("Annots") else { return Ok(found) };
        for annotation in all.iter::<Object<'_>>().filter_map(Object::into_dict) {
            let Some(kind) = annotation.get::<Name<'_>>("Subtype") else { continue };
            match kind.as_str() {
                _ if annotation.get::<u32>("F").unwrap_or(0) & UNSEEN != 0 => {}
                "Link" | "Popup" => {}
                "Widget" => {
                    let Some(field) = field(&annotation, to_page) else { continue };
                    limit::GLYPHS.spend(&mut length, field.value.len() + field.name.len())?;
                    found.fields.push(field);
                    limit::FIELDS.check(found.fields.len())?;
                }
                // These are drawn as text, and so are read with the page.
                "FreeText" if annotation.contains_key("AP") => {}
                kind => {
                    found.has_markings |= !matches!(kind, "Text" | "FreeText");
                    let comment = annotation.get("Contents").and_then(text);
                    limit::GLYPHS.spend(&mut length, comment.as_ref().map_or(0, String::len))?;
                    found.comments.extend(comment);
                }
            }
        }
        Ok(found)
    }
}

fn field(widget: &Dict<'_>, to_page: Affine) -> Option<Field> {
    let family = std::iter::successors(Some(widget.clone()), |it| it.get::<Dict<'_>>("Parent"));
    let inherited = |key: &str| {
        family.clone().take(limit::DEPTH.max()).find_map(|it| it.get::<Object<'_>>(key))
    };
    let area = to_page.transform_rect_bbox(widget.get::<object::Rect>("Rect")?.to_kurbo());
    let kind = inherited("FT")?.into_name()?;
    let flags = inherited("Ff").and_then(Object::into_i32).unwrap_or(0).cast_unsigned();
    let value = match kind.as_str() {
        "Btn" if flags & PUSH_BUTTON != 0 => return None,
        "Btn" => is_ticked(widget, inherited("V")).then(|| "x".to_owned()),
        "Ch" => inherited("V").and_then(|chosen| choices(chosen, inherited("Opt"))),
        "Sig" => inherited("V").map(|_| "has a signature, not verified".to_owned()),
        _ => inherited("V").and_then(text),
    };
    area.is_finite().then(|| Field {
        area,
        value: value.unwrap_or_else(|| " ".to_owned()),
        name: inherited("TU").or_else(|| inherited("T")).and_then(text).unwrap_or_default(),
        is_box: kind.as_str() == "Btn",
    })
}

/// The buttons of a group share one value, which names the look of the one that is on.
fn is_ticked(widget: &Dict<'_>, value: Option<Object<'_>>) -> bool {
    let looks = widget.get::<Dict<'_>>("AP").and_then(|it| it.get::<Dict<'_>>("N"));
    let state = widget.get::<Name<'_>>("AS").or_else(|| {
        value?
            .into_name()
            .filter(|name| looks.is_none_or(|looks| looks.contains_key(name.as_ref())))
    });
    state.is_some_and(|state| !matches!(state.as_str(), "Off" | ""))
}

/// A list stores a code for each choice, and shows a label.
fn choices(chosen: Object<'_>, options: Option<Object<'_>>) -> Option<String> {
    let texts = |object: Object<'_>| -> Vec<String> {
        match object {
            Object::Array(all) => all.iter().take(limit::CHOICES).filter_map(text).collect(),
            one => text(one).into_iter().collect(),
        }
    };
    let mut chosen = texts(chosen);
    let codes = chosen.clone();
    if let Some(Object::Array(options)) = options {
        for option in options.iter().take(limit::CHOICES) {
            if let [code, label] = &texts(option)[..]
                && let Some(at) = codes.iter().position(|it| it == code)
            {
                chosen[at].clone_from(label);
            }
        }
    }
    (!chosen.is_empty()).then(|| chosen.join("; "))
}

/// On one line; `None` if blank.
fn text(object: Object<'_>) -> Option<String> {
    let text = match object {
        Object::String(text) => string::decode(text.as_bytes()),
        Object::Stream(text) => string::decode(&text.decoded_data().ok()?),
        Object::Name(name) => name.as_str().to_owned(),
        Object::Number(number) => number.as_f64().to_string(),
        _ => return None,
    };
    let lines = text.split(|c: char| c.is_control()).map(str::trim).filter(|it| !it.is_empty());
    Some(lines.collect::<Vec<_>>().join(" / ")).filter(|text| !text.is_empty())
}
