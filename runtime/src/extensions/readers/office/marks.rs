//! How links, lists, tables and what is left out are written, the same for every format.

use crate::text::{clipped, one_line};

/// A cell that is merged with the one above it, or with the one to its left.
pub(super) const AS_ABOVE: &str = "(as above)";
pub(super) const AS_LEFT: &str = "(as left)";

/// For a link whose address a formula works out.
pub(super) const UNKNOWN_ADDRESS: &str = "address not shown";

const MAX_ADDRESS: usize = 1000;
/// Of a name or a description that a mark repeats.
const MAX_LABEL: usize = 300;

/// The spaces at the ends of a text that is blank are all that is kept of it.
pub(super) fn around(before: &str, text: &str, after: &str) -> String {
    if text.trim().is_empty() { text.to_owned() } else { format!("{before}{text}{after}") }
}

pub(super) fn hidden(text: &str) -> String {
    around("[hidden: ", text, "]")
}

pub(super) fn struck(text: &str) -> String {
    around("[struck out: ", text, "]")
}

/// What a cell shows, and the value that it holds.
pub(super) fn beside(shown: &str, exact: &str) -> String {
    format!("{shown} [exactly {exact}]")
}

pub(super) fn address(written: &str) -> String {
    one_line(&clipped(written, MAX_ADDRESS))
}

pub(super) fn link(text: &str, address: &str) -> String {
    let words = text.trim_end();
    match address.trim_start_matches("mailto:").trim_end_matches('/') {
        bare if bare.is_empty() || bare == words.trim_start().trim_end_matches('/') => text.into(),
        _ => format!("{words} <{address}>{}", &text[words.len()..]),
    }
}

/// The address in `HYPERLINK "…"`, as Word writes a field.
pub(super) fn address_in(field: &str) -> Option<String> {
    let (name, rest) = field.trim_start().split_at_checked(9)?;
    let rest = name.eq_ignore_ascii_case("HYPERLINK").then_some(rest.trim_start())?;
    let (written, after) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        // A place in the same document.
        None if rest.starts_with('\\') => return None,
        None => rest.split_once(' ').unwrap_or((rest, "")),
    };
    let place = after.split_once("\\l \"").and_then(|(_, it)| it.split('"').next());
    let place = around("#", place.unwrap_or_default(), "");
    (!written.starts_with('#')).then(|| address(&format!("{written}{place}")))
}

/// A cell's text, with the address that its formula gives to `HYPERLINK`.
pub(super) fn linked_by(formula: Option<&str>, text: String) -> String {
    let formula = formula.unwrap_or_default();
    let capitals = formula.to_ascii_uppercase();
    let mut calls =
        capitals.match_indices("HYPERLINK(").map(|(at, name)| &formula[at + name.len()..]);
    let Some(call) = calls.next().filter(|_| !text.trim().is_empty()) else { return text };
    let written = call.trim_start().strip_prefix('"').and_then(|it| it.split_once('"'));
    match written.filter(|_| calls.next().is_none()) {
        Some((start, after)) => linked_to(start, !after.trim_start().starts_with('&'), text),
        None => link(&text, UNKNOWN_ADDRESS),
    }
}

/// A cell's text, with an address of which a formula may add more.
pub(super) fn linked_to(start: &str, is_whole: bool, text: String) -> String {
    match start.starts_with('#') {
        true => text,
        false => link(&text, &(address(start) + if is_whole { "" } else { "…" })),
    }
}

/// Whether this is one of our marks, and none of the file's text.
pub(super) fn is_mark(text: &str) -> bool {
    let is_of_note = ["[footnote ", "[endnote ", "[comment "].iter().any(|it| text.starts_with(it));
    is_of_note || text.starts_with('[') && text.contains(", not shown")
}

/// Stands where something is not read.
pub(super) fn left_out(kind: &str, description: &str) -> String {
    format!("[{}, not shown{}]", label(kind), around(": ", &label(description), ""))
}

/// A comment, a note or a header.
pub(super) fn aside(kind: &str, author: Option<&str>, text: &str) -> String {
    let by = around(", by ", &label(author.unwrap_or_default()), "");
    around(&format!("[{}{by}] ", label(kind)), text.trim(), "")
}

/// What stands before an item of a list.
pub(super) fn item(depth: usize, mark: &str) -> String {
    around(&"  ".repeat(depth), mark, " ")
}

/// A box in a form.
pub(super) fn tick(is_ticked: bool) -> &'static str {
    if is_ticked { "[x]" } else { "[ ]" }
}

/// One row of a table. Nothing in a cell can start another cell or row.
pub(super) fn row<T: AsRef<str>>(cells: impl IntoIterator<Item = T>) -> String {
    let mut line = String::from("|");
    for cell in cells {
        let cell = cell.as_ref().trim().replace('|', "\\|").replace("\r\n", "\n");
        line.extend([" ", &cell.replace(['\n', '\r'], "<br>"), " |"]);
    }
    line
}

fn label(text: &str) -> String {
    one_line(&clipped(text, MAX_LABEL))
}

#[test]
fn an_address_is_found_in_a_field() {
    for (code, expected) in [
        (r#" HYPERLINK "https://a.example" \l "top" \o "Tip" "#, Some("https://a.example#top")),
        ("hyperlink https://a.example", Some("https://a.example")),
        (r#"HYPERLINK \l "_Toc1""#, None),
        (r#"REF "a""#, None),
    ] {
        assert_eq!(address_in(code).as_deref(), expected, "{code}");
    }
}

#[test]
fn an_address_is_found_in_a_formula_or_said_to_be_missing() {
    for (formula, expected) in [
        (r#"of:=HYPERLINK("https://a.example";"A")"#, "A <https://a.example>"),
        (r#"HYPERLINK("https://a.example/"&A1,"A")"#, "A <https://a.example/…>"),
        (r#"IF(A1,HYPERLINK("https://a.example","A"),"")"#, "A <https://a.example>"),
        (r#"IF(A1,HYPERLINK("a","A"),HYPERLINK("b","A"))"#, "A <address not shown>"),
        (r#"HYPERLINK(A1,"A")"#, "A <address not shown>"),
        (r##"HYPERLINK("#Plan!A1","A")"##, "A"),
        (r#"hyperlink("https://a.example/b","A")"#, "A <https://a.example/b>"),
        ("UPPER(A1)", "A"),
    ] {
        assert_eq!(linked_by(Some(formula), "A".into()), expected, "{formula}");
    }
}
