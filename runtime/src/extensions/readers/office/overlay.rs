//! What an XLSX sheet has beside its values: merged cells, links, comments and drawings.

use std::collections::HashMap;

use memchr::memmem::find_iter;

use super::figure;
use super::grid::{Coordinates, Grid};
use super::inline::Inline;
use super::look::Look;
use super::margins;
use super::marks::{around, left_out, tick};
use super::package::Package;
use super::strings;
use super::xml::{Element, Step, Stream};
use crate::extensions::readers::unreadable::Unreadable;

pub(super) struct Overlay<'a> {
    pub(super) package: &'a Package<'a>,
    pub(super) persons: &'a HashMap<String, String>,
}

impl Overlay<'_> {
    /// `tail` is what follows the rows of the sheet in `part`.
    pub(super) fn add(
        &self,
        part: &str,
        mut tail: Stream,
        grid: &mut Grid,
    ) -> Result<(), Unreadable> {
        let links = self.package.links(part)?;
        let targets: HashMap<_, _> =
            links.iter().map(|it| (it.id.as_str(), it.target.as_str())).collect();
        let mut has_listed_objects = false;
        while let Some(step) =
            tail.next(&["control", "oleObject", "sparklineGroups", "headerFooter", "Fallback"])?
        {
            let Step::Element(it) = step else { continue };
            has_listed_objects |= matches!(it.name.as_str(), "control" | "oleObject");
            let target = it.link().and_then(|id| targets.get(id).copied());
            match (it.name.as_str(), it.attribute("ref").and_then(range), target) {
                ("mergeCell", Some((first, last)), _) => grid.merge(first, last),
                ("hyperlink", Some((first, last)), Some(address)) => {
                    self.package.work.spend_many(1 + address.len() / 64)?;
                    grid.link(
                        first,
                        last,
                        &(address.to_owned()
                            + &around("#", it.attribute("location").unwrap_or_default(), "")),
                    );
                }
                ("drawing", _, Some(part)) => self.drawings(part, grid)?,
                ("control", _, part) => grid.drawing(anchor(&it), &self.control(part)?),
                ("oleObject", ..) => grid.drawing(anchor(&it), &left_out("embedded object", "")),
                ("sparklineGroups", ..) => grid.aside(left_out("small charts in cells", "")),
                ("headerFooter", ..) => margins::of_xlsx(&it).for_each(|line| grid.aside(line)),
                ("conditionalFormatting", ..) => grid.has_conditional_formats = true,
                ("picture", ..) => grid.aside(left_out("background picture", "")),
                // These hold how it is printed, and the boxes of comments.
                (
                    "pageSetup" | "tablePart" | "customPr" | "legacyDrawing" | "legacyDrawingHF",
                    ..,
                ) => {}
                (other, _, Some(_)) => grid.aside(left_out(other, "")),
                _ => {}
            }
        }
        // Older programs list them only here, among the boxes of comments, in what need not be XML.
        for part in self.package.parts(&links, "vmlDrawing").filter(|_| !has_listed_objects) {
            let shapes = self.package.bytes(part)?;
            if find_iter(&shapes, "ObjectType=").count()
                > find_iter(&shapes, "ObjectType=\"Note").count()
            {
                grid.aside(left_out("form controls", ""));
            }
        }
        let parts =
            ["comments", "threadedComment"].map(|kind| self.package.parts(&links, kind).next());
        parts
            .into_iter()
            .flatten()
            .try_for_each(|part| self.comments(part, parts[1].is_some(), grid))
    }

    fn drawings(&self, part: &str, grid: &mut Grid) -> Result<(), Unreadable> {
        let (mut stream, mut inline) = (self.package.stream(part)?, Inline::default());
        inline.follow(&self.package.links(part)?);
        while let Some(it) =
            stream.next_of(&["twoCellAnchor", "oneCellAnchor", "absoluteAnchor", "Fallback"])?
        {
            grid.drawing(anchor(&it), &figure::read(&it, &mut inline));
        }
        Ok(())
    }

    fn control(&self, part: Option<&str>) -> Result<String, Unreadable> {
        let state =
            part.map(|it| self.package.stream(it)?.next_of(&["formControlPr"])).transpose()?;
        Ok(
            match state
                .flatten()
                .filter(|it| matches!(it.attribute("objectType"), Some("CheckBox" | "Radio")))
            {
                Some(it) => tick(it.attribute("checked") == Some("Checked")).into(),
                None => left_out("form control", ""),
            },
        )
    }

    /// For older programs, a thread is repeated among the plain comments.
    fn comments(&self, part: &str, has_threads: bool, grid: &mut Grid) -> Result<(), Unreadable> {
        let (mut stream, mut authors) = (self.package.stream(part)?, Vec::new());
        while let Some(it) = stream.next_of(&["author", "comment", "threadedComment"])? {
            let (Some((place, _)), Some(text)) =
                (it.attribute("ref").and_then(range), it.at(&["text"]))
            else {
                authors.push(it.own_text());
                continue;
            };
            let (author, text) = match it.attribute("personId") {
                Some(id) => (self.persons.get(id), text.own_text()),
                None => (
                    it.number("authorId").and_then(|it| authors.get(it as usize)),
                    strings::text(text, &Look::default()),
                ),
            };
            if !(has_threads && author.is_some_and(|it| it.starts_with("tc="))) {
                grid.comment(place, author.map(String::as_str), &text);
            }
        }
        Ok(())
    }
}

fn anchor(element: &Element) -> Option<Coordinates> {
    let number = |name| element.find("from")?.at(&[name])?.own_text().trim().parse().ok();
    number("row").zip(number("col"))
}

/// Reads `B3`.
pub(super) fn place(name: &str) -> Option<Coordinates> {
    let (letters, digits) = name.split_at(name.find(|it: char| it.is_ascii_digit())?);
    let mut values = letters.chars().filter_map(|it| it.to_digit(36));
    let column = values.try_fold(0_u32, |sum, it| sum.checked_mul(26)?.checked_add(it - 9))?;
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

/// Reads `B3:C4`, or one cell.
fn range(name: &str) -> Option<(Coordinates, Coordinates)> {
    let (first, last) = name.split_once(':').unwrap_or((name, name));
    place(first).zip(place(last))
}
