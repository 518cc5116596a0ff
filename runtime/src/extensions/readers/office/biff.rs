//! A look at an XLS file's records before calamine loads them all: is it safe to, and what are
//! the styles, which calamine does not give?

use std::cmp::Ordering;
use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use super::fault::{damaged, encrypted, too_large};
use super::look::Look;
use super::symbols::Font;
use super::value::{CellStyle, Format, MAX_FORMATS};
use crate::extensions::readers::unreadable::Unreadable;

/// What the cells may come to, when each has its own copy of a shared string.
const MAX_LOADED: usize = 256 << 20;
/// What calamine keeps for a cell, beside its text.
const CELL: usize = 80;

pub(super) const FORMULA: usize = 0x0006;
const END: usize = 0x000A;
const DATES_FROM_1904: usize = 0x0022;
const PASSWORD: usize = 0x002F;
const FONT: usize = 0x0031;
pub(super) const CONTINUE: usize = 0x003C;
const SHEET: usize = 0x0085;
pub(super) const SHORT_NUMBERS: usize = 0x00BD;
const STYLE: usize = 0x00E0;
pub(super) const MERGED_CELLS: usize = 0x00E5;
const STRINGS: usize = 0x00FC;
pub(super) const SHARED_STRING: usize = 0x00FD;
const FORMAT: usize = 0x041E;
const BEGIN: usize = 0x0809;

#[derive(Default)]
pub(super) struct Book {
    bytes: Vec<u8>,
    /// Where each sheet starts.
    starts: Vec<usize>,
    pub(super) is_1904: bool,
    pub(super) styles: Vec<CellStyle>,
    pub(super) strings: Vec<SharedString>,
    fonts: Vec<Look>,
}

pub(super) struct SharedString {
    /// The most that it takes as UTF-8.
    bytes: usize,
    /// Pairs of words: where a run starts, and its font.
    pub(super) fonts: Vec<u8>,
}

impl Book {
    pub(super) fn font(&self, index: usize) -> Look {
        // No font has the number 4.
        self.fonts.get(index - usize::from(index > 4)).cloned().unwrap_or_default()
    }

    /// A sheet's records, without those of the charts on it.
    pub(super) fn sheet(&self, index: usize) -> impl Iterator<Item = (usize, &[u8])> {
        self.all_of_sheet(index).filter_map(|(kind, data, is_own)| is_own.then_some((kind, data)))
    }

    /// Each record, with whether it is the sheet's own.
    fn all_of_sheet(&self, index: usize) -> impl Iterator<Item = (usize, &[u8], bool)> {
        let start = self.starts.get(index).and_then(|it| self.bytes.get(*it..));
        records(start.unwrap_or_default()).scan(0_usize, |depth, (kind, data)| {
            match kind {
                BEGIN => *depth += 1,
                END => *depth = depth.checked_sub(1).filter(|it| *it > 0)?,
                _ => {}
            }
            Some((kind, data, *depth <= 1))
        })
    }
}

pub(super) fn survey(stream: impl Read, file_size: usize) -> Result<Book, Unreadable> {
    let (mut book, mut bytes) = (Book::default(), Vec::new());
    stream.take(file_size as u64).read_to_end(&mut bytes).map_err(damaged)?;
    let (mut formats, mut styles) = (HashMap::new(), Vec::new());
    let mut globals = records(&bytes).take_while(|(kind, _)| *kind != END).peekable();
    while let Some((kind, data)) = globals.next() {
        match kind {
            PASSWORD => return Err(encrypted()),
            DATES_FROM_1904 => book.is_1904 = word(data, 0) == 1,
            FONT if book.fonts.len() < 1 << 16 => book.fonts.push(font(data)),
            FORMAT if formats.len() < MAX_FORMATS => {
                drop(formats.insert(word(data, 0), Rc::new(Format::of(&format_code(data)))))
            }
            STYLE if styles.len() < 1 << 16 => {
                styles.push((word(data, 0), word(data, 2), word(data, 6) & 7))
            }
            SHEET => book.starts.push(double_word(data, 0)),
            STRINGS => {
                let more = std::iter::from_fn(|| globals.next_if(|(kind, _)| *kind == CONTINUE));
                let table = shared_strings(data.get(8..).unwrap_or_default(), more.map(|it| it.1));
                book.strings = table.ok_or_else(|| damaged(()))?;
            }
            _ => {}
        }
    }
    drop(globals);
    for (font, id, alignment) in styles {
        let format =
            formats.entry(id).or_insert_with(|| Rc::new(Format::built_in(id as u32))).clone();
        book.styles.push(CellStyle {
            format,
            look: book.font(font),
            is_centred_across: alignment == 6,
        });
    }
    book.bytes = bytes;

    // Sheets may overlap, so the work is counted for each.
    let mut loaded = 0;
    for (kind, data, _) in (0..book.starts.len()).flat_map(|index| book.all_of_sheet(index)) {
        loaded += CELL
            + data.len()
            + match kind {
                _ if is_inconsistent(kind, data) => return Err(damaged(())),
                SHORT_NUMBERS => CELL * (data.len() / 6),
                SHARED_STRING => {
                    book.strings.get(double_word(data, 6)).map_or(0, |it| it.bytes + it.fonts.len())
                }
                _ => 0,
            };
        if loaded > MAX_LOADED {
            return Err(too_large("it has too many cells"));
        }
    }
    Ok(book)
}

/// calamine trusts the counts in these records, and would panic.
fn is_inconsistent(kind: usize, data: &[u8]) -> bool {
    match kind {
        MERGED_CELLS => data.len() < 2 + 8 * word(data, 0),
        SHORT_NUMBERS => {
            !(word(data, 2)..0xFFFF).contains(&word(data, data.len().saturating_sub(2)))
        }
        _ => false,
    }
}

/// Each record's kind and content.
pub(super) fn records(mut rest: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let kind = word(rest, 0);
        let (data, after) = rest.get(4..)?.split_at_checked(word(rest, 2))?;
        rest = after;
        Some((kind, data))
    })
}

pub(super) fn word(data: &[u8], at: usize) -> usize {
    let byte = |at| data.get(at).copied().unwrap_or(0);
    u16::from_le_bytes([byte(at), byte(at + 1)]).into()
}

pub(super) fn double_word(data: &[u8], at: usize) -> usize {
    word(data, at) | word(data, at + 2) << 16
}

/// Characters that follow a byte which says whether they are wide.
pub(super) fn text(data: &[u8], length: usize) -> String {
    match data.split_first() {
        Some((flags, narrow)) if flags & 1 == 0 => {
            narrow.iter().take(length).copied().map(char::from).collect()
        }
        _ => wide_text(data.get(1..).unwrap_or_default(), length),
    }
}

pub(super) fn wide_text(data: &[u8], length: usize) -> String {
    let units = data.chunks_exact(2).take(length).map(|it| word(it, 0) as u16);
    String::from_utf16_lossy(&Vec::from_iter(units))
}

fn format_code(record: &[u8]) -> String {
    match record.get(2..) {
        // As Excel 5 wrote it.
        Some([length, narrow @ ..]) if usize::from(*length) == narrow.len() => {
            narrow.iter().copied().map(char::from).collect()
        }
        _ => text(record.get(4..).unwrap_or_default(), word(record, 2)),
    }
}

fn font(record: &[u8]) -> Look {
    let shifts = [None, Some(Ordering::Greater), Some(Ordering::Less)];
    Look {
        is_struck: word(record, 2) & 8 != 0,
        shift: shifts.get(word(record, 8)).copied().flatten(),
        font: Font::named(&text(record.get(15..).unwrap_or_default(), word(record, 14) & 0xFF)),
        ..Look::default()
    }
}

/// The table runs on over further records, and a string that is split says anew whether its characters are wide.
fn shared_strings<'a>(
    mut data: &'a [u8],
    mut more: impl Iterator<Item = &'a [u8]>,
) -> Option<Vec<SharedString>> {
    let mut strings = Vec::new();
    loop {
        while data.is_empty() {
            let Some(next) = more.next() else { return Some(strings) };
            data = next;
        }
        let (mut left, mut flags) = (word(data, 0), *data.get(2)?);
        let (bytes, mut runs) = (3 * left, 0);
        data = data.get(3..)?;
        if flags & 8 != 0 {
            (runs, data) = (4 * word(data, 0), data.get(2..)?);
        }
        let mut extra = runs;
        if flags & 4 != 0 {
            (extra, data) = (extra.saturating_add(double_word(data, 0)), data.get(4..)?);
        }
        loop {
            let width = 1 + usize::from(flags & 1);
            let here = left.min(data.len() / width);
            (left, data) = (left - here, data.get(here * width..)?);
            if left == 0 {
                break;
            }
            let (first, rest) = more.next()?.split_first()?;
            (flags, data) = (*first, rest);
        }
        let mut fonts = Vec::new();
        while extra > data.len() {
            fonts.extend(data);
            (extra, data) = (extra - data.len(), more.next()?);
        }
        fonts.extend(data.get(..extra)?);
        fonts.truncate(runs);
        data = data.get(extra..)?;
        strings.push(SharedString { bytes, fonts });
    }
}
