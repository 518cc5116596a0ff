//! The marks that Word puts before headings and list items. A file does not hold the numbers, and
//! a contract refers to its clauses by them.

use std::collections::HashMap;

use super::xml::{Element, Stream};
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::clipped;

const LEVELS: usize = 9;

#[derive(Default)]
pub(super) struct Numbering {
    styles: HashMap<String, Style>,
    lists: HashMap<String, List>,
    /// Several lists may count on in one scheme.
    schemes: HashMap<String, Vec<Level>>,
}

#[derive(Default)]
struct Style {
    parent: Option<String>,
    heading: Option<usize>,
    list: Option<String>,
    level: Option<usize>,
}

struct List {
    scheme: String,
    /// Levels and their new first numbers, which hold when the list is first used.
    restarts: Vec<(usize, u32)>,
}

struct Level {
    start: u32,
    format: String,
    /// Such as `%1.%2)`.
    pattern: String,
    count: Option<u32>,
}

impl Style {
    fn of(properties: Option<&Element>) -> Self {
        let value = |path: &[&str]| properties?.value(path);
        let level = |path: &[&str]| value(path)?.parse().ok().filter(|level| *level < LEVELS);
        Self {
            parent: value(&["pStyle"]).map(Into::into),
            heading: level(&["outlineLvl"]),
            list: value(&["numPr", "numId"]).map(Into::into),
            level: level(&["numPr", "ilvl"]),
        }
    }
}

impl Numbering {
    /// Takes in the part with the styles, or the one with the lists.
    pub(super) fn learn(&mut self, mut part: Stream) -> Result<(), Unreadable> {
        while let Some(it) = part.next_of(&["style", "abstractNum", "num"])? {
            let id = |name| it.attribute(name).unwrap_or_default().to_owned();
            match it.name.as_str() {
                "style" => {
                    let parent = it.value(&["basedOn"]).map(Into::into);
                    let mut style = Style { parent, ..Style::of(it.at(&["pPr"])) };
                    let name = it.value(&["name"]).unwrap_or_default().to_ascii_lowercase();
                    let named = (0..LEVELS).find(|level| name == format!("heading {}", level + 1));
                    style.heading = style.heading.or(named);
                    self.styles.insert(id("styleId"), style);
                }
                "abstractNum" => {
                    let levels = it.all("lvl").take(LEVELS).map(Level::new).collect();
                    self.schemes.insert(id("abstractNumId"), levels);
                }
                _ => drop(self.lists.insert(id("numId"), List::new(&it))),
            }
        }
        Ok(())
    }

    /// What stands before the paragraph with these properties. Each call counts an item.
    pub(super) fn label(&mut self, properties: Option<&Element>) -> String {
        if let Some(depth) = properties.and_then(slide_bullet) {
            return "  ".repeat(depth) + "- ";
        }
        let own = Style::of(properties);
        // Styles may be based on each other in a circle.
        let chain = || {
            std::iter::successors(Some(&own), |it| self.styles.get(it.parent.as_ref()?)).take(16)
        };
        let heading = chain().find_map(|it| it.heading);
        let level = chain().find_map(|it| it.level).unwrap_or(0);
        let list = chain().find_map(|it| it.list.clone());
        let number = list.and_then(|list| self.count(&list, level)).filter(|it| !it.is_empty());
        match (heading, number.map(|number| number + " ")) {
            (Some(depth), number) => "#".repeat(depth + 1) + " " + &number.unwrap_or_default(),
            (None, Some(number)) => "  ".repeat(level) + &number,
            (None, None) => String::new(),
        }
    }

    fn count(&mut self, list: &str, depth: usize) -> Option<String> {
        let list = self.lists.get_mut(list)?;
        let levels = self.schemes.get_mut(&list.scheme)?;
        let restart = list.restarts.iter().position(|(level, _)| *level == depth);
        let restart = restart.map(|at| list.restarts.swap_remove(at).1);
        levels.iter_mut().skip(depth + 1).for_each(|deeper| deeper.count = None);
        let level = levels.get_mut(depth)?;
        level.count = restart.or(Some(level.count.map_or(level.start, |it| it.saturating_add(1))));
        if level.format == "bullet" {
            return Some("-".into());
        }
        let pattern = level.pattern.clone();
        let fill = |label: String, (level, place): (&Level, usize)| {
            label.replace(&format!("%{place}"), &level.number())
        };
        Some(levels.iter().zip(1..).fold(pattern, fill).trim().to_owned())
    }
}

/// How deep a slide's paragraph is, if it says itself that it is an item.
fn slide_bullet(properties: &Element) -> Option<usize> {
    let depth = properties.number("lvl").unwrap_or(0).min(LEVELS as u32) as usize;
    let has = |name| properties.at(&[name]).is_some();
    (depth > 0 || has("buChar") || has("buAutoNum")).then_some(depth)
}

impl List {
    fn new(num: &Element) -> Self {
        let restart = |it: &Element| {
            Some((it.number("ilvl")? as usize, it.at(&["startOverride"])?.number("val")?))
        };
        Self {
            scheme: num.value(&["abstractNumId"]).unwrap_or_default().into(),
            restarts: num.all("lvlOverride").take(LEVELS).filter_map(restart).collect(),
        }
    }
}

impl Level {
    fn new(level: &Element) -> Self {
        Self {
            start: level.at(&["start"]).and_then(|it| it.number("val")).unwrap_or(0),
            format: level.value(&["numFmt"]).unwrap_or_default().into(),
            pattern: clipped(level.value(&["lvlText"]).unwrap_or_default(), 60),
            count: None,
        }
    }

    fn number(&self) -> String {
        match (self.format.as_str(), self.count.unwrap_or(self.start)) {
            ("none", _) => String::new(),
            ("decimalZero", count) => format!("{count:02}"),
            ("lowerLetter", count @ 1..=260) => letters(count).to_ascii_lowercase(),
            ("upperLetter", count @ 1..=260) => letters(count),
            ("lowerRoman", count @ 1..4000) => roman(count).to_ascii_lowercase(),
            ("upperRoman", count @ 1..4000) => roman(count),
            (_, count) => count.to_string(),
        }
    }
}

/// After Z, Word counts AA, BB and so on.
fn letters(count: u32) -> String {
    let letter = char::from(b'A' + ((count - 1) % 26) as u8);
    letter.to_string().repeat(count.div_ceil(26) as usize)
}

fn roman(mut count: u32) -> String {
    let worths = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut numeral = String::new();
    for (worth, sign) in worths.into_iter().zip("M CM D CD C XC L XL X IX V IV I".split(' ')) {
        numeral += &sign.repeat((count / worth) as usize);
        count %= worth;
    }
    numeral
}
