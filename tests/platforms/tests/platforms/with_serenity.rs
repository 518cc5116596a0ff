//! Commands through serenity's own client.

use crate::commands::{bot, builder, numbered};
use crate::discord_fixtures::*;
use crate::stand_in::{Seen, StandIn};
use selfknow::serenity012::{answer, answer_with, register, register_in};
use selfknow::{Bot, Entry, Permissions, Problems};
use serde_json::{Value, from_value, json};
use serenity::all::{
    ApplicationId, Cache, CreateCommand, Guild, GuildCreateEvent, GuildId, Http, HttpBuilder,
    UserId,
};
use std::sync::Arc;

pub fn client(discord: &StandIn) -> Http {
    // serenity heeds the proxy only with its rate limiter off.
    let builder = HttpBuilder::new("token").proxy(discord.url()).ratelimiter_disabled(true);
    builder.application_id(ApplicationId::new(2)).build()
}

/// Guild 4, whose role 7 may manage messages, except in channel 11 and so in its thread, 12.
pub fn cache(role_name: &str) -> Arc<Cache> {
    let mut guild = Guild::default();
    (guild.id, guild.owner_id) = (GuildId::new(4), UserId::new(100));
    for role in [
        role(4, "@everyone", Permissions::default()),
        role(7, role_name, Permissions::MANAGE_MESSAGES),
    ] {
        guild.roles.insert(from_value(role["id"].clone()).unwrap(), from_value(role).unwrap());
    }
    let channel = |id: &str, more: (&str, Value)| {
        let mut channel = json!({ "id": id, "guild_id": "4", "type": 0, "name": "talk" });
        channel[more.0] = more.1;
        from_value::<serenity::all::GuildChannel>(channel).unwrap()
    };
    let denied = json!([{ "id": "7", "type": 0, "allow": "0", "deny": "8192" }]);
    for channel in
        [channel("5", ("topic", Value::Null)), channel("11", ("permission_overwrites", denied))]
    {
        guild.channels.insert(channel.id, channel);
    }
    guild.threads.push(channel("12", ("parent_id", "11".into())));
    let cache = Cache::new();
    cache
        .update(&mut from_value::<GuildCreateEvent>(serde_json::to_value(guild).unwrap()).unwrap());
    Arc::new(cache)
}

async fn exchange(bot: &Bot, sent: Value) -> (bool, Vec<Seen>) {
    let discord = discord(bot);
    let answered = answer(client(&discord), bot, &from_value(sent).unwrap()).await.unwrap();
    (answered, discord.take())
}

#[tokio::test]
async fn registration_keeps_the_hosts_own_commands() {
    let bot = bot();
    let (discord, own) = (discord(&bot), || vec![CreateCommand::new("play").description("Mine.")]);
    register(client(&discord), &bot, Vec::new()).await.unwrap();
    register_in(client(&discord), GuildId::new(4), &bot, own()).await.unwrap();
    let mut seen = discord.take();
    assert_eq!(seen.remove(0).method, "GET");
    assert_eq!(seen[0].json.as_array_mut().unwrap().pop(), Some(entry_point()));
    assert_eq!(
        lines(&seen),
        ["PUT /api/v10/applications/2/commands", "PUT /api/v10/applications/2/guilds/4/commands"]
    );
    assert_eq!(seen[0].json, selfknow::discord::commands(&bot).unwrap());
    let in_guild = seen[1].json.as_array().unwrap();
    assert_eq!(
        (in_guild.len(), &in_guild[0]["description"]),
        (seen[0].json.as_array().unwrap().len(), &json!("Mine."))
    );
    assert!(in_guild.iter().all(|command| command.get("contexts").is_none()));

    bot.add([Entry::command("play loud", "Turn it up.")]).unwrap();
    assert!(register(client(&discord), &bot, own()).await.unwrap_err().is::<Problems>());
    assert!(discord.take().is_empty());
}

#[tokio::test]
async fn our_help_gives_way_to_one_that_the_host_registers() {
    let (bot, help) = (bot(), || in_guild("help", &[], Permissions::default()));
    assert!(exchange(&bot, help()).await.0);
    let discord = discord(&bot);
    for _ in 0..2 {
        let own = vec![CreateCommand::new("help").description("Help")];
        register(client(&discord), &bot, own).await.unwrap();
    }
    assert_eq!(bot.entries().iter().filter(|it| it.name() == "help").count(), 1);
    assert!(!exchange(&bot, help()).await.0);
}

#[tokio::test]
async fn a_command_is_answered_and_a_refusal_is_private() {
    let remove = |has| in_guild("queue remove", &[option("position", 4, 2)], has);
    let (answered, seen) = exchange(&bot(), remove(Permissions::MANAGE_MESSAGES)).await;
    assert!(answered && lines(&seen) == [CALLBACK] && !is_ephemeral(&seen[0].json));
    assert_eq!(said(&seen[0].json)["content"], "Removed 2.");
    assert_eq!(said(&seen[0].json)["allowed_mentions"]["parse"], json!([]));

    let (answered, seen) = exchange(&bot(), remove(Permissions::default())).await;
    assert!(answered && is_ephemeral(&seen[0].json));
    assert_eq!(
        said(&seen[0].json)["content"],
        "`/queue remove` is not available: needs the Manage Messages permission."
    );

    let (_, seen) = exchange(&bot(), in_dm("summon", &[])).await;
    assert_eq!(said(&seen[0].json)["allowed_mentions"]["parse"], json!(["users", "roles"]));
}

/// These run on one thread, which a handler that blocked it would keep from deferring.
#[tokio::test]
async fn a_slow_handler_is_deferred_even_if_it_blocks() {
    for name in ["slow", "block"] {
        let (_, seen) = exchange(&bot(), in_dm(name, &[])).await;
        assert_eq!(lines(&seen), [CALLBACK, EDIT]);
        assert_eq!(
            (&seen[0].json, &seen[1].json["content"]),
            (&json!({ "type": 5 }), &json!("At last."))
        );
        assert_eq!(seen[1].json["allowed_mentions"]["parse"], json!([]));
    }
}

#[tokio::test]
async fn a_slow_secret_stays_secret() {
    let (_, seen) = exchange(&bot(), in_dm("slow", &[option("secret", 5, true)])).await;
    assert_eq!(lines(&seen), [CALLBACK, EDIT, FOLLOW_UP]);
    assert!(!seen[1].raw.contains("secret") && is_ephemeral(&seen[2].json));
    assert_eq!(seen[2].json["content"], "The secret.");
}

#[tokio::test]
async fn a_long_reply_arrives_whole_and_in_order() {
    let (_, seen) = exchange(&bot(), in_dm("long", &[option("lines", 4, 200)])).await;
    assert_eq!(lines(&seen), [CALLBACK, FOLLOW_UP, FOLLOW_UP]);
    let pages: Vec<_> = seen.iter().map(|it| said(&it.json)["content"].as_str().unwrap()).collect();
    assert_eq!(pages.join("\n"), numbered(200));
}

#[tokio::test]
async fn each_upload_has_its_own_number() {
    let (_, seen) = exchange(&bot(), in_dm("export", &[])).await;
    for part in [
        r#"name="files[0]"; filename="image-2.png""#,
        r#"name="files[1]"; filename="notes.txt""#,
        "milk",
    ] {
        assert!(seen[0].raw.contains(part), "{}", seen[0].raw);
    }
}

#[tokio::test]
async fn a_file_is_downloaded_only_for_a_caller_who_may_use_it_and_within_the_limit() {
    let bot = bot();
    let discord = discord(&bot);
    let cat = |name, size| cat(&format!("{}/cdn/{name}", discord.url()), size);
    let mut in_private = in_dm("cat", &[]);
    in_private["data"] = cat("notes.txt", 4)["data"].take();
    let cases = [
        (cat("notes.txt", 4), 1, "notes.txt Some(\"text/plain\"): milk"),
        (cat("gone.txt", 4), 1, "\"gone.txt\" could not be downloaded."),
        (cat("huge.txt", 4), 1, "\"huge.txt\" could not be downloaded."),
        (cat("huge.txt", 5000), 0, "has 5000 bytes, and the limit is 1 KiB"),
        (in_private, 0, "servers only"),
    ];
    for (sent, downloads, expected) in cases {
        answer(client(&discord), &bot, &from_value(sent).unwrap()).await.unwrap();
        let seen = discord.take();
        assert_eq!(seen.iter().filter(|it| it.method == "GET").count(), downloads, "{seen:?}");
        let content = said(&seen.last().unwrap().json)["content"].as_str().unwrap();
        assert!(content.contains(expected), "{content}");
    }
}

#[tokio::test]
async fn roles_count_by_their_cached_names() {
    let bot = bot();
    let discord = discord(&bot);
    for (name, expected) in
        [("DJ", GRANTED), ("Guest", "`/grant` is not available: needs the DJ role.")]
    {
        answer((&cache(name), &client(&discord)), &bot, &from_value(grant()).unwrap())
            .await
            .unwrap();
        assert_eq!(said(&discord.take()[0].json)["content"], expected);
    }
}

#[tokio::test]
async fn the_host_names_the_owner() {
    let bot = bot();
    let (discord, halt) = (discord(&bot), from_value(in_dm("halt", &[])).unwrap());
    answer_with(client(&discord), &halt, |caller| bot.view(&caller.with_owner(true)))
        .await
        .unwrap();
    assert_eq!(said(&discord.take()[0].json)["content"], "Halting.");
}

#[tokio::test]
async fn help_completes_its_topic() {
    let (_, seen) = exchange(&bot(), typing("help", "topic", "pla")).await;
    assert_eq!(
        (&seen[0].json["type"], &said(&seen[0].json)["choices"][0]["value"]),
        (&json!(8), &json!("play"))
    );
}

#[tokio::test]
async fn what_is_the_hosts_is_left_alone() {
    let bot = builder().entry(Entry::command("ping", "Check the line.")).build().unwrap();
    let ping =
        json!({ "type": 1, "id": "1", "application_id": "2", "token": "tok3n", "version": 1 });
    for sent in [in_dm("ping", &[]), in_dm("unknown", &[]), typing("ping", "where", "x"), ping] {
        let (answered, seen) = exchange(&bot, sent).await;
        assert!(!answered && seen.is_empty(), "{seen:?}");
    }
}

#[test]
fn a_permission_that_serenity_drops_is_a_finding() {
    let pin = Entry::command("pin", "Keep a message in view.");
    let pin = pin.with_restriction(selfknow::Restriction::requires(Permissions::PIN_MESSAGES));
    let findings = Bot::builder().entry(pin).build().unwrap().check().unwrap_err().to_string();
    assert!(
        findings.contains("`pin` requires Pin Messages, which serenity cannot read"),
        "{findings}"
    );
}
