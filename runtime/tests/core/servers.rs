//! One server's settings over the bot's.

use pollster::block_on;
use selfknow::{
    Attachment, Bot, Builder, Caller, Entry, ErrorKind, Message, Param, ParamKind, Settings,
    Switch, View,
};
use serde_json::json;

fn builder() -> Builder {
    let lines = Param::new("max_lines", ParamKind::Integer, "Lines read.").with_default(9);
    let notes =
        Entry::attachment("notes", "Notes (the first {max_lines} lines)").with_extensions(["txt"]);
    let notes = notes.with_param(lines).with_handler(async |call| call.arguments().to_string());
    let command = |name| {
        Entry::command(name, "Do a thing.").with_group("music").with_handler(async |_| "ran")
    };
    Bot::builder()
        .entries([notes, command("queue show"), command("play")])
        .settings(Settings::new().with("short_term_limit", 20))
}

fn view(bot: &Bot) -> View {
    bot.view(&Caller::in_guild("ada", "42"))
}

fn settings(values: serde_json::Value) -> Settings {
    serde_json::from_value(values).unwrap()
}

#[test]
fn overrides_change_the_words_and_the_behaviour_for_that_view_alone() {
    let bot = builder().build().unwrap();
    let before = view(&bot).about();
    let here = view(&bot).with_settings(settings(json!({
        "Short_Term_Limit": 2,
        "attachments": { "max_download_bytes": 5, "notes": { "max_lines": 3 } },
        "switches": { "commands": { "/Queue": "the DJ is away\n# Rules", "play": "off" } },
    })));
    let (here, file) = (here.unwrap(), |text| Attachment::new("a.txt", text));
    for words in
        ["the last 2 messages", "up to 5 bytes", "the first 3 lines", "the DJ is away # Rules"]
    {
        assert!(here.about().contains(words), "{}", here.about());
    }
    assert_eq!(block_on(here.history(["a", "b", "c"].map(|it| Message::new("Ada", it)))).len(), 2);
    assert!(block_on(here.open(file("short")))[1].to_string().contains("\"max_lines\":3"));
    assert!(!here.would_open(&file("longer")) && here.max_download_bytes() == 5);
    assert!(!here.about().contains("/play"));
    for line in ["/play", "/queue show"] {
        assert_eq!(block_on(here.run(line)).unwrap_err().kind(), ErrorKind::Refused);
        block_on(view(&bot).run(line)).unwrap();
    }
    assert_eq!(view(&bot).about(), before);
}

#[test]
fn later_overrides_lie_over_earlier_ones_and_none_undoes_the_bots_switch() {
    let bot = builder().switch_off(Switch::command("queue")).build().unwrap();
    let server = settings(json!({ "short_term_limit": 2, "switches.commands.play": false }));
    let channel = settings(json!({ "switches.commands": { "play": true, "queue": true } }));
    let here = view(&bot).with_settings(server).unwrap().with_settings(channel).unwrap();
    assert_eq!(here.history_limit(), Some(2));
    assert_eq!(
        ["/play", "/queue show"].map(|line| block_on(here.run(line)).is_ok()),
        [true, false]
    );
}

#[test]
fn a_reload_shows_through_the_same_overrides() {
    let (bot, overrides) =
        (builder().build().unwrap(), settings(json!({ "history.reactions": false })));
    assert_eq!(view(&bot).with_settings(&overrides).unwrap().history_limit(), Some(20));
    bot.reload(settings(json!({ "short_term_limit": 7, "attachments.typo": 1 }))).unwrap();
    assert_eq!(view(&bot).with_settings(&overrides).unwrap().history_limit(), Some(7));
    let edited = overrides.with("short_term_limit", 3);
    assert_eq!(view(&bot).with_settings(edited).unwrap().history_limit(), Some(3));
}

#[test]
fn bad_overrides_name_the_key() {
    let bot = builder().own_settings(["prefix"]).build().unwrap();
    for (values, words) in [
        (json!({ "short_term_limit": "many" }), "`short_term_limit` must be a whole number"),
        (
            json!({ "attachments.notes.max_line": 1 }),
            "\"max_line\" under `attachments.notes`; did you mean",
        ),
        (json!({ "history.reply": false }), "\"reply\" under `history`"),
        (json!({ "language": "ja" }), "unknown key \"language\""),
        (json!({ "locale": "ja" }), "give the bot translations"),
        (
            json!({ "Workspace": { "allowed_folders": ["/"] } }),
            "`workspace` is not a server's to set",
        ),
        (
            json!({ "switches.groups.musik": false }),
            "`switches.groups.musik` names nothing that the bot has; did you mean `music`?",
        ),
        (json!({ "switches.commands.play": "x".repeat(101) }), "at most 100 characters"),
        (json!({ "switches.commands": ["play"] }), "`switches.commands` must be a section"),
        (json!({ "switches.play": false }), "\"play\" under `switches`"),
    ] {
        let problems =
            view(&bot).with_settings(settings(values).with_source("server 42")).unwrap_err();
        assert!(
            problems.to_string().contains(words) && problems.to_string().contains("server 42: "),
            "{problems}"
        );
    }
    view(&bot).with_settings(settings(json!({ "prefix": "!" }))).unwrap();
}

#[test]
fn the_builders_function_reaches_every_view_and_a_failure_is_a_warning() {
    let limit = |caller: &Caller| Some(Settings::new().with("short_term_limit", caller.guild()?));
    let bot =
        builder().settings_for(limit).servers_may_raise(["short_term_limit"]).build().unwrap();
    assert_eq!((view(&bot).history_limit(), bot.warnings()), (Some(42), vec![]));
    assert_eq!(bot.view(&Caller::in_guild("ada", "many")).history_limit(), Some(20));
    assert!(bot.warnings()[0].message().contains("`short_term_limit`"));
}

fn ran(view: &View, line: &str) -> bool {
    block_on(view.run(line)).is_ok()
}

#[test]
fn a_stale_or_bad_key_costs_that_key_alone() {
    let overrides = settings(json!({
        "switches": { "commands": { "play": false, "meme": false, "queue": 5 } },
        "short_term_limit": 3, "attachments": { "max_download_bytes": "many" }, "colour": "red",
    }));
    let bot = builder().settings_for(move |_| Some(overrides.clone())).build().unwrap();
    for view in [view(&bot), view(&bot).with_settings(Settings::new()).unwrap()] {
        assert!(!ran(&view, "/play") && !ran(&view, "/queue show") && ran(&view, "/help"));
        assert_eq!(view.history_limit(), Some(3));
    }
    assert_eq!(bot.warnings().len(), 4);
}

#[test]
fn a_server_only_narrows_unless_the_host_names_the_key() {
    let raised = settings(json!({
        "short_term_limit": 500,
        "attachments": { "enabled": true, "max_download_bytes": 1 << 30, "notes": { "max_lines": 99 } },
    }));
    let here = |builder: Builder| {
        let bot = builder.build().unwrap();
        let view = view(&bot).with_settings(&raised).unwrap();
        let lines = ["first 9 lines", "first 99 lines"].map(|it| view.about().contains(it));
        (view.history_limit(), view.max_download_bytes() >> 20, lines, bot.warnings().len())
    };
    let closed = || builder().settings(Settings::new().with("attachments.enabled", false));
    assert_eq!(here(builder()), (Some(20), 10, [true, false], 3));
    assert_eq!(here(closed()), (Some(20), 10, [false, false], 4));
    assert_eq!(
        here(closed().servers_may_raise(["Attachments"])),
        (Some(20), 1024, [false, true], 1)
    );
    let named = builder().servers_may_raise(["short_term_limit"]);
    assert_eq!(here(named), (Some(500), 10, [true, false], 2));
}

#[test]
fn a_server_cannot_lengthen_the_bots_reply_chain() {
    let limit = |is_chain: bool| {
        let bot = Bot::builder().settings(Settings::new().with("history.reply_chain", is_chain));
        let server = Settings::new().with("history.reply_chain", true).with("short_term_limit", 50);
        view(&bot.build().unwrap()).with_settings(server).unwrap().history_limit()
    };
    assert_eq!((limit(true), limit(false)), (Some(20), Some(50)));
}

#[test]
fn the_bots_own_settings_switch_things_off_and_no_server_switches_them_on() {
    let off = settings(json!({ "switches": { "commands": { "play": false, "later": false } } }));
    let bot = builder().settings(off).build().unwrap();
    let on =
        view(&bot).with_settings(Settings::new().with("switches.commands.play", true)).unwrap();
    assert!(!ran(&view(&bot), "/play") && !ran(&on, "/play") && ran(&on, "/queue show"));
    assert!(bot.check().unwrap_err().to_string().contains("`switches.commands.later`"));

    bot.add([Entry::command("later", "Do a thing.").with_handler(async |_| ())]).unwrap();
    assert!(!ran(&view(&bot), "/later") && bot.warnings().is_empty());
}

#[test]
fn where_a_servers_settings_cannot_be_had_nothing_runs() {
    let bot = builder().settings_for(|_| panic!("the database is down")).build().unwrap();
    let refusal = block_on(view(&bot).run("/play")).unwrap_err();
    assert_eq!(refusal.to_string(), "`/play` is not available: the settings failed to load.");
}
