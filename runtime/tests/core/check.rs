//! What `bot.check()` finds.

use crate::{assert_says, builder};
use selfknow::{Bot, Builder, Entry, Group, Param, ParamKind};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Place {
    /// The town.
    town: String,
    street: String,
}

/// Plan a trip.
#[selfknow::tool]
fn route(
    /// Where to stop.
    stops: Vec<Place>,
) -> String {
    stops.into_iter().map(|stop| stop.town + &stop.street).collect()
}

fn findings(builder: Builder) -> Vec<String> {
    let problems = builder.build().unwrap().check().err();
    problems.into_iter().flatten().map(|problem| problem.to_string()).collect()
}

#[track_caller]
fn assert_one(builder: Builder, phrases: &[&str]) {
    let findings = findings(builder);
    assert_eq!(findings.len(), 1, "{findings:?}");
    assert_says(&findings[0], phrases);
}

#[test]
fn an_undescribed_nested_field() {
    assert_one(builder(selfknow::module!()), &["field `street`", "tool `route`", file!()]);
}

#[test]
fn a_mention_of_a_command_that_is_gone() {
    let bot = |notes: &str| {
        Bot::builder()
            .group(Group::new("music", &format!("Listen together.\n\n{notes}")))
            .entry(Entry::command("queue show", "List the songs.").with_group("music"))
    };
    assert_one(bot("See `/queue shwo`."), &["did you mean `/queue show`?"]);
    assert_one(bot("Type /skip to go on."), &["`/skip`"]);
    let sound = "Use /queue and/or `/queue show 2`; see https://example.com/faq, /etc/hosts, 24/7.";
    assert_eq!(findings(bot(sound)), [""; 0]);
}

#[test]
fn a_shadowed_attachment_kind() {
    let kind = |name| Entry::attachment(name, "Documents").with_mime(["application/pdf"]);
    assert_one(Bot::builder().entries([kind("a"), kind("b")]), &["`b` never opens", "kind `a`"]);
}

#[test]
fn more_than_a_platform_takes() {
    let commands = (0..100).map(|n| Entry::command(format!("c{n}"), "Do a thing."));
    assert_says(findings(Bot::builder().entries(commands)).concat(), &["101 top-level", "Discord"]);
    let tools = (0..128).map(|n| Entry::tool(format!("t{n}"), "Do a thing."));
    assert_one(Bot::builder().entries(tools), &["129 tools", "128"]);

    let wordy = (0..4).map(|n| {
        let params =
            (0..25).map(|n| Param::new(format!("p{n}"), ParamKind::Text, &"x".repeat(100)));
        params.fold(Entry::command(format!("big c{n}"), "Do a thing."), Entry::with_param)
    });
    assert_one(Bot::builder().entries(wordy), &["`/big`", "8000"]);
}
