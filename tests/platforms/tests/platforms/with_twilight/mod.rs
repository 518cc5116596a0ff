//! The wiring that the manual gives, through twilight's own client.

mod wiring;

use crate::commands::{bot, numbered};
use crate::discord_fixtures::*;
use crate::stand_in::{Seen, StandIn};
use selfknow::Permissions;
use selfknow::discord::Interaction;
use serde_json::{Value, from_str, json};
use twilight_http::Client;
use twilight_model::application::interaction;
use twilight_model::http::interaction::InteractionResponse;
use twilight_model::id::Id;

fn client(discord: &StandIn) -> Client {
    Client::builder().token("token".to_owned()).proxy(discord.host(), true).build()
}

pub fn event(sent: &Value) -> interaction::Interaction {
    from_str(&sent.to_string()).unwrap()
}

async fn exchange(sent: Value) -> Vec<Seen> {
    let bot = bot();
    let discord = discord(&bot);
    let http = client(&discord);
    // As a gateway loop would, which also shows that the future is `Send`.
    let answering = tokio::spawn(async move { wiring::answer(&http, &bot, &event(&sent)).await });
    let (answered, seen) = (answering.await.unwrap().unwrap(), discord.take());
    assert_eq!(answered, !seen.is_empty());
    for callback in seen.iter().filter(|it| it.line() == CALLBACK) {
        from_str::<InteractionResponse>(&callback.json.to_string()).unwrap();
    }
    seen
}

#[test]
fn the_manual_has_the_wiring_that_is_tested() {
    assert!(include_str!("../../../../../docs/twilight.md").contains(include_str!("wiring.rs")));
}

#[tokio::test]
async fn registration_loses_nothing_on_the_way() {
    let bot = bot();
    let discord = discord(&bot);
    wiring::register(&client(&discord), Id::new(2), &bot, Vec::new()).await.unwrap();
    let mut seen = discord.take();
    assert_eq!(seen.remove(0).method, "GET");
    assert_eq!(lines(&seen), ["PUT /api/v10/applications/2/commands"]);
    assert_eq!(seen[0].json.as_array_mut().unwrap().pop(), Some(entry_point()));
    for command in seen[0].json.as_array_mut().unwrap() {
        command.as_object_mut().unwrap().retain(|_, value| *value != json!([]));
    }
    assert_eq!(seen[0].json, selfknow::discord::commands(&bot).unwrap());
}

#[tokio::test]
async fn a_command_a_refusal_and_a_suggestion() {
    let remove = |has| in_guild("queue remove", &[option("position", 4, 2)], has);
    assert_eq!(
        said(&exchange(remove(Permissions::MANAGE_MESSAGES)).await[0].json)["content"],
        "Removed 2."
    );
    let refused = exchange(remove(Permissions::default())).await;
    assert!(is_ephemeral(&refused[0].json) && refused[0].raw.contains("Manage Messages"));
    assert_eq!(exchange(typing("help", "topic", "pla")).await[0].json["type"], 8);
    assert!(exchange(in_dm("unknown", &[])).await.is_empty());
}

#[tokio::test]
async fn what_discord_resolved_survives_twilights_types() {
    for (sent, expected) in
        [(grant(), GRANTED), (cat("cdn/a.txt", 4), "a.txt Some(\"text/plain\"): ")]
    {
        let interaction = Interaction::read(&event(&sent)).unwrap().unwrap();
        let view = bot().view(&interaction.caller().clone().with_roles(["DJ"]));
        assert_eq!(interaction.run(&view).await.unwrap().text(), expected);
    }
}

#[tokio::test]
async fn a_slow_handler_is_deferred() {
    let seen = exchange(in_dm("slow", &[])).await;
    assert_eq!(lines(&seen), [CALLBACK, EDIT]);
    assert_eq!(seen[1].json["content"], "At last.");
}

#[tokio::test]
async fn a_long_reply_and_files_arrive_whole() {
    let seen = exchange(in_dm("long", &[option("lines", 4, 200)])).await;
    assert_eq!(lines(&seen), [CALLBACK, FOLLOW_UP, FOLLOW_UP]);
    let pages: Vec<_> = seen.iter().map(|it| said(&it.json)["content"].as_str().unwrap()).collect();
    assert_eq!(pages.join("\n"), numbered(200));
    let seen = exchange(in_dm("export", &[])).await;
    assert!(seen[0].raw.contains(r#"name="files[1]"; filename="notes.txt""#), "{}", seen[0].raw);
}
