//! Discord's and Telegram's menus.

use crate::{GERMAN, bot_with, entry, german, run, view};
use selfknow::{Bot, Entry, Param, ParamKind, Translations, discord, telegram};
use serde_json::json;

#[test]
fn discord_gets_each_translation_beside_its_source() {
    let body = discord::commands(&german()).unwrap();
    let (queue, volume) = (&body[1], &body[2]);
    assert_eq!(
        (&volume["name"], &volume["name_localizations"]),
        (&json!("volume"), &json!({ "de": "lautstärke" }))
    );
    assert_eq!(volume["description_localizations"], json!({ "de": "Die Lautstärke einstellen." }));
    assert_eq!(volume["options"][0]["name_localizations"], json!({ "de": "prozent" }));
    assert_eq!(queue["name_localizations"], json!({ "de": "liste" }));
    assert_eq!(queue["description_localizations"], json!({ "de": "leeren, repeat" }));
    assert_eq!(queue["options"][0]["name_localizations"], json!({ "de": "leeren" }));
    let choice = &queue["options"][1]["options"][0]["choices"][0];
    assert_eq!(
        *choice,
        json!({ "name": "song", "name_localizations": { "de": "Lied" }, "value": "song" })
    );
    let locales = body[0]["description_localizations"].as_object().unwrap().keys();
    assert!(locales.eq(["de", "es-419", "es-ES", "ja", "ru", "zh-CN", "zh-TW"]));
}

#[test]
fn an_interaction_is_answered_in_its_locale() {
    let sent = json!({
        "type": 2, "id": "1", "application_id": "2", "token": "abc", "locale": "de",
        "user": { "id": "3", "username": "ada" }, "data": { "type": 1, "name": "volume" },
    });
    let (bot, interaction) = (german(), discord::Interaction::read(&sent).unwrap().unwrap());
    let view = bot.view(interaction.caller());
    let responses = interaction.respond_late(pollster::block_on(interaction.run(&view)));
    assert_eq!(responses[0].body()["content"], view.translate("Answered privately.", &[]));
    assert_ne!(responses[0].body()["content"], "Answered privately.");
    assert_eq!(responses[1].body()["content"], run(&view, "/volume"));
}

#[test]
fn a_command_that_its_longest_translations_make_too_large_is_refused() {
    let param =
        |n| Param::new(format!("p{n}"), ParamKind::Text, "A thing.").with_choices(["a", "b", "c"]);
    let big = (0..25).map(param).fold(Entry::command("big", "Do much."), Entry::with_param);
    let long = |n, source: &str| {
        entry(&format!("command big <p{n}>: choice"), source, &source.repeat(100))
    };
    let german: String = (0..25).flat_map(|n| [long(n, "a"), long(n, "b")]).collect();
    let summary = |n| entry(&format!("command big <p{n}>: summary"), "A thing.", &"x".repeat(100));
    let spanish: String = (0..25).flat_map(|n| [long(n, "c"), summary(n)]).collect();
    let one = Translations::new().with_file("de.po", &german).unwrap();
    let bot = Bot::builder().entry(big).translations(one.clone()).build().unwrap();
    discord::commands(&bot).unwrap();
    bot.reload_translations(one.with_file("es.po", &spanish).unwrap()).unwrap();
    for problems in [discord::commands(&bot).unwrap_err(), bot.check().unwrap_err()] {
        assert!(problems.to_string().contains("each in its longest language"));
    }
}

#[test]
fn telegram_gets_a_menu_for_each_language_and_its_names_run() {
    let chinese = |text| entry("command volume: summary", "Set how loud the music is.", text);
    let bot = bot_with(&[
        ("de.po", GERMAN),
        ("zh_TW.po", &chinese("調整音量。")),
        ("zh_CN.po", &chinese("调整音量。")),
    ]);
    let menus = telegram::menus(&bot).unwrap();
    assert!(menus.iter().map(|it| it["language_code"].as_str()).eq([None, Some("de"), Some("zh")]));
    let names = menus[1]["commands"].as_array().unwrap().iter().map(|it| &it["command"]);
    assert!(names.eq(["help", "liste_leeren", "liste_repeat", "volume"]));
    assert_eq!(menus[2]["commands"][3]["description"], "調整音量。");
    assert_eq!(telegram::command_text(&bot, "/liste_leeren@dj", "dj").unwrap(), "/queue clear");
    assert!(telegram::respell(&bot, &view(&bot, "de").guide("")).contains("`/liste_leeren`"));
}
