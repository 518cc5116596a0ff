//! What a caller with a locale reads and types.

use crate::{GERMAN, bot_with, builder, entry, german, run, view};
use pollster::block_on;
use selfknow::{Caller, GuideKind, Permissions, Provider, Settings, Translations};

#[test]
fn the_guide_is_in_the_callers_language() {
    let guide = view(&german(), "de").guide("lautstärke");
    let lines = [
        "## Befehle\n### Musik: Gemeinsam hören.\n- `/lautstärke <prozent>`: Die Lautstärke einstellen.",
        "Von stumm bis voll.",
        "`/lautstärke percent:50`",
        "Das erste Lied läuft.",
    ];
    assert!(lines.iter().all(|line| guide.contains(line)), "{guide}");
    let all = view(&german(), "de").guide("");
    assert!(all.contains("- Kann nicht telefonieren.") && all.contains("- Datenschutz"), "{all}");
    for english in ["the ", "Commands", "needs ", "unavailable", "general"] {
        assert!(!all.contains(english), "{english}: {all}");
    }
}

#[test]
fn a_bot_with_no_translations_ignores_the_locale_and_english_stays_as_it_was() {
    let plain = builder().settings(Settings::new().with("locale", 7)).build().unwrap();
    let said = |view: selfknow::View| {
        let errors = ["/volume 200 1", "/volum", "/queue", "/queue clear"].map(|it| run(&view, it));
        (view.about(), view.guide(""), view.guide("volume"), errors)
    };
    let before = said(plain.view(&Caller::in_guild("ada", "1")));
    assert_eq!(said(view(&plain, "de")), before);
    assert_eq!(said(view(&german(), "en-US")), before);
    assert_eq!(said(view(&german(), "tlh")), before);
    assert_eq!(view(&plain, "de").locale(), None);
    assert_eq!((german().manifest(), german().docs()), (plain.manifest(), plain.docs()));
}

#[test]
fn locales_fall_back_by_region_and_never_across_scripts() {
    let summary = |text| entry("command volume: summary", "Set how loud the music is.", text);
    let (austrian, simplified, brazilian) =
        (summary("Leiwand."), summary("设置。"), summary("Alto."));
    let bot = bot_with(&[
        ("de.po", GERMAN),
        ("de_AT.po", &austrian),
        ("zh_CN.po", &simplified),
        ("pt_BR.po", &brazilian),
    ]);
    for (locale, spoken, text) in [
        ("de-AT", "de-AT", "Leiwand."),
        ("de_CH", "de", "Die Lautstärke"),
        ("DE", "de", "Die Lautstärke"),
        ("zh-Hans", "zh-CN", "设置。"),
        ("zh_tw", "zh-TW", "Set how loud"),
        ("zh-Hant", "zh-TW", "Set how loud"),
        ("zh-HK", "zh-TW", "Set how loud"),
        ("pt", "pt", "Alto."),
        ("fr", "en", "Set how loud"),
    ] {
        let view = view(&bot, locale);
        assert_eq!(view.locale().unwrap(), spoken);
        assert!(view.guide("volume").contains(text), "{locale}");
    }
    assert!(view(&bot, "de-AT").guide("volume").contains("Von stumm bis voll."));
}

#[test]
fn the_caller_comes_before_the_server_and_the_server_before_the_bot() {
    let (bot, locale) = (german(), |it| Settings::new().with("locale", it));
    bot.reload(locale("ja")).unwrap();
    let spoken = |own, server: Option<&'static str>| {
        let overrides = server.map(locale).unwrap_or_default();
        view(&bot, own).with_settings(overrides).unwrap().locale().unwrap()
    };
    assert_eq!(
        [spoken("fr", None), spoken("fr", Some("de")), spoken("en-GB", Some("de"))],
        ["ja", "de", "en"]
    );
    let refusal = view(&bot, "fr").with_settings(locale("fr")).unwrap_err().to_string();
    assert!(
        refusal.contains("`locale` is \"fr\", which the bot does not speak; use `en`, `de`"),
        "{refusal}"
    );
}

#[test]
fn a_bot_written_in_another_language_has_our_sentences_in_that() {
    let translations = Translations::new().with_source_locale("de").unwrap();
    let bot = builder().translations(translations).build().unwrap();
    assert!(view(&bot, "fr").guide("volume").starts_with("## Befehle"));
    assert!(view(&bot, "en-US").guide("volume").starts_with("## Commands"));
    assert!(Translations::new().with_source_locale("German").is_err());
}

#[test]
fn translated_names_and_choices_run_and_so_do_the_sources() {
    let bot = german();
    for line in ["/lautstärke 5", "/LAUTSTÄRKE prozent:5", "/volume percent:5", "/vol 5"] {
        assert_eq!(run(&view(&bot, "de"), line), "volume 5", "{line}");
    }
    assert_eq!(run(&view(&bot, "en"), "/lautstärke 5"), "volume 5");
    assert!(!run(&view(&bot, "en"), "/lautstärk").contains("lautstärke"));
    assert!(run(&view(&bot, "de"), "/lautstärk").contains("`/lautstärke`"));
    for (line, mode) in [("/liste repeat ganze Liste", "Queue"), ("/queue repeat song", "Song")] {
        assert_eq!(run(&view(&german(), "de"), line), format!("repeat {mode}"));
    }
    assert_eq!(view(&bot, "de").complete("laut"), ["lautstärke"]);
    assert_eq!(view(&bot, "de").verify("Nimm `/lautstärke 5`."), []);
    assert_eq!(view(&bot, "de").verify("Nimm `/lautstärke 500`.").len(), 1);
}

#[test]
fn refusals_and_errors_have_no_english_left() {
    for locale in ["ja", "ru", "zh-CN", "zh-TW"] {
        let view = view(&german(), locale);
        assert_eq!(run(&view, "/queue repeat song"), "repeat Song");
        let lines = [
            "/volume",
            "/volume 200",
            "/volume 1 2",
            "/volume prcent:1",
            "/queue",
            "/queue clear",
            "/queue repeat song",
            "/zzzzzz",
        ];
        for said in lines.map(|line| run(&view, line)) {
            // What is quoted is as it was typed.
            let mut ours = said.split(['`', '"']).step_by(2);
            assert!(ours.all(|part| !part.contains(|c: char| c.is_ascii_alphabetic())), "{said}");
        }
    }
}

#[test]
fn the_model_keeps_the_source_with_the_commands_as_the_person_types_them() {
    let (english, german) = (view(&german(), "en"), view(&german(), "de"));
    let renamed =
        english.about().replace("/volume", "/lautstärke").replace("/queue clear", "/liste leeren");
    assert_eq!(german.about(), renamed.replace("/queue", "/liste"));
    let schemas = |tools: &[_]| Provider::Anthropic.tools(tools).unwrap();
    assert_eq!(schemas(&german.tools()), schemas(&english.tools()));
    let found =
        |view: &selfknow::View| Vec::from_iter(view.search("set_volume").into_iter().take(1));
    assert_eq!(schemas(&found(&german)), schemas(&found(&english)));
    for (tool, arguments) in [("set_volume", r#"{"percent": 200}"#), ("clear_queue", "{}")] {
        assert_eq!(block_on(german.call(tool, arguments)), block_on(english.call(tool, arguments)));
    }
    let guide = block_on(german.call("get_bot_guide", r#"{"topic": "lauter"}"#)).unwrap().text();
    assert!(guide.contains("`/lautstärke <prozent>`: Set how loud the music is."), "{guide}");
    assert!(block_on(german.brief("Mach bitte lauter")).contains("set_volume or /lautstärke"));
}

#[test]
fn a_models_call_is_confirmed_in_the_persons_language_and_approved_in_any() {
    let bot = german();
    let caller = Caller::in_guild("ada", "1").with_permissions(Permissions::MANAGE_MESSAGES);
    let german = bot.view(&caller.clone().with_locale("de"));
    for waiting in
        [block_on(german.call("clear_queue", "{}")), block_on(german.run("/liste leeren"))]
    {
        let asked = waiting.unwrap_err().confirmation().unwrap().clone();
        assert!(
            asked.question().contains("Die Warteschlange leeren.")
                && asked.question().contains("10 Min")
        );
        assert_ne!(asked.reply().buttons()[0].label(), "Approve");
        block_on(bot.view(&caller).approve(asked.token())).unwrap();
    }
}

#[test]
fn search_finds_both_languages_in_their_forms() {
    let first =
        |view: &selfknow::View, query| view.search(query).first().map(|it| it.name().to_owned());
    let german = view(&german(), "de");
    for query in ["louder", "how loud", "lauter", "Wie kann ich bitte die Lautstaerke einstellen?"]
    {
        assert!(first(&german, query).is_some_and(|name| name.contains("volume")), "{query}");
    }
    // A topic's text is matched by whole words, so only the stemmer joins these.
    assert_eq!(german.guide_data("Haus").topics[0].title(), "Datenschutz");
    assert_eq!(german.guide_data("Was kannst du?").kind, GuideKind::Overview);
    assert!(german.guide_data("Wie viele Nachrichten kannst du lesen?").senses[0].contains("21"));
    assert!(
        block_on(german.brief("Kannst du Bilder sehen?"))
            .contains("You cannot see attached images.")
    );

    for (locale, text, query) in [
        ("ru", "Хранение старых заметок и файлов.", "файлы"),
        ("es", "Guardamos las informaciones.", "información"),
    ] {
        let bot = bot_with(&[(locale, &entry("topic Privacy: text", "Nothing is stored.", text))]);
        let guide = view(&bot, locale).guide_data(query);
        assert_eq!((guide.kind, guide.topics.len()), (GuideKind::Matches, 1), "{query}");
    }
}

#[test]
fn an_author_rewords_our_sentences_in_english_too_and_the_model_is_not_told() {
    let reworded =
        entry("selfknow", "`{name}` is not available: {reason}.", "Sorry, {reason}, so no {name}.")
            + &entry("permission", "Manage Messages", "Tidy Up");
    let bot =
        bot_with(&[("en.po", &reworded), ("de.po", &entry("selfknow", "Commands", "Kommandos"))]);
    assert_eq!(
        run(&view(&bot, "fr"), "/queue clear"),
        "Sorry, needs the Tidy Up permission, so no /queue clear."
    );
    assert!(view(&bot, "en").about().contains("needs the Manage Messages permission"));
    assert!(view(&bot, "de").guide("volume").starts_with("## Kommandos"));
}

#[test]
fn the_hosts_own_replies_have_plural_forms_and_their_values_stay_text() {
    let russian = r#"
        msgid ""
        msgstr "Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\n"

        msgid "{n} song for {who}"
        msgid_plural "{n} songs for {who}"
        msgstr[0] "{who}: {n} песня"
        msgstr[1] "{who}: {n} песни"
        msgstr[2] "{who}: {n} песен"
    "#;
    let bot = bot_with(&[("ru.po", russian)]);
    let songs = |locale, n| {
        view(&bot, locale).translate_plural(
            "{n} song for {who}",
            "{n} songs for {who}",
            n,
            &[("who", &"{n}")],
        )
    };
    assert_eq!(
        [21, 3, 11].map(|n| songs("ru", n)),
        ["{n}: 21 песня", "{n}: 3 песни", "{n}: 11 песен"]
    );
    assert_eq!(songs("de", 21), "21 songs for {n}");
}

#[test]
fn a_reload_changes_later_views_alone() {
    let bot = german();
    let before = view(&bot, "de");
    bot.reload_translations(Translations::new()).unwrap();
    assert_eq!(run(&before, "/lautstärke 5"), "volume 5");
    assert_ne!(run(&view(&bot, "de"), "/lautstärke 5"), "volume 5");
}
