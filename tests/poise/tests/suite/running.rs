//! The real client, dispatching the list that the bot hands over.

use super::discord::{Discord, Who, slash_data};
use super::{Command, Context, Error};
use selfknow::{Bot, Builder, Caller, Switch};
use serde_json::{Value, json};
use tokio::sync::Notify;

/// Roll a die.
#[selfknow::poise::command(slash_command, prefix_command)]
async fn roll(
    ctx: Context<'_>,
    /// Faces on the die.
    #[min = 2]
    sides: u8,
) -> Result<(), Error> {
    ctx.say(format!("1 of {sides}")).await?;
    Ok(())
}

static RENDERED: Notify = Notify::const_new();

/// Draw a picture, slowly.
#[selfknow::poise::command(slash_command)]
async fn render(ctx: Context<'_>) -> Result<(), Error> {
    ctx.defer().await?;
    RENDERED.notified().await;
    ctx.say("Done.").await?;
    Ok(())
}

/// Delete recent messages.
#[selfknow::poise::command(slash_command, required_permissions = "MANAGE_MESSAGES")]
async fn purge(_ctx: Context<'_>) -> Result<(), Error> {
    Ok(())
}

/// Stop the bot.
#[selfknow::poise::command(slash_command, owners_only)]
async fn stop(ctx: Context<'_>) -> Result<(), Error> {
    ctx.say("Bye.").await?;
    Ok(())
}

mod music {
    use super::*;

    async fn is_open(context: &selfknow::Context) -> bool {
        context.get::<Closed>().is_none()
    }

    /// Listen together.
    #[selfknow::group(roles("DJ"), async_check(is_open, "opening hours only"))]
    struct Music;

    /// Manage what plays next.
    #[selfknow::poise::command(slash_command, prefix_command, subcommands("skip"))]
    async fn queue(ctx: Context<'_>) -> Result<(), Error> {
        ctx.say("Nothing is next.").await?;
        Ok(())
    }

    /// Pass over this song.
    #[selfknow::poise::command(slash_command, prefix_command)]
    async fn skip(ctx: Context<'_>) -> Result<(), Error> {
        ctx.say("Skipped.").await?;
        Ok(())
    }
}

struct Closed;

fn builder() -> Builder {
    Bot::builder().include(selfknow::module!()).poise_prefix("?")
}

async fn start(builder: Builder) -> (Bot, Discord) {
    let bot = builder.build().unwrap();
    let discord = Discord::start(bot.poise_commands().unwrap()).await;
    (bot, discord)
}

fn topic(text: &str) -> Value {
    json!([{ "name": "topic", "type": 3, "value": text }])
}

fn text(message: &Value) -> &str {
    message["content"].as_str().unwrap()
}

#[track_caller]
fn assert_pings_nobody(message: &Value) {
    assert_eq!(message["allowed_mentions"], json!({ "parse": [], "users": [], "roles": [] }));
}

#[tokio::test]
async fn registers_what_is_on_with_its_descriptions() {
    let (_, discord) = start(builder().switch_off(Switch::command("render"))).await;
    let commands = discord.registered.as_array().unwrap();
    let names: Vec<_> = commands.iter().map(|command| &command["name"]).collect();
    assert_eq!(names, ["roll", "purge", "stop", "queue", "help"]);
    assert_eq!(commands[0]["options"][0]["description"], "Faces on the die.");
    assert_eq!(commands[3]["options"][0]["name"], "skip");
    let topic = &commands[4]["options"][0];
    assert_eq!(
        json!([topic["name"], topic["type"], topic["required"], topic["autocomplete"]]),
        json!(["topic", 3, false, true])
    );
}

#[tokio::test]
async fn poise_runs_a_command_until_it_is_switched_off() {
    let (bot, mut discord) = start(builder()).await;
    let sides = json!([{ "name": "sides", "type": 4, "value": 6 }]);
    assert_eq!(text(&discord.slash(Who::Member, "roll", sides.clone()).await), "1 of 6");

    bot.switch_off(Switch::command("roll").because("the dice are lost")).unwrap();
    let refusal = discord.slash(Who::Member, "roll", sides).await;
    assert_eq!(text(&refusal), "`/roll` is not available: the dice are lost.");
    assert_eq!(refusal["flags"], 64);
    assert_eq!(text(&discord.say(Who::Member, "?roll 8").await), text(&refusal));

    bot.switch_on(Switch::command("roll")).unwrap();
    assert_eq!(text(&discord.say(Who::Member, "?roll 8").await), "1 of 8");
}

#[tokio::test]
async fn a_group_refuses_in_the_words_of_the_guide() {
    let (_, mut discord) = start(builder()).await;
    let skip = json!([{ "name": "skip", "type": 1, "options": [] }]);
    let refusal = "`/queue skip` is not available: needs the DJ role.";
    assert_eq!(text(&discord.slash(Who::Member, "queue", skip.clone()).await), refusal);
    assert_eq!(text(&discord.say(Who::Member, "?queue skip").await), refusal);
    let help = discord.slash(Who::Member, "help", topic("queue skip")).await;
    assert!(text(&help).contains("(unavailable: needs the DJ role)"), "{help}");

    assert_eq!(text(&discord.slash(Who::Dj, "queue", skip).await), "Skipped.");
    assert_eq!(text(&discord.say(Who::Dj, "?queue skip").await), "Skipped.");
}

#[tokio::test]
async fn a_groups_async_check_is_run() {
    let (_, mut discord) = start(builder().state(Closed)).await;
    let refusal = discord.say(Who::Dj, "?queue").await;
    assert_eq!(text(&refusal), "`?queue` is not available: opening hours only.");
}

#[tokio::test]
async fn a_form_that_is_not_described_is_guarded_too() {
    let (_, mut discord) = start(Bot::builder().include(selfknow::module!())).await;
    for typed in ["<@9> queue", "<@9> queue skip"] {
        assert!(text(&discord.say(Who::Member, typed).await).ends_with("needs the DJ role."));
    }
}

#[tokio::test]
async fn poise_refuses_those_to_whom_help_says_unavailable() {
    let (_, mut discord) = start(builder()).await;
    for (who, is_allowed) in [(Who::Member, false), (Who::Owner, true)] {
        let help = discord.slash(who, "help", topic("stop")).await;
        assert_eq!(!text(&help).contains("unavailable"), is_allowed, "{help}");
        assert_eq!(text(&discord.slash(who, "stop", json!([])).await) == "Bye.", is_allowed);
    }
}

#[tokio::test]
async fn help_knows_the_askers_permissions_however_it_is_asked() {
    let (_, mut discord) = start(builder()).await;
    for (who, is_allowed) in [(Who::Member, false), (Who::Dj, true)] {
        let slash = discord.slash(who, "help", topic("purge")).await;
        assert_eq!(!text(&slash).contains("unavailable"), is_allowed, "{slash}");
        assert_eq!(text(&discord.say(who, "?help purge").await), text(&slash));
        assert_eq!(slash["components"], json!([]));
    }
}

#[tokio::test]
async fn help_repeats_a_topic_without_pinging() {
    let (_, mut discord) = start(builder()).await;
    let reply = discord.say(Who::Member, "?help @everyone").await;
    assert!(text(&reply).contains("@everyone"), "{reply}");
    assert_pings_nobody(&reply);
}

#[tokio::test]
async fn help_is_answered_while_a_slow_handler_works() {
    let (_, mut discord) = start(builder()).await;
    assert_eq!(discord.interact(Who::Member, 2, slash_data("render", json!([]))).await["type"], 5);
    assert!(text(&discord.slash(Who::Member, "help", json!([])).await).contains("/render"));
    RENDERED.notify_one();
    let follow_up = discord.next().await;
    assert_eq!((&*follow_up.line, text(&follow_up.body)), ("POST /webhooks/10/t", "Done."));
}

fn many() -> Builder {
    let numbered = |number| Command { name: format!("roll{number:03}").into(), ..roll() };
    Bot::builder().poise((0..150).map(numbered), "?")
}

#[tokio::test]
async fn a_long_answer_is_paged_and_nothing_is_lost() {
    let (bot, mut discord) = start(many()).await;
    let mut page = discord.slash(Who::Member, "help", json!([])).await;
    assert_eq!(page["flags"], 64);
    let button = |page: &Value, at: usize| page["components"][0]["components"][at].clone();
    let press = |button: Value| json!({ "custom_id": button["custom_id"], "component_type": 2 });
    assert_eq!(button(&page, 0)["disabled"], true);

    let mut read = vec![text(&page).to_owned()];
    while button(&page, 2)["disabled"] == false {
        let mut update = discord.interact(Who::Member, 3, press(button(&page, 2))).await;
        assert_eq!(update["type"], 7);
        page = update["data"].take();
        assert_pings_nobody(&page);
        read.push(text(&page).to_owned());
    }
    assert_eq!(button(&page, 1)["label"], "3 / 3");
    assert!(read.iter().all(|page| page.chars().count() <= 2000));
    assert_eq!(read.join("\n"), bot.view(&Caller::in_guild("1", "20")).guide(""));

    let back = discord.interact(Who::Member, 3, press(button(&page, 0))).await;
    assert_eq!(text(&back["data"]), read[1]);
}

#[tokio::test]
async fn help_suggests_at_most_25_names() {
    let (_, mut discord) = start(many()).await;
    let mut suggested = async |partial: &str| {
        let focused = json!([{ "name": "topic", "type": 3, "value": partial, "focused": true }]);
        let mut response = discord.interact(Who::Member, 4, slash_data("help", focused)).await;
        assert_eq!(response["type"], 8);
        response["data"]["choices"].take()
    };
    assert_eq!(suggested("").await.as_array().unwrap().len(), 25);
    assert_eq!(suggested("hel").await[0]["value"], "help");
}

#[tokio::test]
async fn a_command_gets_its_authors_view_though_all_custom_data_is_taken() {
    /// Say who asked.
    #[poise::command(slash_command, rename = "help")]
    async fn whoami(ctx: Context<'_>) -> Result<(), Error> {
        let bot = ctx.command().custom_data.downcast_ref::<Bot>().unwrap();
        let view = bot.poise_view(ctx).await;
        let caller = view.caller();
        let place = (caller.guild(), caller.channel());
        ctx.say(format!("{} {place:?} {:?}", caller.name(), caller.permissions())).await?;
        Ok(())
    }
    let command = Command { custom_data: Box::new(Bot::builder().build().unwrap()), ..whoami() };
    let (_, mut discord) = start(Bot::builder().poise([command], None)).await;
    assert_eq!(discord.registered.as_array().unwrap().len(), 1);
    let reply = discord.slash(Who::Dj, "help", json!([])).await;
    assert_eq!(text(&reply), r#"user2 (Some("20"), Some("30")) {"Manage Messages"}"#);
}

#[tokio::test]
async fn a_role_that_is_named_like_an_id_is_not_that_role() {
    for (role, is_allowed) in [("123456", false), ("22", true)] {
        let group = selfknow::Group::new("running", "For one role.");
        let group = group.with_restriction(selfknow::Restriction::roles([role]));
        let (_, mut discord) = start(builder().group(group)).await;
        assert_eq!(text(&discord.say(Who::Member, "?roll 8").await) == "1 of 8", is_allowed);
    }
}
