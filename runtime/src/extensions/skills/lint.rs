//! Advice for a skill's author, about things that do not stop it from loading.

use super::invisible;
use super::skill::Skill;
use crate::Problem;
use crate::value::problem::Code;

/// Words that begin the "when" of a description.
const WHEN_WORDS: [&str; 10] = [
    "when",
    "whenever",
    "if",
    "before",
    "after",
    "while",
    "during",
    "trigger",
    "triggers",
    "triggered",
];
/// As in "use for", "load this on" and "useful for".
const USE_WORDS: [&str; 10] = [
    "use", "used", "useful", "load", "loaded", "invoke", "invoked", "activate", "apply", "applies",
];
const AFTER_USE_WORDS: [&str; 6] = ["for", "to", "on", "in", "with", "at"];
/// Words that say nothing about a skill, as in "this skill should be used when".
const FILLER: [&str; 14] = [
    "this",
    "the",
    "a",
    "it",
    "skill",
    "should",
    "must",
    "be",
    "is",
    "you",
    "only",
    "always",
    "also",
    "proactively",
];

impl Skill {
    /// Advice for the author: a description that does not say both what the skill holds and when to
    /// load it, an empty body, invisible characters in the body.
    ///
    /// Descriptions are judged by English cue words. One that is mostly in another script is not judged.
    pub(crate) fn advice(&self) -> Vec<Problem> {
        let mut findings = Vec::new();
        let (what, when) = says_what_and_when(self.description());
        // Only a model needs to be told when.
        let missing = match (what, when || !self.is_model_invocable()) {
            (true, true) => None,
            (true, false) => Some("when to load the skill; add a sentence such as \"Use when …\""),
            (false, true) => Some("what the skill holds; begin with a sentence that does"),
            (false, false) => {
                Some("what the skill holds or when to load it; write \"Holds …. Use when ….\"")
            }
        };
        let line = self.header.description_line;
        findings.extend(
            missing.map(|missing| {
                self.problem(line, format!("the description does not say {missing}"))
            }),
        );

        let body_start = self.header.body_start;
        let line_at = |offset: usize| self.text[..offset].matches('\n').count() + 1;
        if self.body().is_empty() {
            findings.push(self.problem(
                line_at(body_start),
                "the skill has no body; write its instructions here",
            ));
        }
        if let Some((at, c)) = invisible::find(&self.text[body_start..]).next() {
            let message = format!(
                "invisible character in the body (U+{:04X}); an audit lists them all",
                u32::from(c)
            );
            findings.push(self.problem(line_at(body_start + at), message));
        }
        findings.iter_mut().for_each(|finding| finding.code = Code::SkillAdvice);
        findings
    }
}

fn says_what_and_when(description: &str) -> (bool, bool) {
    let letters = || description.chars().filter(|c| c.is_alphabetic());
    if letters().filter(char::is_ascii).count() * 2 < letters().count() {
        return (true, true);
    }
    let description = description.to_lowercase().replace(". ", "\n");
    let (mut words_about_what, mut when) = (0, false);
    for sentence in description.split(['\n', ';', '!', '?']) {
        let words = sentence.split(|c: char| !c.is_alphanumeric());
        let words: Vec<_> =
            words.filter(|word| !word.is_empty() && !FILLER.contains(word)).collect();
        let cue = (0..words.len()).find(|&at| match words[at..] {
            [word, _, ..] if WHEN_WORDS.contains(&word) => true,
            [word, next, _, ..] => USE_WORDS.contains(&word) && AFTER_USE_WORDS.contains(&next),
            _ => false,
        });
        when |= cue.is_some();
        let before_cue = &words[..cue.unwrap_or(words.len())];
        words_about_what += before_cue.iter().filter(|word| !USE_WORDS.contains(word)).count();
    }
    (words_about_what >= 2, when)
}
