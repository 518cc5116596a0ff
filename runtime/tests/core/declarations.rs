//! Codes, and what a host can declare to `check()`.

use crate::{assert_says, member};
use selfknow::{Bot, Builder, Entry, Platform, Provider, Settings};
use serde_json::json;

/// The codes of the findings, each once.
fn codes(builder: Builder) -> Vec<&'static str> {
    let findings = builder.build().unwrap().check().err().into_iter().flatten();
    let codes: std::collections::BTreeSet<_> = findings.map(|finding| finding.code()).collect();
    codes.into_iter().collect()
}

#[test]
fn a_problem_of_the_build_has_a_code() {
    let ping = || Entry::tool("ping", "Check the line.");
    for (builder, code) in [
        (Bot::builder().entry(Entry::tool("ping", "TODO")), "description"),
        (Bot::builder().entries([ping(), ping()]), "duplicate"),
        (Bot::builder().entry(ping().adopted()), "definition"),
        (Bot::builder().entry(Entry::command("Ping", "Check the line.")), "discord"),
        (
            Bot::builder().settings(Settings::new().with("short_term_limit", "many")),
            "settings-value",
        ),
        (Bot::builder().switch_off(selfknow::Switch::tool("pong")), "unknown-name"),
        (Bot::builder().reserve_tools([""; 0], |_| true), "definition"),
    ] {
        assert!(builder.build().unwrap_err().iter().map(|it| it.code()).eq([code]), "{code}");
    }
}

#[test]
fn a_bot_is_held_to_the_platforms_that_it_names() {
    let commands = (0..101).map(|n| Entry::command(format!("order{n}"), "Place an order."));
    let builder = Bot::builder()
        .entries(commands)
        .entry(Entry::command("Theirs", "Run elsewhere.").adopted());
    assert_eq!(codes(builder.clone()), ["discord", "telegram"]);
    assert_eq!(codes(builder.clone().platforms([Platform::Telegram])), ["telegram"]);
    assert_eq!(codes(builder.platforms([])), [""; 0]);
}

#[test]
fn a_bot_is_held_to_the_providers_that_it_names() {
    let tools = (0..200).map(|n| Entry::tool(format!("report_{n}"), "Fetch a report."));
    let many = Bot::builder().entries(tools);
    assert_eq!(codes(many.clone()), ["provider"]);
    assert_eq!(codes(many.clone().providers([Provider::Anthropic])), [""; 0]);
    let chat = many.providers([Provider::OpenAiChat]);
    assert_eq!(codes(chat.clone()), ["provider"]);
    let is_low = |tool: &Entry| tool.name().len() < 10;
    assert_eq!(
        codes(chat.reserve_tools(["a"], is_low).reserve_tools(["b"], move |it| !is_low(it))),
        [""; 0]
    );

    let node = json!({ "properties": { "next": { "$ref": "#", "description": "What follows." } } });
    let recursive = Bot::builder().entry(Entry::tool("walk", "Follow a list.").with_schema(&node));
    assert_eq!(codes(recursive.clone()), [""; 0]);
    assert_eq!(codes(recursive.providers([Provider::Gemini])), ["provider"]);
}

#[test]
fn the_hosts_own_settings_keys_are_no_warning() {
    let keys =
        ["attachments.pdf.dpi_full", "attachments.audio.codec", "attachments.ocr.on", "attachment"];
    let settings = keys.iter().fold(Settings::new(), |all, key| all.with(key, 1));
    let builder = Bot::builder()
        .entry(Entry::attachment("pdf", "Papers").with_extensions(["pdf"]))
        .settings(settings);
    assert_eq!(builder.clone().build().unwrap().warnings().len(), 4);

    let own =
        ["attachments.PDF.dpi_full", "attachments.audio.codec", "attachments.ocr", "attachment"];
    let builder = builder.own_settings(own);
    assert_eq!(codes(builder.clone()), [""; 0]);
    assert_eq!(
        codes(builder.settings(Settings::new().with("attachments.pdf.dpi_ful", 1))),
        ["settings-key"]
    );
}

#[test]
fn an_agent_that_nobody_declared_is_found_once_agents_are_declared() {
    let builder = Bot::builder().entry(Entry::tool("plan", "Look ahead.").with_agents(["planer"]));
    assert_eq!(codes(builder.clone()), [""; 0]);
    assert_eq!(codes(builder.clone().agents(["Planer"])), [""; 0]);
    let findings = builder
        .agents(["planner"])
        .reserve_tools(["cook"], |_| false)
        .build()
        .unwrap()
        .check()
        .unwrap_err();
    assert_says(
        findings,
        &["`planer` is declared; did you mean `planner`?", "no agent `cook`", "picks no tool"],
    );
}

#[test]
fn a_reservation_reaches_built_in_tools_and_later_ones() {
    let bot = Bot::builder()
        .reserve_tools(["helper"], |tool| tool.is_guide() || tool.group() == "late")
        .build()
        .unwrap();
    bot.replace(
        "late",
        [
            Entry::tool("mine", "For one."),
            Entry::tool("theirs", "For another.").with_agents(["cook"]),
        ],
    )
    .unwrap();
    let tools = |agent| {
        bot.view(&member())
            .with_agent(agent)
            .tools()
            .iter()
            .map(|it| it.name().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (tools("helper"), tools("cook")),
        (vec!["get_bot_guide".to_owned(), "mine".to_owned()], vec!["theirs".to_owned()])
    );
    assert!(!bot.view(&member()).with_agent("cook").about().contains("get_bot_guide"));
}
