//! Buttons and suggestions that an entry declares.

use crate::{assert_says, builder, member, outcome, view};
use pollster::block_on;
use selfknow::{Bot, Button, Caller, Context, Entry, Param, ParamKind};

async fn levels(context: &Context, typed: &str) -> impl Iterator<Item = usize> + use<> {
    assert!(context.caller().guild().is_some() && typed != "boom");
    typed.len()..
}

async fn is_ada(context: &Context) -> bool {
    context.caller().id() == "1"
}

/// Set how loud it is.
#[selfknow::command(tool, guild_only, async_check(is_ada, "Ada only"), cooldown(1, "1h"), buttons("Mute" = "/volume 0"))]
fn volume(
    /// From silent to full.
    #[autocomplete(levels)]
    percent: u8,
) -> String {
    format!("{percent}%")
}

#[test]
fn declared_buttons_are_on_the_reply_and_in_the_guide_and_the_manifest() {
    let bot = builder(selfknow::module!()).build().unwrap();
    assert_eq!(
        outcome(bot.view(&member()).call("volume", r#"{"percent": 5}"#)),
        "5%\nMute: `/volume 0`"
    );
    assert_says(bot.view(&member()).guide("volume"), &["Buttons: Mute."]);
    assert_says(bot.manifest(), &["Mute: `/volume 0`"]);
    bot.check().unwrap();
    for (line, fault) in [
        ("/volum 0", "did you mean `/volume`?"),
        ("/volume loud", "whole number"),
        ("volume", "not a command"),
    ] {
        let panel = Entry::command("panel", "Show the controls.").with_handler(async |_| ());
        bot.replace("panel", [panel.with_button(Button::new("Go", line))]).unwrap();
        assert_says(
            bot.check().unwrap_err(),
            &["the button \"Go\" of command `panel` would fail", fault],
        );
    }
}

#[test]
fn suggestions_are_for_those_who_may_run_the_command_and_cost_nothing() {
    let bot = builder(selfknow::module!()).build().unwrap();
    let volume = bot.view(&member()).find_command("/volume").unwrap().clone();
    let suggest =
        |caller, typed| block_on(bot.view(&caller).autocomplete(&volume, "percent", typed));
    assert_eq!((suggest(member(), "12").len(), &*suggest(member(), "12")[0]), (25, "2"));
    for (caller, typed) in
        [(Caller::in_dm("1"), ""), (Caller::in_guild("2", "9"), ""), (member(), "boom")]
    {
        assert_eq!(suggest(caller, typed), [""; 0]);
    }
    assert_says(outcome(bot.view(&member()).run("/volume 1")), &["1%"]);

    let help = view(Bot::builder());
    assert_eq!(
        block_on(help.autocomplete(help.find_command("/help").unwrap(), "topic", "he")),
        ["help"]
    );
    let flag = Param::new("on", ParamKind::Boolean, "Whether it is.")
        .with_autocomplete(async |_, _| Vec::new());
    assert_says(
        Bot::builder()
            .entry(Entry::command("light", "Switch it.").with_param(flag))
            .build()
            .unwrap_err(),
        &["`autocomplete` is for"],
    );
}
