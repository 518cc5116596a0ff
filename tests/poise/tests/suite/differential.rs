//! For random commands, options and callers, a view admits what the real poise runs, and no more.

use super::discord::{Discord, Who};
use super::{Command, Context, Error};
use fastrand::Rng;
use poise::serenity_prelude::{InteractionContext, Permissions};
use selfknow::poise::Annotation;
use selfknow::{Bot, Restriction};
use serde_json::{Value, json};
use std::sync::{Arc, OnceLock};

/// Say that it ran.
#[poise::command(slash_command, prefix_command)]
async fn base(ctx: Context<'_>) -> Result<(), Error> {
    ctx.say("ran").await?;
    Ok(())
}

/// List what the asker's view admits.
#[poise::command(prefix_command)]
async fn admitted(ctx: Context<'_>) -> Result<(), Error> {
    let bot = ctx.command().custom_data.downcast_ref::<Arc<OnceLock<Bot>>>().unwrap();
    let view = bot.get().unwrap().poise_view(ctx).await;
    let admitted = view.entries().filter(|(_, status)| status.refusal().is_none());
    ctx.say(json!(Vec::from_iter(admitted.map(|(entry, _)| entry.name()))).to_string()).await?;
    Ok(())
}

/// The DJ has the first. Everyone has the second in a direct message, and nobody in the server.
const PERMISSIONS: [Permissions; 2] = [Permissions::MANAGE_MESSAGES, Permissions::ATTACH_FILES];

/// One tree keeps to one place, as a command that can run nowhere is a finding.
fn draw(rng: &mut Rng, name: String, in_guilds: bool, depth: u8) -> Command {
    let mut command = Command { name: name.into(), ..base() };
    match rng.u8(..3) {
        0 => command.slash_action = None,
        1 => command.prefix_action = None,
        _ => {}
    }
    let mut permissions = || PERMISSIONS.into_iter().filter(|_| rng.u8(..5) == 0).collect();
    (command.required_permissions, command.default_member_permissions) =
        (permissions(), permissions());
    command.owners_only = rng.u8(..8) == 0;
    *(if in_guilds { &mut command.guild_only } else { &mut command.dm_only }) = rng.u8(..5) == 0;
    let place = if in_guilds { InteractionContext::Guild } else { InteractionContext::BotDm };
    command.interaction_context = (rng.u8(..5) == 0).then(|| vec![place]);
    let count = if depth > 0 && rng.bool() { rng.u8(1..3) } else { 0 };
    command.subcommands =
        (0..count).map(|at| draw(rng, format!("s{at}"), in_guilds, depth - 1)).collect();
    command
}

/// Each command's path, and whether it can be typed.
fn paths(command: &Command) -> Vec<(Vec<String>, bool)> {
    let own = (Vec::new(), command.prefix_action.is_some());
    let all = [own].into_iter().chain(command.subcommands.iter().flat_map(paths));
    all.map(|(rest, is_text)| ([vec![command.name.to_string()], rest].concat(), is_text)).collect()
}

/// The options of the interaction, if Discord would let this person send it.
fn offered(discord: &Discord, who: Who, path: &[String]) -> Option<Value> {
    let named = |list: &Value, name: &String| {
        list.as_array()?.iter().find(|it| it["name"] == *name).cloned()
    };
    let top = named(&discord.registered, &path[0])?;
    let needed: u64 =
        top["default_member_permissions"].as_str().map_or(0, |bits| bits.parse().unwrap());
    let held = if who == Who::Dj { PERMISSIONS[0].bits() } else { 0 };
    let is_here =
        top["contexts"].as_array().is_none_or(|it| it.contains(&json!(u8::from(discord.in_dm))));
    let leaf = path[1..].iter().try_fold(top, |parent, name| named(&parent["options"], name))?;
    let options = path[1..]
        .iter()
        .rfold(json!([]), |below, name| json!([{ "name": name, "type": 1, "options": below }]));
    let is_leaf = leaf["options"].as_array().is_none_or(Vec::is_empty);
    (is_here && is_leaf && (discord.in_dm || needed & !held == 0)).then_some(options)
}

async fn start(rng: &mut Rng) -> (Discord, Vec<(Vec<String>, bool)>) {
    let mut commands = Vec::new();
    for at in 0..4 {
        let in_guilds = rng.bool();
        commands.push(draw(rng, format!("c{at}"), in_guilds, 1));
    }
    let all: Vec<_> = commands.iter().flat_map(paths).collect();
    let shared = Arc::new(OnceLock::<Bot>::new());
    commands.push(Command { custom_data: Box::new(shared.clone()), ..admitted() });
    let mut builder = Bot::builder().poise(commands, rng.bool().then_some("?"));
    for (path, _) in all.iter().filter(|_| rng.u8(..8) == 0) {
        let for_djs = Annotation::new(&path.join(" ")).with_restriction(Restriction::roles(["DJ"]));
        builder = builder.poise_annotate(for_djs);
    }
    let options = poise::FrameworkOptions {
        commands: shared.get_or_init(|| builder.build().unwrap()).poise_commands().unwrap(),
        skip_checks_for_owners: rng.bool(),
        on_error: |error| {
            Box::pin(async move {
                // Our own check has spoken already.
                if !matches!(error, poise::FrameworkError::CommandCheckFailed { .. }) {
                    error.ctx().unwrap().say("refused").await.unwrap();
                }
            })
        },
        ..Default::default()
    };
    let discord = Discord::start_with(options).await;
    discord.announce_guild();
    (discord, all)
}

#[tokio::test]
async fn a_view_admits_exactly_what_poise_runs() {
    let mut outcomes = [0, 0];
    for seed in 0..40 {
        let (mut discord, all) = start(&mut Rng::with_seed(seed)).await;
        for (who, in_dm) in [Who::Member, Who::Dj, Who::Owner]
            .into_iter()
            .flat_map(|who| [(who, false), (who, true)])
        {
            discord.in_dm = in_dm;
            let admitted = discord.say(who, "?admitted").await;
            let admitted: Vec<String> =
                serde_json::from_str(admitted["content"].as_str().unwrap()).unwrap();
            for (path, is_text) in &all {
                let name = path.join(" ");
                let mut ran =
                    *is_text && discord.say(who, &format!("<@9> {name}")).await["content"] == "ran";
                if let Some(options) = offered(&discord, who, path) {
                    ran |= discord.slash(who, &path[0], options).await["content"] == "ran";
                }
                assert_eq!(
                    admitted.contains(&name),
                    ran,
                    "seed {seed}, `{name}`, {who:?}, in a DM: {in_dm}"
                );
                outcomes[usize::from(ran)] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|count| *count > 400), "{outcomes:?}");
}
