//! What `build()` refuses, and entries made at run time.

use crate::{assert_omits, assert_says, builder, member, outcome, view};
use selfknow::{Bot, Call, Entry, Param, ParamKind, Restriction, Switch};
use serde_json::json;

mod broken {
    pub const ENTRIES: selfknow::Module = selfknow::module!();
    pub const FIRST_LINE: u32 = line!() + 4;

    /// Play a song.
    #[selfknow::command]
    fn play(_player: &std::sync::Mutex<u8>) {}

    /// Start a game.
    #[selfknow::command(aliases("play"))]
    fn start() {}
}

mod nothing {
    pub const ENTRIES: selfknow::Module = selfknow::module!();
}

#[test]
fn every_problem_is_reported_at_once_with_its_place() {
    let problems = builder(broken::ENTRIES).include(nothing::ENTRIES).build().unwrap_err();
    let place = |line| format!("{}:{line}", file!());
    let lines: Vec<String> = problems.iter().map(ToString::to_string).collect();
    assert_eq!(lines.len(), 3, "{problems}");
    assert_says(&lines[0], &[&place(broken::FIRST_LINE), "`&Mutex<u8>`", ".state("]);
    assert_says(&lines[1], &[&place(broken::FIRST_LINE), &place(broken::FIRST_LINE + 4), "twice"]);
    assert_says(&lines[2], &["core::building::nothing", "holds no command"]);
}

#[test]
fn run_time_entries_meet_the_macros_rules() {
    let text = |name| Param::new(name, ParamKind::Text, "Some words.");
    let command = || Entry::command("go", "Set off.");
    let sides = Param::new("sides", ParamKind::Integer, "Faces.").with_range(2..=9).with_default(1);
    for (entry, phrase) in [
        (Entry::tool("go", " "), "blank"),
        (Entry::tool("go", "TODO"), "placeholder"),
        (Entry::tool("go_on", "Go on."), "repeats its name"),
        (Entry::tool("go.on", "Set off."), "providers refuse"),
        (Entry::command("Go", "Set off."), "capitals"),
        (Entry::command("a b c d", "Set off."), "too deeply"),
        (Entry::command("go", &"x".repeat(101)), "101 characters"),
        (command().with_param(text("a").optional()).with_param(text("b")), "follows optional"),
        (command().with_param(text("a")).with_param(text("a")), "two parameters"),
        (
            command().with_param(text("a").with_choices((0..26).map(|n| n.to_string()))),
            "26 choices",
        ),
        (command().with_param(sides), "default"),
        (
            command()
                .with_restriction(Restriction::guild_only())
                .with_restriction(Restriction::dm_only()),
            "nowhere",
        ),
        (
            Entry::attachment("pdf", "PDFs ({pages})").with_mime(["application/pdf"]),
            "names no limit",
        ),
        (Entry::attachment("pdf", "Documents").with_mime(["pdf"]), "not a MIME pattern"),
    ] {
        assert_says(Bot::builder().entry(entry).build().unwrap_err(), &[phrase, file!()]);
    }
}

#[test]
fn a_running_bot_takes_entries_or_stays_as_it_was() {
    let bot = Bot::builder().build().unwrap();
    let schema = json!({ "properties": { "n": { "type": "integer" } }, "required": ["n"] });
    let echo = Entry::tool("echo", "Repeat the arguments.")
        .with_schema(&schema)
        .with_handler(async |call: Call| call.arguments().to_string());
    bot.replace("plugin", [echo.clone(), Entry::tool("remote", "Runs far away.")]).unwrap();
    let call = |tool, arguments| outcome(bot.view(&member()).call(tool, arguments));
    assert_eq!(call("echo", r#"{"n": "1"}"#), r#"{"n":1}"#);
    assert_says(call("remote", ""), &["HandledElsewhere"]);

    assert_says(bot.add([Entry::tool("fresh", "Brand new."), echo]).unwrap_err(), &["twice"]);
    assert_says(call("fresh", ""), &["Unknown"]);
    bot.replace("plugin", []).unwrap();
    assert_says(call("echo", ""), &["Unknown"]);
}

#[test]
fn the_built_in_help_gives_way() {
    let own = Entry::command("help", "Call for aid.").with_handler(async |_| "Coming.");
    assert_eq!(outcome(view(Bot::builder().entry(own)).run("/help")), "Coming.");
    let without = view(Bot::builder().switch_off(Switch::command("help")));
    assert_omits(without.about(), &["/help"]);
}

#[test]
fn a_bot_and_its_futures_cross_threads() {
    fn sent<T: Send>(value: T) -> T {
        value
    }
    let bot = Bot::builder().build().unwrap();
    let view = std::thread::scope(|scope| scope.spawn(|| bot.view(&member())).join().unwrap());
    assert_eq!(outcome(sent(view.run("/help"))), outcome(sent(view.call("get_bot_guide", ""))));
    let file = selfknow::Attachment::new("a", "b");
    assert_eq!(pollster::block_on(sent(view.open(file))).len(), 1);
}

mod unparsed {
    /// Route to a machine.
    #[selfknow::command]
    fn trace(
        /// Its address.
        #[parse]
        #[default("home")]
        _to: std::net::Ipv4Addr,
    ) {
    }

    #[test]
    fn a_default_that_does_not_parse_stops_the_build() {
        let problems = crate::builder(selfknow::module!()).build().unwrap_err();
        crate::assert_says(problems, &["the default \"home\" cannot be parsed: invalid IPv4"]);
    }
}
