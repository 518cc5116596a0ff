//! Documents, slides and spreadsheets, as text and tables.
//!
//! The content decides the format, since people rename these files and platforms mistype them.

mod biff;
mod bullets;
mod counting;
mod docx;
mod excerpt;
mod fault;
mod fields;
mod figure;
mod grid;
mod inline;
mod layout;
mod look;
mod margins;
mod marks;
mod math;
mod moment;
mod numbering;
mod ods;
mod overlay;
mod package;
mod pptx;
mod sections;
mod strings;
mod symbols;
mod value;
mod work;
mod xls;
mod xls_formula;
mod xls_overlay;
mod xlsx;
mod xml;

use std::io::Cursor;

use self::excerpt::Excerpt;
use self::package::Package;
use self::work::Work;
use super::unreadable::Unreadable;
use crate::{Attachment, Builder, Reply};

const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
const ZIP: &[u8] = b"PK";

impl Builder {
    /// Lets the bot open Word documents (DOCX), slides (PPTX) and spreadsheets (XLSX, XLS, ODS) as
    /// text and tables. A file is cut after `attachments.office.max_chars` characters (40,000), and
    /// a sheet after `attachments.office.max_rows` rows (200).
    ///
    /// The text keeps what changes its meaning: list marks, links, equations, comments, and what is merged,
    /// hidden, struck out, raised or lowered. A number reads as its cell shows it, with the exact value
    /// if that differs. A picture, a chart or another object is only named, in its place.
    ///
    /// | In the file | The model reads |
    /// |---|---|
    /// | A number in a cell | `5 kg`, as the cell shows it, or `2.3 kg [exactly 2.345]` if that is not the whole value |
    /// | A date or a time | `2026-03-01` or `16:00:00`, or `Sunday [exactly 2026-03-01]` if the cell shows words |
    /// | A merged cell | `(as above)` or `(as left)` |
    /// | What is hidden or struck out | `C (hidden)`, `[hidden: 7]`, `[struck out: 800]` |
    /// | A link | `the form <https://example.org/form>` |
    /// | Raised and lowered text, and equations | `x^(n+1)`, `CO_(2)`, `(1)/(2)` |
    /// | A list | Its own marks, such as `a)`, `甲、` or `☒`, and `-` for a plain bullet |
    /// | A comment, a text box, a header or a footer | Its text, which in a sheet follows the table |
    /// | A picture, a chart, or anything unknown that holds content | `[chart, not shown]` |
    ///
    /// A slide starts with its title, and goes on row by row from the top left. A group of shapes is read as
    /// a whole, and what a layout draws is read on the first slide that shows it. Footnotes are numbered from
    /// 1 through the document. Colours, plain lines and boxes, and a sheet's page numbers are left out with no mark.
    ///
    /// At most 1,000 slides or sheets are read. Reading also stops after a million tags and cells,
    /// and 25 more for each of `max_chars`, whether or not they hold text. These are refused:
    ///
    /// - A part that unpacks to over 100 MiB, or all parts to over 256 MiB.
    /// - Over 8 MiB in one paragraph, row or slide, or over 128 levels of nesting.
    /// - An XLS of over 4 million cells.
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().open_office_files().build()?;
    /// assert!(bot.view(&selfknow::Caller::in_dm("ada")).guide("").contains("200 rows a sheet"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn open_office_files(self) -> Self {
        super::with_reader(self, crate::module!())
    }
}

/// DOCX, PPTX, XLSX, XLS and ODS files (text and tables, no pictures; the first {max_chars}
/// characters, and {max_rows} rows a sheet)
#[selfknow::attachment(
    mime(
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "application/vnd.ms-excel",
        "application/vnd.ms-excel.sheet.macroenabled.12",
        "application/vnd.oasis.opendocument.spreadsheet",
    ),
    extensions("docx", "pptx", "xlsx", "xlsm", "xls", "ods")
)]
fn office(
    file: &Attachment,
    /// Characters read from the start.
    #[default(40_000)]
    #[range(min = 1)]
    max_chars: usize,
    /// Rows read from the top of each sheet, not counting empty ones.
    #[default(200)]
    #[range(min = 1)]
    max_rows: usize,
) -> Result<Reply, Unreadable> {
    let bytes = file.bytes();
    let mut excerpt = Excerpt::new(max_chars, max_rows);
    if bytes.starts_with(ZIP) {
        read_package(bytes, Work::for_chars(max_chars), &mut excerpt)?;
    } else if bytes.starts_with(COMPOUND_FILE) {
        read_compound_file(bytes, &mut excerpt)?;
    } else {
        return Err(fault::other_format(bytes));
    }
    Ok(excerpt.finish())
}

/// The bytes that opening it may take. Markup that is read whole takes many times its size.
pub(super) fn memory(bytes: &[u8]) -> u64 {
    package::unpacked_size(bytes).unwrap_or(u64::MAX).saturating_mul(20)
}

fn read_package(bytes: &[u8], work: Work, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let package = Package::open(bytes, work.clone())?;
    match read_parts(bytes, &package, excerpt) {
        Err(_) if work.is_spent() && excerpt.has_text() => {
            excerpt.note("Stopped here: the rest takes too much work to read.");
            Ok(())
        }
        Err(_) if work.is_spent() => Err(Work::refusal()),
        outcome => outcome,
    }
}

fn read_parts(bytes: &[u8], package: &Package, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    if package.has(ods::MANIFEST) {
        return ods::read(package, excerpt);
    }
    let main = package.links("")?.into_iter().find(|link| link.kind == "officeDocument");
    let main = main.ok_or_else(|| fault::other_format(bytes))?.target;
    if main.ends_with(".bin") {
        return Err(fault::send_as("a binary workbook (XLSB)", "XLSX"));
    }
    match package.stream(&main)?.root()?.as_str() {
        "document" => docx::read(package, &main, excerpt),
        "presentation" => pptx::read(package, &main, excerpt),
        "workbook" => xlsx::read(package, &main, excerpt),
        _ => Err(fault::other_format(bytes)),
    }
}

fn read_compound_file(bytes: &[u8], excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(fault::damaged)?;
    if file.is_stream("EncryptedPackage") {
        Err(fault::encrypted())
    } else if file.is_stream("WordDocument") {
        Err(fault::send_as("an old Word document (DOC)", "DOCX or PDF"))
    } else if file.is_stream("PowerPoint Document") {
        Err(fault::send_as("an old presentation (PPT)", "PPTX or PDF"))
    } else {
        let records = file.open_stream("Workbook").or_else(|_| file.open_stream("Book"));
        let records = records.map_err(|_| fault::other_format(bytes))?;
        xls::read(bytes, &biff::survey(records, bytes.len())?, excerpt)
    }
}
