//! Which group an entry joins, and the restrictions that come with it.

use crate::{assert_omits, assert_says, builder, member, outcome, view};
use selfknow::{Builder, Caller, Context, Entry, Group, Permissions, Restriction, Switch};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

mod admin {
    /// Run the server.
    #[selfknow::group(requires(MANAGE_GUILD))]
    pub struct Admin;

    pub mod bans {
        pub const ENTRIES: selfknow::Module = selfknow::module!();

        /// Keep people out.
        #[selfknow::group(guild_only)]
        struct Bans;

        /// Remove a member.
        #[selfknow::command]
        fn ban() {}

        /// Play a farewell tune.
        #[selfknow::command(group = crate::groups::fun::Fun)]
        fn farewell() {}
    }
}

mod fun {
    /// Pass the time.
    #[selfknow::group]
    pub struct Fun;
}

mod weather_tools {
    /// Get tomorrow's weather.
    #[selfknow::tool]
    fn forecast() {}
}

fn is_supporter(context: &Context) -> bool {
    context.get::<AtomicU32>().map(|runs| runs.fetch_add(1, Ordering::Relaxed));
    context.caller().id() == "supporter"
}

async fn has_credit(context: &Context) -> bool {
    context.caller().id() == "rich"
}

/// Draw a picture.
#[selfknow::command(tool, check(is_supporter, "supporters only"))]
fn draw() {}

/// Buy a badge.
#[selfknow::tool(async_check(has_credit, "needs credit"))]
fn buy() -> &'static str {
    "Bought."
}

/// Nothing happens.
#[selfknow::command(hidden)]
fn xyzzy() -> &'static str {
    "Found."
}

#[test]
fn an_entry_takes_on_every_group_above_it() {
    for module in [selfknow::module!(), admin::bans::ENTRIES] {
        let bot = builder(module).build().unwrap();
        for command in ["/ban", "/farewell"] {
            assert_says(outcome(bot.view(&member()).run(command)), &["Manage"]);
            let manager =
                |caller: Caller| bot.view(&caller.with_permissions(Permissions::MANAGE_GUILD));
            assert_says(outcome(manager(Caller::in_dm("1")).run(command)), &["servers only"]);
            assert_eq!(outcome(manager(member()).run(command)), "");
        }
    }
}

#[test]
fn the_group_is_the_named_one_or_the_nearest_or_the_modules_name() {
    let view = view(builder(selfknow::module!()));
    for (name, group) in [("farewell", "fun"), ("ban", "bans"), ("forecast", "weather")] {
        assert_eq!(view.search(name)[0].group(), group);
    }
}

#[test]
fn a_check_runs_once_a_view_and_is_part_of_the_cache_key() {
    let runs = Arc::new(AtomicU32::new(0));
    let bot = builder(selfknow::module!()).state(runs.clone()).build().unwrap();
    let view = bot.view(&member());
    assert_says(view.about(), &["supporters only"]);
    assert_says(outcome(view.call("draw", "")), &["supporters only"]);
    assert_says(outcome(view.run("/draw")), &["supporters only"]);
    assert_eq!(runs.load(Ordering::Relaxed), 1);
    assert_omits(bot.view(&Caller::in_guild("supporter", "9")).about(), &["supporters only"]);
}

#[test]
fn an_async_check_is_a_condition_settled_at_dispatch() {
    let bot = builder(selfknow::module!()).build().unwrap();
    let view = bot.view(&member());
    let buy = view.tools().into_iter().find(|tool| tool.name() == "buy").unwrap();
    assert_says(buy.description(), &["Condition: needs credit."]);
    assert_says(outcome(view.call("buy", "")), &["Refused: ", "needs credit"]);
    assert_eq!(outcome(bot.view(&Caller::in_dm("rich")).call("buy", "")), "Bought.");
}

#[test]
fn a_hidden_command_runs_and_is_never_mentioned() {
    let view = view(builder(selfknow::module!()));
    assert_eq!(outcome(view.run("/xyzzy")), "Found.");
    for text in [view.about(), view.guide(""), view.guide("happens"), outcome(view.run("/xyzzi"))] {
        assert_omits(text, &["xyzzy"]);
    }
}

#[test]
fn a_switch_holds_for_the_bot_or_for_one_view() {
    let bot = builder(selfknow::module!()).build().unwrap();
    let one = bot.view(&member()).switch_off(Switch::group("weather")).unwrap();
    assert_says(outcome(one.call("forecast", "")), &["Refused: "]);
    assert_eq!(outcome(bot.view(&member()).call("forecast", "")), "");

    bot.switch_off(Switch::group("admin")).unwrap();
    assert_omits(bot.view(&member()).guide(""), &["/ban", "/farewell"]);
    bot.switch_on(Switch::group("admin")).unwrap();
    assert_says(bot.view(&member()).guide(""), &["/ban", "/farewell"]);
    assert_says(bot.switch_off(Switch::group("amdin")).unwrap_err(), &["did you mean `admin`?"]);
}

#[test]
fn what_is_listed_under_a_group_has_its_restrictions() {
    let guard =
        |name| Group::new(name, "For the owner.").with_restriction(Restriction::owner_only());
    let ping = Entry::command("ping", "Check the line.");
    let builder = builder(selfknow::module!()).entry(ping);
    let view = view(
        ["weather", "general", "help"].map(guard).into_iter().fold(builder.clone(), Builder::group),
    );
    for refusal in
        [outcome(view.call("forecast", "")), outcome(view.run("/ping")), outcome(view.run("/help"))]
    {
        assert_says(refusal, &["Refused: ", "owner only"]);
    }

    let findings = builder.clone().group(guard("Weather")).build().unwrap_err();
    assert_says(
        builder.group(guard("weathers")).build().unwrap_err(),
        &["`weathers` does not guard"],
    );
    assert_says(findings, &["group `Weather` does not guard", "`forecast`, which is in `weather`"]);
}

#[test]
fn a_role_cannot_be_named_after_an_id() {
    let caller = member().with_roles(["7"]).with_role_names(["123456", "DJ", "Class of 2024"]);
    assert_eq!(caller.roles(), ["7", "DJ", "Class of 2024"]);
}

#[test]
fn a_role_that_is_given_by_its_id_is_a_mention() {
    assert_eq!(Restriction::roles(["21", "DJ"]).to_string(), "needs the <@&21> or DJ role");
}
