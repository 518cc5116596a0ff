//! Those styles of a text that change what it means.

use std::cmp::Ordering;
use std::rc::Rc;

use super::marks::{around, hidden, is_mark, link, struck};
use super::symbols::{self, Font};
use super::xml::Element;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Look {
    pub(super) is_struck: bool,
    pub(super) is_hidden: bool,
    /// Above or below the line.
    pub(super) shift: Option<Ordering>,
    pub(super) font: Option<Font>,
    /// On a slide, this font is for the characters of the private range alone.
    pub(super) symbol_font: Option<Font>,
    pub(super) address: Option<Rc<str>>,
}

impl Look {
    /// With what these properties say, in Word's, Excel's, PowerPoint's or OpenDocument's words.
    pub(super) fn with(mut self, properties: Option<&Element>) -> Self {
        let Some(it) = properties else { return self };
        let line = ["strike", "text-line-through-style", "text-line-through-type"]
            .iter()
            .find_map(|name| it.attribute(name));
        let lines = [
            it.switch("strike"),
            it.switch("dstrike"),
            line.map(|it| !matches!(it, "noStrike" | "none")),
        ];
        self.is_struck = lines.into_iter().max().flatten().unwrap_or(self.is_struck);
        let is_hidden = it.switch("vanish").or_else(|| Some(it.attribute("display")? == "none"));
        self.is_hidden = is_hidden.unwrap_or(self.is_hidden);
        let position = it.attribute("baseline").or_else(|| it.attribute("text-position"));
        if let Some(position) = it.value(&["vertAlign"]).or(position) {
            let shift = match position.split([' ', '%']).next().unwrap_or_default() {
                "superscript" | "super" => Some(Ordering::Greater),
                "subscript" | "sub" => Some(Ordering::Less),
                percent => percent.parse().ok().and_then(|it: f64| it.partial_cmp(&0.0)),
            };
            self.shift = shift.filter(|it| it.is_ne());
        }
        let names = [("rFonts", "ascii"), ("name", "val"), ("rFont", "val"), ("latin", "typeface")];
        let name =
            names.iter().find_map(|(child, attribute)| it.at(&[child])?.attribute(attribute));
        self.font = name.or_else(|| it.attribute("font-name")).map_or(self.font, Font::named);
        self.symbol_font = it.at(&["sym"]).and_then(|it| Font::named(it.attribute("typeface")?));
        self
    }

    /// With what a text takes over from the one that it stands in.
    pub(super) fn or(self, outer: &Self) -> Self {
        Self {
            is_struck: self.is_struck || outer.is_struck,
            is_hidden: self.is_hidden || outer.is_hidden,
            shift: self.shift.or(outer.shift),
            font: self.font.or(outer.font),
            ..outer.clone()
        }
    }

    /// The characters that the font draws for these.
    pub(super) fn letters(&self, text: &str) -> String {
        symbols::read(text, self.font, self.symbol_font)
    }

    pub(super) fn mark(&self, text: &str) -> String {
        let mut text = match self.shift {
            // A note's mark is raised too.
            _ if is_mark(text) => text.to_owned(),
            Some(Ordering::Greater) => around("^(", text, ")"),
            Some(Ordering::Less) => around("_(", text, ")"),
            _ => text.to_owned(),
        };
        if let Some(address) = self.address.as_ref().filter(|_| !text.trim().is_empty()) {
            text = link(&text, address);
        }
        match self {
            Self { is_hidden: true, .. } => hidden(&text),
            Self { is_struck: true, .. } => struck(&text),
            _ => text,
        }
    }
}

/// Editors split a word into runs at will, so neighbours that look alike share one mark.
#[derive(Default)]
pub(super) struct Runs {
    done: String,
    open: String,
    look: Look,
}

impl Runs {
    pub(super) fn push(&mut self, text: &str, look: &Look) {
        let look = Look { font: None, symbol_font: None, ..look.clone() };
        if !text.is_empty() && look != self.look {
            self.done += &self.look.mark(&std::mem::take(&mut self.open));
            self.look = look;
        }
        self.open += text;
    }

    pub(super) fn finish(self) -> String {
        self.done + &self.look.mark(&self.open)
    }
}
