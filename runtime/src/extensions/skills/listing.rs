//! The prompt's list of skills, fitted to a budget.

use std::fmt::Write;

use super::header::MAX_DESCRIPTION_CHARS;
use super::library::Library;
use super::prompt_text::{inline, label, shorten};
use crate::render::about::GUIDE_TOOL;

/// A description cut shorter than this tells a model no more than the name does.
const SHORTEST_DESCRIPTION: usize = 40;

#[derive(Debug)]
pub(super) struct SkillList {
    /// Names and descriptions, by precedence and then by name: the last are left out first.
    rows: Vec<(String, String)>,
}

/// How much of the list is shown. The greater shows more.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Extent {
    rows: usize,
    /// The most characters of any description. With none, only names are shown.
    description_chars: usize,
}

impl SkillList {
    pub(super) fn new(library: &Library) -> Self {
        let mut skills: Vec<_> = library.invocable().collect();
        skills.sort_by_key(|skill| skill.source());
        Self {
            rows: skills
                .iter()
                .map(|skill| (label(skill.name()), inline(skill.description())))
                .collect(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The most that fits. Every description gets the same allowance, so a long one is cut before a
    /// short one loses anything; then all descriptions go; only then do names.
    pub(super) fn fit(&self, fits: impl Fn(Extent) -> bool) -> Extent {
        let all = |description_chars| Extent { rows: self.rows.len(), description_chars };
        let names = |rows| Extent { rows, description_chars: 0 };
        if fits(all(MAX_DESCRIPTION_CHARS)) {
            all(MAX_DESCRIPTION_CHARS)
        } else if fits(all(SHORTEST_DESCRIPTION)) {
            all(largest(SHORTEST_DESCRIPTION, MAX_DESCRIPTION_CHARS, |chars| fits(all(chars))))
        } else if fits(all(0)) {
            all(0)
        } else {
            names(largest(0, self.rows.len(), |rows| fits(names(rows))))
        }
    }

    /// The list, and a last line on what it leaves out, which points to the guide if it `has_guide`.
    pub(super) fn render(&self, fit: Extent, has_guide: bool) -> String {
        let mut text = String::new();
        for (name, description) in &self.rows[..fit.rows] {
            let _ = match fit.description_chars {
                0 => writeln!(text, "- {name}"),
                limit => writeln!(text, "- {name}: {}", shorten(description, limit)),
            };
        }
        match self.loss(fit) {
            Some(loss) if has_guide => {
                format!("{text}(To save room, {loss}; {GUIDE_TOOL} searches them all.)")
            }
            Some(loss) => format!("{text}(To save room, {loss}.)"),
            None => text.trim_end().to_owned(),
        }
    }

    /// What the host should know about this fit, if anything is lost.
    pub(super) fn report(&self, fit: Extent) -> Option<String> {
        let loss = self.loss(fit).filter(|_| fit.description_chars < MAX_DESCRIPTION_CHARS)?;
        let names: Vec<_> = self.rows[fit.rows..].iter().map(|(name, _)| name.as_str()).collect();
        Some(if names.is_empty() { loss } else { format!("{loss} ({})", names.join(", ")) })
    }

    fn loss(&self, fit: Extent) -> Option<String> {
        let total = self.rows.len();
        let is_cut = |(_, description): &&(String, String)| {
            description.chars().nth(fit.description_chars).is_some()
        };
        match (total - fit.rows, fit.description_chars) {
            (0, 0) => Some("the descriptions are left out".into()),
            (0, _) => match self.rows.iter().filter(is_cut).count() {
                0 => None,
                1 => Some("one description is shortened".into()),
                cut => Some(format!("{cut} descriptions are shortened")),
            },
            (left_out, _) => {
                Some(format!("the descriptions and {left_out} of the {total} skills are left out"))
            }
        }
    }
}

/// The largest number from `low` up to but not including `high` that passes, or else `low`.
fn largest(mut low: usize, mut high: usize, passes: impl Fn(usize) -> bool) -> usize {
    while high - low > 1 {
        let middle = low.midpoint(high);
        if passes(middle) { low = middle } else { high = middle }
    }
    low
}
