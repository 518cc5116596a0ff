//! The text of a paragraph or a table's row. Word and PowerPoint name most of their markup alike.

use std::collections::HashMap;

use super::excerpt::row;
use super::numbering::Numbering;
use super::package::Link;
use super::xml::Element;
use crate::text::{clipped, one_line};

/// Word allows 63 columns.
const MAX_SPAN: usize = 63;
const MAX_ADDRESS: usize = 200;

#[derive(Default)]
pub(super) struct Inline {
    numbering: Numbering,
    /// Web addresses, by the id of the link.
    addresses: HashMap<String, String>,
}

impl Inline {
    pub(super) fn new(numbering: Numbering) -> Self {
        Self { numbering, ..Self::default() }
    }

    /// Each part has links of its own.
    pub(super) fn follow(&mut self, links: &[Link]) {
        let web = links.iter().filter(|link| link.kind == "hyperlink");
        self.addresses = web.map(|it| (it.id.clone(), clipped(&it.target, MAX_ADDRESS))).collect();
    }

    pub(super) fn text(&mut self, element: &Element) -> String {
        match element.name.as_str() {
            "t" | "delText" => element.children.iter().map(|it| it.text.as_str()).collect(),
            "p" => self.paragraph(element),
            "tr" => self.row(element) + "\n",
            "r" => marked(self.content(element), element.at(&["rPr"])),
            "tab" | "ptab" => "\t".into(),
            "br" | "cr" => "\n".into(),
            "noBreakHyphen" => "-".into(),
            "sym" => symbol(element).into(),
            "ins" | "moveTo" => around("[inserted: ", self.content(element), "]"),
            "del" | "moveFrom" => around("[deleted: ", self.content(element), "]"),
            "footnoteReference" | "endnoteReference" | "commentReference" => {
                let kind = element.name.trim_end_matches("Reference");
                format!("[{kind} {}]", element.attribute("id").unwrap_or_default())
            }
            "hyperlink" => match element.link().and_then(|id| self.addresses.get(id)).cloned() {
                Some(address) => format!("{} <{address}>", self.content(element)),
                None => self.content(element),
            },
            "ffData" => form_field(element),
            "drawing" | "pict" | "object" | "pic" | "graphicFrame" => self.figure(element),
            "altChunk" => "[embedded text, not read]\n".into(),
            "rt" => around("(", self.content(element), ")"),
            "sup" => around("^(", self.content(element), ")"),
            "sub" => around("_(", self.content(element), ")"),
            "num" => around("(", self.content(element), ")/"),
            "den" => around("(", self.content(element), ")"),
            "d" => {
                let side = |name, usual| element.value(&["dPr", name]).unwrap_or(usual);
                format!("{}{}{}", side("begChr", "("), self.content(element), side("endChr", ")"))
            }
            "deg" => around("root ", self.content(element), " of "),
            "rad" => around("√(", self.content(element), ")"),
            "nary" => {
                let operator = element.value(&["naryPr", "chr"]).unwrap_or("∫");
                format!("{operator}{}", self.content(element))
            }
            // A fallback repeats its sibling, for older programs.
            "Fallback" | "pPr" | "rPr" | "sdtPr" | "tcPr" | "trPr" => String::new(),
            _ => self.content(element),
        }
    }

    pub(super) fn content(&mut self, element: &Element) -> String {
        element.children.iter().map(|child| self.text(child)).collect()
    }

    fn paragraph(&mut self, paragraph: &Element) -> String {
        let label = self.numbering.label(paragraph.at(&["pPr"]));
        around(&label, self.content(paragraph), "\n")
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
            let merge = cell.at(&["tcPr", "vMerge"]);
            let continues = merge.is_some_and(|it| it.attribute("val") != Some("restart"));
            cells.push(match continues || is_on(cell.attribute("vMerge")) {
                true => "(as above)".into(),
                false => self.content(cell),
            });
            let span = columns(cell.value(&["tcPr", "gridSpan"])).unwrap_or(1);
            cells.extend((1..span).map(|_| String::new()));
        }
        let line = row(cells);
        if tr.at(&["trPr", "del"]).is_some() { line + " [row deleted]" } else { line }
    }

    /// A text box gives its text. Anything else is named, so that its absence is no secret.
    fn figure(&mut self, figure: &Element) -> String {
        let text = self.content(figure);
        if !text.trim().is_empty() {
            return format!("\n{}\n", text.trim());
        }
        let kinds = [
            ("chart", "chart"),
            ("relIds", "diagram"),
            ("blip", "picture"),
            ("imagedata", "picture"),
        ];
        let Some((_, kind)) = kinds.into_iter().find(|(name, _)| figure.find(name).is_some())
        else {
            return String::new();
        };
        let properties = figure.find("docPr").or_else(|| figure.find("cNvPr"));
        let caption = one_line(properties.and_then(|it| it.attribute("descr")).unwrap_or_default());
        format!("[{kind}, not shown{}]", around(": ", caption, ""))
    }
}

fn around(before: &str, text: String, after: &str) -> String {
    if text.trim().is_empty() { text } else { format!("{before}{text}{after}") }
}

fn is_on(value: Option<&str>) -> bool {
    matches!(value, Some("1" | "true" | "on"))
}

/// Whether a switch such as `<w:strike/>` is there, and is not turned off by its value.
fn is_set(parent: &Element, name: &str) -> bool {
    parent.at(&[name]).is_some_and(|it| it.attribute("val").is_none() || is_on(it.attribute("val")))
}

/// A run with those of its styles that change what it means.
fn marked(text: String, style: Option<&Element>) -> String {
    let Some(style) = style else { return text };
    let raised = style.number("baseline").is_some_and(|percent| percent > 0);
    let text = match raised || style.value(&["vertAlign"]) == Some("superscript") {
        true if !text.starts_with('[') => around("^", text, ""),
        _ => text,
    };
    let struck = style.attribute("strike").is_some_and(|kind| kind != "noStrike");
    if is_set(style, "vanish") {
        around("[hidden: ", text, "]")
    } else if struck || is_set(style, "strike") || is_set(style, "dstrike") {
        around("[struck out: ", text, "]")
    } else {
        text
    }
}

fn symbol(sym: &Element) -> &'static str {
    let code = sym.attribute("char").unwrap_or_default().to_ascii_uppercase();
    match (sym.attribute("font"), code.trim_start_matches("F0")) {
        (Some("Wingdings"), "FE" | "FD" | "78") | (Some("Wingdings 2"), "52" | "53" | "54") => {
            "[x]"
        }
        (Some("Wingdings"), "A8" | "6F" | "71") | (Some("Wingdings 2"), "A3") => "[ ]",
        (Some("Wingdings"), "FC") => "✓",
        (Some("Wingdings"), "FB") => "✗",
        _ => "[symbol]",
    }
}

fn form_field(field: &Element) -> String {
    if let Some(tick) = field.at(&["checkBox"]) {
        let state = if tick.at(&["checked"]).is_some() { "checked" } else { "default" };
        return if is_set(tick, state) { "[x]" } else { "[ ]" }.into();
    }
    let Some(list) = field.at(&["ddList"]) else { return String::new() };
    let chosen = list.value(&["result"]).or_else(|| list.value(&["default"]));
    let entry = list.all("listEntry").nth(chosen.and_then(|it| it.parse().ok()).unwrap_or(0));
    entry.and_then(|it| it.attribute("val")).unwrap_or_default().into()
}
