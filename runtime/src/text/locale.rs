//! Language tags, in all the ways that platforms and people write them.

use std::fmt;

/// Regions whose form of a language is taken for the language itself, besides those that are
/// spelled as it is, such as `de-DE`.
const HOMES: [&str; 13] = [
    "cs-CZ", "da-DK", "el-GR", "en-US", "et-EE", "hi-IN", "ja-JP", "ko-KR", "nb-NO", "sr-SP",
    "sv-SE", "uk-UA", "vi-VN",
];

/// Codes that Java, Android and others still send, and the languages that they mean.
const RENAMED: [(&str, &str); 5] =
    [("no", "nb"), ("iw", "he"), ("in", "id"), ("ji", "yi"), ("tl", "fil")];

/// One form for each locale: `zh_tw`, `zh-TW` and `zh-Hant` are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Locale {
    language: String,
    /// This and the region may be empty.
    script: String,
    region: String,
}

impl Locale {
    /// Reads `pt-BR`, and POSIX's `sr_RS.UTF-8@latin`.
    pub(crate) fn parse(tag: &str) -> Option<Self> {
        let (tag, modifier) = tag.trim().split_once('@').unwrap_or((tag.trim(), ""));
        let mut parts = tag.split('.').next()?.split(['-', '_']).peekable();
        let is_letters = |part: &&str| part.bytes().all(|byte| byte.is_ascii_alphabetic());
        let language = parts.next_if(|it| (2..=3).contains(&it.len()) && is_letters(it))?;
        let script = parts.next_if(|it| it.len() == 4 && is_letters(it));
        let region = parts.next_if(|it| match it.len() {
            2 => is_letters(it),
            length => length == 3 && it.bytes().all(|byte| byte.is_ascii_digit()),
        });
        let script = script.or(modifier.eq_ignore_ascii_case("latin").then_some("latn"));
        let mut locale = Self {
            language: language.to_ascii_lowercase(),
            script: script.unwrap_or_default().to_ascii_lowercase(),
            region: region.unwrap_or_default().to_ascii_uppercase(),
        };
        locale.settle();
        Some(locale)
    }

    fn settle(&mut self) {
        let Self { language, script, region } = self;
        if let Some((_, new)) = RENAMED.iter().find(|(old, _)| old == language) {
            (*new).clone_into(language);
        } else if language == "zh" && script.is_empty() {
            script.push_str(if ["TW", "HK", "MO"].contains(&&**region) { "hant" } else { "hans" });
        }
        let is_home = region.eq_ignore_ascii_case(language)
            || matches!((&**script, &**region), ("hant", "TW") | ("hans", "CN"))
            || HOMES.iter().any(|home| home.split_once('-') == Some((language, region)));
        if is_home {
            region.clear();
        }
    }

    pub(crate) fn language(&self) -> &str {
        &self.language
    }

    /// Its language's code of two letters, if it has one.
    pub(crate) fn short_code(&self) -> Option<&str> {
        Some(if self.language == "fil" { "tl" } else { &self.language }).filter(|it| it.len() == 2)
    }

    #[cfg(feature = "translations")]
    pub(crate) fn without_script(&self) -> Self {
        Self { script: String::new(), ..self.clone() }
    }

    /// What it falls back to. The script stays, so Traditional Chinese never becomes Simplified.
    pub(crate) fn without_region(&self) -> Self {
        Self { region: String::new(), ..self.clone() }
    }

    pub(crate) fn is_traditional_chinese(&self) -> bool {
        self.script == "hant"
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (script, region) = match (&*self.script, &*self.region) {
            ("hant", "") => ("", "TW"),
            ("hans", "") => ("", "CN"),
            ("hant", region @ ("HK" | "MO")) => ("", region),
            both => both,
        };
        f.write_str(&self.language)?;
        if let Some((first, rest)) = script.split_at_checked(1) {
            write!(f, "-{}{rest}", first.to_ascii_uppercase())?;
        }
        if region.is_empty() { Ok(()) } else { write!(f, "-{region}") }
    }
}

#[test]
fn each_locale_has_one_form() {
    for (form, spellings) in [
        ("zh-TW", "zh_tw ZH-TW zh-Hant zh-hant-TW zh_TW.UTF-8"),
        ("zh-CN", "zh zh-hans zh_CN"),
        ("zh-HK", "zh_HK zh-Hant-HK"),
        ("de", "de DE de_DE de-DE-1996"),
        ("de-AT", "de_at de_AT.UTF-8@euro"),
        ("es-419", "es-419"),
        ("sr-Latn", "sr@latin sr-latn"),
        ("nb", "no nb_NO"),
        ("he", "iw"),
        ("id", "in in_ID"),
        ("fil", "tl"),
        ("sr", "sr_SP"),
    ] {
        for spelling in spellings.split(' ') {
            assert_eq!(Locale::parse(spelling), Locale::parse(form), "{spelling}");
            assert_eq!(Locale::parse(spelling).unwrap().to_string(), form);
        }
    }
    assert!(["", "C", "japanese", "日本", "-", "1a"].iter().all(|it| Locale::parse(it).is_none()));
}
