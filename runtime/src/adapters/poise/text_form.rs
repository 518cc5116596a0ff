//! What is known of how poise reads a text command's arguments.
//!
//! poise lists the required parameters first, but reads them in the function's order, which it does
//! not keep. Our macro knows that order, and a host's usage line can tell it.

use super::definition::Definition;
use super::linked::Written;
use crate::Param;
use crate::entry::usage::{Spelling, TextUsage, placeholders};

#[derive(Clone)]
pub(super) struct TextForm {
    /// In the order in which they are typed, if that is known.
    pub(super) params: Vec<Param>,
    pub(super) knowledge: Knowledge,
    usage: Option<String>,
    /// Whether the host's usage line names the parameters.
    is_vouched_for: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Knowledge {
    NamesAlone,
    Order,
    OrderAndSpelling,
}

impl TextForm {
    pub(super) fn new(definition: &Definition, written: Option<&[Written]>) -> Self {
        let mut params = definition.params.clone();
        let Some(written) = written else {
            // poise keeps types for a slash command alone.
            for param in params.iter_mut().filter(|_| !definition.slash) {
                param.spelling = Spelling::Unknown;
            }
            let is_mixed = params.windows(2).any(|pair| pair[0].required != pair[1].required);
            let knowledge = if is_mixed { Knowledge::NamesAlone } else { Knowledge::Order };
            return Self { params, knowledge, usage: None, is_vouched_for: false };
        };
        let place = |param: &Param| written.iter().position(|it| it.name == param.name);
        params.sort_by_key(place);
        for param in &mut params {
            let Some(written) = place(param).map(|at| &written[at]) else { continue };
            (param.detail, param.spelling) = (written.detail.to_owned(), written.spelling);
            param.required &= written.spelling != Spelling::Pairs;
            if !definition.slash {
                param.kind = written.kind;
            }
        }
        Self { params, knowledge: Knowledge::OrderAndSpelling, usage: None, is_vouched_for: false }
    }

    /// Takes the host's line for the command `name`, and says what is wrong with it.
    pub(super) fn take_usage(&mut self, line: &str, name: &str) -> Option<String> {
        let after_prefix =
            line.trim_start_matches(|c: char| !c.is_alphanumeric() && !"<[".contains(c));
        let after_name =
            after_prefix.strip_prefix(name).filter(|it| it.is_empty() || it.starts_with(' '));
        let line = after_name.map_or(line, str::trim_start);
        self.usage = Some(line.to_owned());

        let slots: Vec<(&str, bool)> = line.split(' ').filter_map(slot).collect();
        let place = |param: &Param| slots.iter().position(|(name, _)| *name == param.name);
        // A line that names none is for a command that takes its text apart itself.
        self.params.iter().find_map(place)?;
        if let Some(missing) = self.params.iter().find(|param| place(param).is_none()) {
            return Some(format!("leaves out its parameter `{}`; add that", missing.name));
        }
        if self.knowledge == Knowledge::OrderAndSpelling {
            let is_true = self.params.is_sorted_by_key(place);
            return (!is_true)
                .then(|| format!("is not in its order, `{}`", placeholders(&self.params)));
        }
        self.params.sort_by_key(place);
        for param in &mut self.params {
            param.required &= place(param).is_some_and(|at| slots[at].1);
        }
        (self.knowledge, self.is_vouched_for) = (Knowledge::Order, true);
        None
    }

    /// The parameters that may be anything, such as a code block, or pairs that can be left out.
    pub(super) fn unknown(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|it| it.spelling == Spelling::Unknown && !self.is_vouched_for)
    }

    /// The parameters as Discord shows them.
    pub(super) fn as_options(&self, definition: &Definition) -> Vec<Param> {
        let option = |param: &Param| {
            let typed = self.params.iter().find(|it| it.name == param.name);
            Param { detail: typed.map(|it| it.detail.clone()).unwrap_or_default(), ..param.clone() }
        };
        definition.params.iter().map(option).collect()
    }

    pub(super) fn usage(&self) -> TextUsage {
        match (&self.usage, self.knowledge) {
            (Some(line), _) => TextUsage::Written(line.clone()),
            (None, Knowledge::NamesAlone) => TextUsage::Unordered,
            (None, _) if self.unknown().count() > 1 => TextUsage::Untyped,
            (None, _) => TextUsage::Written(placeholders(&self.params)),
        }
    }
}

/// The name in `<name>` or `[name...]`, and whether it is required.
fn slot(word: &str) -> Option<(&str, bool)> {
    let name = word.strip_prefix(['<', '['])?.trim_end_matches(['>', ']', '.', '…']);
    Some((name, word.starts_with('<')))
}
