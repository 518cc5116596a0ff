//! Fonts that draw other signs than their characters name.

const UNKNOWN: &str = "[symbol]";

/// Runs of signs, each with the code of its first.
type Table = &'static [(u32, &'static str)];

const SYMBOL: Table = &[
    (0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    (0x60, "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
    (0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"),
    (0xF1, "⟩∫"),
];

const WINGDINGS: Table = &[
    (0x20, " ✏✂✁"),
    (0x28, "☎✆✉✉"),
    (0x43, "👍👎☜☞☝☟✋☺😐☹"),
    (0x6C, "●○■☐☐☐☐⬧⧫◆❖⬥☒"),
    (0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    (0x9E, "·•▪○○○◉◎○▪☐"),
    (0xAB, "★"),
    (0xD8, "➢"),
    (0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⇔⇕"),
    (0xFB, "✗✓☒☑"),
];

const WINGDINGS_2: Table = &[(0x20, " "), (0x4F, "✗✓☒☑☒☒"), (0x97, "•"), (0xA3, "☐")];
const WEBDINGS: Table = &[(0x20, " "), (0x61, "✓"), (0x63, "☐"), (0x72, "✗")];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Font(Table);

impl Font {
    /// `None` for a font of letters.
    pub(super) fn named(name: &str) -> Option<Self> {
        let tables = [
            ("Symbol", SYMBOL),
            ("Wingdings", WINGDINGS),
            ("Wingdings 2", WINGDINGS_2),
            ("Wingdings 3", &[(0x20, " ")]),
            ("Webdings", WEBDINGS),
        ];
        tables
            .into_iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, table)| Self(table))
    }

    fn sign(self, code: u32) -> Option<char> {
        let (first, signs) = self.0.iter().rfind(|(first, _)| *first <= code)?;
        signs.chars().nth((code - first) as usize)
    }
}

/// Such a font's codes are saved as they are, or moved into the private range.
pub(super) fn read(text: &str, font: Option<Font>, for_private: Option<Font>) -> String {
    let mut read = String::with_capacity(text.len());
    for letter in text.chars() {
        let sign = match (u32::from(letter), font) {
            (code @ 0xF000..=0xF0FF, _) => {
                for_private.or(font).and_then(|it| it.sign(code - 0xF000))
            }
            (code @ 0x20..=0xFF, Some(font)) => font.sign(code),
            _ => Some(letter),
        };
        match sign {
            Some(sign) => read.push(sign),
            None => read += UNKNOWN,
        }
    }
    read
}

/// A list's own mark, or a dash for one that is a mere dot.
pub(super) fn bullet(sign: &str) -> String {
    let is_plain = sign == UNKNOWN || "•·●○o▪■◦‣⁃–—-*⬧⧫◆❖⬥➢".contains(sign.trim());
    if is_plain { "-".into() } else { sign.trim().into() }
}

#[test]
fn each_run_of_a_table_ends_at_its_code() {
    let read = |text, font| read(text, Font::named(font), None);
    assert_eq!(read("_~\u{A3}\u{E5}\u{F0F2}", "symbol"), "_∼≤∑∫");
    assert_eq!(read("Lx\u{95}\u{E8}\u{F4}þ1", "Wingdings"), "☹☒❿→⇕☑[symbol]");
    assert_eq!(read("x\u{F078}", "Arial"), "x[symbol]");
}
