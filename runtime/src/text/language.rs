//! Our own sentences, in the language of whoever reads them.

use selfknow_common::rules::fill_placeholders;
use std::fmt::{self, Display};
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

/// The gettext contexts of our sentences, of permissions' names, and of the words by which a
/// search reads a question. A host's own replies have none.
pub(crate) const SENTENCE: &str = "selfknow";
pub(crate) const PERMISSION: &str = "permission";
pub(crate) const SEARCH: &str = "search";

/// What each `{placeholder}` stands for.
pub(crate) type Values<'a> = [(&'a str, &'a dyn Display)];

pub(crate) trait Phrasebook: Send + Sync + RefUnwindSafe {
    /// A translation that is sound; for a text with plural forms, the one that goes with `count`.
    fn find(&self, context: &str, source: &str, count: Option<u64>) -> Option<&str>;
}

/// The default leaves every text as it was written, which is how models get it.
#[derive(Clone, Default)]
pub(crate) struct Language(pub(crate) Option<Arc<dyn Phrasebook>>);

pub(crate) static AS_WRITTEN: Language = Language(None);

/// One of our sentences. It is whole, so that a translation can order it freely. A test holds the
/// files in `extensions/translations/po` to the literals that are given to this and to [`say_n`].
macro_rules! say {
    ($language:expr, $text:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $language.say($text, &[$($crate::text::language::value!($name $(= $value)?)),*])
    };
}

/// The same, in the form that goes with a count, which is `{n}`.
macro_rules! say_n {
    ($language:expr, $one:literal, $many:literal, $count:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $language.say_n(
            [$one, $many],
            $count as u64,
            &[$($crate::text::language::value!($name $(= $value)?)),*],
        )
    };
}

macro_rules! value {
    ($name:ident) => {
        (stringify!($name), &$name)
    };
    ($name:ident = $value:expr) => {
        (stringify!($name), &$value)
    };
}

pub(crate) use {say, say_n, value};

impl Language {
    pub(crate) fn find(&self, context: &str, source: &str, count: Option<u64>) -> Option<&str> {
        self.0.as_ref()?.find(context, source, count)
    }

    pub(crate) fn text<'a>(&'a self, context: &str, source: &'a str) -> &'a str {
        self.find(context, source, None).unwrap_or(source)
    }

    pub(crate) fn say(&self, sentence: &str, values: &Values) -> String {
        fill(self.text(SENTENCE, sentence), None, values)
    }

    pub(crate) fn say_n(&self, [one, many]: [&str; 2], count: u64, values: &Values) -> String {
        let english = if count == 1 { one } else { many };
        fill(self.find(SENTENCE, one, Some(count)).unwrap_or(english), Some(count), values)
    }

    /// "a, b, c".
    pub(crate) fn joined(&self, items: &[String]) -> String {
        items.join(&say!(self, "{one}, {next}", one = "", next = ""))
    }

    /// "a, b and c".
    pub(crate) fn all_of(&self, items: &[String]) -> String {
        match items {
            [all @ .., last] if !all.is_empty() => {
                say!(self, "{all} and {last}", all = self.joined(all), last)
            }
            _ => items.concat(),
        }
    }

    /// "a, b or c".
    pub(crate) fn any_of(&self, items: &[String]) -> String {
        match items {
            [all @ .., last] if !all.is_empty() => {
                say!(self, "{all} or {last}", all = self.joined(all), last)
            }
            _ => items.concat(),
        }
    }

    /// The clause with a full stop, unless it is a question.
    pub(crate) fn ended(&self, clause: &str) -> String {
        match clause.ends_with(['?', '？']) {
            true => clause.to_owned(),
            false => say!(self, "{clause}.", clause),
        }
    }

    /// "1 hour 30 minutes".
    pub(crate) fn duration(&self, time: Duration) -> String {
        let mut left = time.as_millis();
        let [days, hours, minutes, seconds, millis] =
            [86_400_000, 3_600_000, 60_000, 1000, 1].map(|size| {
                let count = left / size;
                left %= size;
                count
            });
        let parts = [
            (days > 0).then(|| say_n!(self, "{n} day", "{n} days", days)),
            (hours > 0).then(|| say_n!(self, "{n} hour", "{n} hours", hours)),
            (minutes > 0).then(|| say_n!(self, "{n} minute", "{n} minutes", minutes)),
            (seconds > 0 || time.as_millis() == 0)
                .then(|| say_n!(self, "{n} second", "{n} seconds", seconds)),
            (millis > 0).then(|| say_n!(self, "{n} millisecond", "{n} milliseconds", millis)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// A value is never searched for placeholders itself, so it stays text.
pub(crate) fn fill(template: &str, count: Option<u64>, values: &Values) -> String {
    fill_placeholders(template, |name| match values.iter().find(|(known, _)| *known == name) {
        Some((_, value)) => value.to_string(),
        None => count.filter(|_| name == "n").map_or(format!("{{{name}}}"), |it| it.to_string()),
    })
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "Translated" } else { "AsWritten" })
    }
}
