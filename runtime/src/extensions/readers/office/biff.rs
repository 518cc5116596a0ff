//! A look at an XLS file's records before calamine loads them all: is it safe to, and which
//! numbers have a unit?

use std::collections::HashMap;
use std::io::Read;

use super::fault::{damaged, encrypted, too_large};
use super::value::Unit;
use crate::extensions::readers::unreadable::Unreadable;

/// What the cells may come to, when each has its own copy of a shared string.
const MAX_LOADED: usize = 256 << 20;
/// What calamine keeps for a cell, beside its text.
const CELL: usize = 80;

const FORMULA: usize = 0x0006;
const END: usize = 0x000A;
const PASSWORD: usize = 0x002F;
const CONTINUE: usize = 0x003C;
const SHEET: usize = 0x0085;
const SHORT_NUMBERS: usize = 0x00BD;
const STYLE: usize = 0x00E0;
const MERGED_CELLS: usize = 0x00E5;
const STRINGS: usize = 0x00FC;
const SHARED_STRING: usize = 0x00FD;
const NUMBER: usize = 0x0203;
const SHORT_NUMBER: usize = 0x027E;
const FORMAT: usize = 0x041E;
const BEGIN: usize = 0x0809;

#[derive(Default)]
pub(super) struct Units {
    of_style: Vec<Unit>,
    /// The style of each number that has a unit, by its sheet, row and column.
    styles: HashMap<[u16; 3], u16>,
}

impl Units {
    pub(super) fn at(&self, sheet: usize, (row, column): (u32, u32)) -> &Unit {
        let style = self.styles.get(&[sheet as u16, row as u16, column as u16]);
        style.and_then(|it| self.of_style.get(usize::from(*it))).unwrap_or(&Unit::Plain)
    }

    fn record(&mut self, place: [usize; 3], style: usize) {
        if !matches!(self.of_style.get(style), None | Some(Unit::Plain)) {
            self.styles.insert(place.map(|it| it as u16), style as u16);
        }
    }
}

pub(super) fn survey(stream: impl Read, file_size: usize) -> Result<Units, Unreadable> {
    let mut book = Vec::new();
    stream.take(file_size as u64).read_to_end(&mut book).map_err(damaged)?;
    let mut formats: HashMap<_, _> = [(9, Unit::Percent), (10, Unit::Percent)].into();
    let (mut styles, mut starts, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
    let mut globals = records(&book).take_while(|(kind, _)| *kind != END).peekable();
    while let Some((kind, data)) = globals.next() {
        match kind {
            PASSWORD => return Err(encrypted()),
            FORMAT => drop(formats.insert(word(data, 0), Unit::of(&format_code(data)))),
            STYLE => styles.push(word(data, 2)),
            SHEET => starts.push(double_word(data, 0)),
            STRINGS => {
                let more = std::iter::from_fn(|| globals.next_if(|(kind, _)| *kind == CONTINUE));
                let table = string_lengths(data.get(8..).unwrap_or_default(), more.map(|it| it.1));
                lengths = table.ok_or_else(|| damaged(()))?;
            }
            _ => {}
        }
    }
    let of_style =
        styles.iter().take(1 << 16).map(|it| formats.get(it).cloned().unwrap_or_default());
    let mut units = Units { of_style: of_style.collect(), ..Units::default() };

    // Sheets may overlap, so the work is counted for each.
    let mut loaded = 0;
    for (sheet, start) in starts.into_iter().enumerate() {
        let mut depth = 0;
        for (kind, data) in records(book.get(start..).unwrap_or_default()) {
            let place = [sheet, word(data, 0), word(data, 2)];
            loaded += CELL + data.len();
            match kind {
                _ if is_inconsistent(kind, data) => return Err(damaged(())),
                BEGIN => depth += 1,
                END if depth <= 1 => break,
                END => depth -= 1,
                NUMBER | SHORT_NUMBER | FORMULA => units.record(place, word(data, 4)),
                SHORT_NUMBERS => {
                    for (cell, column) in
                        data.get(4..).unwrap_or_default().chunks_exact(6).zip(place[2]..)
                    {
                        loaded += CELL;
                        units.record([sheet, place[1], column], word(cell, 0));
                    }
                }
                SHARED_STRING => loaded += lengths.get(double_word(data, 6)).unwrap_or(&0),
                _ => {}
            }
            if loaded > MAX_LOADED {
                return Err(too_large("it has too many cells"));
            }
        }
    }
    Ok(units)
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
fn records(mut rest: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let kind = word(rest, 0);
        let (data, after) = rest.get(4..)?.split_at_checked(word(rest, 2))?;
        rest = after;
        Some((kind, data))
    })
}

fn word(data: &[u8], at: usize) -> usize {
    let byte = |at| data.get(at).copied().unwrap_or(0);
    u16::from_le_bytes([byte(at), byte(at + 1)]).into()
}

fn double_word(data: &[u8], at: usize) -> usize {
    word(data, at) | word(data, at + 2) << 16
}

fn format_code(record: &[u8]) -> String {
    match record.get(4..) {
        Some([0, narrow @ ..]) => narrow.iter().copied().map(char::from).collect(),
        Some([1, wide @ ..]) => {
            let units: Vec<u16> = wide.chunks_exact(2).map(|it| word(it, 0) as u16).collect();
            String::from_utf16_lossy(&units)
        }
        _ => String::new(),
    }
}

/// The most bytes that each shared string takes as UTF-8. The table runs on over further records,
/// and a string that is split says anew whether its characters are wide.
fn string_lengths<'a>(
    mut data: &'a [u8],
    mut more: impl Iterator<Item = &'a [u8]>,
) -> Option<Vec<usize>> {
    let mut lengths = Vec::new();
    loop {
        while data.is_empty() {
            let Some(next) = more.next() else { return Some(lengths) };
            data = next;
        }
        let (mut left, mut flags) = (word(data, 0), *data.get(2)?);
        lengths.push(3 * left);
        data = data.get(3..)?;
        let mut extra = 0;
        if flags & 8 != 0 {
            (extra, data) = (4 * word(data, 0), data.get(2..)?);
        }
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
        while extra > data.len() {
            (extra, data) = (extra - data.len(), more.next()?);
        }
        data = data.get(extra..)?;
    }
}
