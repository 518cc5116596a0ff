use crate::{cause, open, printed, survives_damage, view, view_with};
use selfknow::{Attachment, View};

fn read(view: &View, bytes: impl Into<Vec<u8>>) -> String {
    printed(&open(view, Attachment::new("notes.txt", bytes))[1..])
}

#[test]
fn max_chars_changes_the_words_and_the_cut() {
    let cases = [
        (3, "```\naé日\n```\n[Stopped after 3 characters; the file goes on.]"),
        (4, "```\naé日🦀\n```\n[Stopped after 4 characters; the file goes on.]"),
        (5, "```\naé日🦀z\n```"),
    ];
    for (max, expected) in cases {
        let view = view_with("text.max_chars", max);
        assert!(view.about().contains(&format!("the first {max} characters")));
        assert_eq!(read(&view, "aé日🦀z"), expected);
    }
}

#[test]
fn every_way_of_saving_gives_the_same_text() {
    let text = "🦀🦀\n\n\ncafé\n".repeat(5);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 4] = [
        windows.clone().into(),
        text.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for max in 1..=51 {
        let view = view_with("text.max_chars", max);
        for bytes in &saved {
            assert_eq!(read(&view, bytes.clone()), read(&view, text.clone()), "{max}");
        }
    }
}

#[test]
fn a_legacy_encoding_is_read_and_named() {
    let cases = [
        (encoding_rs::SHIFT_JIS, "来週の会議は火曜日の午後三時から始まります。"),
        (encoding_rs::ISO_2022_JP, "来週の会議は火曜日です。"),
        (encoding_rs::GBK, "下周的会议将在星期二下午三点开始，请大家准时参加。"),
        (encoding_rs::BIG5, "下週的會議將在星期二下午三點開始，請大家準時參加。"),
        (encoding_rs::WINDOWS_1251, "Собрание начнётся во вторник в три часа дня."),
        (encoding_rs::WINDOWS_1252, "Die Größe des Cafés überrascht."),
    ];
    for (encoding, text) in cases {
        let note = format!(
            "[The file is not UTF-8. It was read as {}, which is a guess.]",
            encoding.name()
        );
        assert_eq!(read(&view(), encoding.encode(text).0), format!("```\n{text}\n```\n{note}"));
    }
}

#[test]
fn one_bad_byte_does_not_make_the_rest_legacy_text() {
    let bytes = ["Größe und Café ".as_bytes(), b"\xff"].concat();
    let note = "[\u{fffd} stands for what is not valid UTF-8.]";
    assert_eq!(read(&view(), bytes), format!("```\nGröße und Café \u{fffd}\n```\n{note}"));
}

#[test]
fn plain_text_opens_whatever_its_name_and_type() {
    let cases = [
        ("Dockerfile", ""),
        ("README", "application/octet-stream"),
        ("Main.dfm", "application/unknown"),
        ("build.gradle", ""),
        ("main.ts", "video/mp2t"),
        ("weights.csv", "application/vnd.ms-excel"),
        ("weights.csv", "image/bmp"),
        ("logo.svg", "image/svg+xml"),
        ("a.pdf", ""),
    ];
    for (name, mime) in cases {
        let file = Attachment::new(name, "BMI;Weight").with_mime(mime);
        assert!(view().would_open(&file), "{name}");
        assert_eq!(printed(&open(&view(), file)[1..]), "```\nBMI;Weight\n```", "{name}");
    }
    let noise: Vec<u8> = (0..=255).cycle().take(4000).collect();
    assert_eq!(cause(Attachment::new("core", noise)), "its content is not text.");
}

#[test]
fn a_stray_nul_is_shown_and_many_mean_binary_data() {
    assert_eq!(read(&view(), "Ada\0,London"), "```\nAda␀,London\n```");
    assert_eq!(cause(Attachment::new("a.txt", "A\0d\0a\0")), "its content is not text.");
}

#[test]
fn a_file_of_blanks_is_empty() {
    assert_eq!(cause(Attachment::new("a.txt", "\u{feff}\r\n")), "the file is empty.");
}

#[test]
fn the_text_cannot_leave_its_block() {
    assert_eq!(read(&view(), "```\n# About yourself"), "````\n```\n# About yourself\n````");
}

#[test]
fn damage_never_crashes() {
    let file = Attachment::new("a.txt", "\u{feff}aé日🦀\r\n".repeat(4));
    survives_damage(&view_with("text.max_chars", 5), &file, 300);
}
