//! Word's styles and lists. A file does not hold the numbers of its headings and items, and a
//! contract refers to its clauses by them.

use std::collections::HashMap;

use super::counting::written;
use super::look::Look;
use super::marks::{around, item};
use super::symbols::bullet;
use super::xml::{Element, Stream};
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::clipped;

pub(super) const LEVELS: usize = 9;
/// Styles may be based on each other in a circle.
const MAX_ANCESTORS: usize = 16;

#[derive(Default)]
pub(super) struct Numbering {
    styles: HashMap<String, Style>,
    lists: HashMap<String, List>,
    /// Several lists may count on in one scheme.
    schemes: HashMap<String, Scheme>,
}

#[derive(Default)]
struct Style {
    parent: Option<String>,
    heading: Option<usize>,
    list: Option<String>,
    level: Option<usize>,
    /// What it adds to the look of its text.
    look: Look,
}

struct List {
    scheme: String,
    /// Those that differ from the scheme's.
    levels: Vec<Level>,
    /// Levels and their new first numbers, which hold when the list is first used.
    restarts: Vec<(usize, u32)>,
}

struct Scheme {
    levels: Vec<Level>,
    /// The style whose list has the levels instead.
    style: Option<String>,
    counts: [Option<u32>; LEVELS],
}

struct Level {
    depth: usize,
    start: u32,
    format: String,
    /// Such as `%1.%2)`.
    pattern: String,
    /// Whether the levels above it are written in digits here.
    is_legal: bool,
    /// It starts anew after an item that is less deep than this.
    restarts_below: usize,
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
            look: Look::default(),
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
                    let parent: Option<String> = it.value(&["basedOn"]).map(Into::into);
                    let look = self.look(parent.as_deref(), Look::default()).with(it.at(&["rPr"]));
                    let mut style = Style { parent, look, ..Style::of(it.at(&["pPr"])) };
                    let name = it.value(&["name"]).unwrap_or_default().to_ascii_lowercase();
                    let named = (0..LEVELS).find(|level| name == format!("heading {}", level + 1));
                    style.heading = style.heading.or(named);
                    self.styles.insert(id("styleId"), style);
                }
                "abstractNum" => {
                    let levels = it.all("lvl").take(LEVELS).enumerate().map(Level::new).collect();
                    let style = it.value(&["numStyleLink"]).map(Into::into);
                    self.schemes.insert(
                        id("abstractNumId"),
                        Scheme { levels, style, counts: Default::default() },
                    );
                }
                _ => drop(self.lists.insert(id("numId"), List::new(&it))),
            }
        }
        Ok(())
    }

    /// The look of a text in this style, which adds to `usual`.
    pub(super) fn look(&self, style: Option<&str>, usual: Look) -> Look {
        let own = style.and_then(|it| self.styles.get(it)).map(|it| &it.look);
        own.cloned().unwrap_or_default().or(&usual)
    }

    /// What stands before the paragraph with these properties. Each call counts an item.
    pub(super) fn label(&mut self, properties: Option<&Element>) -> String {
        let own = Style::of(properties);
        let chain = || {
            std::iter::successors(Some(&own), |it| self.styles.get(it.parent.as_ref()?))
                .take(MAX_ANCESTORS)
        };
        let heading = chain().find_map(|it| it.heading);
        let level = chain().find_map(|it| it.level).unwrap_or(0);
        let list = chain().find_map(|it| it.list.clone());
        let mark = list.and_then(|list| self.count(&list, level)).unwrap_or_default();
        match heading {
            Some(depth) => "#".repeat(depth + 1) + " " + &around("", &mark, " "),
            None => item(level, &mark),
        }
    }

    fn scheme_of(&self, list: &str) -> Option<String> {
        let own = &self.lists.get(list)?.scheme;
        let of_style = || {
            self.lists.get(self.styles.get(self.schemes.get(own)?.style.as_ref()?)?.list.as_ref()?)
        };
        Some(of_style().map_or(own, |it| &it.scheme).clone())
    }

    fn count(&mut self, list: &str, depth: usize) -> Option<String> {
        let scheme = self.scheme_of(list)?;
        let Scheme { levels: usual, counts, .. } = self.schemes.get_mut(&scheme)?;
        let List { levels: special, restarts, .. } = self.lists.get_mut(list)?;
        let level = |depth| special.iter().chain(&*usual).find(|it| it.depth == depth);
        let own = level(depth)?;
        for (at, count) in counts.iter_mut().enumerate() {
            let Some(level) = level(at) else { continue };
            let restart = restarts.iter().position(|(level, _)| *level == at && at <= depth);
            *count = match restart.map(|it| restarts.swap_remove(it).1) {
                None if at > depth => count.filter(|_| depth >= level.restarts_below),
                // An item below a level that has not begun uses up that level's first number.
                None => {
                    Some(count.map_or(level.start, |it| it.saturating_add((at == depth).into())))
                }
                restart => restart,
            };
        }
        if own.format == "bullet" {
            return Some(bullet(&own.pattern));
        }
        let mut label = own.pattern.clone();
        for (at, level) in (0..LEVELS).filter_map(|at| Some((at, level(at)?))) {
            let format = if own.is_legal && level.format != "decimalZero" {
                "decimal"
            } else {
                &level.format
            };
            label = label.replace(
                &format!("%{}", at + 1),
                &written(counts[at].unwrap_or(level.start), format),
            );
        }
        Some(label.trim().to_owned())
    }
}

impl List {
    fn new(num: &Element) -> Self {
        let changes = || {
            num.all("lvlOverride")
                .take(LEVELS)
                .filter_map(|it| Some((it.number("ilvl")? as usize, it)))
        };
        let restart = |(depth, it): (usize, &Element)| {
            Some((depth, it.at(&["startOverride"])?.number("val")?))
        };
        Self {
            scheme: num.value(&["abstractNumId"]).unwrap_or_default().into(),
            levels: changes()
                .filter_map(|(depth, it)| Some(Level::new((depth, it.at(&["lvl"])?))))
                .collect(),
            restarts: changes().filter_map(restart).collect(),
        }
    }
}

impl Level {
    fn new((place, level): (usize, &Element)) -> Self {
        let number = |name| level.at(&[name])?.number("val");
        let format =
            level.find("numFmt").and_then(|it| it.attribute("format").or(it.attribute("val")));
        let pattern = clipped(level.value(&["lvlText"]).unwrap_or_default(), 60);
        // A font of signs would make something else of `%1`.
        let look = Look::default().with(level.at(&["rPr"]).filter(|_| format == Some("bullet")));
        Self {
            depth: level.number("ilvl").map_or(place, |it| it as usize),
            start: number("start").unwrap_or(0),
            format: one_word(format.unwrap_or_default()),
            pattern: look.letters(&pattern),
            is_legal: level.switch("isLgl") == Some(true),
            restarts_below: number("lvlRestart").map_or(LEVELS, |it| it as usize),
        }
    }
}

/// A name that is repeated in a label must not hold a `%1` of its own.
fn one_word(format: &str) -> String {
    clipped(format, 30).replace(['%', '\n'], "")
}
