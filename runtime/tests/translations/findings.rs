//! What `check()` reports is what is not shown.

use crate::{GERMAN, bot_with, builder, entry, german, run, view};
use selfknow::{Entry, Translations};

/// The one finding, and the German guide to `/volume`, after an edit of the file.
#[track_caller]
fn after(old: &str, new: &str) -> (&'static str, String, String) {
    assert!(GERMAN.contains(old));
    let bot = bot_with(&[("po/de.po", &GERMAN.replacen(old, new, 1))]);
    let findings = bot.check().unwrap_err();
    let [finding] = findings.iter().as_slice() else { panic!("{findings}") };
    assert_eq!(finding.file(), Some("po/de.po"));
    (finding.code(), finding.message().to_owned(), view(&bot, "de").guide("volume"))
}

#[test]
fn a_whole_translation_passes_and_names_are_optional() {
    german().check().unwrap();
    let regional = entry("limitation", "Cannot make phone calls.", "Kann net anrufen.");
    bot_with(&[("de.po", GERMAN), ("de_AT.po", &regional), ("en.po", "")]).check().unwrap();
}

#[test]
fn a_text_that_cannot_be_trusted_is_reported_and_falls_back() {
    let (context, sound) = ("msgctxt \"command volume: summary\"", "Die Lautstärke einstellen.");
    let obsolete = entry("command volume: summary", "Set how loud the music is.", sound);
    for (old, new, code, words) in [
        (sound, "", "translation-missing", "has no translation into `de`"),
        (
            &obsolete,
            &*obsolete.replace("\nm", "\n#~ m"),
            "translation-missing",
            "command volume: summary",
        ),
        (
            "Set how loud the music is.",
            "Set the volume.",
            "translation-stale",
            "when it read \"Set the volume.\"",
        ),
        (context, &format!("#, fuzzy\n#| msgid \"Old.\"\n{context}"), "translation-fuzzy", "fuzzy"),
        (sound, &sound.repeat(4), "translation-unfit", "104 characters, and Discord allows 100"),
        (sound, "Die Lautstärke {wert} einstellen.", "translation-unfit", "has no `{wert}`"),
    ] {
        let (found, message, guide) = after(old, new);
        assert!(found == code && message.contains(words), "{found}: {message}");
        assert!(
            guide.contains("Set how loud the music is.") && !guide.contains("einstellen"),
            "{guide}"
        );
    }
}

#[test]
fn a_name_that_could_run_something_else_is_not_used() {
    for (name, words) in [
        ("Laut", "capitals"),
        ("sehr laut", "sehr laut"),
        ("queue", "take it for"),
        ("xyzzy", "take it for"),
        ("liste", "take it for"),
    ] {
        let (code, message, guide) = after("\"lautstärke\"", &format!("{name:?}"));
        assert!(code == "translation-unfit" && message.contains(words), "{message}");
        assert!(guide.contains("`/volume <prozent>`"), "{guide}");
    }
    bot_with(&[("de.po", &GERMAN.replace("\"lautstärke\"", "\"vol\""))]).check().unwrap();
    assert!(after("\"ganze Liste\"", "\"Song\"").1.contains("take it for \"song\""));
}

#[test]
fn a_name_that_two_languages_give_to_different_commands_runs_only_in_each() {
    let (spanish, russian) = (
        entry("command volume: name", "volume", "eins"),
        entry("command help: name", "help", "eins"),
    );
    let bot = bot_with(&[("es.po", &spanish), ("ru.po", &russian)]);
    let found =
        |locale| view(&bot, locale).find_command("/eins").map(|it| it.name().to_owned()).ok();
    assert_eq!(["es", "ru", "en"].map(found), [Some("volume".into()), Some("help".into()), None]);
}

#[test]
fn a_sentence_of_ours_that_has_lost_a_placeholder_or_a_form_is_not_used() {
    let lost = entry("selfknow", "`{name}` is not available: {reason}.", "`{name}` geht nicht.");
    let short = "\nmsgctxt \"selfknow\"\nmsgid \"{n} hour\"\nmsgid_plural \"{n} hours\"\nmsgstr[0] \"Stündchen\"\nmsgstr[1] \"\"\n";
    let bot = bot_with(&[(
        "de.po",
        &[GERMAN, &lost, short, &entry("selfknow", "Gone.", "Weg.")].concat(),
    )]);
    let findings = bot.check().unwrap_err().to_string();
    for words in ["3 problems", "it has lost `{reason}`", "1 of the 2 forms", "no such text now"] {
        assert!(findings.contains(words), "{findings}");
    }
    assert_eq!(run(&view(&bot, "de"), "/queue clear"), run(&view(&german(), "de"), "/queue clear"));
    assert!(!view(&bot, "de").guide("queue repeat").contains("Stündchen"));
}

#[test]
fn a_new_language_needs_our_sentences_too() {
    let french = GERMAN.replace("Language: de", "Language: fr");
    let findings = bot_with(&[("fr.po", &french)]).check().unwrap_err().to_string();
    assert!(
        findings.contains("sentences of selfknow's own") && !findings.contains("problems"),
        "{findings}"
    );
    let ours = include_str!("../../src/extensions/translations/po/es.po")
        .replace("Language: es", "Language: fr");
    bot_with(&[("fr.po", &french), ("selfknow.fr.po", &ours)]).check().unwrap();
}

#[test]
fn the_template_has_what_people_read_and_nothing_hidden_or_ours() {
    let bot = builder()
        .entry(Entry::tool("deploy", "Put the site online.\n\nNever on a Friday."))
        .history_account("Only replies are read.")
        .switch_off(selfknow::Switch::tool("deploy").because("the host is down"))
        .build()
        .unwrap();
    let (template, with_names) =
        (bot.translation_template(), bot.translation_template_with_names());
    for text in
        ["Put the site online.", "Only replies are read.", "the host is down", "louder", "Privacy"]
    {
        assert_eq!(template.matches(&format!("msgid {text:?}")).count(), 1, "{text}");
    }
    assert_eq!(template.matches("Empty the queue.").count(), 1);
    assert!(
        ["Friday", "secret", "xyzzy", "Show what I can do"]
            .iter()
            .all(|it| !with_names.contains(it))
    );
    assert!(with_names.contains("command queue: name") && !template.contains(": name"));
    assert!(
        Translations::built_in_template().contains("msgid \"Show what I can do.\"\nmsgstr \"\"")
    );
}
