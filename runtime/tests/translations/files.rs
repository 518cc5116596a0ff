//! PO files as people and their tools save them.

use crate::{GERMAN, bot_with, builder, german, view};
use selfknow::Translations;
use std::path::Path;
use std::process::Command;

fn read(folder: &Path) -> Result<selfknow::Bot, selfknow::Problems> {
    builder().translations(Translations::load(folder)?).build()
}

#[test]
fn every_way_of_saving_gives_the_same_bot() {
    let guide = view(&german(), "de").guide("volume");
    let as_poedit = GERMAN
        .replace("\"Language: de\\n\"", "\"Language: de_DE\\n\"\n\"X-Generator: Poedit 3.4\\n\"");
    let wrapped = GERMAN
        .replace("\"Die Lautstärke einstellen.\"", "\"\"\n\"Die Lautstärke \"\n\"einstellen.\"");
    for (name, text) in [
        ("de.po", format!("\u{feff}{}", GERMAN.replace('\n', "\r\n"))),
        ("DE.PO", GERMAN.replace("\n\n", "\n").replace("Language: de", "Language: ")),
        ("my-bot.po", as_poedit),
        ("de_DE.po", wrapped.replace("\n\n", "\n\n \n# A remark\n#: src/main.rs:1\n")),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [(name, &*text), ("._de.po", "\0"), ("bot.pot", "x"), ("de.po~", "x")] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        assert_eq!(view(&read(folder.path()).unwrap(), "de").guide("volume"), guide, "{name}");
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let twice = format!("{GERMAN}\n{}", GERMAN.split("\n\n").last().unwrap());
    for (name, text, words) in [
        ("de.po", "msgid \"a\"\nmsgstr \"b\"\nnonsense", "de.po:3: is not a valid PO file"),
        ("de.po", "msgid \"a\"\nmsgstr\u{a0}\"b\"", "msgstr\\u{a0}"),
        (
            "de.po",
            "msgid \"a\"\nmsgid_plural \"b\"\nmsgstr[99999999999] \"c\"",
            "de.po:3: has more than 9",
        ),
        ("de.po", &GERMAN.replace("nplurals=2", "nplurals=99999999999"), "has more than 9"),
        ("de.po", &GERMAN.replace("(n != 1)", "(n ! 1)"), "Plural-Forms"),
        ("de.po", &twice, "translates \"Cannot make phone calls.\" twice"),
        ("ja.po", GERMAN, "is named for `ja`, and its `Language` header says `de`"),
        ("zh_TW.po", &GERMAN.replace(": de", ": zh_CN"), "says `zh-CN`"),
        ("messages.po", "", "does not say its language"),
        ("de.po", &"\n".repeat(9 << 20), "over 8 MiB"),
    ] {
        let problems = Translations::new().with_file(name, text).unwrap_err();
        assert!(problems.to_string().contains(words), "{problems}");
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(read(folder.path()).unwrap_err().to_string().contains("has no `.po` file"));
    std::fs::write(folder.path().join("de.po"), b"msgid \"a\"\nmsgstr \"\xe4\"").unwrap();
    assert!(read(folder.path()).unwrap_err().to_string().contains("msgconv -t UTF-8"));
}

#[test]
fn damage_never_crashes() {
    for seed in 0..300 {
        let (mut random, mut text) =
            (fastrand::Rng::with_seed(seed), Vec::from_iter(GERMAN.chars()));
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text[at] =
                random.choice(['"', '\\', '\n', '{', '}', '#', '~', ' ', '0', '語', '\0']).unwrap();
        }
        let text = String::from_iter(text);
        if Translations::new().with_file("de.po", &text).is_ok() {
            let bot = bot_with(&[("de.po", &text)]);
            assert!(
                selfknow::discord::commands(&bot).is_ok()
                    && view(&bot, "de").guide("").contains("/help")
            );
        }
    }
}

fn gettext(folder: &Path, line: &str) {
    let mut words = line.split(' ');
    let output =
        Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
}

#[test]
#[ignore = "needs gettext"]
fn gettexts_own_tools_take_a_translation_through_a_change_of_the_source() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, bot) = (folder.path(), builder().build().unwrap());
    let write = |name, text: &str| std::fs::write(folder.join(name), text).unwrap();
    write("bot.pot", &bot.translation_template_with_names());
    write("ours.pot", &Translations::built_in_template());
    for (template, locale, file) in
        [("bot", "de", "de.po"), ("ours", "pl", "selfknow.pl.po"), ("ours", "en", "en.po")]
    {
        gettext(
            folder,
            &format!("msginit --no-translator -i {template}.pot -l {locale} -o {file}"),
        );
        gettext(folder, &format!("msgfmt --check-format -o out.mo {file}"));
    }
    let codes = || {
        Vec::from_iter(
            read(folder).unwrap().check().err().into_iter().flatten().map(|it| it.code()),
        )
    };
    assert!(codes().iter().all(|code| *code == "translation-missing") && codes().len() > 20);
    // `msginit` fills English in, so this is all of our sentences through its plural rule.
    assert_eq!(view(&read(folder).unwrap(), "en").guide(""), view(&bot, "en").guide(""));
    std::fs::remove_file(folder.join("selfknow.pl.po")).unwrap();

    let older = GERMAN.replace("Set how loud the music is.", "Set how loud the music plays.");
    write(
        "de.po",
        &(older + &crate::entry("command gone: summary", "Vanish at once.", "Verschwinden.")),
    );
    assert_eq!(codes(), ["translation-stale"]);
    gettext(folder, "msgmerge --update --previous --width=40 de.po bot.pot");
    let merged = std::fs::read_to_string(folder.join("de.po")).unwrap();
    assert!(merged.contains("#| msgid") && merged.contains("#~ msgid"), "{merged}");
    assert!(codes().iter().all(|code| *code == "translation-fuzzy") && !codes().is_empty());
    let guide = view(&read(folder).unwrap(), "de").guide("volume");
    assert!(guide.contains("`/lautstärke <prozent>`: Set how loud the music is."), "{guide}");
}

#[test]
#[ignore = "needs gettext"]
fn gettext_finds_no_fault_in_our_own_files() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("ours.pot"), Translations::built_in_template()).unwrap();
    for file in std::fs::read_dir("src/extensions/translations/po").unwrap() {
        std::fs::copy(file.unwrap().path(), folder.path().join("a.po")).unwrap();
        gettext(folder.path(), "msgcmp a.po ours.pot");
        gettext(folder.path(), "msgfmt --check -o a.mo a.po");
    }
}

#[test]
fn a_file_is_found_by_its_script_and_by_an_older_code() {
    let guide = |tag: &str, name: &str, header: &str| {
        let text = GERMAN.replace("Language: de", &format!("Language: {header}"));
        let translations = Translations::new().with_file(name, &text).unwrap();
        view(&builder().translations(translations).build().unwrap(), tag).guide("volume")
    };
    for (tag, name, header) in [
        ("sr-Latn", "sr@latin.po", "sr_SP"),
        ("sr", "sr.po", "sr_SP"),
        ("iw", "he.po", "he"),
        ("in", "id.po", "id_ID"),
        ("tl", "fil.po", "fil"),
    ] {
        assert!(guide(tag, name, header).contains("Die Lautstärke"), "{name}");
    }
    assert!(!guide("sr", "sr@latin.po", "sr_SP").contains("Die Lautstärke"));
}
