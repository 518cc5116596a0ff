//! What `check()` finds in each locale's files.

use super::books::{self, Book};
use super::po::Message;
use super::text::Text;
use super::translate::each_text;
use super::{Translations, built_in};
use crate::access::Scene;
use crate::text::language::{PERMISSION, Phrasebook, SEARCH, SENTENCE};
use crate::text::{code, counted, quoted};
use crate::value::problem::{Code, Problem};
use std::collections::HashSet;

pub(super) fn findings(translations: &Translations, scene: &Scene) -> Vec<Problem> {
    let mut findings = Vec::new();
    let has_own_file = |book: &Book| book.files.first().is_some_and(|it| it.locale == book.locale);
    for book in books::all(translations, &scene.catalog).into_iter().filter(has_own_file) {
        let mut review = Review {
            book: &book,
            used: HashSet::new(),
            missing: Vec::new(),
            findings: &mut findings,
        };
        each_text(scene, &mut |text| review.text(text));
        review.what_is_missing();
        review.sentences();
    }
    findings
}

struct Review<'a> {
    book: &'a Book,
    /// The context and the source of each text that the bot has.
    used: HashSet<(String, String)>,
    /// Those with no entry, and whether they need one.
    missing: Vec<(String, String, bool)>,
    findings: &'a mut Vec<Problem>,
}

impl Review<'_> {
    fn text(&mut self, text: &Text) -> Option<String> {
        let (book, context, source) = (self.book, &text.context, text.source);
        self.used.insert((context.clone(), source.to_owned()));
        let messages = book.files.iter().filter_map(|it| Some((it, it.message(context, source)?)));
        for (file, message) in messages.clone() {
            let fault = match message {
                _ if text.is_foreign => Some((Code::TranslationUnfit, NOT_OURS.to_owned())),
                Message::Sound(forms) => forms
                    .iter()
                    .find_map(|it| text.accept(it).err())
                    .map(|it| (Code::TranslationUnfit, it)),
                other => fault(other),
            };
            self.findings.extend(
                fault.map(|(code, it)| file.location.problem(code, unused(context, source, &it))),
            );
        }
        let translation = book.translation(text);
        if translation.is_none() && messages.count() == 0 {
            let is_needed = !book.is_source && !text.is_name() && !built_in::has(context, source);
            self.missing.push((context.clone(), source.to_owned(), is_needed));
        }
        translation
    }

    fn what_is_missing(&mut self) {
        let Some(first) = self.book.files.first() else { return };
        for (context, source, is_needed) in &self.missing {
            // An entry in this place that the bot has no use for was made from an older text.
            let older = self.book.files.iter().filter(|_| !context.is_empty()).find_map(|file| {
                let sources = file.messages.get(context)?.keys();
                let unused =
                    sources.filter(|it| !self.used.contains(&(context.clone(), (*it).clone())));
                Some((file, unused.min()?))
            });
            let text = place(context, source);
            self.findings.extend(match older {
                Some((file, older)) => Some(file.location.problem(
                    Code::TranslationStale,
                    format!(
                        "{text} was translated when it read {}, so that is not shown; {MERGE}",
                        quoted(older)
                    ),
                )),
                None => is_needed.then(|| {
                    first.location.problem(
                        Code::TranslationMissing,
                        format!("{text} has no translation into `{}`; {MERGE}", self.book.locale),
                    )
                }),
            });
        }
    }

    /// Our own sentences and the host's replies, which are looked up as they are said.
    fn sentences(&mut self) {
        let book = self.book;
        for file in &book.files {
            for context in ["", SENTENCE, PERMISSION, SEARCH] {
                for (source, message) in file.messages.get(context).into_iter().flatten() {
                    let stale =
                        (!context.is_empty() && !built_in::has(context, source)).then(|| {
                            (
                                Code::TranslationStale,
                                format!("selfknow has no such text now; {MERGE_OURS}"),
                            )
                        });
                    let problem = |(code, it): (_, String)| {
                        file.location.problem(code, unused(context, source, &it))
                    };
                    self.findings.extend(stale.or_else(|| fault(message)).map(problem));
                }
            }
        }
        let has = |context, source| {
            book.find(context, source, None).is_some()
                || book.files.iter().any(|it| it.message(context, source).is_some())
        };
        // The descriptions of our attachment kinds count only where the bot has them.
        let is_said = |context: &String, source: &String| {
            [SENTENCE, PERMISSION].contains(&&**context)
                || self.used.contains(&(context.clone(), source.clone()))
        };
        let lacking =
            built_in::texts().filter(|(context, it)| is_said(context, it) && !has(context, it));
        if let (Some(file), count @ 1..) = (book.files.first(), lacking.count())
            && book.locale.language() != "en"
        {
            self.findings.push(file.location.problem(
                Code::TranslationMissing,
                format!(
                    "`{}` lacks {} of selfknow's own; {MERGE_OURS}",
                    book.locale,
                    counted(count, "sentence")
                ),
            ));
        }
    }
}

const MERGE: &str = "merge the file with `translations template`, and translate it";
const MERGE_OURS: &str = "translate what `translations template --built-in` prints";
const NOT_OURS: &str = "another framework runs the command, so translate its names there";

fn fault(message: &Message) -> Option<(Code, String)> {
    match message {
        Message::Sound(_) => None,
        Message::Fuzzy => {
            Some((Code::TranslationFuzzy, "it is fuzzy; correct it, and remove that flag".into()))
        }
        Message::Unfit(fault) => Some((Code::TranslationUnfit, fault.clone())),
    }
}

fn place(context: &str, source: &str) -> String {
    match context {
        "" => quoted(source),
        _ => format!("{} in {}", quoted(source), code(context)),
    }
}

fn unused(context: &str, source: &str, fault: &str) -> String {
    format!("the translation of {} is not shown: {fault}", place(context, source))
}
