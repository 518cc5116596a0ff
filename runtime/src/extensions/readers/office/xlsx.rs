//! XLSX workbooks. Only the top of each sheet is parsed.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::excerpt::Excerpt;
use super::fault::{damaged, too_large};
use super::grid::{Grid, Sheets};
use super::package::Package;
use super::value::{Unit, shown};
use super::work::Work;
use super::xml::Step;
use crate::extensions::readers::unreadable::Unreadable;

/// What may be held at once: the strings, at up to five times their size, the other tables, and one
/// cell, at four times its size. A cell may fill its whole sheet.
const MAX_HELD: u64 = 480 << 20;
/// What the tables of styles and sheets may come to once they are loaded.
const MAX_TABLE: usize = 256 << 20;
/// Bytes of formulas in the rows that are read of one sheet.
const MAX_FORMULAS: usize = 32 << 20;

pub(super) fn read(
    bytes: &[u8],
    package: &Package,
    main: &str,
    excerpt: &mut Excerpt,
) -> Result<(), Unreadable> {
    check_tables(package, main)?;
    let file =
        Rationed { file: Cursor::new(bytes), left: bytes.len().saturating_mul(8) + (1 << 16) };
    let mut book = Xlsx::new(file).map_err(damaged)?;
    let mut sheets = Sheets::new(excerpt);
    for sheet in book.sheets_metadata().to_vec() {
        sheets.add(
            &sheet.name,
            sheet.visible != SheetVisible::Visible,
            |grid, room| match sheet.typ {
                SheetType::WorkSheet => {
                    fill(&mut book, &sheet.name, grid, room, &package.work).map_err(damaged)
                }
                _ => Ok(()),
            },
        )?;
    }
    sheets.finish();
    Ok(())
}

fn fill(
    book: &mut Xlsx<Rationed>,
    sheet: &str,
    grid: &mut Grid,
    room: usize,
    work: &Work,
) -> Result<(), XlsxError> {
    let spend = || work.spend().map_err(|_| XlsxError::Unexpected("too many cells"));
    let mut has_blanks = false;
    let mut cells = book.worksheet_cells_reader(sheet)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        spend()?;
        let format = cells.styles().get(style).and_then(|it| it.number_format.as_ref());
        let unit = format.map(|it| Unit::of(&it.format_code)).unwrap_or_default();
        has_blanks |= *cell.get_value() == DataRef::Empty;
        let wants_more = match cell.get_value() {
            DataRef::SharedString(text) => grid.put(cell.get_position(), text),
            value => grid.put(cell.get_position(), &shown(&value.clone().into(), &unit)),
        };
        if !wants_more {
            break;
        }
    }
    drop(cells);
    if !has_blanks {
        return Ok(());
    }

    // A file that a script wrote has formulas which nothing has worked out yet.
    grid.reopen(room);
    let mut allowance = MAX_FORMULAS;
    let mut cells = book.worksheet_cells_reader(sheet)?;
    while let Some(cell) = cells.next_cell_with_formula()?.filter(|it| !grid.is_past(it.pos.0)) {
        spend()?;
        // One long formula can be shared by any number of cells, and is written out for each.
        let length = cell.formula.as_ref().map_or(0, String::len);
        allowance = allowance.checked_sub(length).ok_or(XlsxError::Unexpected("too long"))?;
        if let (DataRef::Empty, Some(formula)) = (cell.value, cell.formula) {
            grid.put(cell.pos, &format!("={formula}"));
        }
    }
    Ok(())
}

/// calamine loads these parts whole, and copies a format or a path for each entry that names it.
fn check_tables(package: &Package, main: &str) -> Result<(), Unreadable> {
    let main = main.rsplit('/').next().unwrap_or(main).to_ascii_lowercase();
    let (mut elements, mut longest, mut tables) = (0_usize, 0, 0);
    let (mut strings, mut largest) = (0, 0);
    for (name, size) in package.sizes() {
        match name.ends_with("sharedstrings.xml") {
            true => strings += size,
            false => largest = size.max(largest),
        }
        if !name.ends_with("styles.xml") && !name.trim_end_matches(".rels").ends_with(&main) {
            continue;
        }
        let mut stream = package.stream(name)?;
        while let Some(step) = stream.next(&[])? {
            let Step::Element(element) = step else { continue };
            elements += 1;
            longest = element.attributes.iter().map(|(_, it)| it.len()).fold(longest, usize::max);
            tables = elements.saturating_mul(longest + 256);
            if tables > MAX_TABLE {
                return Err(too_large("it has too many styles or sheets"));
            }
        }
    }
    match 5 * strings + 4 * largest + tables as u64 > MAX_HELD {
        true => Err(too_large("it holds too much text")),
        false => Ok(()),
    }
}

/// A file that can be read only a few times over, since many sheets can name one large part.
struct Rationed<'a> {
    file: Cursor<&'a [u8]>,
    left: usize,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        self.left = self.left.checked_sub(read).ok_or(io::ErrorKind::InvalidData)?;
        Ok(read)
    }
}

impl Seek for Rationed<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
