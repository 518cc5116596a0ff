use crate::{assert_has, view};
use selfknow::{Bot, Entry, Invocation, Param, ParamKind, Provider};
use serde_json::json;

#[expect(unused_variables)]
mod good {
    use selfknow::{Attachment, command, tool};

    pub const ENTRIES: selfknow::Module = selfknow::module!();

    /// Play a song.
    #[command(tool = "play_song")]
    #[example("/play blue train")]
    #[example("/play naima times:2")]
    #[example({"query": "so what"})]
    fn play(
        /// Its title.
        query: String,
        /// How often.
        #[default(1)]
        times: u8,
    ) {
    }

    /// Mark some places.
    #[tool]
    #[example({"label": "a \"b\"\n\u{e9}", "at": [-1.5, 2,],})]
    #[example(r#"{"label": "c", "at": []}"#)]
    fn mark(
        /// What to call them.
        label: String,
        /// Where they are.
        at: Vec<f64>,
    ) {
    }

    /// Keep a file.
    #[command]
    #[example("/keep")]
    fn keep(
        /// Any file.
        file: Attachment,
    ) {
    }
}

#[expect(unused_variables)]
mod stale {
    pub const ENTRIES: selfknow::Module = selfknow::module!();
    pub const LINE: u32 = line!() + 5;

    /// Trace a route.
    #[selfknow::command(tool)]
    #[example("/trace 10.0.0.1")]
    #[example("/trace home")]
    fn trace(
        /// Its end.
        #[parse]
        to: std::net::Ipv4Addr,
    ) {
    }
}

#[test]
fn they_are_shown_and_sent_to_the_provider_that_takes_them() {
    let view = view(Bot::builder().include(good::ENTRIES));
    assert_has(
        &view.guide("play"),
        "  - Example: `/play blue train`\n  - Example: `/play naima times:2`\n",
    );
    assert_has(&view.guide("mark"), r#"Example: `{"label": "c", "at": []}`"#);
    let tools = Provider::Anthropic.tools(&view.tools()).unwrap();
    let of = |name: &str| &tools.iter().find(|it| it["name"] == name).unwrap()["input_examples"];
    assert_eq!(
        of("play_song"),
        &json!([{ "query": "blue train" }, { "query": "naima", "times": 2 }, { "query": "so what" }])
    );
    assert_eq!(of("mark")[0], json!({ "label": "a \"b\"\né", "at": [-1.5, 2] }));
    assert!(of("get_bot_guide").is_null());
    assert!(
        !json!(Provider::OpenAiChat.tools(&view.tools()).unwrap()).to_string().contains("naima")
    );
}

#[test]
fn one_that_does_not_fit_fails_the_build_once_at_its_own_line() {
    let problems = Vec::from_iter(Bot::builder().include(stale::ENTRIES).build().unwrap_err());
    let [problem] = &problems[..] else { panic!("{problems:?}") };
    assert_eq!(
        (problem.code(), problem.file(), problem.line()),
        ("example", Some(file!()), Some(stale::LINE))
    );
    assert_has(problem.message(), "`to` cannot be \"home\"");

    let sides = || Param::new("sides", ParamKind::Integer, "How many it has.");
    let (command, tool) =
        (Entry::command("roll", "Roll a die."), Entry::tool("roll", "Roll a die."));
    for (entry, example, fault) in [
        (&command, "/rolls 6", "starting with `/roll`"),
        (&command, r#"{"sides": 6}"#, "starting with `/roll`"),
        (&command, "/roll", "`sides` is missing"),
        (&tool, "/roll 6", "JSON object"),
        (&tool, r#"{"sides": 6, "size": 1}"#, "no parameter"),
    ] {
        let entry = entry.clone().with_param(sides()).with_example(example);
        assert_has(&Bot::builder().entry(entry).build().unwrap_err().to_string(), fault);
    }
}

#[test]
fn one_is_shown_with_the_prefix_that_works() {
    let ping = Entry::command("ping", "Measure the lag.")
        .with_invocations([Invocation::Prefix("!".into())]);
    assert_has(
        &view(Bot::builder().entry(ping.with_example("/ping"))).guide("ping"),
        "Example: `!ping`",
    );
}
