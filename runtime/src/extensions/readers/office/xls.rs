//! XLS workbooks, which calamine loads whole.

use std::io::Cursor;

use calamine::{Reader, SheetVisible, Xls, XlsError, XlsOptions};

use super::biff::Units;
use super::excerpt::Excerpt;
use super::fault::{damaged, too_large};
use super::grid::Sheets;
use super::value::shown;
use crate::extensions::readers::unreadable::Unreadable;

/// Counts every cell of the rectangle around a sheet's filled ones.
const MAX_CELLS: usize = 4_000_000;

pub(super) fn read(bytes: &[u8], units: &Units, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS;
    let mut book =
        Xls::new_with_options(Cursor::new(bytes), options).map_err(|fault| match fault {
            XlsError::CellLimitExceeded { .. } => too_large("it has too many cells"),
            fault => damaged(fault),
        })?;
    let mut sheets = Sheets::new(excerpt);
    for (index, sheet) in book.sheets_metadata().to_vec().into_iter().enumerate() {
        sheets.add(&sheet.name, sheet.visible != SheetVisible::Visible, |grid, _| {
            let range = book.worksheet_range(&sheet.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                let place = (top + row as u32, left + column as u32);
                if !grid.put(place, &shown(value, units.at(index, place))) {
                    break;
                }
            }
            Ok(())
        })?;
    }
    sheets.finish();
    Ok(())
}
