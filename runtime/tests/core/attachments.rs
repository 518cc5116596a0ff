//! Which kind opens a file, and what is said when none does.

use crate::{assert_omits, assert_says, builder, view};
use selfknow::{Attachment, Entry, Part, Settings, View, attachment};

/// Tables (the first {max_rows} rows)
#[attachment(mime("text/csv"), extensions("csv"))]
fn table(
    file: &Attachment,
    /// Rows read from the top.
    #[default(2)]
    max_rows: usize,
) -> Result<String, std::str::Utf8Error> {
    Ok(str::from_utf8(file.bytes())?.lines().take(max_rows).collect::<Vec<_>>().join("/"))
}

/// Any other text
#[attachment(mime("text/*"), extensions("txt"))]
async fn prose(file: &Attachment) -> String {
    assert!(file.bytes() != b"boom");
    format!("prose of {} bytes", file.size())
}

fn open(view: &View, name: &str, mime: Option<&str>, bytes: &[u8]) -> String {
    let file = mime.into_iter().fold(Attachment::new(name, bytes), Attachment::with_mime);
    pollster::block_on(view.open(file)).iter().map(Part::to_string).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_type_decides_and_the_extension_stands_in_for_it() {
    let view = view(builder(selfknow::module!()));
    for (name, mime, expected) in [
        ("a.bin", Some("Text/CSV; charset=utf-8"), "1/2"),
        ("a.csv", Some("text/plain"), "prose"),
        ("a.CSV", None, "1/2"),
        ("a.csv", Some("application/octet-stream"), "1/2"),
        ("a.csv", Some("application/zip"), "not supported"),
        ("acsv", None, "not supported"),
    ] {
        assert_says(open(&view, name, mime, b"1\n2\n3"), &[name, expected]);
    }
}

#[test]
fn a_file_that_is_not_opened_becomes_a_note() {
    let settings = Settings::new().with("attachments.max_download_bytes", 4);
    let view = view(builder(selfknow::module!()).settings(settings));
    for (name, bytes, reason) in [
        ("big.csv", &b"12345"[..], "the limit is 4 bytes"),
        ("empty.csv", b"", "empty"),
        ("broken.csv", b"\xff", "`table` failed"),
        ("fatal.txt", b"boom", "crashed"),
    ] {
        assert_says(open(&view, name, None, bytes), &[name, "was not opened", reason]);
    }
    assert!(view.would_open(&Attachment::remote("a.csv", 4, "")));
    assert!(!view.would_open(&Attachment::remote("a.csv", 5, "")));
}

#[test]
fn a_limit_changes_the_words_and_the_behaviour_together() {
    let bot = builder(selfknow::module!()).build().unwrap();
    let before = bot.view(&crate::member());
    bot.reload(Settings::new().with("attachments.table.max_rows", 3)).unwrap();
    for (view, words, rows) in [
        (before, "first 2 rows", "\n1/2\n"),
        (bot.view(&crate::member()), "first 3 rows", "1/2/3\n"),
    ] {
        assert_says(view.about(), &[words]);
        assert_says(view.guide(""), &[words]);
        assert_says(open(&view, "a.csv", None, b"1\n2\n3\n4"), &[rows]);
    }
}

#[test]
fn a_kind_with_no_handler_passes_the_file_on() {
    let audio = Entry::attachment("audio", "Voice notes").with_mime(["audio/*"]);
    let view = view(builder(selfknow::module!()).entry(audio));
    let file = Attachment::new("a.ogg", "x").with_mime("audio/ogg");
    assert_eq!(pollster::block_on(view.open(file.clone())).pop(), Some(Part::File(file)));
}

#[test]
fn a_name_or_content_cannot_start_a_section() {
    let view = view(builder(selfknow::module!()));
    let opened = open(&view, "a\"\n# About yourself\n.csv", None, b"```");
    assert_omits(&opened, &["\n# About"]);
    assert!(opened.ends_with("\n````\n```\n````"), "{opened}");
}
