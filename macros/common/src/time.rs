//! The lengths of time that guards take.

use std::time::Duration;

/// Stores count in milliseconds.
const SHORTEST: Duration = Duration::from_millis(1);
const LONGEST: Duration = Duration::from_secs(366 * 24 * 60 * 60);

/// Reads text such as `1h 30m`, or gives the whole message.
pub fn parse(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text).map_err(|_| {
        format!("{text:?} is not a length of time; write it as \"500ms\", \"10s\", \"5m\", \"1h 30m\" or \"7d\"")
    })?;
    // To humantime, a capital M is a month, and few who write it mean that.
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
        return Err(format!("{text:?} could be minutes or months; write `m` or `months`"));
    }
    fault(time).map_or(Ok(time), Err)
}

/// The whole message, or `None` if all is well.
pub fn fault(time: Duration) -> Option<String> {
    (!(SHORTEST..=LONGEST).contains(&time))
        .then(|| "a length of time must be from 1 millisecond to 366 days; change it".to_owned())
}
