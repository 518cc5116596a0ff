//! A cell's value as text. Numbers keep all their digits, whatever the sheet rounds them to.

use calamine::{Data, ExcelDateTime};

/// The serial number of the year 10000.
const END_OF_DATES: f64 = 2_958_466.0;

/// What a number's format adds to its meaning.
#[derive(Clone, Default)]
pub(super) enum Unit {
    #[default]
    Plain,
    Percent,
    Money(String),
    /// Leading zeros up to this many digits, as in a postal code.
    Padded(usize),
}

impl Unit {
    /// The unit of a format such as `0.0%` or `#,##0.00 [$€-407]`.
    pub(super) fn of(format: &str) -> Self {
        let format = format.split(';').next().filter(|it| it.len() < 256).unwrap_or_default();
        // In quotes or after a backslash, the sign is only printed and does not scale.
        if format.split('"').step_by(2).any(|bare| bare.replace("\\%", "").contains('%')) {
            return Self::Percent;
        }
        let sign = match format.split_once("[$") {
            Some((_, rest)) => rest.split(['-', ']']).next(),
            None => format.matches(['$', '€', '£', '¥', '₹', '₩', '₽']).next(),
        };
        match sign.filter(|sign| !sign.is_empty()) {
            Some(sign) => Self::Money(sign.to_owned()),
            None if format.bytes().all(|it| it == b'0') => Self::Padded(format.len()),
            None => Self::Plain,
        }
    }

    pub(super) fn show(&self, value: f64) -> String {
        match self {
            Self::Percent => number(value * 100.0) + "%",
            Self::Money(sign) => format!("{} {sign}", number(value)),
            Self::Padded(width) if value >= 0.0 && value.fract() == 0.0 => {
                format!("{:0>width$}", number(value))
            }
            Self::Padded(_) | Self::Plain => number(value),
        }
    }
}

pub(super) fn shown(value: &Data, unit: &Unit) -> String {
    match value {
        Data::Int(whole) => unit.show(*whole as f64),
        Data::Float(value) => unit.show(*value),
        Data::Bool(is_true) => is_true.to_string().to_uppercase(),
        Data::DateTime(time) => moment(time),
        Data::DateTimeIso(time) => iso_date(time),
        other => other.to_string(),
    }
}

/// To the fifteen digits that spreadsheets keep, so that 0.1 + 0.2 is 0.3.
fn number(value: f64) -> String {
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

fn moment(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_duration() || (0.0..1.0).contains(&days) {
        return clock(days * 86_400.0);
    }
    if !(0.0..END_OF_DATES).contains(&days) {
        return number(days);
    }
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match clock(days.fract() * 86_400.0) {
        time if matches!(time.as_str(), "00:00:00" | "24:00:00") => date,
        time => format!("{date} {time}"),
    }
}
