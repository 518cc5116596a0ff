//! The demo's player, with its buttons, guards and suggestions, through each real client library.

use crate::conversations::channel;
use crate::demo::music::Player;
use crate::discord_fixtures::*;
use crate::stand_in::{Seen, StandIn};
use crate::with_teloxide::{group, me, method, telegram, texts};
use crate::{with_serenity, with_twilight};
use selfknow::teloxide017::Adapter;
use selfknow::{Bot, Button, Caller, Embed, Reply, View, serenity012};
use serde_json::{Value, from_str, from_value, json};
use teloxide::dptree;
use teloxide::types::{Me, Update};

type Failure = Box<dyn std::error::Error + Send + Sync>;

fn demo() -> Bot {
    let builder = Bot::builder().include(crate::demo::ENTRIES);
    builder.state(Player::with_queue(["Air", "Bolero", "Canon", "Danse", "Elegy"])).build().unwrap()
}

/// User 3 is the DJ.
fn view(bot: &Bot, caller: Caller) -> View {
    let roles = (caller.id() == "3").then_some("DJ");
    bot.view(&caller.with_roles(roles))
}

fn click(user_id: u64, on: &Value, label: &str) -> Value {
    let mut buttons = on["components"][0]["components"].as_array().unwrap().iter();
    let id = &buttons.find(|it| it["label"] == label).unwrap()["custom_id"];
    let mut sent = from_member("any", &[]);
    (sent["type"], sent["data"]) = (3.into(), json!({ "component_type": 2, "custom_id": id }));
    (sent["message"], sent["member"]["user"]) = (message(99, 2, ""), user(user_id, "Ada"));
    sent
}

/// `exchange` gives the message that answers an interaction.
async fn play_on_discord(exchange: impl AsyncFn(Value) -> Value) {
    let choices = exchange(typing("play", "query", "bo")).await;
    assert_eq!(choices["choices"], json!([{ "name": "Bolero", "value": "Bolero" }]));

    let player = exchange(from_member("player", &[])).await;
    assert_eq!(
        (&player["embeds"][0]["title"], &player["embeds"][0]["fields"][0]["value"]),
        (&json!("Air"), &json!("50%"))
    );
    for expected in ["Skipped Air", "Skipped Bolero", "Skipped Canon", "try again in"] {
        assert!(
            exchange(click(8, &player, "Skip")).await["content"]
                .as_str()
                .unwrap()
                .contains(expected)
        );
    }
    let refusal = exchange(click(8, &player, "Stop")).await;
    assert!(
        refusal["content"] == "`/stop` is not available: needs the DJ role."
            && is_ephemeral(&refusal)
    );

    let question = exchange(click(3, &player, "Stop")).await;
    assert!(
        question["content"].as_str().unwrap().starts_with("Run `/stop`?")
            && is_ephemeral(&question)
    );
    for (who, expected) in [(8, "someone else"), (3, "Songs removed: 2."), (3, "has been answered")]
    {
        assert!(
            exchange(click(who, &question, "Approve")).await["content"]
                .as_str()
                .unwrap()
                .contains(expected)
        );
    }
}

fn last(discord: &StandIn) -> Value {
    said(&discord.take().pop().unwrap().json).clone()
}

#[tokio::test]
async fn under_serenity() {
    let (bot, discord) = (demo(), channel(true));
    play_on_discord(async |sent| {
        let (http, sent) = (with_serenity::client(&discord), from_value(sent).unwrap());
        assert!(serenity012::answer_with(http, &sent, |caller| view(&bot, caller)).await.unwrap());
        last(&discord)
    })
    .await;
}

#[tokio::test]
async fn as_plain_json_in_twilights_types() {
    let bot = demo();
    play_on_discord(async |sent| {
        let interaction =
            selfknow::discord::Interaction::read(&with_twilight::event(&sent)).unwrap().unwrap();
        let view = view(&bot, interaction.caller().clone());
        assert!(interaction.is_for(&view));
        let response = match interaction.complete(&view).await {
            Some(suggestions) => suggestions,
            None => interaction.respond(interaction.run(&view).await).remove(0),
        };
        from_str::<twilight_model::http::interaction::InteractionResponse>(
            &response.body().to_string(),
        )
        .unwrap();
        said(response.body()).clone()
    })
    .await;
    let registered = selfknow::discord::commands(&bot).unwrap();
    let play = registered.as_array().unwrap().iter().find(|it| it["name"] == "play").unwrap();
    assert_eq!(play["options"][0]["autocomplete"], true);
}

async fn dispatch(adapter: &Adapter, server: &StandIn, kind: &str, content: Value) -> Vec<Seen> {
    let update: Update = from_str(&json!({ "update_id": 1, kind: content }).to_string()).unwrap();
    let ran = adapter
        .handler::<Failure>()
        .dispatch(dptree::deps![update, from_value::<Me>(me()).unwrap()])
        .await;
    ran.break_value().unwrap().unwrap();
    adapter.finished().await;
    server.take()
}

fn press(who: u64, on: &[Seen], label: &str) -> Value {
    let mut keys =
        on.last().unwrap().json["reply_markup"]["inline_keyboard"][0].as_array().unwrap().iter();
    let data = &keys.find(|key| key["text"] == label).unwrap()["callback_data"];
    let mut message = group(9, "");
    message["from"] = me();
    json!({ "id": "q", "from": group(who, "")["from"], "chat_instance": "i", "message": message, "data": data })
}

#[tokio::test]
async fn under_teloxide() {
    let bot = demo();
    let (server, client) = telegram(&bot, Vec::new());
    let adapter = Adapter::new(&client, &bot).with_view(view);
    let say = async |message| dispatch(&adapter, &server, "message", message).await;
    let tap = async |who, on: &[Seen], label| {
        dispatch(&adapter, &server, "callback_query", press(who, on, label)).await
    };

    let player = say(group(3, "/player")).await;
    assert_eq!(texts(&player), ["Air\nVolume: 50%"]);
    for expected in ["Skipped Air", "Skipped Bolero", "Skipped Canon", "try again in"] {
        assert!(texts(&tap(8, &player, "Skip").await)[0].contains(expected));
    }
    let refusal = tap(8, &player, "Stop").await;
    assert_eq!(
        (texts(&refusal), method(refusal.last().unwrap()).as_str()),
        (vec!["/stop is not available: needs the DJ role."], "answercallbackquery")
    );
    let question = tap(3, &player, "Stop").await;
    assert_eq!(texts(&tap(3, &question, "Decline").await), ["\nDeclined.", "/stop was not run."]);
}

#[test]
fn what_is_over_a_limit_becomes_text_and_nothing_is_lost() {
    let mut rng = fastrand::Rng::with_seed(16);
    for _ in 0..300 {
        let (mut reply, mut marks) = (Reply::default(), Vec::new());
        for at in 0..rng.usize(..40) {
            let mut text = |limits: [usize; 3]| {
                marks.push(format!("m{}x", marks.len()));
                format!("{} {}", marks[marks.len() - 1], "🎵".repeat(rng.choice(limits).unwrap()))
            };
            reply = match at % 3 {
                0 => reply.with_embed(
                    Embed::new().with_title(text([1, 9, 130])).with_field("n", text([1, 400, 520])),
                ),
                1 => reply.with_button(Button::new(
                    &text([1, 9, 45]),
                    format!("/go {}", text([1, 20, 50])),
                )),
                _ => reply.with_button(Button::link(
                    &text([1, 9, 45]),
                    ["https://example.com", "javascript:x"][at % 2],
                )),
            };
        }
        let bodies = selfknow::discord::message_bodies(&reply, selfknow::discord::UPLOAD_LIMIT);
        for (body, _) in &bodies {
            let list = |key: &str| body.get(key).cloned().unwrap_or(json!([]));
            twilight_validate::message::embeds(&from_value::<Vec<_>>(list("embeds")).unwrap())
                .unwrap();
            twilight_validate::message::components(
                &from_value::<Vec<_>>(list("components")).unwrap(),
                false,
            )
            .unwrap();
        }
        let (plain, keyboard) = selfknow::telegram::keyboard(&reply);
        let keys = keyboard
            .iter()
            .flat_map(|it| it["inline_keyboard"].as_array().unwrap())
            .flat_map(|row| row.as_array().unwrap());
        assert!(keys.clone().all(|key| {
            key["callback_data"]
                .as_str()
                .map_or(key["url"] == "https://example.com", |it| it.len() <= 64)
        }));
        for sent in [format!("{bodies:?}"), format!("{plain:?} {keyboard:?}")] {
            assert!(marks.iter().all(|mark| sent.matches(mark).count() == 1));
        }
    }
}

#[tokio::test]
async fn embeds_that_discord_refuses_are_sent_as_text() {
    let discord = StandIn::start(|seen| match seen.raw.contains("rich") {
        true => (403, json!({ "code": 50013, "message": "Missing Permissions" }).to_string()),
        false => (200, message(99, 2, "").to_string()),
    });
    let reply = Reply::new("Now:")
        .with_embed(Embed::new().with_title("Air"))
        .with_button(Button::new("Skip", "/skip"));
    serenity012::reply(
        with_serenity::client(&discord),
        &from_value(message(20, 3, "Hi")).unwrap(),
        &reply,
    )
    .await
    .unwrap();
    assert_eq!(last(&discord)["content"], "Now:\nAir\nSkip: `/skip`");
}
