//! One PO file, read and judged.

use super::plural::{MAX_FORMS, Rule};
use crate::text::locale::Locale;
use crate::text::{clipped, quoted};
use crate::value::problem::{Code, Location, Problem};
use ferrocat_po::PoItem;
use selfknow_common::rules::fill_placeholders;
use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;

const MAX_BYTES: usize = 8 << 20;

pub(super) struct Po {
    pub(super) location: Location,
    pub(super) locale: Locale,
    rule: Rule,
    /// By context and then by source text. Those with no translation are left out.
    pub(super) messages: HashMap<String, HashMap<String, Message>>,
}

pub(super) enum Message {
    /// With one text, or each plural form.
    Sound(Vec<String>),
    Fuzzy,
    /// With what is wrong.
    Unfit(String),
}

impl Po {
    pub(super) fn new(location: Location, locale: Locale) -> Self {
        Self { location, locale, rule: Rule::default(), messages: HashMap::new() }
    }

    pub(super) fn read(path: &Path) -> Result<Self, Problem> {
        let (name, mut text) = (path.display().to_string(), String::new());
        let file = std::fs::File::open(path).and_then(|file| match file.metadata()?.len() {
            size if size > MAX_BYTES as u64 => Ok(Err(too_large(&name))),
            _ => file.take(MAX_BYTES as u64 + 1).read_to_string(&mut text).map(Ok),
        });
        file.map_err(|error| {
            let message =
                format!("cannot be read as UTF-8 text: {error}; `msgconv -t UTF-8` converts it");
            Location::file(&name).problem(Code::TranslationFile, message)
        })??;
        Self::parse(&name, &text)
    }

    pub(super) fn parse(name: &str, text: &str) -> Result<Self, Problem> {
        if text.len() > MAX_BYTES {
            return Err(too_large(name));
        }
        let fault = |line: Option<usize>, message: String| {
            let line = line.and_then(|line| line.try_into().ok());
            Location { line, ..Location::file(name) }.problem(Code::TranslationFile, message)
        };
        if let Some(at) = first_huge_count(text) {
            let message = format!("has more than {MAX_FORMS} plural forms; correct the number");
            return Err(fault(Some(text[..at].lines().count()), message));
        }
        let parsed = ferrocat_po::parse_po(text).map_err(|error| {
            let line = error.position().map(|it| it.line());
            let found = line.and_then(|line| text.lines().nth(line.checked_sub(1)?));
            // `Debug` shows a no-break space, which is often the cause.
            let found = found.map(|it| format!(" in {:?}", clipped(it, 60))).unwrap_or_default();
            fault(line, format!("is not a valid PO file: {}{found}", error.message()))
        })?;
        let header = |key| {
            let mut all = parsed.headers.iter().filter(|it| it.key.eq_ignore_ascii_case(key));
            all.next().map(|it| it.value.trim()).filter(|value| !value.is_empty())
        };
        let locale = locale(name, header("Language")).map_err(|it| fault(None, it))?;
        let mut file = Self::new(Location::file(name), locale);
        // A template's header has only the words to be replaced.
        if let Some(rule) = header("Plural-Forms").filter(|it| !it.contains("INTEGER")) {
            file.rule = Rule::parse(rule).ok_or_else(|| {
                let example = "`nplurals=2; plural=(n != 1);`";
                fault(
                    None,
                    format!("has the `Plural-Forms` {}; write them as {example}", quoted(rule)),
                )
            })?;
        }
        for item in parsed.items.into_iter().filter(|item| !item.obsolete) {
            let (context, source) = (item.msgctxt.clone().unwrap_or_default(), item.msgid.clone());
            if file.message(&context, &source).is_some() {
                let message = format!("translates {} twice; `msguniq` keeps one", quoted(&source));
                return Err(fault(None, message));
            }
            file.judge(item).into_iter().for_each(|it| file.add(&context, &source, it));
        }
        Ok(file)
    }

    pub(super) fn add(&mut self, context: &str, source: &str, message: Message) {
        self.messages.entry(context.to_owned()).or_default().insert(source.to_owned(), message);
    }

    pub(super) fn message(&self, context: &str, source: &str) -> Option<&Message> {
        self.messages.get(context)?.get(source)
    }

    pub(super) fn find(&self, context: &str, source: &str, count: Option<u64>) -> Option<&str> {
        match (self.message(context, source)?, count) {
            (Message::Sound(forms), Some(count)) if forms.len() == self.rule.forms => {
                forms.get(self.rule.form(count)?).map(String::as_str)
            }
            (Message::Sound(forms), None) => forms.first().map(String::as_str),
            _ => None,
        }
    }

    /// `None` if it has not been translated.
    fn judge(&self, item: PoItem) -> Option<Message> {
        let forms = item.msgstr.into_vec();
        let given = forms.iter().filter(|form| !form.trim().is_empty()).count();
        let wanted = if item.msgid_plural.is_some() { self.rule.forms } else { 1 };
        if given == 0 {
            return None;
        } else if item.flags.iter().any(|flag| flag == "fuzzy") {
            return Some(Message::Fuzzy);
        } else if given != wanted || forms.len() != wanted {
            return Some(Message::Unfit(format!(
                "it has {given} of the {wanted} forms that `Plural-Forms` asks for; correct one of them"
            )));
        }
        let mut needed = placeholders(item.msgid_plural.as_ref().unwrap_or(&item.msgid));
        // A form such as "once" need not say the count.
        let count = item.msgid_plural.and(Some("n".to_owned()));
        needed.retain(|name| Some(name) != count.as_ref());
        let fault = forms.iter().map(|form| placeholders(form)).find_map(|used| {
            let lost = needed.difference(&used).next();
            let new = used.difference(&needed).find(|name| Some(*name) != count.as_ref());
            (lost.map(|name| format!("it has lost `{{{name}}}`; put that back")))
                .or_else(|| new.map(|name| format!("the source has no `{{{name}}}`; remove that")))
        });
        Some(fault.map_or(Message::Sound(forms), Message::Unfit))
    }
}

pub(super) fn placeholders(text: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    fill_placeholders(text, |name| {
        names.insert(name.to_owned());
        String::new()
    });
    names
}

fn too_large(name: &str) -> Problem {
    let message = "is over 8 MiB, which is too large for translations; check the path";
    Location::file(name).problem(Code::TranslationFile, message)
}

/// The parser makes room for as many forms as a file claims.
fn first_huge_count(text: &str) -> Option<usize> {
    let lower = text.to_ascii_lowercase();
    let marks = ["msgstr[", "nplurals"].into_iter().flat_map(|mark| lower.match_indices(mark));
    let mut ends = marks.map(|(at, mark)| at + mark.len());
    ends.find(|end| {
        let is_filler = |c: &char| c.is_whitespace() || "=+\"".contains(*c);
        let next = lower[*end..].chars().filter(|c| !is_filler(c)).take(2);
        next.filter(char::is_ascii_digit).count() == 2
    })
}

fn locale(name: &str, header: Option<&str>) -> Result<Locale, String> {
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let named = Locale::parse(&stem);
    let Some(header) = header else {
        return named.ok_or_else(|| {
            "does not say its language; name it as `pt_BR.po` is, or give it a `Language` header".into()
        });
    };
    let stated = Locale::parse(header).ok_or_else(|| {
        format!("has the `Language` {}; write a code such as `pt_BR`", quoted(header))
    })?;
    // A longer name, such as `bot.po` or `my-bot.po`, need not be meant as a locale.
    let is_meant = |named: &Locale| {
        named.short_code().is_some() && *named != named.without_region()
            || stem.len() == 2
            || named.language() == stated.language()
    };
    match named.filter(is_meant) {
        Some(named) if named.without_region() == stated => Ok(named),
        // Poedit leaves the script out of the header.
        Some(named)
            if named.without_script().without_region() == stated.without_region()
                && named != named.without_script() =>
        {
            Ok(named)
        }
        Some(named) if named != stated && named != stated.without_region() => Err(format!(
            "is named for `{named}`, and its `Language` header says `{stated}`; correct one of them"
        )),
        _ => Ok(stated),
    }
}
