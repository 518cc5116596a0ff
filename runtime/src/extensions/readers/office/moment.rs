//! Dates and times, in the one way that cannot be misread, with any words that their cell shows.

use calamine::{ExcelDateTime, ExcelDateTimeType};

use super::marks::{beside, hidden};

pub(super) const DAY: f64 = 86_400.0;

/// `exact` alone, unless the cell shows words or nothing.
pub(super) fn worded(shown: &str, exact: String) -> String {
    let is_word = |it: &str| {
        it.chars().count() > 1 && !["am", "pm"].iter().any(|half| it.eq_ignore_ascii_case(half))
    };
    let has_words = shown.split(|it: char| !it.is_alphabetic()).any(is_word);
    match shown.trim() {
        "" => hidden(&exact),
        shown if has_words || !shown.contains(char::is_numeric) => beside(shown, &exact),
        _ => exact,
    }
}

/// A cell that shows no date. It may hold a time of day, a length of time, or a date all the same.
pub(super) fn timed(shown: &str, days: f64, is_1904: bool) -> String {
    let exact = clock(days * DAY);
    let first_number = |text: &str| {
        text.split(|it: char| !it.is_ascii_digit()).find_map(|it| it.parse::<u64>().ok())
    };
    match first_number(shown) {
        first if days < 1.0 || first.is_none() || first == first_number(&exact) => {
            worded(shown, exact)
        }
        Some(..60) if days > 366.0 => worded(shown, moment(days, is_1904)),
        _ => beside(shown.trim(), &exact),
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

/// Less than a day is a time alone.
pub(super) fn moment(days: f64, is_1904: bool) -> String {
    if days < 1.0 {
        return clock(days * DAY);
    }
    let time = ExcelDateTime::new(days, ExcelDateTimeType::DateTime, is_1904);
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match clock(days.fract() * DAY) {
        time if matches!(time.as_str(), "00:00:00" | "24:00:00") => date,
        time => format!("{date} {time}"),
    }
}
