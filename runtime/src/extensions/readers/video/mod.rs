//! Videos, as evenly spaced still frames.

mod ffmpeg;

use std::time::Duration;

use self::ffmpeg::{Failure, Video};
use super::unreadable::Unreadable;
use crate::{Attachment, Builder, Part, Reply, Switch};

/// For the whole file, however many frames are taken.
const TIME_LIMIT: Duration = Duration::from_secs(30);

impl Builder {
    /// Lets the bot open videos, as up to `attachments.video.max_frames` evenly spaced stills (6),
    /// no closer than `attachments.video.min_interval_sec` (1).
    ///
    /// This needs `ffmpeg` on the `PATH`. If it is not there at this call, the kind is switched
    /// off, and the About block says that the bot cannot see videos.
    ///
    /// It reads MP4, MOV, WebM, Matroska, AVI, MPEG, Ogg, FLV and WMV, and gives stills of at most
    /// 768 pixels a side. It refuses frames of over 4096 × 2400 pixels, and playlists, which could
    /// name other files. ffmpeg is stopped after 30 seconds for the whole file, and the frames
    /// taken by then are kept.
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().open_videos().build()?;
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    #[track_caller]
    pub fn open_videos(self) -> Self {
        let builder = super::with_reader(self, crate::module!());
        if ffmpeg::is_installed() {
            return builder;
        }
        builder.switch_off(Switch::attachment("video").because("ffmpeg is not installed"))
    }
}

/// Videos (up to {max_frames} evenly spaced still frames, at least {min_interval_sec} s apart; no
/// sound)
#[selfknow::attachment(
    mime("video/*"),
    extensions(
        "mp4", "m4v", "mov", "webm", "mkv", "avi", "mpg", "mpeg", "ogv", "flv", "wmv", "3gp"
    )
)]
fn video(
    file: &Attachment,
    /// The most frames taken.
    #[default(6)]
    #[range(min = 1)]
    max_frames: u32,
    /// The least time between two frames, in seconds. A short video gives fewer frames.
    #[default(1.0)]
    #[range(min = 0)]
    min_interval_sec: f64,
) -> Result<Reply, Unreadable> {
    let explain = |failure| explain(failure, file.bytes());
    let video = Video::new(file.bytes(), TIME_LIMIT).map_err(explain)?;
    let track = video.track().map_err(explain)?;

    let (start, length) = (track.start(), clock(track.end));
    let mut reply = Reply::default()
        .with_note(&format!("Stills from a video of length {length}, without its sound."));
    if start >= 1.0 {
        reply = reply.with_note(&format!("It has no picture before {}.", clock(start)));
    }
    let mut shown = None;
    for (taken, time) in moments(track.end - start, max_frames, min_interval_sec).enumerate() {
        // The frame is the one for the time as it is printed.
        let time = ((start + time) * 10.0).round() / 10.0;
        let (at, frame) = (clock(time), track.frame_at(time));
        if shown.replace(frame) == Some(frame) {
            reply = reply.with_note(&format!("Unchanged at {at}"));
            continue;
        }
        match video.frame(frame) {
            Ok(jpeg) => {
                reply =
                    reply.with_note(&format!("At {at}")).with_part(Part::image("image/jpeg", jpeg));
            }
            Err(failure) if taken == 0 => return Err(explain(failure)),
            Err(failure) => {
                return Ok(reply.with_note(&format!("Stopped at {at}: {}", explain(failure))));
            }
        }
    }
    if track.damaged {
        reply = reply
            .with_note("The video is damaged or cut short: this is the part that could be read.");
    }
    Ok(reply)
}

/// The middles of equal slices, which keeps clear of the black that many videos begin with.
fn moments(duration: f64, max_frames: u32, min_interval: f64) -> impl Iterator<Item = f64> {
    let count = ((duration / min_interval) as u32).min(max_frames).max(1);
    (0..count).map(move |slice| (f64::from(slice) + 0.5) * duration / f64::from(count))
}

fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

fn explain(failure: Failure, bytes: &[u8]) -> Unreadable {
    match failure {
        Failure::Io(error) => {
            Unreadable::new(format!("ffmpeg could not be run ({})", error.kind()))
        }
        Failure::TimedOut => {
            Unreadable::new(format!("decoding took more than {} seconds", TIME_LIMIT.as_secs()))
        }
        Failure::NoPicture => Unreadable::new("the file has no picture track"),
        Failure::TooLarge => Unreadable::new("its frames are too large to decode; send 4K or less"),
        Failure::Undecodable if infer::is_video(bytes) => {
            Unreadable::new("the video is damaged, cut short or encrypted")
        }
        Failure::Undecodable => Unreadable::not_a("a video in a known format", bytes),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_keep_to_both_limits() {
        let at = |duration, frames, gap| moments(duration, frames, gap).collect::<Vec<_>>();
        assert_eq!(at(8.0, 4, 1.0), [1.0, 3.0, 5.0, 7.0]);
        assert_eq!(at(8.0, 4, 3.0), [2.0, 6.0]);
        assert_eq!(at(8.0, 2, 0.0), [2.0, 6.0]);
        assert_eq!(at(0.5, 4, 1.0), [0.25]);
        assert_eq!(at(0.0, 4, 0.0), [0.0]);
    }

    #[test]
    fn the_clock_carries_into_minutes() {
        assert_eq!(clock(59.96), "1:00.0");
        assert_eq!(clock(3725.25), "62:05.3");
    }
}
