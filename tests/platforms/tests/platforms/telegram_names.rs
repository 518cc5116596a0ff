//! Telegram's menu, and the spelling of commands there and back.

use crate::commands::{bot, builder};
use selfknow::telegram::{command_text, menus, respell};
use selfknow::{Bot, Entry};
use serde_json::json;

fn command(name: &str) -> Entry {
    Entry::command(name, "Do a thing.").with_handler(async |_| "Done it.")
}

fn menu(bot: &Bot) -> Vec<String> {
    let body = menus(bot).unwrap().remove(0);
    body["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["command"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_menu_is_flat_and_has_nothing_hidden() {
    let names = "block cat export grant halt help long play queue_admin_clear queue_remove slow summon who_am_i";
    assert_eq!(menu(&bot()).join(" "), names);
    assert_eq!(
        menus(&bot()).unwrap()[0]["commands"][7],
        json!({ "command": "play", "description": "Play a song." })
    );
}

#[test]
fn a_command_is_read_in_any_case_unless_it_is_for_another_bot() {
    let cases = [
        ("/queue_remove 2", Some("/queue remove 2")),
        ("/QUEUE_Remove@THISBOT\n2", Some("/queue remove\n2")),
        ("/queue@ThisBot remove 2", Some("/queue remove 2")),
        ("/who_am_i", Some("/who-am-i")),
        ("/who-am-i", Some("/who-am-i")),
        ("/play Mail_Me@OtherBot", Some("/play Mail_Me@OtherBot")),
        ("/no_such", Some("/no_such")),
        ("/play@OtherBot x", None),
        ("/play@ThisBot2", None),
        ("see /play", None),
        ("/etc/hosts", None),
        ("/ play", None),
        ("", None),
    ];
    for (sent, expected) in cases {
        assert_eq!(command_text(&bot(), sent, "@ThisBot").as_deref(), expected, "{sent:?}");
    }
}

#[test]
fn every_spelling_leads_back_or_is_reported() {
    let (mut rng, mut collisions) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..200 {
        let mut name = || {
            format!(
                "a{}b{}{}",
                rng.choice([' ', '-', '_']).unwrap(),
                rng.choice([' ', '-', '_']).unwrap(),
                rng.u8(..3)
            )
        };
        let names: std::collections::BTreeSet<_> = [name(), name(), name()].into();
        let bot = Bot::builder().entries(names.iter().map(|name| command(name))).build().unwrap();
        if let Err(problems) = menus(&bot) {
            assert!(problems.to_string().contains("Telegram spells"), "{problems}");
            assert!(bot.check().unwrap_err().to_string().contains("Telegram spells"));
            collisions += 1;
            continue;
        }
        let back = menu(&bot)
            .into_iter()
            .map(|name| command_text(&bot, &format!("/{name}"), "Bot").unwrap());
        let back: std::collections::BTreeSet<_> =
            back.map(|text| text[1..].to_owned()).filter(|name| name != "help").collect();
        assert_eq!(back, names);
    }
    assert!((1..200).contains(&collisions), "{collisions}");
}

#[test]
fn a_shared_spelling_runs_neither_command() {
    let bot = builder().entry(command("queue-remove").hidden()).build().unwrap();
    assert_eq!(command_text(&bot, "/queue_remove", "Bot").unwrap(), "/queue_remove");
    assert!(menus(&bot).is_err());
}

#[test]
fn a_name_that_telegram_cannot_spell_needs_an_alias() {
    for name in ["再生", &format!("{0} {0}", "x".repeat(16))] {
        let bot = Bot::builder().entry(command(name)).build().unwrap();
        assert!(menus(&bot).unwrap_err().to_string().contains("give it such an alias"));
        // A bot that is only on Discord is not at fault.
        bot.check().unwrap();
        let bot = Bot::builder().entry(command(name).with_aliases(["go-on"])).build().unwrap();
        assert_eq!(menu(&bot), ["go_on", "help"]);
        assert_eq!(command_text(&bot, "/go_on", "Bot").unwrap(), "/go-on");
    }
}

#[test]
fn the_menu_holds_a_hundred() {
    let with = |count| {
        Bot::builder()
            .entries((0..count).map(|at| command(&format!("p{} c{at}", at % 9))))
            .build()
            .unwrap()
    };
    assert_eq!(menu(&with(99)).len(), 100);
    assert!(
        menus(&with(100))
            .unwrap_err()
            .to_string()
            .contains("101 commands and Telegram's menu takes 100")
    );
}

#[test]
fn only_whole_commands_are_respelled() {
    let text =
        "`/queue remove <position>`, /who-am-i. Not a/who-am-i, /who-am-i-now or /queue removed/";
    let expected =
        "`/queue_remove <position>`, /who_am_i. Not a/who-am-i, /who-am-i-now or /queue removed/";
    assert_eq!(respell(&bot(), text), expected);
}

#[test]
fn arbitrary_text_changes_in_its_separators_alone() {
    let (bot, mut rng) = (bot(), fastrand::Rng::with_seed(5));
    let pieces = [
        "/", "@", "Bot", " ", "\n", "_", "-", "queue", "remove", "who-am-i", "İ", "🎵", "\u{feff}",
    ];
    for _ in 0..3000 {
        let text: String = (0..rng.usize(..8)).map(|_| rng.choice(pieces).unwrap()).collect();
        assert_eq!(respell(&bot, &text).replace([' ', '-'], "_"), text.replace([' ', '-'], "_"));
        assert!(
            command_text(&bot, &text, "Bot")
                .is_none_or(|read| read.starts_with('/') && read.len() <= text.len())
        );
    }
}
