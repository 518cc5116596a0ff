//! OpenDocument spreadsheets. calamine would expand every repeated cell of every sheet in memory,
//! so these are read as a stream.

use std::collections::HashSet;

use super::excerpt::Excerpt;
use super::fault::{encrypted, send_as};
use super::grid::{Grid, Sheets};
use super::package::Package;
use super::value::{Unit, clock, iso_date};
use super::xml::{Element, Step, Stream};
use crate::extensions::readers::unreadable::Unreadable;

/// Every OpenDocument file has this part.
pub(super) const MANIFEST: &str = "META-INF/manifest.xml";

pub(super) fn read(package: &Package, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    if package.stream(MANIFEST)?.next_of(&["encryption-data"])?.is_some() {
        return Err(encrypted());
    }
    let mut stream = package.stream("content.xml")?;
    let mut hiding_styles = HashSet::new();
    let mut sheets = Sheets::new(excerpt);
    while let Some(step) = stream.next(&["style"])? {
        let Step::Element(element) = step else { continue };
        let attribute = |name| element.attribute(name).unwrap_or_default();
        match element.name.as_str() {
            "style" => {
                let table = element.at(&["table-properties"]);
                if table.is_some_and(|it| it.attribute("display") == Some("false")) {
                    hiding_styles.insert(attribute("name").to_owned());
                }
            }
            "body" => match stream.next(&[])? {
                Some(Step::Element(it)) if it.name == "spreadsheet" => {}
                _ => {
                    return Err(send_as(
                        "an OpenDocument text or presentation",
                        "DOCX, PPTX or PDF",
                    ));
                }
            },
            "table" => {
                let is_hidden = hiding_styles.contains(attribute("style-name"));
                sheets.add(attribute("name"), is_hidden, |grid, _| fill(&mut stream, grid))?;
            }
            _ => {}
        }
    }
    sheets.finish();
    Ok(())
}

fn fill(stream: &mut Stream, grid: &mut Grid) -> Result<(), Unreadable> {
    let mut top = 0_u32;
    // Shapes can hold tables of their own.
    while let Some(step) = stream.next(&["table-row", "shapes"])? {
        let row = match step {
            Step::Element(row) if row.name == "table-row" => row,
            Step::End(name) if name == "table" => break,
            _ => continue,
        };
        let (mut left, mut filled) = (0_u32, Vec::new());
        for cell in row.children.iter().filter(|it| it.name.ends_with("table-cell")) {
            let right = left.saturating_add(cell.number("number-columns-repeated").unwrap_or(1));
            let text = shown(cell);
            if !text.trim().is_empty() && left < right {
                filled.push((left..right, text));
            }
            left = right;
        }
        let bottom = top.saturating_add(row.number("number-rows-repeated").unwrap_or(1));
        for index in (top..bottom).take_while(|_| !filled.is_empty()) {
            for (columns, text) in &filled {
                if !columns.clone().all(|column| grid.put((index, column), text)) {
                    return Ok(());
                }
            }
        }
        top = bottom;
    }
    Ok(())
}

fn shown(cell: &Element) -> String {
    let text = cell.all("p").map(paragraph).collect::<Vec<_>>().join("\n");
    let number = |unit: Unit| Some(unit.show(cell.attribute("value")?.parse().ok()?));
    let is_error =
        cell.attributes.iter().any(|(key, it)| key.ends_with("value-type") && it == "error");
    let value = match cell.attribute("value-type").filter(|_| !is_error) {
        Some("float") if text.bytes().all(|it| it.is_ascii_digit()) && text.starts_with('0') => {
            number(Unit::Padded(text.len().min(255)))
        }
        Some("float") => number(Unit::Plain),
        Some("percentage") => number(Unit::Percent),
        Some("currency") => number(Unit::Money(cell.attribute("currency").unwrap_or("").into())),
        Some("date") => cell.attribute("date-value").map(iso_date),
        Some("time") => cell.attribute("time-value").and_then(seconds).map(clock),
        Some("boolean") => cell.attribute("boolean-value").map(str::to_uppercase),
        _ => None,
    };
    value.unwrap_or(text)
}

fn paragraph(element: &Element) -> String {
    let part = |it: &Element| match it.name.as_str() {
        "" => it.text.clone(),
        "s" | "tab" => " ".into(),
        "line-break" => "\n".into(),
        _ => paragraph(it),
    };
    element.children.iter().map(part).collect()
}

/// Reads a time such as `PT36H05M00S`.
fn seconds(time: &str) -> Option<f64> {
    let (sign, rest) = time.split_once("PT")?;
    let (hours, rest) = rest.split_once('H')?;
    let (minutes, rest) = rest.split_once('M')?;
    let [hours, minutes, seconds] =
        [hours, minutes, rest.strip_suffix('S')?].map(|it| it.parse::<f64>().ok());
    let total = hours? * 3600.0 + minutes? * 60.0 + seconds?;
    Some(if sign == "-" { -total } else { total })
}
