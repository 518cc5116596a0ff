//! Turns text into the words that documents and queries are compared by.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// Anything longer is a hash or a blob, and its start identifies it.
pub(super) const MAX_WORD_CHARS: usize = 48;

/// A stretch of text in one kind of script, with accents and width folded but its case kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Run<'a> {
    /// One word of a script that puts spaces between words.
    Word(&'a str),
    /// Any number of words of a script that does not.
    Unspaced(&'a str),
    /// An emoji or another pictograph.
    Symbol(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Spaced,
    Unspaced,
    Symbol,
    Gap,
}

/// The first `limit` characters of `text`.
pub(crate) fn head(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    text.char_indices().nth(limit).map_or(text, |(end, _)| &text[..end])
}

/// Removes the differences that people do not type: accents, full width, ligatures, curly quotes.
pub(super) fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let plain = text.nfkd().filter(|&c| !is_optional(c));
    Cow::Owned(plain.map(|c| if c == '’' { '\'' } else { c }).nfc().collect())
}

/// Marks that writers leave out at will, and characters that do not show. The marks of Indic
/// scripts, Thai and kana make another letter, so they stay.
pub(super) fn is_optional(c: char) -> bool {
    matches!(c,
        '\u{300}'..='\u{36f}' // accents
        | '\u{591}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' // Hebrew points
        | '\u{640}' | '\u{64b}'..='\u{65f}' // Arabic stretching and vowels
        | '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// Splits normalized text. An apostrophe between letters stays in its word.
pub(super) fn runs(text: &str) -> impl Iterator<Item = Run<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c| class(c) == Class::Gap);
        let first = rest.chars().next()?;
        let kind = class(first);
        let continues = |at: usize, c: char| match kind {
            Class::Spaced if c == '\'' => rest[at + 1..].starts_with(|c| class(c) == kind),
            Class::Symbol => false,
            _ => class(c) == kind,
        };
        let end = rest.char_indices().skip(1).find(|&(at, c)| !continues(at, c));
        let (run, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
        rest = after;
        Some(match kind {
            Class::Unspaced => Run::Unspaced(run),
            Class::Symbol => Run::Symbol(run),
            _ => Run::Word(head(run, MAX_WORD_CHARS)),
        })
    })
}

#[inline]
fn class(c: char) -> Class {
    if c.is_ascii() {
        return if c.is_ascii_alphanumeric() { Class::Spaced } else { Class::Gap };
    }
    if is_ideograph(c) {
        Class::Unspaced
    } else if c.is_alphanumeric() || is_combining_mark(c) {
        if is_unspaced(c) { Class::Unspaced } else { Class::Spaced }
    } else if c.general_category() == GeneralCategory::OtherSymbol {
        Class::Symbol
    } else {
        Class::Gap
    }
}

/// The scripts, besides ideographs, that have no spaces. Korean has them, but joins particles to
/// its words, so it is treated alike.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c,
            '\u{e00}'..='\u{fff}' // Thai, Lao, Tibetan
            | '\u{1000}'..='\u{109f}' // Myanmar
            | '\u{1780}'..='\u{17ff}' // Khmer
            | '\u{3040}'..='\u{312f}' // kana, bopomofo
            | '\u{ac00}'..='\u{d7af}') // Hangul
}

/// Whether `c` has a meaning by itself.
pub(super) fn is_ideograph(c: char) -> bool {
    matches!(c, '々' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Whether `c` is of the script in which Japanese writes its endings and particles.
pub(super) fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{3096}')
}

/// The form in which a word is indexed: lower case, with no possessive and no apostrophe.
pub(super) fn fold(word: &str) -> Cow<'_, str> {
    let word = word.strip_suffix("'s").or(word.strip_suffix("'S")).unwrap_or(word);
    if word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit()) {
        return Cow::Borrowed(word);
    }
    if word.bytes().all(|b| b.is_ascii_alphanumeric()) {
        return Cow::Owned(word.to_ascii_lowercase());
    }
    let mut folded = String::with_capacity(word.len());
    for c in word.chars().flat_map(char::to_lowercase) {
        // Unicode does not decompose these letters, but people type them so.
        match c {
            '\'' => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ if is_hiragana(c) => folded.extend(char::from_u32(u32::from(c) + 0x60)), // as katakana
            _ if is_ideograph(c) => folded.push(super::han::simplified(c)),
            _ => folded.push(c),
        }
    }
    Cow::Owned(folded)
}

/// The parts of a word such as `getURLInfo`, `l'heure` or `top10`; none if it has only one.
pub(super) fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    if word.bytes().skip(1).all(|b| b.is_ascii_lowercase()) {
        return parts;
    }
    let mut start = 0;
    for ((at, c), before) in word.char_indices().skip(1).zip(word.chars()) {
        let after = &word[at + c.len_utf8()..];
        // The `s` of "URLs" is a plural, not the start of a word "Ls".
        let starts_word = || after.starts_with(char::is_lowercase) && after != "s";
        let hump = c.is_uppercase() && (before.is_lowercase() || starts_word());
        let elision = before == '\'' && after.len() >= 2;
        if hump || elision || (c.is_numeric() != before.is_numeric() && c != '\'' && before != '\'')
        {
            parts.push(&word[start..at]);
            start = at;
        }
    }
    if start > 0 {
        parts.push(&word[start..]);
    }
    parts
}

/// An identifier as words: `getStock_quote` gives "get Stock quote".
pub(crate) fn spelled_out(name: &str) -> String {
    let words = name.split(['_', '-', ' ']).filter(|word| !word.is_empty());
    let words =
        words.flat_map(|word| Some(parts(word)).filter(|it| !it.is_empty()).unwrap_or(vec![word]));
    words.collect::<Vec<_>>().join(" ")
}

/// Each character of an unspaced run, and each pair of neighbours: with no dictionary to say where
/// words end, the pairs stand in for them.
pub(super) fn grams(run: &str) -> impl Iterator<Item = &str> {
    run.char_indices().flat_map(move |(at, c)| {
        let single = head(&run[at..], 1);
        let pair = head(&run[at..], 2);
        let stands_alone = is_ideograph(c) || single == run;
        stands_alone.then_some(single).into_iter().chain((pair != single).then_some(pair))
    })
}

/// Normalized text with its separators taken out, so that `set_timer`, `setTimer` and
/// "/Set timer" are one name. It stops once it is longer than `limit` bytes.
pub(super) fn squash(text: &str, limit: usize) -> String {
    let mut squashed = String::with_capacity(text.len());
    for Run::Word(run) | Run::Unspaced(run) | Run::Symbol(run) in runs(text) {
        squashed.push_str(&fold(run));
        if squashed.len() > limit {
            break;
        }
    }
    squashed
}

/// Folded, with a space before each word that is written with one, so that a phrase is found at
/// the start of a word and with any ending.
pub(super) fn spaced(text: &str) -> String {
    let word = |run| match run {
        Run::Word(word) => format!(" {}", fold(word)),
        Run::Unspaced(run) => fold(run).into_owned(),
        Run::Symbol(_) => String::new(),
    };
    runs(&normalize(text)).map(word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_break_where_the_script_changes() {
        let found: Vec<_> = runs("用AI畫圖, don't 'go'🎵").collect();
        let expected = [
            Run::Unspaced("用"),
            Run::Word("AI"),
            Run::Unspaced("畫圖"),
            Run::Word("don't"),
            Run::Word("go"),
            Run::Symbol("🎵"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn identifiers_come_apart() {
        assert_eq!(parts("getURLInfo"), ["get", "URL", "Info"]);
        assert_eq!(parts("top10"), ["top", "10"]);
        assert_eq!(parts("l'heure"), ["l'", "heure"]);
        for whole in ["URLs", "Play", "PLAY", "don't", "we've"] {
            assert!(parts(whole).is_empty(), "{whole}");
        }
    }

    #[test]
    fn spellings_of_one_name_are_equal() {
        for (typed, plain) in [
            ("/Set timer", "settimer"),
            ("Café", "cafe"),
            ("cafe\u{301}", "cafe"),
            ("ＰＬＡＹ", "play"),
            ("Straße", "strasse"),
            ("İzmir", "izmir"),
            ("bot’s", "bot"),
            ("ｶﾞﾁｬ", "ガチャ"),
            ("がちゃ", "ガチャ"),
            ("隨機", "随机"),
        ] {
            assert_eq!(squash(&normalize(typed), usize::MAX), plain);
        }
    }

    #[test]
    fn only_ideographs_stand_alone() {
        assert_eq!(grams("歌を聞く").collect::<Vec<_>>(), ["歌", "歌を", "を聞", "聞", "聞く"]);
    }
}
