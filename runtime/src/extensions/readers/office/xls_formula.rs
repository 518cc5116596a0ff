//! The links that an XLS sheet's formulas make.

use std::collections::HashMap;

use super::biff::{Book, FORMULA, text, word};
use super::grid::Coordinates;
use super::marks::{UNKNOWN_ADDRESS, link, linked_to};

/// In a formula, a text, and a call with any number of arguments.
const TEXT: u8 = 0x17;
const CALLS: [u8; 3] = [0x22, 0x42, 0x62];
const HYPERLINK: usize = 359;

/// The formulas that call `HYPERLINK`.
pub(super) fn links(book: &Book, sheet: usize) -> HashMap<Coordinates, &[u8]> {
    let formulas = book.sheet(sheet).filter(|(kind, _)| *kind == FORMULA);
    let links = formulas.filter_map(|(_, data)| {
        let formula = data.get(22..22 + word(data, 20))?;
        let place = (word(data, 0) as u32, word(data, 2) as u32);
        formula.windows(4).any(is_link).then_some((place, formula))
    });
    links.collect()
}

fn is_link(call: &[u8]) -> bool {
    matches!(call, [kind, 1 | 2, ..] if CALLS.contains(kind)) && word(call, 2) == HYPERLINK
}

/// What a cell shows, with the address that its formula gives to `HYPERLINK`.
pub(super) fn linked(formula: Option<&[u8]>, shown: String) -> String {
    let Some(formula) = formula.filter(|_| !shown.trim().is_empty()) else { return shown };
    match leading_text(formula) {
        Some((start, after)) if formula.last_chunk::<4>().is_some_and(|it| is_link(it)) => {
            // The address is whole if only the call follows, or one more text and the call.
            let call = leading_text(after).map_or(after, |(_, call)| call);
            linked_to(&start, call.len() == 4, shown)
        }
        _ => link(&shown, UNKNOWN_ADDRESS),
    }
}

/// The text that a formula starts with, and what follows it.
fn leading_text(formula: &[u8]) -> Option<(String, &[u8])> {
    let [TEXT, length, rest @ ..] = formula else { return None };
    let length = usize::from(*length);
    let after = rest.get(1 + length * (1 + (word(rest, 0) & 1))..).unwrap_or_default();
    Some((text(rest, length), after))
}
