//! Whether a reply offers a command as the bot's own, from the words around it.

use super::mention::{Mention, is_unspaced};
use super::vocabulary::*;
use crate::text::keyboard::{folded, narrow};
use crate::text::markdown::FENCE;
use std::ops::Range;

/// How many words may stand between a negation and its command.
const NEGATION_REACH: usize = 7;

/// What an exchange as a whole is about.
pub(super) struct Subject {
    is_another_program: bool,
    /// The prefixes that have another meaning in it, as `/` has where it speaks of folders.
    ambiguous: Vec<&'static str>,
    has_code: bool,
    /// Whether the bot works on a project, whose routes, flags and commands it talks about.
    has_project: bool,
}

impl Subject {
    pub(super) fn of(message: &str, reply: &str, mentions: &[Mention], has_project: bool) -> Self {
        let text = folded(&format!("{message}\n{reply}"));
        let has_kin = |prefix| {
            mentions.iter().any(|it| it.prefix == prefix && (is_standard(it) || is_place(it)))
        };
        let fields = FIELDS.iter().filter(|(prefix, words)| words.is_in(&text) || has_kin(*prefix));
        let mut languages =
            reply.split(FENCE).skip(1).step_by(2).filter_map(|block| block.lines().next());
        Self {
            has_project,
            is_another_program: PROGRAMS.is_in(&text),
            ambiguous: fields.map(|(prefix, _)| *prefix).collect(),
            has_code: languages.any(|it| {
                !it.is_empty()
                    && !it.starts_with("text")
                    && it.bytes().all(|b| b.is_ascii_alphanumeric())
            }),
        }
    }

    /// Whether it is a path, a piece of code, or a command of another program. `has_real` says
    /// whether one of the bot's commands starts in a part of the reply.
    pub(super) fn is_foreign(
        &self,
        mention: &Mention,
        has_real: impl Fn(Range<usize>) -> bool,
    ) -> bool {
        let (before, after) = sentence_around(mention);
        let around = mention.start - before.len()..mention.range().end + after.len();
        let (before, after) = (folded(before), folded(after));
        let sentence = format!("{before} \u{fffc} {after}");
        let is_called_one = COMMAND.is_in(&sentence);
        let is_here = words(&after).next() == Some("here")
            || words(&before).skip(1).any(|word| word == "here");
        let is_among_real = has_real(around);
        let is_own = SELF.is_in(&sentence) || is_here || is_among_real;
        let is_noun = words(&before).last().is_some_and(|word| ARTICLES.has(word));
        let is_place = is_place(mention);
        if self.has_project {
            // It says "I'll add /health" of the project, and "Say /stop and I'll halt" of itself.
            let is_for_itself = is_ordered(&before) && (is_here || FIRST_PERSON.is_in(&sentence));
            let is_claimed = words(&before).last() == Some("my") && is_called_one;
            !(is_for_itself || is_claimed || is_among_real)
                || PROGRAMS.is_in(&sentence)
                || is_standard(mention)
                || is_place
        } else if PROGRAMS.is_in(&sentence) || PLATFORMS.is_in(&sentence) {
            !SELF.is_in(&sentence)
        } else if is_standard(mention) || is_place || (mention.prefix == "." && is_noun) {
            !is_called_one
        } else if self.is_another_program {
            !is_own
        } else {
            (self.has_code || self.ambiguous.contains(&mention.prefix)) && !is_own && !is_called_one
        }
    }

    /// Whether the reply says that there is no such command, and not merely that it will not help.
    /// `rest` follows the command's name.
    pub(super) fn denies_existence(&self, mention: &Mention, rest: &str) -> bool {
        if self.has_project || self.is_another_program {
            return false;
        }
        let clause = |text: Option<&str>| {
            let text = folded(text.unwrap_or_default());
            let said = words(&text).filter(|word| !ARTICLES.has(word) && !COMMAND.has(word));
            Vec::from_iter(said).join(" ")
        };
        let is_end = |c| is_break(narrow(c)) || matches!(narrow(c), '.' | '!' | '?' | '。');
        let before = clause(mention.before.rsplit(is_end).next());
        let mut rests = ABSENCES_BEFORE.iter().filter_map(|words| before.strip_suffix(words));
        let is_absent = rests.any(|rest| rest.is_empty() || rest.ends_with(' '));
        if !is_absent && !before.is_empty() {
            return false;
        }
        let after = [rest, if mention.is_set_off { mention.after } else { "" }].concat();
        let after = clause(after.split(is_end).next());
        match is_absent {
            true => after.split(' ').all(|word| word.is_empty() || ABSENCE_TAILS.has(word)),
            false => ABSENCES_AFTER.contains(&after.as_str()),
        }
    }
}

/// Whether the reply tells the person to type the command, or says yes to it.
pub(super) fn is_urged(mention: &Mention, reply: &str) -> bool {
    let (before, opening) =
        (folded(mention.before), folded(&reply[..reply.floor_char_boundary(20)]));
    is_ordered(&before) || words(&opening).next().is_some_and(|word| ASSENTS.has(word))
}

fn is_ordered(before: &str) -> bool {
    let before = words(before.rsplit(is_break).next().unwrap_or_default());
    let last =
        before.filter(|word| !ARTICLES.has(word) && !COMMAND.has(word) && *word != "me").last();
    last.is_some_and(|word| ORDERS.has(word) || MORE_ORDERS.has(word))
}

/// Whether the word after a parent command is meant as a subcommand, and is not more prose.
pub(super) fn may_be_subcommand(word: &str, is_set_off: bool) -> bool {
    let is_prose =
        word.ends_with('s') || FUNCTION_WORDS.has(word) || NEGATIONS.has(word) || !word.is_ascii();
    !COMMAND.has(word) && !PLACEHOLDERS.has(word) && (is_set_off || !is_prose)
}

fn is_place(mention: &Mention) -> bool {
    let before = mention.before.trim_end_matches(['`', '*', ' ']).to_lowercase();
    let mut earlier = before.rsplit(' ');
    // "Type in /kick" is an order.
    "/.".contains(mention.prefix)
        && earlier.next().is_some_and(|it| PLACES.has(it))
        && !earlier.next().is_some_and(|it| ORDERS.has(it))
}

fn is_standard(mention: &Mention) -> bool {
    NOT_COMMANDS.has(&[mention.prefix, mention.name].concat())
}

fn sentences(line: &str) -> impl Iterator<Item = &str> {
    line.split(". ").flat_map(|it| it.split("! ")).flat_map(|it| it.split("? "))
}

/// The parts of its sentence before and after a mention.
fn sentence_around<'t>(mention: &Mention<'t>) -> (&'t str, &'t str) {
    let ends = ['。', '！', '？'];
    let before = sentences(mention.before).last().and_then(|it| it.rsplit(ends).next());
    let after = sentences(mention.after).next().and_then(|it| it.split(ends).next());
    (before.unwrap_or_default(), after.unwrap_or_default())
}

/// Whether the reply says that the command does not exist, or would not work.
pub(super) fn is_denied(mention: &Mention) -> bool {
    let (before, after) = sentence_around(mention);
    let (before, after) = (folded(before), folded(after));
    let before = clause(before.rsplit(is_break));
    let after = clause(after.split(is_break));
    let earlier: Vec<&str> = before.iter().rev().flat_map(|piece| words(piece)).collect();
    let earlier = earlier.rsplit(|word| TURNS.has(word)).next().unwrap_or_default();
    let negation = earlier.iter().rev().take(NEGATION_REACH).position(|word| NEGATIONS.has(word));
    let is_negated = negation.is_some_and(|distance| {
        let between = &earlier[earlier.len() - distance..];
        // "Don't forget to use", and "if you don't like it use".
        !between.iter().any(|word| REVERSALS.has(word))
            && !between.iter().skip(1).any(|word| ORDERS.has(word))
    });
    let later = after.iter().flat_map(|piece| words(piece));
    let mut later =
        later.take_while(|word| !TURNS.has(word) && !PURPOSES.has(word)).take(NEGATION_REACH);
    let has_sign = |pieces: &[&str]| {
        pieces.iter().any(|piece| piece.contains(is_unspaced) && NEGATIONS.is_in(piece))
    };
    is_negated
        || later.any(|word| NEGATIONS.has(word) || FAILURES.has(word))
        || WISHES.is_in(&before.concat())
        || WISHES.is_in(&after.concat())
        || has_sign(&before)
        || has_sign(&after)
}

fn is_break(c: char) -> bool {
    matches!(c, ',' | ';' | ':' | '(' | ')' | '—' | '–' | '、' | '|')
}

/// The pieces next to a mention, up to a break that does not merely part the members of a list.
fn clause<'t>(pieces: impl Iterator<Item = &'t str>) -> Vec<&'t str> {
    let is_listing = |piece: &str| {
        let mut tokens = piece.split_whitespace().map(|token| token.trim_matches(['`', '*']));
        tokens.all(|token| JOINTS.has(token) || !token.starts_with(char::is_alphanumeric))
    };
    let has_member = |piece: &str| {
        piece
            .split(['`', '*', ' '])
            .any(|it| it.len() > 2 && it.starts_with(['/', '!', '?', '.', '$']))
    };
    let mut clause: Vec<&str> = Vec::new();
    for piece in pieces {
        if clause.last().is_some_and(|last| !is_listing(last) || !has_member(piece)) {
            break;
        }
        clause.push(piece);
    }
    clause
}
