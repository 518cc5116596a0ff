//! XLSX workbooks. Only the top of each sheet is parsed, and what follows its rows.
//!
//! calamine gives no runs within a cell, and would parse a whole sheet again for its merged cells
//! and for its links.

use std::collections::HashMap;
use std::rc::Rc;

use memchr::memmem::rfind;

use super::excerpt::Excerpt;
use super::grid::{Coordinates, Grid, Sheets};
use super::look::Look;
use super::marks::{left_out, linked_by};
use super::moment::iso_date;
use super::overlay::{Overlay, place};
use super::package::Package;
use super::strings::{self, Strings};
use super::value::{CellStyle, Format, MAX_FORMATS};
use super::work::Work;
use super::xml::{Element, Step, Stream, is_on};
use crate::extensions::readers::unreadable::Unreadable;

struct Book<'a> {
    package: &'a Package<'a>,
    styles: Vec<CellStyle>,
    strings: Strings,
    is_1904: bool,
    /// Those who have commented, by their ids.
    persons: HashMap<String, String>,
}

pub(super) fn read(package: &Package, main: &str, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    let links = package.links(main)?;
    let part = |kind| package.parts(&links, kind).next();
    let mut book = Book {
        package,
        styles: part("styles").map(|it| styles(package.list(it)?)).transpose()?.unwrap_or_default(),
        strings: part("sharedStrings")
            .map(|it| Strings::new(package.bytes(it)?))
            .transpose()?
            .unwrap_or_default(),
        is_1904: false,
        persons: package.names(&links, ["person"], &["person"])?,
    };
    let targets: HashMap<_, _> = links.iter().map(|it| (it.id.as_str(), &it.target)).collect();
    let (mut sheets, mut stream) = (Sheets::new(excerpt), package.stream(main)?);
    while let Some(step) = stream.next(&[])? {
        match step {
            Step::Element(it) if it.name == "workbookPr" => {
                book.is_1904 = is_on(it.attribute("date1904"))
            }
            Step::Element(it) if it.name == "sheet" => {
                let is_hidden = it.attribute("state").is_some_and(|state| state != "visible");
                let part = it.link().and_then(|id| targets.get(id));
                let name = strings::unescaped(it.attribute("name").unwrap_or_default());
                // A sheet of macros is listed with no part.
                sheets.add(&name, is_hidden, |grid| {
                    part.map_or(Ok(()), |part| book.fill(part, grid))
                })?;
            }
            Step::End(name) if name == "sheets" => break,
            _ => {}
        }
    }
    sheets.finish();
    Ok(())
}

fn styles(mut stream: Stream) -> Result<Vec<CellStyle>, Unreadable> {
    let (mut formats, mut fonts, mut styles) = (HashMap::new(), Vec::new(), Vec::new());
    let mut are_of_cells = false;
    while let Some(step) = stream.next(&["font", "xf"])? {
        let it = match step {
            Step::Element(it) => it,
            Step::End(name) if name == "cellXfs" => break,
            Step::End(_) => continue,
        };
        let id = it.number("numFmtId").unwrap_or(0);
        match it.name.as_str() {
            "numFmt" if formats.len() < MAX_FORMATS => {
                formats.insert(
                    id,
                    Rc::new(Format::of(it.attribute("formatCode").unwrap_or_default())),
                );
            }
            "font" => fonts.push(Look::default().with(Some(&it))),
            "cellXfs" => are_of_cells = true,
            "xf" if are_of_cells => styles.push(CellStyle {
                format: formats.entry(id).or_insert_with(|| Rc::new(Format::built_in(id))).clone(),
                look: it
                    .number("fontId")
                    .and_then(|it| fonts.get(it as usize))
                    .cloned()
                    .unwrap_or_default(),
                is_centred_across: it.at(&["alignment"]).and_then(|it| it.attribute("horizontal"))
                    == Some("centerContinuous"),
            }),
            _ => {}
        }
    }
    Ok(styles)
}

impl Book<'_> {
    fn fill(&self, part: &str, grid: &mut Grid) -> Result<(), Unreadable> {
        let sheet = self.package.bytes(part)?;
        let tail = Stream::new(after_rows(&sheet).to_vec(), Work::unbounded());
        self.put_rows(Stream::new(sheet, Work::unbounded()), grid)?;
        let overlay = Overlay { package: self.package, persons: &self.persons };
        if overlay.add(part, tail, grid).is_err() {
            grid.aside(left_out("some merged cells, links, comments or drawings", ""));
        }
        Ok(())
    }

    fn put_rows(&self, mut stream: Stream, grid: &mut Grid) -> Result<(), Unreadable> {
        let (mut next, plain): (Coordinates, _) = ((0, 0), CellStyle::default());
        while let Some(step) = stream.next(&["c"])? {
            let it = match step {
                Step::Element(it) => it,
                Step::End(name) if name == "sheetData" => break,
                Step::End(name) if name == "row" => {
                    next = (next.0.saturating_add(1), 0);
                    continue;
                }
                Step::End(_) => continue,
            };
            let index = |name| it.number(name)?.checked_sub(1);
            let is_hidden = is_on(it.attribute("hidden"))
                || [it.attribute("width"), it.attribute("ht")].contains(&Some("0"));
            match it.name.as_str() {
                "col" if is_hidden && let Some((first, last)) = index("min").zip(index("max")) => {
                    grid.hidden_columns.add(first, last)
                }
                "row" => {
                    next = (index("r").unwrap_or(next.0), 0);
                    if is_hidden {
                        grid.hidden_rows.add(next.0, next.0);
                    }
                }
                "c" => {
                    // Whole columns can have borders. The size of the part bounds such empty cells.
                    self.package.work.spend_many(usize::from(!it.children.is_empty()))?;
                    let own = it.attribute("r").and_then(place).unwrap_or(next);
                    next.1 = own.1.saturating_add(1);
                    let style = self.styles.get(it.number("s").unwrap_or(0) as usize);
                    let style = style.unwrap_or(&plain);
                    let text = self.shown(&it, style)?;
                    if !grid.put(own, &text) {
                        break;
                    }
                    if style.is_centred_across {
                        grid.centre_across(own);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn shown(&self, cell: &Element, style: &CellStyle) -> Result<String, Unreadable> {
        let CellStyle { format, look, .. } = style;
        let [value, formula] = ["v", "f"].map(|name| cell.at(&[name]).map(Element::own_text));
        let text = match (
            cell.attribute("t").unwrap_or("n"),
            value.as_deref().unwrap_or_default(),
            &formula,
        ) {
            ("inlineStr", ..) if let Some(item) = cell.at(&["is"]) => {
                format.show_text(strings::text(item, look))
            }
            ("str", text, _) if value.is_some() => {
                format.show_text(look.mark(&look.letters(&strings::unescaped(text))))
            }
            // A file that a script wrote has formulas which nothing has worked out yet.
            (_, "", Some(formula)) if formula.is_empty() => left_out("formula", ""),
            (_, "", Some(formula)) => return Ok(format!("={formula}")),
            (_, "", None) => String::new(),
            ("s", index, _) => {
                format.show_text(strings::text(&self.strings.get(index, &self.package.work)?, look))
            }
            ("e", ..) if cell.attribute("vm").is_some() => left_out("picture or linked data", ""),
            ("b", truth, _) => look.mark(if is_on(Some(truth)) { "TRUE" } else { "FALSE" }),
            ("d", date, _) => look.mark(&iso_date(date)),
            ("n", number, _) if let Ok(number) = number.trim().parse() => {
                look.mark(&format.show(number, self.is_1904))
            }
            (_, other, _) => look.mark(other),
        };
        Ok(linked_by(formula.as_deref(), text))
    }
}

/// The elements between the rows and the sheet's own end. A sheet with one chart has no rows.
fn after_rows(sheet: &[u8]) -> &[u8] {
    let rows_end = ["sheetData>", "sheetData/>", "sheetData />"]
        .iter()
        .filter_map(|tag| Some(rfind(sheet, tag.as_bytes())? + tag.len()))
        .max();
    rows_end.map_or(sheet, |start| {
        sheet.get(start..rfind(sheet, b"</").unwrap_or(0)).unwrap_or_default()
    })
}
