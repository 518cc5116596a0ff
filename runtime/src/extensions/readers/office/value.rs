//! A cell's value as its number format shows it, with the exact value wherever that loses some of it.

use std::rc::Rc;

use ssfmt::ast::{DatePart, FormatPart, FormatType, Section};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::look::Look;
use super::marks::{around, beside, hidden};
use super::moment::{DAY, clock, moment, timed, worded};
use crate::text::clipped;

/// The serial number of the last day of the year 9999.
const LAST_DATE: f64 = 2_958_465.0;
/// Excel's own limit.
const MAX_CODE: usize = 255;
/// Above this, ssfmt can overflow as it seeks a fraction with no whole part.
const MAX_IMPROPER: f64 = 90.0;

/// Excel keeps about 250 in a workbook.
pub(super) const MAX_FORMATS: usize = 5000;

#[derive(Clone, Default)]
pub(super) struct CellStyle {
    pub(super) format: Rc<Format>,
    pub(super) look: Look,
    /// Its text spreads over the empty cells of such a style to its right, as if they were merged.
    pub(super) is_centred_across: bool,
}

#[derive(Default)]
pub(super) enum Format {
    #[default]
    Plain,
    Number(NumberFormat),
    /// Some are built in, and differ with the reader's language.
    Date(Option<NumberFormat>),
    /// A time of day, or a length of time.
    Time(NumberFormat),
    Unknown(String),
}

impl Format {
    /// One that a file names by its number alone.
    pub(super) fn built_in(id: u32) -> Self {
        match id {
            5..=8 | 42 | 44 => Self::Unknown("of the local currency".into()),
            14 | 22 | 27..=36 | 50..=58 | 71..=78 | 80 | 81 => Self::Date(None),
            _ => ssfmt::format_code_from_id(id).map_or(Self::Plain, Self::of),
        }
    }

    pub(super) fn of(code: &str) -> Self {
        let unknown = || Self::Unknown(clipped(code, 60));
        if ["", "@", "general"].iter().any(|it| code.trim().eq_ignore_ascii_case(it)) {
            return Self::Plain;
        } else if code.chars().nth(MAX_CODE).is_some() {
            return unknown();
        }
        let Ok(format) = NumberFormat::parse(&with_general_closed(code)) else { return unknown() };
        // Excel stops at milliseconds, and ssfmt overflows.
        let is_too_fine = |it: &Section| it.metadata.max_subsecond_precision > Some(3);
        let parts = || format.sections().iter().flat_map(|it| &it.parts);
        // ssfmt does not know the Japanese eras.
        if format.sections().iter().any(is_too_fine)
            || code.contains("gge") && parts().any(is_of_date)
        {
            Self::Date(None)
        } else if parts().any(is_of_date) {
            Self::Date(Some(format))
        } else if format.sections().iter().any(Section::has_date_parts) {
            Self::Time(format)
        } else {
            Self::Number(format)
        }
    }

    pub(super) fn show(&self, value: f64, is_1904: bool) -> String {
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        let shown = |format| spelled_out(format, value).format(value, &options);
        match self {
            // ssfmt counts in 64 bits, and a spreadsheet keeps fifteen digits.
            _ if !(0.0..1e15).contains(&value.abs()) => number(value),
            Self::Plain => number(value),
            Self::Unknown(code) => format!("{} [in the format {code}]", number(value)),
            Self::Number(format) => {
                let is_percent = format.sections().iter().any(|it| it.has_percent());
                let shown = spelled_out(format, value).format(past_half(format, value), &options);
                exactly(&shown, value, is_percent)
            }
            Self::Time(_) if !(0.0..=LAST_DATE).contains(&value) => clock(value * DAY),
            Self::Date(_) if !(0.0..LAST_DATE + 1.0).contains(&value) => number(value),
            // A rota shows a word, or nothing, for a day off.
            Self::Time(format) | Self::Date(Some(format))
                if value == 0.0 && !shown(format).contains(char::is_numeric) =>
            {
                exactly(&shown(format), value, false)
            }
            Self::Time(format) => timed(&shown(format), value, is_1904),
            Self::Date(Some(format)) if value <= LAST_DATE => {
                worded(&shown(format), moment(value, is_1904))
            }
            Self::Date(_) => moment(value, is_1904),
        }
    }

    pub(super) fn show_text(&self, text: String) -> String {
        let sections = match self {
            Self::Number(format) | Self::Date(Some(format)) | Self::Time(format) => {
                format.sections()
            }
            _ => &[],
        };
        let Some(last) = sections.last() else { return text };
        // The fourth section is for text, and so is a last one that has a place for it.
        let is_fourth = sections.len() == 4;
        let is_place = |part: &FormatPart| {
            *part == FormatPart::TextPlaceholder || is_fourth && *part == FormatPart::GeneralNumber
        };
        let mut sides = last.parts.split(is_place).map(literals);
        match (sides.next().unwrap_or_default(), sides.next()) {
            (before, Some(after)) => around(&before, &text, &after),
            (instead, None) if is_fourth => instead + &hidden(&text),
            _ => text,
        }
    }
}

fn is_of_date(part: &FormatPart) -> bool {
    use DatePart::{Hour, Hour2, Minute, Minute2, Second, Second2, SubSecond};
    matches!(part, FormatPart::DatePart(it) if !matches!(it, Hour | Hour2 | Minute | Minute2 | Second | Second2 | SubSecond(_)))
}

/// In binary, 1.255 is a little less than that, but a spreadsheet rounds it up.
fn past_half(format: &NumberFormat, value: f64) -> f64 {
    let has_conditions = format.sections().iter().any(|it| it.condition.is_some());
    let may_be_half = value.fract() != 0.0 && number(value).ends_with('5') && !has_conditions;
    if may_be_half { value * (1.0 + f64::EPSILON) } else { value }
}

fn literals(parts: &[FormatPart]) -> String {
    String::from_iter(parts.iter().map(|part| match part {
        FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => text,
        _ => "",
    }))
}

/// ssfmt drops a `General` that ends a section. An empty text after it changes nothing else.
fn with_general_closed(code: &str) -> String {
    let mut closed = code.to_owned();
    for (start, word) in code.to_ascii_lowercase().rmatch_indices("general") {
        closed.insert_str(start + word.len(), r#""""#);
    }
    closed
}

/// ssfmt rounds `General`, moves or drops what stands around it or around a fraction, and takes an
/// empty section for it.
fn spelled_out(format: &NumberFormat, value: f64) -> NumberFormat {
    let mut sections = format.sections().to_vec();
    let is_alone = sections.len() == 1;
    for (index, section) in sections.iter_mut().enumerate() {
        // The second section has its own way to show that a number is negative.
        let value = if index == 1 { value.abs() } else { value };
        let bare = Section {
            condition: None,
            color: None,
            parts: Vec::new(),
            metadata: section.metadata.clone(),
        };
        for part in &mut section.parts {
            *part = FormatPart::EscapedLiteral(match part {
                FormatPart::Fraction { integer_digits, .. }
                    if !integer_digits.is_empty() || value.abs() < MAX_IMPROPER =>
                {
                    let alone = Section { parts: vec![part.clone()], ..bare.clone() };
                    NumberFormat::from_sections(vec![alone])
                        .format(value, &FormatOptions::default())
                }
                FormatPart::Fraction { .. } | FormatPart::GeneralNumber => number(value),
                _ => continue,
            });
            section.metadata.format_type = FormatType::General;
        }
        if section.parts.is_empty() && !is_alone {
            section.parts.push(FormatPart::EscapedLiteral(String::new()));
        }
    }
    NumberFormat::from_sections(sections)
}

/// What a cell shows, and its value too unless that is what the digits say.
pub(super) fn exactly(shown: &str, value: f64, is_percent: bool) -> String {
    let (shown, value) = (
        shown.split_whitespace().collect::<Vec<_>>().join(" "),
        value * if is_percent { 100.0 } else { 1.0 },
    );
    let exact = number(value) + if is_percent { "%" } else { "" };
    let is_of_figure = |it: char| it.is_ascii_digit() || it == '.';
    let digits =
        shown.trim_end_matches(|it: char| !it.is_ascii_digit()).replace(|it| !is_of_figure(it), "");
    let is_same = digits.parse().is_ok_and(|it| number(it) == number(value.abs()));
    let has_sign = shown.contains(['-', '−', '(']);
    match shown.is_empty() {
        true => hidden(&exact),
        false if is_same && (value >= 0.0 || has_sign) && is_percent == shown.contains('%') => {
            shown
        }
        false => beside(&shown, &exact),
    }
}

/// To the fifteen digits that spreadsheets keep, so that 0.1 + 0.2 is 0.3.
pub(super) fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    match rounded == 0.0 || (1e-9..1e21).contains(&rounded.abs()) {
        true => rounded.to_string(),
        false => format!("{rounded:e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::Format;

    #[test]
    fn a_number_reads_as_it_is_shown_and_loses_nothing() {
        for (code, value, expected) in [
            ("#,##0.00", 1234.5, "1,234.50"),
            ("0.00", 2.34567, "2.35 [exactly 2.34567]"),
            ("0%", 0.075, "8% [exactly 7.5%]"),
            (r#"#,##0,"K""#, 5000.0, "5K [exactly 5000]"),
            ("0;[Red]0", -5.0, "5 [exactly -5]"),
            ("0;(0)", -5.0, "(5)"),
            (r#""Yes";;"No""#, 1.0, "Yes [exactly 1]"),
            (r#"# ?/16" in""#, -1.25, "-1 4/16 in [exactly -1.25]"),
            ("?/?", 3.5, "7/2 [exactly 3.5]"),
            ("# ?/?", 1.5, "1 1/2 [exactly 1.5]"),
            (r#""Room "General"#, 12.0, "Room 12"),
            (r#""General Lee "0"#, 12.0, "General Lee 12"),
            ("[Red]general", -0.123456789012345, "-0.123456789012345"),
            ("General;(General)", -2.5, "(2.5)"),
            ("[$€-407] 0", 3.0, "€ 3"),
            (";;;", 7.0, "[hidden: 7]"),
            ("0;;", -7.0, "[hidden: -7]"),
            ("0;-0;;@", 0.0, "[hidden: 0]"),
            ("dd/mm/yy", 46082.0, "2026-03-01"),
            ("dddd", 46082.0, "Sunday [exactly 2026-03-01]"),
            (r#"[$-411]ggge"年"m"月"d"日""#, 46082.0, "2026-03-01"),
            ("#.0", 0.5, ".5"),
            ("[h]:mm", 1.5, "36:00:00"),
            ("[h]:mm", 400.0, "9600:00:00"),
            ("[h]:mm", -1.5, "-36:00:00"),
            (r#"[h]:mm" overtime""#, 1.5, "36:00 overtime [exactly 36:00:00]"),
            ("hh:mm", 1.25, "06:00 [exactly 30:00:00]"),
            ("hh:mm", 46082.375, "2026-03-01 09:00:00"),
            ("h:mm AM/PM", 0.75, "18:00:00"),
            (r#"h:mm" UTC""#, 0.5, "12:00 UTC [exactly 12:00:00]"),
            (r#"hh:mm;;"Off""#, 0.0, "Off [exactly 0]"),
            (r#"[=0]"Shut";h:mm"#, 0.5, "12:00:00"),
            ("dd/mm/yy;;", 0.0, "[hidden: 0]"),
            (r#""by "d/m"#, 46082.0, "by 1/3 [exactly 2026-03-01]"),
            ("0.00", 1.255, "1.26 [exactly 1.255]"),
            ("0.00", -1.005, "-1.01 [exactly -1.005]"),
            ("0.000", 1.255, "1.255"),
        ] {
            assert_eq!(Format::of(code).show(value, false), expected, "{code}");
        }
        assert_eq!(
            Format::built_in(7).show(12.0, false),
            "12 [in the format of the local currency]"
        );
        assert_eq!(Format::built_in(14).show(1.0, true), "1904-01-02");
    }

    #[test]
    fn a_text_reads_as_it_is_shown_and_loses_nothing() {
        for (code, expected) in [
            ("0.00", "Ada"),
            (";;", "Ada"),
            (";;;@", "Ada"),
            ("0;0;0;General", "Ada"),
            ("0;0;0;_(@_)", "Ada"),
            (r#""Dr "@"#, "Dr Ada"),
            (";;;", "[hidden: Ada]"),
            (r#"0;0;0;"n/a""#, "n/a[hidden: Ada]"),
        ] {
            assert_eq!(Format::of(code).show_text("Ada".into()), expected, "{code}");
        }
    }

    #[test]
    fn no_code_crashes_and_every_value_is_shown() {
        let pieces = Vec::from_iter(
            r#"0 # ? . , % / E+ e- ; @ * _ \ " [ ] [h] [s] [>1] [$€-407] [Red] General y mm d h ss AM/PM .000 000000000000 B2 é 16 ??????????? 99999999999"#.split(' '),
        );
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let code =
                String::from_iter((0..rng.usize(1..9)).map(|_| pieces[rng.usize(..pieces.len())]));
            let value = (rng.f64() - 0.3) * 10_f64.powi(rng.i32(-20..20));
            for value in [value, value.round()] {
                assert_ne!(Format::of(&code).show(value, rng.bool()), "", "{code} {value}");
            }
        }
    }
}
