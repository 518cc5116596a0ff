//! The text of a paragraph, a table's row or a shape. Word, PowerPoint and the drawings of Excel name
//! most of their markup alike.

use std::collections::HashMap;
use std::mem::{replace, take};
use std::rc::Rc;

use super::bullets::{Bullets, Levels};
use super::fields::{self, Fields};
use super::figure::{self, Reader};
use super::look::{Look, Runs};
use super::marks::{self, AS_ABOVE, AS_LEFT, around, left_out, link, row};
use super::math;
use super::numbering::Numbering;
use super::package::Link;
use super::symbols::{self, Font};
use super::xml::{Element, is_on};

/// Word allows 63 columns.
const MAX_SPAN: usize = 63;
/// Bytes of addresses that are written whole. Any number of words can link to one long address.
const MAX_ADDRESSES: usize = 4 << 20;
/// A run is raised or lowered if it is moved by this many half-points, and has at most so many characters.
/// Anything else that is moved is only being lined up.
const MIN_SHIFT: u32 = 4;
const MAX_SHIFTED: usize = 12;

#[derive(Default)]
pub(super) struct Inline {
    /// Only a Word document has this.
    numbering: Option<Numbering>,
    bullets: Bullets,
    fields: Fields,
    /// Web addresses, by the id of the link.
    addresses: HashMap<String, Rc<str>>,
    address_bytes: usize,
    /// For each kind of note, their numbers by their ids.
    notes: HashMap<String, HashMap<String, usize>>,
    /// What the paragraph's style gives to its runs.
    look: Look,
    /// A large first letter, which Word saves as a paragraph of its own.
    initial: String,
}

impl Inline {
    pub(super) fn new(numbering: Numbering) -> Self {
        Self { numbering: Some(numbering), ..Self::default() }
    }

    /// Each part has links of its own.
    pub(super) fn follow(&mut self, links: &[Link]) {
        let web = links.iter().filter(|link| link.kind == "hyperlink");
        self.addresses = web.map(|it| (it.id.clone(), marks::address(&it.target).into())).collect();
    }

    /// A shape of a slide, whose lists have these marks unless it says otherwise.
    pub(super) fn shape(&mut self, shape: &Element, usual: Levels) -> String {
        self.bullets.usual = usual;
        let text = figure::read(shape, self);
        self.bullets = Bullets::default();
        text.trim_matches('\n').to_owned()
    }

    pub(super) fn text(&mut self, element: &Element) -> String {
        match element.name.as_str() {
            "" => String::new(),
            "t" | "delText" => self.look.letters(&element.own_text()),
            "p" => self.paragraph(element),
            "tr" => self.row(element) + "\n",
            "tab" | "ptab" => "\t".into(),
            "br" | "cr" => "\n".into(),
            "noBreakHyphen" => "-".into(),
            "sym" => symbol(element),
            "ins" | "moveTo" => around("[inserted: ", &self.content(element), "]"),
            "del" | "moveFrom" => around("[deleted: ", &self.content(element), "]"),
            "footnoteReference" | "endnoteReference" | "commentReference" => {
                let kind = element.name.trim_end_matches("Reference");
                format!("[{}]", self.note(kind, element.attribute("id").unwrap_or_default()))
            }
            "hyperlink" => {
                let place = around("#", element.attribute("anchor").unwrap_or_default(), "");
                let address = self.address(element).map(|it| format!("{it}{place}"));
                link(&self.content(element), &address.unwrap_or_default())
            }
            "fldChar" => self.fields.at(element),
            "instrText" | "delInstrText" => {
                self.fields.add_code(&element.own_text());
                String::new()
            }
            "fldSimple" => {
                self.content(element)
                    + &fields::ending(element.attribute("instr").unwrap_or_default())
            }
            "drawing" | "pict" | "object" => figure::read(element, self),
            "altChunk" | "subDoc" => left_out("embedded text", "") + "\n",
            "rt" => around("(", &self.content(element), ")"),
            // A fallback repeats its sibling for older programs, and serves us where that is empty.
            "AlternateContent" => {
                let mut forms = element.children.iter().map(|form| self.content(form));
                forms.find(|text| !text.trim().is_empty()).unwrap_or_default()
            }
            "Fallback" | "lstStyle" | "extLst" | "tblGrid" => String::new(),
            properties if properties.ends_with("Pr") => String::new(),
            _ => math::written(element, &mut |it| self.content(it))
                .unwrap_or_else(|| self.unknown(element)),
        }
    }

    /// What it wraps is read. Text of its own, or a part that it links to, is named.
    fn unknown(&mut self, element: &Element) -> String {
        let has_more = element.link().is_some() || !element.own_text().trim().is_empty();
        let mark = if has_more { left_out(&element.name, "") } else { String::new() };
        mark + &self.content(element)
    }

    fn paragraph(&mut self, paragraph: &Element) -> String {
        let properties = paragraph.at(&["pPr"]);
        let look = self.styled(paragraph.value(&["pPr", "pStyle"]), Look::default());
        let (outer, initial) = (replace(&mut self.look, look), take(&mut self.initial));
        let is_deleted =
            ["del", "moveFrom"].iter().any(|it| paragraph.at(&["pPr", "rPr", it]).is_some());
        let label = self
            .numbering
            .as_mut()
            .map(|it| if is_deleted { String::new() } else { it.label(properties) });
        let text = initial + &self.content(paragraph);
        self.look = outer;
        let frame = paragraph.at(&["pPr", "framePr"]);
        if frame.is_some_and(|it| matches!(it.attribute("dropCap"), Some("drop" | "margin")))
            && text.len() < 40
        {
            // It is lowered to fill its lines.
            self.initial =
                text.strip_prefix("_(").and_then(|it| it.strip_suffix(')')).unwrap_or(&text).into();
            return String::new();
        }
        match text.trim().is_empty() {
            // Its number may be all that a table's cell shows.
            true => around("", label.unwrap_or_default().trim_matches(['#', '-', ' ']), "\n"),
            // On a slide, an empty paragraph does not count.
            false => label.unwrap_or_else(|| self.bullets.label(properties)) + &text + "\n",
        }
    }

    /// A note's name. Its id is no number that the reader sees.
    pub(super) fn note(&mut self, kind: &str, id: &str) -> String {
        let numbers = self.notes.entry(kind.into()).or_default();
        let next = numbers.len() + 1;
        format!("{kind} {}", numbers.entry(id.into()).or_insert(next))
    }

    /// A first letter that no paragraph has followed.
    pub(super) fn rest(&mut self) -> String {
        take(&mut self.initial)
    }

    fn styled(&self, style: Option<&str>, usual: Look) -> Look {
        match &self.numbering {
            Some(numbering) => numbering.look(style, usual),
            None => usual,
        }
    }

    fn run(&mut self, run: &Element) -> (String, Look) {
        let look = self.styled(run.value(&["rPr", "rStyle"]), self.look.clone());
        // A run of an equation has properties of both kinds.
        let mut look = run.all("rPr").fold(look, |look, it| look.with(Some(it)));
        look.address = run.at(&["rPr", "hlinkClick"]).and_then(|it| self.address(it));
        let outer = replace(&mut self.look, look);
        let text = self.content(run);
        let mut look = replace(&mut self.look, outer);
        let position = run.value(&["rPr", "position"]).and_then(|it| it.parse::<i32>().ok());
        if let Some(position) = position.filter(|it| it.unsigned_abs() >= MIN_SHIFT)
            && text.chars().nth(MAX_SHIFTED).is_none()
        {
            look.shift = look.shift.or(Some(position.cmp(&0)));
        }
        (text, look)
    }

    fn row(&mut self, tr: &Element) -> String {
        let columns = |count: Option<&str>| count?.parse().ok().map(|it: usize| it.min(MAX_SPAN));
        let mut cells =
            vec![String::new(); columns(tr.value(&["trPr", "gridBefore"])).unwrap_or(0)];
        // A cell may be wrapped in a content control.
        let own = tr
            .children
            .iter()
            .filter_map(|it| if it.name == "tc" { Some(it) } else { it.find("tc") });
        for cell in own {
            let continues = |name| {
                let merge = cell.at(&["tcPr", name]);
                merge.is_some_and(|it| it.attribute("val") != Some("restart"))
                    || is_on(cell.attribute(name))
            };
            self.bullets = Bullets::default();
            let text = match (continues("vMerge"), continues("hMerge")) {
                (true, _) => AS_ABOVE.into(),
                (_, true) => AS_LEFT.into(),
                _ => self.content(cell),
            };
            let span = columns(cell.value(&["tcPr", "gridSpan"])).unwrap_or(1);
            let covered = if text.trim().is_empty() { "" } else { AS_LEFT };
            cells.extend([text].into_iter().chain((1..span).map(|_| covered.into())));
        }
        let line = row(cells);
        if tr.at(&["trPr", "del"]).is_some() { line + " [row deleted]" } else { line }
    }
}

impl Reader for Inline {
    fn content(&mut self, element: &Element) -> String {
        if element.name == "txBody" {
            self.bullets =
                Bullets::of(take(&mut self.bullets.usual).with(element.at(&["lstStyle"])));
        }
        let mut runs = Runs::default();
        for child in &element.children {
            let (text, look) = match child.name.as_str() {
                "r" | "fld" => self.run(child),
                _ => (self.text(child), Look::default()),
            };
            runs.push(&text, &look);
        }
        runs.finish()
    }

    fn address(&mut self, link: &Element) -> Option<Rc<str>> {
        let address = self.addresses.get(link.link()?)?;
        self.address_bytes = self.address_bytes.saturating_add(address.len());
        Some(if self.address_bytes > MAX_ADDRESSES { "…".into() } else { address.clone() })
    }
}

fn symbol(sym: &Element) -> String {
    let code = u32::from_str_radix(sym.attribute("char").unwrap_or_default(), 16).ok();
    let letter = code
        .and_then(char::from_u32)
        .filter(|it| !it.is_control() || !it.is_ascii())
        .unwrap_or('\u{f000}');
    symbols::read(&letter.to_string(), sym.attribute("font").and_then(Font::named), None)
}
