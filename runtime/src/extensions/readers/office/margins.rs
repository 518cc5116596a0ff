//! The header and the footer of a sheet's printed pages.

use super::marks::aside;
use super::xml::{Element, is_on};

/// The left, the middle or the right of one.
#[derive(Default)]
struct Piece {
    text: String,
    has_page_number: bool,
}

fn written(kind: &str, pieces: impl IntoIterator<Item = Piece>) -> String {
    // Most sheets have "Page 1 of 2", which says nothing.
    let says_more = |it: &Piece| {
        it.text.contains(char::is_alphanumeric)
            && (!it.has_page_number || it.text.split_whitespace().count() > 2)
    };
    let pieces = Vec::from_iter(pieces.into_iter().filter(says_more));
    let words = Vec::from_iter(pieces.iter().flat_map(|it| it.text.split_whitespace()));
    aside(kind, None, &words.join(" "))
}

/// Reads Excel's codes, as in `&L&"Arial"&12Draft&RPage &P`.
pub(super) fn of_code(kind: &str, code: &str) -> String {
    let (mut pieces, mut piece) = (Vec::new(), Piece::default());
    let mut letters = code.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, letters.next_if(|_| letter == '&')) {
            (_, Some('L' | 'C' | 'R')) => pieces.push(std::mem::take(&mut piece)),
            (_, Some('P')) => piece.has_page_number = true,
            // A font, a colour and a size.
            (_, Some('"')) => drop(letters.find(|it| *it == '"')),
            (_, Some('K')) => drop(letters.nth(5)),
            (_, Some('0'..='9')) => while letters.next_if(char::is_ascii_digit).is_some() {},
            (letter, None | Some('&')) => piece.text.push(letter),
            _ => {}
        }
    }
    written(kind, pieces.into_iter().chain([piece]))
}

/// Reads an XLSX sheet's `headerFooter`.
pub(super) fn of_xlsx(margins: &Element) -> impl Iterator<Item = String> {
    margins.children.iter().filter_map(|it| {
        let switch = match it.name.as_str() {
            "firstHeader" | "firstFooter" => margins.attribute("differentFirst"),
            "evenHeader" | "evenFooter" => margins.attribute("differentOddEven"),
            _ => Some("true"),
        };
        let kind = if it.name.ends_with("Header") { "header" } else { "footer" };
        is_on(switch).then(|| of_code(kind, &it.own_text()))
    })
}

/// Reads an ODS `master-page`.
pub(super) fn of_ods(page: &Element) -> String {
    let shown = page.children.iter().filter(|it| it.attribute("display") != Some("false"));
    let lines = shown.map(|it| {
        let pieces = it.children.iter().map(|region| {
            let mut piece = Piece::default();
            piece.add(region);
            piece
        });
        written(it.name.split('-').next().unwrap_or_default(), pieces)
    });
    Vec::from_iter(lines.filter(|it| !it.is_empty())).join("\n")
}

impl Piece {
    /// A field, such as the sheet's name or the date, is filled in only when the page is printed.
    fn add(&mut self, element: &Element) {
        match element.name.as_str() {
            "" => self.text += &element.text,
            "page-number" => self.has_page_number = true,
            "page-count" | "sheet-name" | "title" | "file-name" | "date" | "time" => {}
            name => {
                element.children.iter().for_each(|it| self.add(it));
                if name != "span" {
                    self.text.push(' ');
                }
            }
        }
    }
}

#[test]
fn the_words_of_a_header_are_kept_without_its_codes() {
    for (code, expected) in [
        (r#"&L&"Arial,Bold"&12&KFF0000R&&D draft&RPage &P of &N"#, "[header] R&D draft"),
        ("&CValid until May, page &P", "[header] Valid until May, page"),
        ("&C&F/&A", ""),
        (r#"&"Ari"#, ""),
    ] {
        assert_eq!(of_code("header", code), expected, "{code}");
    }
}
