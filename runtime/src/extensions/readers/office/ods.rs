//! OpenDocument spreadsheets. calamine would expand every repeated cell of every sheet in memory,
//! so these are read as a stream.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::excerpt::Excerpt;
use super::fault::{encrypted, send_as};
use super::grid::{Coordinates, Grid, Sheets};
use super::look::{Look, Runs};
use super::margins;
use super::marks::{self, hidden, left_out, link, linked_by};
use super::moment::{DAY, clock, iso_date, timed, worded};
use super::package::Package;
use super::value::{exactly, number};
use super::xml::{Element, Step, Stream};
use crate::extensions::readers::unreadable::Unreadable;

/// Every OpenDocument file has this part.
pub(super) const MANIFEST: &str = "META-INF/manifest.xml";

pub(super) fn read(package: &Package, excerpt: &mut Excerpt) -> Result<(), Unreadable> {
    if package.stream(MANIFEST)?.next_of(&["encryption-data"])?.is_some() {
        return Err(encrypted());
    }
    let mut looks = Looks::default();
    // The header and the footer of each page style, and the page style of each sheet's style.
    let (mut pages, mut page_styles) = (HashMap::new(), HashMap::new());
    if package.has("styles.xml") {
        let mut stream = package.stream("styles.xml")?;
        while let Some(style) = stream.next_of(&["style", "master-page"])? {
            match style.attribute("name").filter(|_| style.name == "master-page") {
                Some(name) => drop(pages.insert(name.to_owned(), margins::of_ods(&style))),
                None => looks.learn(&style),
            }
        }
    }
    let mut stream = package.stream("content.xml")?;
    let mut hiding_styles = HashSet::new();
    let mut sheets = Sheets::new(excerpt);
    while let Some(step) = stream.next(&["style"])? {
        let Step::Element(element) = step else { continue };
        let attribute = |name| element.attribute(name).unwrap_or_default();
        match element.name.as_str() {
            "style" => {
                looks.learn(&element);
                if let Some(page) = pages.get(attribute("master-page-name")) {
                    page_styles.insert(attribute("name").to_owned(), page);
                }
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
                sheets.add(attribute("name"), is_hidden, |grid| {
                    if let Some(page) = page_styles.get(attribute("style-name")) {
                        grid.aside(page.to_string());
                    }
                    fill(&mut stream, &looks, grid)
                })?;
            }
            _ => {}
        }
    }
    sheets.finish();
    Ok(())
}

/// By the name of the style.
#[derive(Default)]
struct Looks(HashMap<String, Look>);

impl Looks {
    fn learn(&mut self, style: &Element) {
        let look =
            self.of(style.attribute("parent-style-name")).with(style.at(&["text-properties"]));
        self.0.extend(style.attribute("name").map(|name| (name.to_owned(), look)));
    }

    fn of(&self, name: Option<&str>) -> Look {
        name.and_then(|it| self.0.get(it)).cloned().unwrap_or_default()
    }

    /// The paragraphs that an element holds, at any depth but for a comment or a drawing.
    fn text(&self, element: &Element, look: &Look) -> String {
        let paragraphs = element.children.iter().filter_map(|it| match it.name.as_str() {
            "p" | "h" => {
                let mut runs = Runs::default();
                self.add_runs(it, look, &mut runs);
                Some(runs.finish())
            }
            "list" | "list-item" | "text-box" => Some(self.text(it, look)),
            _ => None,
        });
        Vec::from_iter(paragraphs).join("\n")
    }

    fn add_runs(&self, element: &Element, look: &Look, runs: &mut Runs) {
        for it in &element.children {
            match it.name.as_str() {
                "" => runs.push(&look.letters(&it.text), look),
                "s" | "tab" => runs.push(" ", look),
                "line-break" => runs.push("\n", look),
                "span" => self.add_runs(it, &self.of(it.attribute("style-name")).or(look), runs),
                "a" => {
                    let address = address(it).map(Into::into);
                    self.add_runs(it, &Look { address, ..look.clone() }, runs);
                }
                _ => self.add_runs(it, look, runs),
            }
        }
    }

    /// The comments and drawings among an element's children.
    fn add_overlay(&self, element: &Element, place: Option<Coordinates>, grid: &mut Grid) {
        let address = address(element).unwrap_or_default();
        for it in &element.children {
            let mut draw = |text: &str| grid.drawing(place, &link(text, &address));
            let text = || self.text(it, &Look::default());
            let description = || it.at(&["desc"]).map(Element::own_text).unwrap_or_default();
            match it.name.as_str() {
                "" | "p" | "h" | "detective" => {}
                "annotation" => grid.comment(
                    place.unwrap_or_default(),
                    it.at(&["creator"]).map(Element::own_text).as_deref(),
                    &text(),
                ),
                "g" | "a" => self.add_overlay(it, place, grid),
                "control" => draw(&left_out("form control", "")),
                "frame" if it.at(&["text-box"]).is_none() => {
                    let is_picture = it
                        .children
                        .iter()
                        .find(|it| !it.name.is_empty())
                        .is_some_and(|it| it.name == "image");
                    let is_chart = it
                        .at(&["object"])
                        .is_some_and(|it| it.attribute("notify-on-update-of-ranges").is_some());
                    let kind = if is_picture {
                        "picture"
                    } else if is_chart {
                        "chart"
                    } else {
                        "embedded object"
                    };
                    draw(&left_out(kind, &description()));
                }
                "table" => draw(&left_out("table", "")),
                _ => draw(&text()),
            }
        }
    }
}

/// Where a link leads, unless that is in the same workbook.
fn address(link: &Element) -> Option<String> {
    link.attribute("href").filter(|it| !it.starts_with('#')).map(marks::address)
}

fn fill(stream: &mut Stream, looks: &Looks, grid: &mut Grid) -> Result<(), Unreadable> {
    let (mut top, mut width) = (0_u32, 0_u32);
    // The look of the cells that name no style, by the first column that has it.
    let mut usual = BTreeMap::new();
    // Shapes can hold tables of their own.
    while let Some(step) = stream.next(&["table-row", "shapes"])? {
        let it = match step {
            Step::Element(it) => it,
            Step::End(name) if name == "table" => break,
            Step::End(_) => continue,
        };
        let is_hidden = matches!(it.attribute("visibility"), Some("collapse" | "filter"));
        match it.name.as_str() {
            "conditional-format" => grid.has_conditional_formats = true,
            "shapes" => looks.add_overlay(&it, None, grid),
            "table-column" => {
                let last = last_of(width, it.number("number-columns-repeated"));
                if is_hidden {
                    grid.hidden_columns.add(width, last);
                }
                usual.insert(width, looks.of(it.attribute("default-cell-style-name")));
                width = last.saturating_add(1);
            }
            "table-row" => {
                let last = last_of(top, it.number("number-rows-repeated"));
                if is_hidden {
                    grid.hidden_rows.add(top, last);
                }
                if !put_rows(&it, (top, last), looks, &usual, grid) {
                    break;
                }
                top = last.saturating_add(1);
            }
            _ => {}
        }
    }
    Ok(())
}

fn last_of(first: u32, count: Option<u32>) -> u32 {
    first.saturating_add(count.unwrap_or(1).saturating_sub(1))
}

/// Answers whether later rows are still wanted.
fn put_rows(
    row: &Element,
    (top, bottom): (u32, u32),
    looks: &Looks,
    usual: &BTreeMap<u32, Look>,
    grid: &mut Grid,
) -> bool {
    let (mut left, mut filled) = (0_u32, Vec::new());
    for cell in row.children.iter().filter(|it| it.name.ends_with("table-cell")) {
        let right = last_of(left, cell.number("number-columns-repeated"));
        let look = match cell.attribute("style-name") {
            None => usual.range(..=left).next_back().map(|(_, it)| it.clone()).unwrap_or_default(),
            name => looks.of(name),
        };
        let text = linked_by(cell.attribute("formula"), shown(cell, looks, &look));
        looks.add_overlay(cell, Some((top, left)), grid);
        if !text.trim().is_empty() {
            filled.push((
                left..=right,
                text,
                [cell.number("number-rows-spanned"), cell.number("number-columns-spanned")],
            ));
        }
        left = right.saturating_add(1);
    }
    filled.is_empty()
        || (top..=bottom).all(|index| {
            filled.iter().all(|(columns, text, [down, across])| {
                columns.clone().all(|column| {
                    let wants_more = grid.put((index, column), text);
                    if down.or(*across).is_some() {
                        grid.merge(
                            (index, column),
                            (last_of(index, *down), last_of(column, *across)),
                        );
                    }
                    wants_more
                })
            })
        })
}

/// The file has the text that the cell showed, beside its value.
fn shown(cell: &Element, looks: &Looks, look: &Look) -> String {
    let text = looks.text(cell, &Look::default());
    let is_shown = cell.at(&["p"]).is_some();
    let value = |is_percent| {
        let value: f64 = cell.attribute("value")?.parse().ok()?;
        // No more of a plain number is shown than its column has room for.
        let is_cut = text.len() > 9 && text.contains('.') && text.parse::<f64>().is_ok();
        Some(match is_shown {
            true if !is_cut => exactly(&text, value, is_percent),
            _ if is_percent => number(value * 100.0) + "%",
            _ => {
                number(value)
                    + &marks::around(" ", cell.attribute("currency").unwrap_or_default(), "")
            }
        })
    };
    let is_error =
        cell.attributes.iter().any(|(key, it)| key.ends_with("value-type") && it == "error");
    let value = match cell.attribute("value-type").filter(|_| !is_error) {
        Some("float" | "currency") => value(false),
        Some("percentage") => value(true),
        Some("date") => cell.attribute("date-value").map(iso_date).map(|exact| match is_shown {
            true => worded(&text, exact),
            false => exact,
        }),
        Some("time") => {
            cell.attribute("time-value").and_then(seconds).map(|seconds| match is_shown {
                true => timed(&text, seconds / DAY, false),
                false => clock(seconds),
            })
        }
        Some("string") if text.is_empty() => cell.attribute("string-value").map(hidden),
        Some("boolean") => cell.attribute("boolean-value").map(str::to_uppercase),
        _ => None,
    };
    value.map_or_else(|| looks.text(cell, look), |it| look.mark(&it))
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
