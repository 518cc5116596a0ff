//! Running ffmpeg on one file, and on nothing else.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempPath};

/// Containers that hold their own pictures. ffmpeg also knows playlists and scripts (HLS, DASH,
/// concat), through which an upload could show the host's other files.
const CONTAINERS: &str = "mov,matroska,avi,mpeg,mpegts,ogg,flv,asf";
/// 4K in either orientation, with room for a decoder's padding.
const MAX_PIXELS: u64 = 4096 * 2400;
const MAX_ALLOCATION: u64 = 128 << 20;
/// Square pixels, and at most 768 of them on the longer side.
const SCALE: &str = "scale='max(1,iw*sar*min(1,768/max(iw*sar,ih)))':\
                     'max(1,ih*min(1,768/max(iw*sar,ih)))',setsar=1";
/// The first video stream that is not cover art.
const PICTURE_TRACK: &str = "0:V:0";
/// Seconds by which rounding may move a frame's time.
const HAIR: f64 = 0.002;
/// Seconds by which the decoder's times may trail those of the packets, as they do in AVI.
const SLACK: f64 = 0.25;

#[derive(Debug)]
pub(super) enum Failure {
    Io(io::Error),
    TimedOut,
    NoPicture,
    TooLarge,
    Undecodable,
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Looks for the program without starting it, which would add to every bot's start-up.
pub(super) fn is_installed() -> bool {
    which::which("ffmpeg").is_ok()
}

/// What the packets of the picture track say. Times are in seconds.
pub(super) struct Track {
    /// When each frame comes on screen, in order. There is at least one.
    frames: Vec<f64>,
    pub(super) end: f64,
    pub(super) damaged: bool,
}

impl Track {
    /// Later than zero where the sound begins first.
    pub(super) fn start(&self) -> f64 {
        self.frame_at(0.0).max(0.0)
    }

    /// When the frame came that is on screen at this time. A screen recording keeps one for long.
    pub(super) fn frame_at(&self, time: f64) -> f64 {
        let later = self.frames.partition_point(|&frame| frame <= time + HAIR);
        self.frames.get(later.saturating_sub(1)).copied().unwrap_or(time)
    }
}

pub(super) struct Video {
    /// On disk because MP4 needs seeking; under a name of ours, with no extension.
    path: TempPath,
    deadline: Instant,
}

impl Video {
    pub(super) fn new(bytes: &[u8], time_limit: Duration) -> Result<Self, Failure> {
        let mut file = NamedTempFile::with_prefix("selfknow-")?;
        file.write_all(bytes)?;
        Ok(Self { path: file.into_temp_path(), deadline: Instant::now() + time_limit })
    }

    /// Lists the packets without decoding them. The header would be quicker, but a browser's
    /// recording has no length there, and that of a file cut short is wrong.
    pub(super) fn track(&self) -> Result<Track, Failure> {
        let output = self.ffmpeg(&[], &["-c", "copy", "-f", "framecrc"])?;
        let mut tick = 0.0;
        let (mut frames, mut end) = (Vec::new(), 0.0_f64);
        for line in BufReader::new(output.stdout).lines() {
            let line = line?;
            if let Some([numerator, denominator]) = numbers(&line, "#tb 0:", '/') {
                tick = numerator / denominator;
            } else if let Some([decoded_at, shown_at, shown_for]) = numbers(&line, "0,", ',') {
                // A time that the container lacks is listed as the least number there is.
                let at = shown_at.max(decoded_at) * tick;
                frames.push(at.max(-1.0));
                end = end.max(at + shown_for * tick);
            }
        }
        if frames.is_empty() {
            return Err(Failure::Undecodable);
        }
        frames.sort_by(f64::total_cmp);
        Ok(Track {
            frames,
            end,
            damaged: ["partial file", "ended prematurely", "orrupt"]
                .iter()
                .any(|sign| output.complaints.contains(sign)),
        })
    }

    /// The frame that comes on screen at this time, as a JPEG.
    pub(super) fn frame(&self, seconds: f64) -> Result<Vec<u8>, Failure> {
        let from = format!("{:.3}", (seconds - HAIR).max(0.0));
        let near = format!("trim=start={from}:end={:.3},{SCALE}", seconds.max(0.0) + SLACK);
        let next = format!("trim=start={from},{SCALE}");
        // With no index (MPEG-TS, a browser's recording) a jump can land past the frame. Decoding
        // from the start is slow but sure.
        let jump = ["-noaccurate_seek", "-ss", &from];
        for (input, filter) in [(&jump[..], &near), (&[], &next)] {
            let still = ["-frames:v", "1", "-vf", filter, "-q:v", "4", "-f", "mjpeg"];
            let mut jpeg = Vec::new();
            match self.ffmpeg(input, &still) {
                Ok(mut output) => drop(output.stdout.read_to_end(&mut jpeg)?),
                Err(Failure::Undecodable) => {}
                Err(failure) => return Err(failure),
            }
            if !jpeg.is_empty() {
                return Ok(jpeg);
            }
        }
        Err(Failure::Undecodable)
    }

    fn ffmpeg(&self, input_options: &[&str], output_options: &[&str]) -> Result<Output, Failure> {
        let mut command = Command::new("ffmpeg");
        command
            .args(["-nostdin", "-loglevel", "error", "-filter_threads", "1"])
            .args(["-max_alloc", &MAX_ALLOCATION.to_string()])
            .args(["-protocol_whitelist", "file"])
            .args(["-format_whitelist", CONTAINERS, "-max_streams", "32"])
            .args(["-threads", "1", "-max_pixels", &MAX_PIXELS.to_string()])
            // The same times in every run, counted as a player counts them.
            .args(["-copyts", "-start_at_zero"])
            .args(input_options)
            .arg("-i")
            .arg(&self.path)
            .args(["-map", PICTURE_TRACK, "-threads", "1"])
            .args(output_options)
            .arg("pipe:1");
        let output = run(&mut command, self.deadline)?;
        if output.complaints.contains("max pixel count") {
            Err(Failure::TooLarge)
        } else if output.succeeded {
            Ok(output)
        } else if output.complaints.contains("matches no streams") {
            Err(Failure::NoPicture)
        } else {
            Err(Failure::Undecodable)
        }
    }
}

/// The first `N` numbers that follow `prefix`.
fn numbers<const N: usize>(line: &str, prefix: &str, separator: char) -> Option<[f64; N]> {
    let fields = line.strip_prefix(prefix)?.split(separator).take(N);
    let numbers: Option<Vec<f64>> = fields.map(|field| field.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

struct Output {
    succeeded: bool,
    stdout: File,
    /// The start of stderr. Never shown: it holds the host's paths and the file's own words.
    complaints: String,
}

/// Runs a program to its end, or kills it at the deadline. It writes to files, which cannot
/// fill up and block it as pipes do.
fn run(command: &mut Command, deadline: Instant) -> Result<Output, Failure> {
    let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if Instant::now() >= deadline {
            child.kill()?;
            child.wait()?;
            return Err(Failure::TimedOut);
        }
        thread::sleep(Duration::from_millis(5));
    };
    stdout.rewind()?;
    stderr.rewind()?;
    let mut complaints = Vec::new();
    stderr.take(64 << 10).read_to_end(&mut complaints)?;
    Ok(Output {
        succeeded: status.success(),
        stdout,
        complaints: String::from_utf8_lossy(&complaints).into_owned(),
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_outlasts_the_deadline_is_killed() {
        let outcome = run(Command::new("sleep").arg("600"), Instant::now());
        assert!(matches!(outcome, Err(Failure::TimedOut)));
    }
}
