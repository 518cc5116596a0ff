//! Settings from files, merged and reloaded.
#![cfg(feature = "yaml")]

use crate::{assert_omits, assert_says, member};
use selfknow::{Bot, Entry, Param, ParamKind, Problems, Settings};

const ATTACHMENTS: &str = "\
attachments:
  enabled: true
  max_download_bytes: 1048576   # 1 MiB
  pdf:
    enabled: true
    max_pages: 7
  embeds:
    enabled: false
";
const MEMORY: &str = "short_term_limit: 15\nvector_store:\n  top_k: 4\n";

fn load(files: &[(&str, &[u8])]) -> Result<Settings, Problems> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    Settings::load(files.iter().map(|(name, _)| folder.path().join(name)))
}

fn bot(files: &[(&str, &[u8])]) -> Result<Bot, Problems> {
    let pages = Param::new("max_pages", ParamKind::Integer, "Pages read.").with_range(1..);
    let pdf = Entry::attachment("pdf", "PDFs ({max_pages} pages)")
        .with_mime(["application/pdf"])
        .with_param(pages.with_default(20));
    Bot::builder().entry(pdf).settings(load(files)?).build()
}

fn about(files: &[(&str, &[u8])]) -> String {
    bot(files).unwrap().view(&member()).about()
}

#[test]
fn the_two_common_files_work_as_they_are() {
    let files = [("attachments.yaml", ATTACHMENTS.as_bytes()), ("memory.yaml", MEMORY.as_bytes())];
    assert_says(about(&files), &["last 15 messages", "1 MiB", "7 pages", "replies and reactions."]);
    assert_eq!(bot(&files).unwrap().warnings(), []);
}

#[test]
fn a_later_file_wins_key_by_key() {
    let later = b"attachments: {pdf: {max_pages: 9}}";
    assert_says(about(&[("a", ATTACHMENTS.as_bytes()), ("b", later)]), &["1 MiB", "9 pages"]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = about(&[("a", ATTACHMENTS.as_bytes())]);
    for saved in [
        format!("\u{feff}{ATTACHMENTS}"),
        ATTACHMENTS.replace('\n', "\r\n"),
        ATTACHMENTS.replace('\n', "  \n\n"),
        ATTACHMENTS.to_uppercase(),
        format!("---\n{ATTACHMENTS}---\n"),
        format!("{ATTACHMENTS}timeout: .inf\n"),
        ATTACHMENTS.replace("  embeds:\n    enabled", "attachments.embeds.enabled"),
    ] {
        assert_eq!(about(&[("a", saved.as_bytes())]), clean, "{saved:?}");
    }
    assert_eq!(about(&[("a", b""), ("b", b"# nothing\n")]), about(&[]));
}

#[test]
fn an_anchor_is_used_any_number_of_times_but_cannot_explode() {
    let uses: String = (0..200).map(|n| format!("key{n}: *limit\n")).collect();
    let text = format!("first: &limit 15\n{uses}short_term_limit: *limit\n");
    assert_says(about(&[("a", text.as_bytes())]), &["last 15 messages"]);

    let doubling: String =
        (1..40).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}]\n", m = n - 1)).collect();
    let problems = load(&[("a.yaml", format!("a0: &a0 x\n{doubling}").as_bytes())]).unwrap_err();
    assert_says(problems, &["a.yaml", "is not valid YAML settings"]);
}

#[test]
fn an_unknown_key_warns_with_the_nearest() {
    let bot = bot(&[("a.yaml", b"attachments:\n  pdf:\n    max_page: 3\n")]).unwrap();
    assert_says(&bot.warnings()[0], &["a.yaml", "max_page", "did you mean `max_pages`?"]);
}

#[test]
fn elsewhere_only_a_near_miss_warns() {
    let text = b"short_term_limt: 7\nlong_term_limit: 9\nhistory: {reaction: no, days: 3}";
    let warnings = bot(&[("a.yaml", text)]).unwrap().warnings();
    assert_eq!(warnings.len(), 2, "{warnings:?}");
    assert_says(format!("{warnings:?}"), &["mean `short_term_limit`?", "mean `reactions`?"]);
}

#[test]
fn a_repeated_key_is_told_in_an_operators_words() {
    let problems = bot(&[("a.yaml", b"a: 1\na: 2")]).unwrap_err();
    assert_says(&problems, &["a.yaml:2", "duplicate"]);
    assert_omits(&problems, &["Policy"]);
}

#[test]
fn a_fault_names_the_file_and_the_key() {
    for (text, phrase) in [
        (&b"attachments: {pdf: {max_pages: lots}}"[..], "`attachments.pdf.max_pages` must be"),
        (b"attachments: {pdf: {max_pages: 0}}", "`attachments.pdf.max_pages` must be"),
        (b"attachments: {pdf: false}", "`attachments.pdf` must be a section"),
        (b"attachments: {enabled: 3}", "`attachments.enabled` must be"),
        (b"short_term_limit: -1", "`short_term_limit` must be"),
        (b"a: 1\nb: [", "a.yaml:2"),
        (b"a:\xc2\xa01\nb: 2", "line 1 has a no-break space"),
        (b"- 1", "keys with values"),
        (b"\xff\xfea\0", "UTF-8"),
        (&[b'#'; (1 << 20) + 1], "1 MiB"),
    ] {
        assert_says(bot(&[("a.yaml", text)]).unwrap_err(), &["a.yaml", phrase]);
    }
}

#[test]
fn a_failed_reload_keeps_the_old_settings() {
    let bot = bot(&[("a", MEMORY.as_bytes())]).unwrap();
    let bad = Settings::new().with("short_term_limit", 99).with("attachments.enabled", "maybe");
    bot.reload(bad).unwrap_err();
    assert_says(bot.view(&member()).about(), &["last 15 messages"]);
    bot.reload(Settings::new().with("attachments.enabled", false)).unwrap();
    assert_omits(bot.view(&member()).about(), &["15", "20 pages"]);
}

#[cfg(feature = "yaml")]
#[test]
fn a_file_that_is_empty_in_mid_save_or_pasted_with_odd_spaces_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bot.yaml");
    let load = |text: &str| {
        std::fs::write(&file, text).unwrap();
        Settings::load([&file])
    };
    let bot = selfknow::Bot::builder().settings(load("").unwrap()).build().unwrap();
    for text in ["\n", "short_term_limit: 5\n---\n"] {
        bot.reload(load(text).unwrap()).unwrap();
    }
    for text in ["", "\u{feff}", " \r\n", "# Limits\n", "---\n"] {
        crate::assert_says(bot.reload(load(text).unwrap()).unwrap_err(), &["bot.yaml", "is empty"]);
    }
    for space in ["\u{a0}\u{a0}", " \u{a0}", "\u{3000}", "  \u{200b}"] {
        let error = load(&format!("attachments:\n{space}enabled: false\n")).unwrap_err();
        crate::assert_says(error, &["bot.yaml:2", "\"enabled\"", "no-break"]);
    }
    let limit = || bot.view(&crate::member()).history_limit();
    assert_eq!(limit(), Some(5));
    bot.reload(load("{}").unwrap()).unwrap();
    assert_eq!(limit(), None);
}
