//! XLS workbooks, which calamine loads whole.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions};

use super::biff::{Book, FORMULA, SHARED_STRING, SHORT_NUMBERS, double_word, word};
use super::excerpt::Excerpt;
use super::fault::{damaged, too_large};
use super::grid::{Coordinates, Grid, Sheets};
use super::look::{Look, Runs};
use super::marks::left_out;
use super::value::{CellStyle, Format};
use super::xls_formula::{linked, links};
use super::xls_overlay;
use crate::extensions::readers::unreadable::Unreadable;

/// Counts every cell of the rectangle around a sheet's filled ones.
const MAX_CELLS: usize = 4_000_000;

const BLANK: usize = 0x0201;
const BLANKS: usize = 0x00BE;
/// The other records that hold one cell: a formula, a number, a text, a truth value and a short number.
const CELLS: [usize; 5] = [FORMULA, 0x0203, 0x0204, 0x0205, 0x027E];

/// A cell's style, and its shared string if it has one.
type Cell = (u16, Option<u32>);

pub(super) fn read(bytes: &[u8], survey: &Book, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS;
    let mut book =
        Xls::new_with_options(Cursor::new(bytes), options).map_err(|fault| match fault {
            XlsError::CellLimitExceeded { .. } => too_large("it has too many cells"),
            fault => damaged(fault),
        })?;
    let mut sheets = Sheets::new(excerpt);
    for (index, sheet) in book.sheets_metadata().to_vec().into_iter().enumerate() {
        sheets.add(&sheet.name, sheet.visible != SheetVisible::Visible, |grid| {
            if sheet.typ == SheetType::ChartSheet {
                grid.drawing(None, &left_out("chart", ""));
                return Ok(());
            }
            let (cells, links) = (cells(survey, index), links(survey, index));
            let range = book.worksheet_range(&sheet.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                let place = (top + row as u32, left + column as u32);
                let text = shown(survey, value, cells.get(&place));
                if !grid.put(place, &linked(links.get(&place).copied(), text)) {
                    break;
                }
            }
            centre_across(survey, index, grid);
            xls_overlay::add(survey, index, grid);
            Ok(())
        })?;
    }
    sheets.finish();
    Ok(())
}

fn cells(book: &Book, sheet: usize) -> HashMap<Coordinates, Cell> {
    let mut cells = HashMap::new();
    for (kind, data) in book.sheet(sheet) {
        let (row, column) = (word(data, 0) as u32, word(data, 2) as u32);
        if kind == SHORT_NUMBERS {
            let numbers = data.get(4..).unwrap_or_default().chunks_exact(6).zip(column..);
            cells.extend(
                numbers.map(|(cell, column)| ((row, column), (word(cell, 0) as u16, None))),
            );
        } else if kind == SHARED_STRING || CELLS.contains(&kind) {
            let string = (kind == SHARED_STRING).then(|| double_word(data, 6) as u32);
            cells.insert((row, column), (word(data, 4) as u16, string));
        }
    }
    cells
}

fn centre_across(book: &Book, sheet: usize, grid: &mut Grid) {
    for (kind, data) in book.sheet(sheet) {
        let count = match kind {
            BLANKS => data.len().saturating_sub(6) / 2,
            _ => usize::from([BLANK, SHARED_STRING].contains(&kind) || CELLS.contains(&kind)),
        };
        for at in 0..count {
            if book.styles.get(word(data, 4 + 2 * at)).is_some_and(|it| it.is_centred_across) {
                grid.centre_across((word(data, 0) as u32, (word(data, 2) + at) as u32));
            }
        }
    }
}

fn shown(book: &Book, value: &Data, cell: Option<&Cell>) -> String {
    let style = cell.and_then(|(style, _)| book.styles.get(usize::from(*style)));
    let CellStyle { format, look, .. } = style.cloned().unwrap_or_default();
    look.mark(&match value {
        Data::Int(whole) => format.show(*whole as f64, book.is_1904),
        Data::Float(value) => format.show(*value, book.is_1904),
        Data::DateTime(time) if matches!(*format, Format::Plain | Format::Unknown(_)) => {
            Format::Date(None).show(time.as_f64(), book.is_1904)
        }
        Data::DateTime(time) => format.show(time.as_f64(), book.is_1904),
        Data::Bool(is_true) => is_true.to_string().to_uppercase(),
        Data::String(text) => {
            let string = cell.and_then(|(_, string)| book.strings.get((*string)? as usize));
            return format.show_text(in_runs(book, text, string.map_or(&[], |it| &it.fonts), look));
        }
        other => other.to_string(),
    })
}

fn in_runs(book: &Book, text: &str, fonts: &[u8], mut look: Look) -> String {
    let (units, mut runs, mut start) = (Vec::from_iter(text.encode_utf16()), Runs::default(), 0);
    let changes = fonts.chunks_exact(4).map(|it| (word(it, 0), book.font(word(it, 2))));
    for (end, next) in changes.chain([(units.len(), Look::default())]) {
        let end = end.clamp(start, units.len());
        runs.push(&look.letters(&String::from_utf16_lossy(&units[start..end])), &look);
        (start, look) = (end, next);
    }
    runs.finish()
}
