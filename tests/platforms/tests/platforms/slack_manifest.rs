//! Slack's manifest, its findings, and all commands under one.

use selfknow::{
    Bot, Builder, Caller, Chat, Entry, Group, Param, ParamKind, Permissions, Platform, Restriction,
    Script, Translations, slack,
};
use serde_json::{Value, json};

fn command(name: &str, description: &str) -> Entry {
    Entry::command(name, description).with_handler(async |_| "Done.")
}

fn music() -> Builder {
    let query = Param::new("query", ParamKind::Text, "A title, as /queue show has it.");
    let play = command("play", "Start a song.")
        .with_param(query)
        .with_aliases(["p"])
        .with_example("/play naima");
    let queue =
        ["queue show", "queue clear"].map(|name| command(name, "Use the list that /play fills."));
    let group = Group::new(
        "music",
        "Listen together.\n\nSee `/queue show`, and/or /usr/play / /nothing/play.",
    );
    let entries = queue.into_iter().chain([play, command("secret", "Tell it.").hidden()]);
    Bot::builder().group(group).entries(entries.map(|it| it.with_group("music")))
}

fn manifest(builder: Builder) -> Value {
    slack::manifest(&builder.build().unwrap(), "DJ").unwrap()
}

fn findings(builder: Builder) -> Vec<String> {
    let problems = builder.build().unwrap().check().err().into_iter().flatten();
    problems.map(|it| format!("{}: {}", it.code(), it.message())).collect()
}

#[test]
fn each_first_word_is_a_command() {
    let item = |command, description, hint| json!({ "command": command, "description": description, "usage_hint": hint, "should_escape": true });
    let expected = [
        item("/help", "Show what I can do.", "[topic]"),
        item("/p", "Start a song.", "<query>"),
        item("/play", "Start a song.", "<query>"),
        item("/queue", "/queue clear, /queue show", "clear | show"),
    ];
    assert_eq!(manifest(music())["features"]["slash_commands"], json!(expected));
    let all =
        item("/dj", "/dj help, /dj play, /dj queue clear, /dj queue show", "help | play | queue");
    assert_eq!(manifest(music().slack_command("/DJ"))["features"]["slash_commands"], json!([all]));
}

#[test]
fn a_bot_asks_only_for_what_it_uses() {
    let more = |builder: Builder| {
        let mut scopes = slack::scopes(&builder.build().unwrap());
        scopes.retain(|it| {
            !["chat:write", "commands", "files:write", "im:write", "users:read"].contains(it)
        });
        scopes.join(" ")
    };
    let (chat, kind) = (
        Chat::new(Script::new()),
        Entry::attachment("notes", "Written words.").with_mime(["text/*"]),
    );
    let import = command("import", "Read a list.").with_param(Param::new(
        "file",
        ParamKind::File,
        "The list.",
    ));
    assert_eq!(more(music().entry(kind.clone())), "");
    assert_eq!(more(music().entry(import)), "app_mentions:read files:read im:history");
    assert_eq!(more(music().chat(chat.clone().without_memory())), "app_mentions:read im:history");
    let all =
        "app_mentions:read channels:history files:read groups:history im:history mpim:history";
    assert_eq!(more(music().chat(chat).entry(kind)), all);
    assert!(manifest(music())["settings"]["event_subscriptions"].is_null());
}

#[test]
#[ignore = "needs SELFKNOW_SHARED"]
fn the_manifest_fits_slacks_schema() {
    let file = std::env::var("SELFKNOW_SHARED").unwrap() + "/schemas/slack-manifest.schema.json";
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    // boon reads no lookahead. It is in the patterns for domains, of which we write none.
    let text = std::fs::read_to_string(file).unwrap().replace("(?!", "(?:");
    compiler.add_resource("urn:slack", text.parse().unwrap()).unwrap();
    let schema = compiler.compile("urn:slack", &mut schemas).unwrap();
    let many = || (0..400).map(|at| command(&format!("command{at}"), "Do one thing."));
    let none = Bot::builder().switch_off(selfknow::Switch::command("help"));
    for builder in
        [music(), none, music().entries(many()).slack_command("dj").chat(Chat::new(Script::new()))]
    {
        let mut manifest = manifest(builder);
        schemas.validate(&manifest, schema).unwrap();
        manifest["settings"]["socket_mode"] = true.into();
        assert!(schemas.validate(&manifest, schema).is_err());
    }
}

#[test]
fn slack_is_checked_only_once_it_is_named() {
    let faulty = || {
        let stop = command("stop", "End it all.").with_restriction(Restriction::roles(["DJ"]));
        let mute = command("hush", "Silence a member.").with_restriction(Restriction::requires(
            Permissions::MUTE_MEMBERS | Permissions::BAN_MEMBERS,
        ));
        let chat = Chat::new(Script::new()).with_restriction(Restriction::roles(["DJ"]));
        let many = (0..46).map(|at| command(&format!("command{at}"), "Do one thing."));
        Bot::builder()
            .entries([stop, mute, command("remind", "Set an alarm.")])
            .entries(many)
            .chat(chat)
    };
    assert_eq!(findings(faulty()), [""; 0]);
    let found = findings(faulty().platforms([Platform::Slack])).join("\n");
    for expected in [
        "slack: command `stop` requires a role, which Slack cannot tell, so there everyone is refused",
        "slack: command `hush` requires Mute Members, which Slack cannot tell, so there only admins",
        "slack: the chat requires a role",
        "slack: `/remind` is one of Slack's own commands",
        "has 51 commands, aliases and translated names and Slack takes 50",
    ] {
        assert!(found.contains(expected), "{found}");
    }
    assert_eq!(findings(faulty().slack_command("dj")).len(), 3);
    assert!(slack::manifest(&faulty().build().unwrap(), "").unwrap_err().iter().count() == 3);
    for name in ["", "two words", "status", &"a".repeat(32)] {
        assert!(
            music()
                .slack_command(name)
                .build()
                .unwrap_err()
                .to_string()
                .contains("give `slack_command` another")
        );
    }
}

#[test]
fn descriptions_and_their_translations_are_respelled() {
    let po = "msgid \"\"\nmsgstr \"Language: de\\n\"\n\n\
              msgctxt \"command queue show: summary\"\nmsgid \"Use the list that /play fills.\"\nmsgstr \"Zeig, was /play einreiht.\"\n";
    let bot = music()
        .slack_command("dj")
        .translations(Translations::new().with_file("de.po", po).unwrap())
        .build()
        .unwrap();
    let view = bot.view(&Caller::in_dm("ada"));
    let guide = view.guide("/dj play");
    for expected in [
        "/dj play <query>",
        "/dj play naima",
        "/dj p`",
        "as /dj queue show has it",
        "`/dj queue show`, and/or /usr/play / /nothing/play.",
    ] {
        assert!(guide.contains(expected), "{expected}: {guide}");
    }
    assert!(view.guide_data("/dj queue clear").commands[0].entry.name() == "queue clear");
    assert!(
        bot.view(&Caller::in_dm("ada").with_locale("de"))
            .guide("queue show")
            .contains("Zeig, was /dj play einreiht.")
    );
    assert_eq!(findings(music().slack_command("dj")), [""; 0]);
    assert!(view.verify("Try /dj play naima, or `/dj queue show`.").is_empty());
    assert_eq!(view.verify("Try `/dj dance`.")[0].command(), "/dj dance");
    assert!(
        pollster::block_on(view.run("/dance"))
            .unwrap_err()
            .to_string()
            .ends_with("`/dj help` lists them.")
    );
}

#[test]
fn no_other_platform_is_given_an_empty_menu() {
    let bot = music().slack_command("dj").build().unwrap();
    let faults = [
        selfknow::discord::commands(&bot).unwrap_err(),
        selfknow::telegram::menus(&bot).unwrap_err(),
    ];
    assert!(faults.iter().all(|it| it.to_string().contains("under `/dj` for Slack")));
}
