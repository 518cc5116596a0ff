//! The day and the hour, which a model cannot work out from a timestamp.

use super::Turn;
use crate::text::quoted;
use std::fmt::Write;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// From 1 January 1970.
const DAYS: [&str; 7] =
    ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"];

impl Turn {
    /// `sent` is the time of the message that is being answered. A small model repeats a line that
    /// reads as a statement, and passes over one that reads as a label of the message.
    pub(super) fn clock(&self, sent: SystemTime) -> Option<String> {
        let utc = sent.duration_since(UNIX_EPOCH).ok()?.as_secs();
        let own = self.view.caller().time_zone().map(|zone| ("the person's", zone));
        let zone =
            own.or(self.view.settings().time_zone.as_deref().map(|zone| ("this chat's", zone)));
        let rest = match zone.map(|(whose, zone)| (whose, quoted(zone), offset(zone))) {
            None => "from an unknown time zone".to_owned(),
            Some((whose, zone, None)) => format!("from {whose} time zone {zone}"),
            Some((whose, zone, Some(offset))) => {
                let (day, date, hour) = calendar(utc.checked_add_signed(offset)?)?;
                format!("which is {day} {date} {hour} in {whose} time zone {zone}")
            }
        };
        let (day, _, hour) = calendar(utc)?;
        Some(format!("[Sent on a {day} at {hour} UTC, {rest}]"))
    }
}

/// The weekday, the date and the hour. humantime takes the years up to 9999.
fn calendar(seconds: u64) -> Option<(&'static str, String, String)> {
    let (mut text, time) = (String::new(), UNIX_EPOCH.checked_add(Duration::from_secs(seconds))?);
    write!(text, "{}", humantime::format_rfc3339_seconds(time)).ok()?;
    let day = DAYS[(seconds / 86_400 % 7) as usize];
    Some((day, text.get(..10)?.to_owned(), text.get(11..16)?.to_owned()))
}

/// The seconds in `+02:00`, `-0530` or `UTC+2`. A zone's name would take a database of all zones.
fn offset(zone: &str) -> Option<i64> {
    let zone = zone.replace('−', "-").replace(' ', "").to_uppercase();
    let signed = zone.trim_start_matches("UTC").trim_start_matches("GMT");
    let (sign, digits) = signed
        .strip_prefix('+')
        .map(|it| (1, it))
        .or(signed.strip_prefix('-').map(|it| (-1, it)))?;
    let unparted =
        || digits.split_at_checked(2).filter(|_| digits.len() == 4).unwrap_or((digits, "0"));
    let (hours, minutes) = digits.split_once(':').unwrap_or_else(unparted);
    let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
    (hours <= 14 && minutes < 60)
        .then(|| sign * (i64::from(hours) * 3600 + i64::from(minutes) * 60))
}
