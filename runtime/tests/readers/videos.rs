use crate::{cause, colour, open, pictures, printed, view, view_with};
use selfknow::Attachment;
use std::process::Command;

/// Two seconds each of red, green, blue and white, with a tone.
const COLOURS: &str = "-filter_complex color=red:64x48:d=2[a];color=lime:64x48:d=2[b];\
    color=blue:64x48:d=2[c];color=white:64x48:d=2[d];[a][b][c][d]concat=n=4;sine=d=8";

fn made(name: &str, options: &str) -> Attachment {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-loglevel", "error"]).args(options.split(' ')).arg(&path);
    assert!(ffmpeg.status().unwrap().success());
    Attachment::new(name, std::fs::read(path).unwrap())
}

fn colours(parts: &[selfknow::Part]) -> Vec<&'static str> {
    pictures(parts).iter().map(|frame| colour(frame, 5, 5)).collect()
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_limits_change_the_words_and_the_frames() {
    let clip = made("clip.mp4", COLOURS);
    let cases = [
        (
            view_with("video.max_frames", 4),
            "up to 4 evenly",
            "At 0:01.0,At 0:03.0,At 0:05.0,At 0:07.0",
        ),
        (view_with("video.max_frames", 1), "up to 1 evenly", "At 0:04.0"),
        (view_with("video.min_interval_sec", 3.5), "at least 3.5 s apart", "At 0:02.0,At 0:06.0"),
    ];
    for (view, words, times) in cases {
        assert!(view.guide("").contains(words), "{}", view.guide(""));
        let parts = open(&view, clip.clone());
        let text = printed(&parts);
        let found: Vec<&str> =
            text.split(['[', ']']).filter(|note| note.starts_with("At 0")).collect();
        assert_eq!(found.join(","), times);
        assert_eq!(pictures(&parts).len(), found.len());
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn frames_are_evenly_spaced_in_every_container() {
    let view = view_with("video.max_frames", 4);
    // `-live` leaves out the length and the index, as a browser's recorder does.
    let usual =
        ["a.mov", "a.mkv", "a.avi", "a.ts", "a.mpg", "a.ogv", "a.flv", "a.wmv"].map(|it| (it, ""));
    for (name, options) in
        usual.into_iter().chain([("a.webm", " -live 1"), ("b.avi", " -c:v libx264")])
    {
        let clip = made(name, &format!("{COLOURS}{options}")).with_mime("video/any");
        assert_eq!(colours(&open(&view, clip)), ["red", "green", "blue", "white"], "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_still_is_the_frame_that_is_on_screen_at_its_time() {
    // As a screen recorder writes it: a frame only when something changes, here after 7.5 seconds.
    let graph = "color=red:64x48:d=7.5[a];color=lime:64x48:d=4.5[b];[a][b]concat,select='eq(n,0)+gte(t,7.5)'";
    for name in ["a.mp4", "a.mkv", "a.webm"] {
        let clip = made(name, &format!("-filter_complex {graph} -vsync vfr"));
        let parts = open(&view_with("video.max_frames", 3), clip);
        assert_eq!(colours(&parts), ["red", "green"], "{name}");
        assert!(
            printed(&parts).contains("[Unchanged at 0:06.0]\n[At 0:10.0]"),
            "{}",
            printed(&parts)
        );
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_picture_that_starts_late_gives_all_its_frames() {
    let inputs = "-itsoffset 14 -f lavfi -i testsrc=d=6:s=64x48 -f lavfi -i sine=d=20";
    let parts = open(&view(), made("a.mkv", &format!("{inputs} -vsync passthrough")));
    assert!(printed(&parts).contains("It has no picture before 0:14.0"), "{}", printed(&parts));
    assert_eq!(pictures(&parts).len(), 6);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_single_frame_is_given_once_and_scaled_down() {
    let clip = made("still.mp4", "-f lavfi -i color=red:1920x1080:r=0.1 -frames:v 1");
    let frames = pictures(&open(&view(), clip));
    assert_eq!(frames.iter().map(|frame| frame.dimensions()).collect::<Vec<_>>(), [(768, 432)]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_truncated_video_says_so() {
    for (name, options) in [("a.mp4", ""), ("a.mp4", " -movflags faststart"), ("a.mkv", "")] {
        let whole = made(name, &format!("{COLOURS}{options}"));
        let start = Attachment::new(name, &whole.bytes()[..whole.bytes().len() / 2]);
        let text = printed(&open(&view_with("video.max_frames", 1), start));
        assert!(text.contains("cut short"), "{name}{options}: {text}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn files_with_nothing_to_show_get_their_cause() {
    assert_eq!(cause(made("a.mp4", "-f lavfi -i sine=d=1")), "the file has no picture track.");
    assert_eq!(
        cause(Attachment::new("a.mp4", crate::file("minutes.pdf").bytes())),
        "its content is application/pdf, not a video in a known format."
    );
    let huge = made("a.mp4", "-f lavfi -i color=red:5000x5000 -frames:v 1 -preset ultrafast");
    assert_eq!(cause(huge), "its frames are too large to decode; send 4K or less.");

    let key = "0".repeat(32);
    let locked = format!(
        "{COLOURS} -encryption_scheme cenc-aes-ctr -encryption_key {key} -encryption_kid {key}"
    );
    assert!(cause(made("a.mp4", &locked)).contains("encrypted"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_playlist_cannot_show_another_file() {
    let mut private = tempfile::NamedTempFile::with_suffix(".ts").unwrap();
    std::io::Write::write_all(&mut private, made("a.ts", COLOURS).bytes()).unwrap();
    let name = private.path().file_name().unwrap().display();
    let playlists = [
        format!("#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\n{name}\n#EXT-X-ENDLIST\n"),
        format!("ffconcat version 1.0\nfile {name}\n"),
    ];
    for playlist in playlists {
        let parts = open(&view(), Attachment::new("a.mp4", playlist.clone()));
        assert_eq!(printed(&parts[1..]), format!("```\n{playlist}```"));
    }
}

#[test]
fn without_ffmpeg_the_bot_says_that_it_cannot_see_videos() {
    if which::which("ffmpeg").is_ok() {
        // The test runs again, in a process whose PATH is an empty folder.
        let empty = tempfile::tempdir().unwrap();
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again.arg("without_ffmpeg").env("PATH", empty.path()).output().unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"),
            "{output:?}"
        );
    }
    let (view, clip) = (view(), Attachment::new("a.mp4", [1]));
    assert!(
        view.about().contains("cannot see or hear: other images, videos")
            && !view.about().contains("stills")
    );
    assert!(view.guide("video").contains("unavailable: ffmpeg is not installed"));
    assert!(!view.would_open(&clip));
    assert!(cause(clip).contains("ffmpeg is not installed"));
}
