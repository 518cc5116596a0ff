//! Word's fields: a code, and mostly a saved result, between marks that may span paragraphs.

use super::marks::{address_in, left_out, tick};
use super::xml::Element;

const MAX_CODE: usize = 2000;
const MAX_OPEN: usize = 32;
/// These are drawn from their code, and have no saved result.
const DRAWN: [&str; 4] = ["EQ", "SYMBOL", "MACROBUTTON", "DISPLAYBARCODE"];

/// The codes of the fields that have begun and not ended.
#[derive(Default)]
pub(super) struct Fields(Vec<String>);

impl Fields {
    pub(super) fn add_code(&mut self, piece: &str) {
        if let Some(code) = self.0.last_mut().filter(|it| it.len() < MAX_CODE) {
            *code += piece;
        }
    }

    /// What stands at a field's beginning or end.
    pub(super) fn at(&mut self, mark: &Element) -> String {
        match mark.attribute("fldCharType") {
            Some("begin") if self.0.len() < MAX_OPEN => self.0.push(String::new()),
            Some("end") => return ending(&self.0.pop().unwrap_or_default()),
            _ => {}
        }
        mark.at(&["ffData"]).map(form_field).unwrap_or_default()
    }
}

/// What follows the result of the field with this code.
pub(super) fn ending(code: &str) -> String {
    match address_in(code) {
        Some(address) => format!(" <{address}>"),
        None if DRAWN.iter().any(|it| code.split_whitespace().next() == Some(it)) => {
            left_out("field", code)
        }
        None => String::new(),
    }
}

fn form_field(field: &Element) -> String {
    if let Some(state) = field.at(&["checkBox"]) {
        return tick(state.switch("checked").or(state.switch("default")) == Some(true)).into();
    }
    let Some(list) = field.at(&["ddList"]) else { return String::new() };
    let chosen = list.value(&["result"]).or_else(|| list.value(&["default"]));
    let entry = list.all("listEntry").nth(chosen.and_then(|it| it.parse().ok()).unwrap_or(0));
    entry.and_then(|it| it.attribute("val")).unwrap_or_default().into()
}
