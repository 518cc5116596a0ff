//! The bulk-overwrite body.

use crate::commands::{bot, builder};
use selfknow::{
    Bot, Entry, Group, Invocation, Param, ParamKind, Permissions, Restriction, Switch,
    Translations, discord,
};
use serde_json::{Value, json};
use twilight_model::application::command::Command;

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap_or(&Value::Null)
}

fn command(name: &str) -> Entry {
    Entry::command(name, "Do a thing.")
}

fn bot_of(entries: impl IntoIterator<Item = Entry>) -> Bot {
    Bot::builder().entries(entries).build().unwrap()
}

/// Seeded bots with every kind of parameter, bound, choice, restriction and nesting.
fn assorted() -> impl Iterator<Item = Value> {
    use ParamKind::*;
    let bodies = (0..60).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let entry = |at: usize| {
            let name = match rng.u8(..3) {
                0 => format!("再生-{at}"),
                1 => format!("parent{} leaf{at}", rng.u8(..2)),
                _ => format!("parent{} group{} leaf{at}", rng.u8(..2), rng.u8(..2)),
            };
            let mut entry = Entry::command(&name, &"é🎵".repeat(rng.usize(1..=50)));
            let required = rng.usize(..4);
            for at in 0..rng.usize(..5) {
                let kind = rng
                    .choice([Text, Integer, Number, Boolean, User, Channel, Role, File])
                    .unwrap();
                let param = Param::new(format!("p{at}"), kind, "What to use.");
                let param = match (kind, rng.u8(..3)) {
                    (Text, 0) => param.with_length(0..=6000),
                    (Text, 1) => param.with_choices(["a".repeat(100), "b".to_owned()]),
                    (Integer, 0) => param.with_range(0.5..=9.5),
                    (Integer, 1) => param.with_choices([-1, 2]),
                    (Number, 0) => param.with_range(-0.25..1.0),
                    (Number, 1) => param.with_choices([0.5, 2.0]),
                    _ => param,
                };
                entry = entry.with_param(if at < required { param } else { param.optional() });
            }
            match rng.u8(..6) {
                0 => entry.with_restriction(Restriction::guild_only()),
                1 => entry.with_restriction(Restriction::dm_only()),
                2 => entry.with_restriction(Restriction::requires(Permissions::BYPASS_SLOWMODE)),
                3 if at < 4 => {
                    entry.with_invocations([Invocation::MessageMenu(format!("Do It {at}"))])
                }
                _ => entry,
            }
        };
        discord::commands(&bot_of((0..12).map(entry))).unwrap()
    });
    bodies.chain([bot(), translated()].map(|bot| discord::commands(&bot).unwrap()))
}

/// Every name, description and choice in two more languages.
fn translated() -> Bot {
    let template = builder().translations(Translations::new()).build().unwrap();
    let template = template.translation_template_with_names();
    let entries = template.split("\n\n").skip(1).enumerate();
    let file: String = entries
        .map(|(at, entry)| entry.replace("msgstr \"\"", &format!("msgstr \"訳{at}\"\n\n")))
        .collect();
    let both = Translations::new().with_file("ja.po", &file).unwrap().with_file("zh_TW.po", &file);
    let bot = builder().translations(both.unwrap()).build().unwrap();
    let body = discord::commands(&bot).unwrap();
    assert!(named(&body, "play")["options"][0]["name_localizations"]["zh-TW"].is_string());
    bot
}

#[test]
fn twilight_reads_and_validates_every_body() {
    for body in assorted() {
        for command in serde_json::from_value::<Vec<Command>>(body).unwrap() {
            twilight_validate::command::command(&command).unwrap();
            twilight_validate::command::options(&command.options).unwrap();
        }
    }
}

#[test]
#[ignore = "needs Discord's schema, in the folder that SELFKNOW_SHARED names"]
fn discords_schema_accepts_every_body() {
    let shared = std::env::var("SELFKNOW_SHARED").expect("SELFKNOW_SHARED is not set");
    let text =
        std::fs::read_to_string(format!("{shared}/schemas/discord-command.schema.json")).unwrap();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:discord", text.parse().unwrap()).unwrap();
    let schema = compiler.compile("urn:discord", &mut schemas).unwrap();
    for mut body in assorted() {
        schemas.validate(&body, schema).unwrap_or_else(|error| panic!("{error:#}"));
        body[0]["options"] =
            json!([{ "type": 4, "name": "n", "description": "A count.", "min_value": 0.5 }]);
        assert!(schemas.validate(&body, schema).is_err());
    }
}

#[test]
fn options_carry_their_bounds_and_choices() {
    let expected = json!({
        "type": 1, "name": "play", "description": "Play a song.", "version": "1",
        "contexts": [0], "default_member_permissions": null,
        "options": [
            { "type": 3, "name": "query", "description": "Words to search for.", "required": true, "min_length": 1, "max_length": 200 },
            { "type": 10, "name": "volume", "description": "How loud.", "required": false, "min_value": 0, "max_value": 1.5 },
            { "type": 3, "name": "repeat", "description": "What starts again.", "required": false, "choices": [
                { "name": "off", "value": "off" },
                { "name": "song: The song that is playing.", "value": "song" },
            ] },
        ],
    });
    assert_eq!(named(&discord::commands(&bot()).unwrap(), "play"), &expected);
}

#[test]
fn a_parent_asks_for_what_all_its_subcommands_share() {
    let body = discord::commands(&bot()).unwrap();
    let queue = named(&body, "queue");
    assert_eq!(queue["default_member_permissions"], "8192");
    assert_eq!((&queue["contexts"], &queue["description"]), (&json!([0]), &json!("admin, remove")));
    let admin = named(&queue["options"], "admin");
    assert_eq!((&admin["type"], &admin["options"][0]["type"]), (&json!(2), &json!(1)));

    let open =
        builder().entry(command("queue show")).group(Group::new("queue", "See what is next."));
    let body = discord::commands(&open.build().unwrap()).unwrap();
    let queue = named(&body, "queue");
    assert_eq!(
        (&queue["default_member_permissions"], &queue["contexts"]),
        (&Value::Null, &json!([0, 1]))
    );
    assert_eq!(queue["description"], "See what is next.");
}

#[test]
fn the_menu_leaves_out_what_is_hidden_off_or_only_typed() {
    let typed = command("typed").with_invocations([Invocation::Prefix("?".into())]);
    let bot = builder().entry(typed).switch_off(Switch::command("long")).build().unwrap();
    let body = discord::commands(&bot).unwrap();
    for absent in ["crash", "long", "typed", "p"] {
        assert_eq!(named(&body, absent), &Value::Null, "{absent}");
    }
    assert_eq!(named(&body, "halt")["default_member_permissions"], Value::Null);
    assert_eq!(named(&body, "help")["options"][0]["autocomplete"], true);
}

#[test]
fn the_export_and_the_check_report_what_discord_would_refuse() {
    let many = |count, name: fn(usize) -> String| (0..count).map(|at| command(&name(at))).collect();
    let menu = |title: String| command("it").with_invocations([Invocation::UserMenu(title)]);
    let cases: [(Vec<Entry>, &str); 5] = [
        (many(100, |at| format!("c{at}")), "101 top-level slash commands and Discord takes 100"),
        (many(26, |at| format!("a b c{at}")), "`/a b` has 26 subcommands"),
        (vec![command("queue"), command("queue show")], "`/queue` has subcommands"),
        ((0..16).map(|at| menu(format!("Item {at}"))).collect(), "16 user menu items"),
        (vec![menu("x".repeat(33))], "Discord refuses the menu title"),
    ];
    for (entries, fault) in cases {
        let bot = bot_of(entries);
        for problems in [discord::commands(&bot).unwrap_err(), bot.check().unwrap_err()] {
            assert!(problems.to_string().contains(fault), "{problems}");
        }
    }
}

#[test]
fn the_size_of_a_tree_is_counted_as_twilight_counts_it() {
    let tree = |padding: usize| {
        let leaf = |at| {
            let choices = (0..9).map(|choice| format!("{choice:é>46}"));
            let param = Param::new("p", ParamKind::Text, "Pick one.").with_choices(choices);
            Entry::command(format!("a b{} c{at}", at % 2), &"x".repeat(40)).with_param(param)
        };
        bot_of((0..9).map(leaf).chain([Entry::command("a pad", &"y".repeat(padding))]))
    };
    let size = |bot: &Bot| {
        let command = serde_json::from_value(named(&discord::commands(bot).unwrap(), "a").clone());
        twilight_validate::command::command_characters(&command.unwrap())
    };
    let most = 1 + 8000 - size(&tree(1));
    assert_eq!(size(&tree(most)), 8000);
    assert!(tree(most + 1).check().unwrap_err().to_string().contains("have 8001 characters"));
}
