//! What an XLS sheet has beside its values: hidden and merged cells, links, comments and drawings.

use std::collections::HashMap;

use memchr::memmem::find;

use super::biff::{Book, CONTINUE, MERGED_CELLS, double_word, text, wide_text, word};
use super::grid::{Coordinates, Grid};
use super::margins;
use super::marks::{around, left_out};

const HEADER: usize = 0x0014;
const FOOTER: usize = 0x0015;
const NOTE: usize = 0x001C;
const OBJECT: usize = 0x005D;
const COLUMNS: usize = 0x007D;
const CONDITIONAL_FORMAT: usize = 0x01B0;
const OBJECT_TEXT: usize = 0x01B6;
const LINK: usize = 0x01B8;
const ROW: usize = 0x0208;

/// The kind of object that holds a note's text.
const COMMENT: usize = 0x19;
/// The class of a link to the web, as it is saved.
const WEB_LINK: &[u8] = b"\xE0\xC9\xEA\x79\xF9\xBA\xCE\x11\x8C\x82\x00\xAA\x00\x4B\xA9\x0B";

pub(super) fn add(book: &Book, sheet: usize, grid: &mut Grid) {
    let mut records = book.sheet(sheet).peekable();
    // The latest object's kind and id, and the texts of notes by their objects.
    let ((mut object, mut id), mut notes) = ((0, 0), HashMap::new());
    while let Some((kind, data)) = records.next() {
        let at = |offset| word(data, offset) as u32;
        match kind {
            ROW if at(12) & 0x20 != 0 => grid.hidden_rows.add(at(0), at(0)),
            COLUMNS if at(8) & 1 != 0 => grid.hidden_columns.add(at(0), at(2)),
            MERGED_CELLS => data
                .get(2..)
                .unwrap_or_default()
                .chunks_exact(8)
                .map(range)
                .for_each(|(first, last)| grid.merge(first, last)),
            HEADER | FOOTER => {
                let code = text(data.get(2..).unwrap_or_default(), word(data, 0));
                grid.aside(margins::of_code(
                    if kind == HEADER { "header" } else { "footer" },
                    &code,
                ));
            }
            CONDITIONAL_FORMAT => grid.has_conditional_formats = true,
            LINK => grid.link(range(data).0, range(data).1, &address(data)),
            OBJECT => {
                (object, id) = (word(data, 4), word(data, 6));
                grid.drawing(None, &name_of(object).map(|it| left_out(it, "")).unwrap_or_default());
            }
            OBJECT_TEXT => {
                let (mut left, mut all) = (word(data, 10), String::new());
                while let Some((_, data)) =
                    records.next_if(|(kind, ..)| *kind == CONTINUE && left > 0)
                {
                    let piece = text(data, left);
                    left = left.saturating_sub(piece.encode_utf16().count());
                    all += &piece;
                }
                match object {
                    COMMENT => drop(notes.insert(id, all)),
                    _ => grid.drawing(None, &all),
                }
            }
            NOTE => match notes.remove(&word(data, 6)) {
                Some(note) => grid.comment(
                    (at(0), at(2)),
                    Some(&text(data.get(10..).unwrap_or_default(), word(data, 8))),
                    &note,
                ),
                None => grid.comment((at(0), at(2)), None, &left_out("text", "")),
            },
            _ => {}
        }
    }
}

/// `None` for a bare shape, a text box, a note and the button of a filter.
fn name_of(object: usize) -> Option<&'static str> {
    match object {
        0..=4 | 6 | 9 | 0x14 | COMMENT | 0x1E => None,
        5 => Some("chart"),
        8 => Some("picture"),
        7 | 0x0B..=0x13 => Some("form control"),
        _ => Some("object"),
    }
}

fn range(data: &[u8]) -> (Coordinates, Coordinates) {
    let at = |offset| word(data, offset) as u32;
    ((at(0), at(4)), (at(2), at(6)))
}

/// Empty for a place in the same workbook.
fn address(link: &[u8]) -> String {
    let counted = |start: usize, bytes_each: usize| {
        let length = double_word(link, start).min(link.len()) * bytes_each;
        let text = wide_text(link.get(start + 4..).unwrap_or_default(), length / 2);
        (text.split('\0').next().unwrap_or_default().to_owned(), start + 4 + length)
    };
    let flags = word(link, 28);
    match find(link, WEB_LINK) {
        Some(start) => {
            let (address, end) = counted(start + WEB_LINK.len(), 1);
            address
                + &if flags & 8 == 0 { String::new() } else { around("#", &counted(end, 2).0, "") }
        }
        None if flags & 1 != 0 => left_out("another file", ""),
        None => String::new(),
    }
}
