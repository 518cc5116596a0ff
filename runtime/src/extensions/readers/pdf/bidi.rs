//! Arabic and Hebrew, which a PDF holds from left to right, in the order in which they are read.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

const BRACKETS: [[char; 2]; 4] = [['(', ')'], ['[', ']'], ['{', '}'], ['«', '»']];

pub(super) fn has_right_to_left(text: &str) -> bool {
    text.chars().any(|c| lean_of(c) > 0)
}

/// How many more letters run from the right than from the left.
pub(super) fn lean(text: &str) -> i64 {
    text.chars().map(lean_of).sum()
}

fn lean_of(c: char) -> i64 {
    match bidi_class(c) {
        BidiClass::R | BidiClass::AL => 1,
        BidiClass::L => -1,
        _ => 0,
    }
}

/// The letters that one glyph stands for come in the order of reading. Turned round here, they
/// come out right when the whole line is.
pub(super) fn page_order(glyph: String) -> String {
    if has_right_to_left(&glyph) {
        reordered(&glyph, true).map(|(c, _)| c).collect()
    } else {
        glyph
    }
}

/// Unicode's algorithm goes the other way, but is as near to its own inverse as anything can be.
pub(super) fn reading_order(line: String, from_right: bool) -> String {
    if !has_right_to_left(&line) {
        return line;
    }
    let mut chars: Vec<(char, bool)> = reordered(&line, from_right).collect();
    // Some programs name a mirrored bracket by its shape, and others by its meaning.
    for [open, close] in BRACKETS {
        let is_turned = |(c, turned): &&mut (char, bool)| *turned && [open, close].contains(c);
        let mut brackets: Vec<_> = chars.iter_mut().filter(is_turned).collect();
        if brackets.first().is_some_and(|it| it.0 == close)
            && brackets.last().is_some_and(|it| it.0 == open)
        {
            brackets.iter_mut().for_each(|it| it.0 = if it.0 == open { close } else { open });
        }
    }
    chars.into_iter().map(|(c, _)| c).collect()
}

/// Each character, and whether it is in a stretch that was turned round.
fn reordered(text: &str, from_right: bool) -> impl Iterator<Item = (char, bool)> {
    let base = if from_right { Level::rtl() } else { Level::ltr() };
    let levels = ParagraphBidiInfo::new(text, Some(base)).reordered_levels_per_char(0..text.len());
    let chars: Vec<char> = text.chars().collect();
    let order = ParagraphBidiInfo::reorder_visual(&levels);
    order.into_iter().filter_map(move |at| Some((*chars.get(at)?, levels.get(at)?.is_rtl())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_latin_words_keep_their_own_order() {
        assert_eq!(
            reading_order("Rust 2024 םע 12.50 ריחמ".into(), true),
            "מחיר 12.50 עם Rust 2024"
        );
        assert_eq!(reading_order("He said םולש twice".into(), false), "He said שלום twice");
    }

    #[test]
    fn brackets_open_first_however_they_are_named() {
        for line in ["(ןכ) םולש", ")ןכ( םולש"] {
            assert_eq!(reading_order(line.into(), true), "שלום (כן)");
        }
    }

    #[test]
    fn a_ligature_is_not_turned_round() {
        let line = ["م", "لا", "س"].map(|glyph| page_order(glyph.into())).concat();
        assert_eq!(reading_order(line, true), "سلام");
    }
}
