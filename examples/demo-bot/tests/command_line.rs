//! The core subcommands and flags, on typed input and real files.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Checks the exit code, and that the phrase is on standard output, or on standard error alone.
#[track_caller]
fn expect(folder: &Path, line: &str, code: i32, phrase: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_demo-bot"));
    let output = command.args(line.split_whitespace()).current_dir(folder).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{line}\n{out}{err}");
    let found =
        if code == 0 { out.contains(phrase) } else { out.is_empty() && err.contains(phrase) };
    assert!(found, "{line}\n{out}{err}");
    out
}

#[test]
fn the_flags_decide_who_is_asking() {
    for (line, code, phrase) in [
        ("", 0, "# About yourself"),
        ("", 0, "`/play <query> [next]`"),
        ("guide make it louder", 0, "/volume"),
        ("run /play blue train next:true", 0, "Queued at place 1: blue train"),
        ("--dm run /play blue train", 1, "servers only"),
        ("run /ban @spammer", 1, "needs the Ban Members permission"),
        ("--as admin run /ban @spammer flooding", 0, "Banned spammer: flooding"),
        ("--permission ban_members run /ban @spammer", 0, "Banned"),
        ("--permission BAN_MEMBRS about", 2, "BAN_MEMBERS"),
        ("--role DJ run /stop", 1, "was not run. Answer `y` at a terminal, or add `--yes`."),
        ("--role DJ call stop_music --yes", 0, "Songs removed: 3."),
        ("--role DJ run /stop --yes --role Guest", 0, "Songs removed: 3."),
        ("--role Guest run /stop --yes --role DJ", 0, "Songs removed: 3."),
        (r#"call set_volume {"percent":"70"}"#, 0, "Volume is 70%"),
        (r#"call set_volume {"percent":101}"#, 1, "0 to 100"),
        ("call skip_sogn", 1, "did you mean `skip_song`?"),
        ("check", 0, "No problems found."),
        ("manifest", 0, "\"version\": 1"),
    ] {
        expect(Path::new("."), line, code, phrase);
    }
}

#[test]
fn it_answers_in_japanese_and_traditional_chinese() {
    for (line, code, phrase) in [
        ("--locale ja guide 音量", 0, "`/音量 <パーセント>`: 音楽の音量を設定します。"),
        ("--locale ja run /ban @spammer", 1, "「メンバーをBAN」の権限が必要です"),
        ("--locale ja-JP run /音量 70", 0, "音量を50%から70%にしました。"),
        ("--locale zh_tw run /重複 單曲", 0, "重複播放這首歌。"),
        ("--locale zh-Hant guide 大聲", 0, "設定音樂的音量。"),
        ("--locale ja about", 0, "set_volume (/音量)"),
    ] {
        expect(Path::new("."), line, code, phrase);
    }
}

#[test]
fn each_reply_is_translated() {
    let sources =
        fs::read_dir("src").unwrap().flat_map(|it| fs::read_to_string(it.unwrap().path()));
    let code: String = sources.collect();
    let calls = code.split("say!(").skip(1);
    let replies: Vec<_> = calls.map(|call| call.split('"').nth(1).unwrap()).collect();
    assert!(replies.len() > 30);
    for locale in ["ja", "zh_TW"] {
        let file = fs::read_to_string(format!("po/replies.{locale}.po")).unwrap();
        for reply in &replies {
            assert!(file.contains(&format!("msgid \"{reply}\"")), "{locale}: {reply}");
        }
    }
}

#[test]
fn files_and_settings_are_read() {
    let temp = tempfile::tempdir().unwrap();
    let cue = |n| format!("{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\nLine {n}\r\n\r\n");
    for (name, text) in [
        ("film.srt", cue(1) + &cue(2)),
        ("notes.txt", "milk\neggs\n".into()),
        ("data.zip", "PK".into()),
        ("short.yaml", "attachments: {subtitles: {max_lines: 1}}".into()),
        ("bad.yaml", "attachments: {subtitles: {max_lines: few}}".into()),
        ("attachments.yaml", include_str!("../settings/attachments.yaml").into()),
        ("memory.yaml", include_str!("../settings/memory.yaml").into()),
    ] {
        fs::write(temp.path().join(name), text).unwrap();
    }
    for (line, code, phrase) in [
        ("open film.srt", 0, "Line 1\nLine 2"),
        ("--settings short.yaml open film.srt", 0, "Line 1\n[The rest was not read.]"),
        ("--settings memory.yaml about --settings attachments.yaml", 0, "last 30 messages"),
        ("--settings short.yaml about --settings attachments.yaml", 0, "first 50 spoken"),
        ("--settings bad.yaml about", 1, "bad.yaml: `attachments.subtitles.max_lines`"),
        ("open data.zip", 1, "not supported"),
        ("open absent.srt", 1, "absent.srt"),
        ("run /memory import --attach notes.txt", 0, "Notes saved: 2."),
    ] {
        expect(temp.path(), line, code, phrase);
    }
}

#[test]
fn stale_docs_fail_the_check() {
    let temp = tempfile::tempdir().unwrap();
    let docs = expect(temp.path(), "docs", 0, "/play");
    fs::write(temp.path().join("saved.md"), format!("\u{feff}{}", docs.replace('\n', "\r\n")))
        .unwrap();
    expect(temp.path(), "docs --check saved.md", 0, "");
    fs::write(temp.path().join("old.md"), docs.replace("/play", "/listen")).unwrap();
    expect(temp.path(), "docs --check old.md", 1, "is stale");
}

#[test]
fn a_stale_web_page_fails_the_check() {
    let temp = tempfile::tempdir().unwrap();
    let page = expect(temp.path(), "web --title Demo", 0, "<h1>Demo</h1>");
    assert!(page.len() < 150_000, "{}", page.len());
    fs::write(temp.path().join("saved.html"), format!("\u{feff}{}", page.replace('\n', "\r\n")))
        .unwrap();
    fs::write(temp.path().join("old.html"), page.replace("/play", "/listen")).unwrap();
    for (line, code, phrase) in [
        ("web --title Demo --check saved.html", 0, ""),
        ("web --title Demo --check old.html", 1, "is stale"),
        ("web --check saved.html", 1, "with `web` and the same flags"),
        ("web --check absent.html", 1, "absent.html"),
        ("web --accent blue", 1, "not an accent colour"),
        ("web --invite javascript:go()", 1, "not an invite link"),
    ] {
        expect(temp.path(), line, code, phrase);
    }
}

#[cfg(feature = "workspace")]
#[test]
fn the_web_page_names_no_local_path() {
    let temp = tempfile::tempdir().unwrap();
    let page = expect(temp.path(), "--workspace . web", 0, "id=\"ability-read_file\"");
    // The search's words are in lower case, and have no dot.
    let folder = temp.path().file_name().unwrap().to_str().unwrap()[1..].to_lowercase();
    assert!(!page.to_lowercase().contains(&folder) && !page.contains(env!("CARGO_MANIFEST_DIR")));
}
