//! The forms in which keyboards other than an English one give the same signs.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// The ASCII sign for a full-width one, as Chinese, Japanese and Korean input methods type them.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

/// A name or a keyword as it is compared: narrow, in lower case, and with one kind of apostrophe.
pub(crate) fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let plain = text.chars().map(|c| if matches!(c, '’' | 'ʼ') { '\'' } else { narrow(c) });
    plain.collect::<String>().to_lowercase()
}

/// A number in ASCII, whatever script its digits were in.
pub(crate) fn ascii_number(text: &str) -> String {
    let is_digit = |c: char| c.general_category() == GeneralCategory::DecimalNumber;
    let ascii = |c: char| match c {
        '−' => '-',
        '٫' => '.',
        // Unicode keeps each script's digits together, from 0 to 9.
        _ if !c.is_ascii() && is_digit(c) => {
            let value = ('\0'..c).rev().take_while(|before| is_digit(*before)).count() % 10;
            char::from(b'0' + value as u8)
        }
        _ => narrow(c),
    };
    text.chars().map(ascii).collect()
}

/// The text without the white space at its ends, or the direction marks and byte order mark that
/// keyboards and editors put before it.
pub(crate) fn trimmed(text: &str) -> &str {
    let is_unseen = |c: char| c.is_whitespace() || c.general_category() == GeneralCategory::Format;
    text.trim_start_matches(is_unseen).trim_end()
}
