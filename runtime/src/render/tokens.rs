//! Estimates how many tokens a model will make of a text, with no vocabulary.

/// Costs are kept in hundredths of a token.
const TOKEN: usize = 100;

/// A count that errs a little high for OpenAI's `cl100k_base` and `o200k_base`.
///
/// Like those tokenizers, it cuts the text into words, numbers and punctuation, and lets a word
/// take in the space before it.
pub(crate) fn estimate(text: &str) -> usize {
    let mut cost = 0;
    let mut run = 0;
    let mut before = '\n';
    let mut lead = '\n';
    for c in text.chars() {
        let hump = c.is_ascii_uppercase() && before.is_ascii_lowercase();
        if kind(c) != kind(before) || hump {
            (run, lead) = (0, before);
        }
        run += 1;
        cost += match kind(c) {
            // `_` mostly joins the word after it, and has been paid for.
            Kind::Letter if run == 1 && lead == '_' => TOKEN / 4,
            Kind::Letter if run == 1 && hump => TOKEN + TOKEN / 4,
            Kind::Letter if run == 1 => TOKEN,
            Kind::Letter if c.is_ascii_uppercase() => 20,
            Kind::Letter if run > 12 => TOKEN / 2,
            // A vocabulary holds most words with a space before them, and far fewer without.
            Kind::Letter if run > 6 || (run > 4 && lead != ' ') => TOKEN / 4,
            Kind::Letter => 0,
            Kind::Digit if run == 1 && lead == ' ' => 2 * TOKEN,
            Kind::Digit if run % 3 == 1 => TOKEN,
            Kind::Digit => 0,
            Kind::Space if run == 2 || run % 16 == 0 => TOKEN,
            Kind::Space => 0,
            Kind::Break if run == 1 && kind(lead) == Kind::Punctuation => TOKEN / 4,
            Kind::Break if run % 4 == 1 => TOKEN,
            Kind::Break => 0,
            Kind::Punctuation if run == 1 => TOKEN,
            // Short runs, such as `":"`, are mostly one token.
            Kind::Punctuation if run <= 3 => 15,
            Kind::Punctuation => TOKEN / 2,
            Kind::Other => beyond_ascii(c),
        };
        before = c;
    }
    cost.div_ceil(TOKEN).max(usize::from(!text.is_empty()))
}

#[derive(PartialEq)]
enum Kind {
    Letter,
    Digit,
    Space,
    Break,
    Punctuation,
    Other,
}

fn kind(c: char) -> Kind {
    match c {
        'a'..='z' | 'A'..='Z' => Kind::Letter,
        '0'..='9' => Kind::Digit,
        ' ' => Kind::Space,
        '\n' | '\r' | '\t' => Kind::Break,
        _ if c.is_ascii() => Kind::Punctuation,
        _ => Kind::Other,
    }
}

/// `cl100k_base` sets these figures: it spends up to twice what `o200k_base` does outside English.
fn beyond_ascii(c: char) -> usize {
    match c {
        '\u{400}'..='\u{4ff}' => 60,                              // Cyrillic
        '\u{2000}'..='\u{206f}' | '\u{ff00}'..='\u{ff20}' => 110, // punctuation
        '\u{3000}'..='\u{30ff}' => 100,                           // CJK punctuation, kana
        '\u{4e00}'..='\u{9fff}' => 160,                           // ideographs
        '\u{ac00}'..='\u{d7af}' => 140,                           // Hangul
        '\u{900}'..='\u{97f}' | '\u{e00}'..='\u{e7f}' => 130,     // Devanagari, Thai
        _ => [0, 0, 120, 220, 300][c.len_utf8()],
    }
}

#[cfg(test)]
mod tests {
    use super::estimate;

    #[test]
    fn only_empty_text_is_free() {
        assert_eq!(estimate(""), 0);
        for text in [" ", "\n", "a", "語", "🎵"] {
            assert!(estimate(text) > 0, "{text:?}");
        }
    }

    #[test]
    fn short_words_take_in_their_spaces() {
        assert_eq!(estimate("Play the next song."), 5);
    }

    #[test]
    fn more_text_never_costs_less() {
        let text = "Use /queue_show or getURL  (page 1234):\n\n播放 🎵";
        let costs = Vec::from_iter(text.char_indices().map(|(end, _)| estimate(&text[..end])));
        assert!(costs.is_sorted(), "{costs:?}");
    }
}
