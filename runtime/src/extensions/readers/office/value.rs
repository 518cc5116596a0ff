//! A cell's value as its number format shows it, with the exact value wherever that loses some of it.

use std::rc::Rc;

use calamine::{ExcelDateTime, ExcelDateTimeType};
use ssfmt::ast::{FormatPart, FormatType, Section};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::look::Look;
use super::marks::{around, hidden};
use crate::text::clipped;

/// The serial number of the year 10000.
const END_OF_DATES: f64 = 2_958_466.0;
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
}

#[derive(Default)]
pub(super) enum Format {
    #[default]
    Plain,
    Number(NumberFormat),
    /// A date or a time. Some are built in, and differ with the reader's language.
    Moment(Option<NumberFormat>),
    Duration,
    Unknown(String),
}

impl Format {
    /// One that a file names by its number alone.
    pub(super) fn built_in(id: u32) -> Self {
        match id {
            14 | 22 | 27..=36 | 50..=58 | 71..=78 | 80 | 81 => Self::Moment(None),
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
        match format.sections().first() {
            Some(it) if it.metadata.has_elapsed_time => Self::Duration,
            _ if format.sections().iter().any(is_too_fine) => Self::Moment(None),
            // ssfmt does not know the Japanese eras.
            _ if code.contains("gge") && format.is_date_format() => Self::Moment(None),
            _ if format.is_date_format() => Self::Moment(Some(format)),
            _ => Self::Number(format),
        }
    }

    pub(super) fn show(&self, value: f64, is_1904: bool) -> String {
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        match self {
            // ssfmt counts in 64 bits, and a spreadsheet keeps fifteen digits.
            _ if !(0.0..1e15).contains(&value.abs()) => number(value),
            Self::Plain => number(value),
            Self::Unknown(code) => format!("{} [in the format {code}]", number(value)),
            Self::Number(format) => {
                let is_percent = format.sections().iter().any(|it| it.has_percent());
                exactly(&spelled_out(format, value).format(value, &options), value, is_percent)
            }
            Self::Duration => clock(value * 86_400.0),
            Self::Moment(_) if (0.0..1.0).contains(&value) => clock(value * 86_400.0),
            Self::Moment(_) if !(0.0..END_OF_DATES).contains(&value) => number(value),
            Self::Moment(format) => {
                let shown = format.as_ref().map(|it| it.format(value, &options));
                dated(&shown.unwrap_or_default(), moment(value, is_1904))
            }
        }
    }

    pub(super) fn show_text(&self, text: String) -> String {
        let sections = match self {
            Self::Number(format) | Self::Moment(Some(format)) => format.sections(),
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
        false => format!("{shown} [exactly {exact}]"),
    }
}

/// A date in digits is written in the one way that cannot be misread. One in words keeps them too.
pub(super) fn dated(shown: &str, exact: String) -> String {
    let has_words =
        shown.split(|it: char| !it.is_alphabetic()).any(|word| word.chars().count() > 2);
    if has_words { format!("{} [exactly {exact}]", shown.trim()) } else { exact }
}

/// To the fifteen digits that spreadsheets keep, so that 0.1 + 0.2 is 0.3.
pub(super) fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    match rounded == 0.0 || (1e-9..1e21).contains(&rounded.abs()) {
        true => rounded.to_string(),
        false => format!("{rounded:e}"),
    }
}

pub(super) fn iso_date(time: &str) -> String {
    time.trim_end_matches("T00:00:00").replacen('T', " ", 1)
}

/// Hours, minutes and seconds. The hours go on past a day.
pub(super) fn clock(seconds: f64) -> String {
    let sign = if seconds < 0.0 { "-" } else { "" };
    let millis = (seconds.abs() * 1000.0).round() as u64;
    let (hours, minutes, whole) = (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
    let fraction =
        if millis.is_multiple_of(1000) { String::new() } else { format!(".{:03}", millis % 1000) };
    format!("{sign}{hours:02}:{minutes:02}:{whole:02}{fraction}")
}

fn moment(days: f64, is_1904: bool) -> String {
    let time = ExcelDateTime::new(days, ExcelDateTimeType::DateTime, is_1904);
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match clock(days.fract() * 86_400.0) {
        time if matches!(time.as_str(), "00:00:00" | "24:00:00") => date,
        time => format!("{date} {time}"),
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
        ] {
            assert_eq!(Format::of(code).show(value, false), expected, "{code}");
        }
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
