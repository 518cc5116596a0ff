//! Whether a reply offers a command as the bot's own, from the words around it.

use super::mention::{Mention, is_unspaced};
use super::vocabulary::*;
use crate::text::keyboard::folded;
use crate::text::markdown::FENCE;
use std::ops::Range;

/// How many words may stand between a negation and its command.
const NEGATION_REACH: usize = 7;

pub(super) enum Sense {
    Offered,
    /// The reply says that it does not exist, or would not work.
    Denied,
    /// It is a path, a piece of code, or a command of another program.
    Foreign,
}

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

    /// `has_real` says whether one of the bot's commands starts in a part of the reply.
    pub(super) fn sense(
        &self,
        mention: &Mention,
        has_real: impl Fn(Range<usize>) -> bool,
    ) -> Sense {
        let is_end = ['。', '！', '？'];
        let before = sentences(mention.before)
            .last()
            .unwrap_or_default()
            .rsplit(is_end)
            .next()
            .unwrap_or_default();
        let after = sentences(mention.after)
            .next()
            .unwrap_or_default()
            .split(is_end)
            .next()
            .unwrap_or_default();
        let around = mention.start - before.len()..mention.range().end + after.len();
        let (before, after) = (folded(before), folded(after));
        if is_denied(&before, &after) {
            return Sense::Denied;
        }
        let sentence = format!("{before} \u{fffc} {after}");
        let is_called_one = COMMAND.is_in(&sentence);
        let is_here = words(&after).next() == Some("here")
            || words(&before).skip(1).any(|word| word == "here");
        let is_among_real = has_real(around);
        let is_own = SELF.is_in(&sentence) || is_here || is_among_real;
        let is_noun = words(&before).last().is_some_and(|word| ARTICLES.has(word));
        let is_place = is_place(mention);
        let is_foreign = if self.has_project {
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
        };
        if is_foreign { Sense::Foreign } else { Sense::Offered }
    }

    /// Whether the reply says that there is no such command, and not merely that it will not help.
    /// `rest` follows the command's name.
    pub(super) fn denies_existence(&self, mention: &Mention, rest: &str) -> bool {
        let after = folded(&if mention.is_set_off {
            [rest, mention.after].concat()
        } else {
            rest.to_owned()
        });
        let (before, is_filler) =
            (folded(mention.before), |word: &&str| ARTICLES.has(word) || COMMAND.has(word));
        let clause = |text: &'_ str| -> Vec<String> {
            words(text).filter(|it| !is_filler(it)).map(str::to_owned).collect()
        };
        let is_end = |c: char| is_break(c) || matches!(c, '.' | '!' | '?' | '。');
        let before = clause(before.rsplit(is_end).next().unwrap_or_default()).join(" ");
        let after = clause(after.split(is_end).next().unwrap_or_default()).join(" ");
        let mut rests = ABSENCES_BEFORE.iter().filter_map(|words| before.strip_suffix(words));
        let is_absent = rests.any(|rest| rest.is_empty() || rest.ends_with(' '));
        let ends_there = after.split(' ').all(|word| word.is_empty() || ABSENCE_TAILS.has(word));
        !self.has_project
            && !self.is_another_program
            && ((is_absent && ends_there)
                || (before.is_empty() && ABSENCES_AFTER.contains(&after.as_str())))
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

fn is_denied(before: &str, after: &str) -> bool {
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
