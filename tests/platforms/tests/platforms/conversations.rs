//! A mention, from serenity's client to a stand-in for a model and back.

use crate::commands::{bot, builder, numbered};
use crate::discord_fixtures::{discord, file, lines, message, user};
use crate::stand_in::{Seen, StandIn};
use crate::with_serenity::client;
use selfknow::{Attachment, Bot, Chat, Endpoint, Entry, Provider, Reply, Settings, serenity012};
use serde_json::{Value, from_value, json};

type Failure = Box<dyn std::error::Error + Send + Sync>;

fn talker(settings: Settings) -> Bot {
    let chart = Entry::tool("chart", "Draw the week's figures.").with_handler(async |_| {
        Reply::new("Drawn.").with_file(Attachment::new("chart.svg", "<svg/>"))
    });
    let diary = Entry::tool("diary", "Read the person's notes.")
        .with_handler(async |_| Reply::new("Dear diary").ephemeral());
    builder()
        .entries([chart, diary])
        .settings(settings.with("short_term_limit", 3))
        .build()
        .unwrap()
}

/// Calls the tool that the last message names, and then gives `answer`; with none, it fails.
fn model(answer: &str) -> (StandIn, Chat) {
    let answer = answer.to_owned();
    let server = StandIn::start(move |seen| {
        let last = seen.json["messages"].as_array().unwrap().last().unwrap()["content"].to_string();
        let message = match last.rsplit_once("Use ").map(|(_, rest)| rest.split('.').next()) {
            _ if answer.is_empty() => {
                return (404, json!({ "error": "model not found" }).to_string());
            }
            Some(tool) => json!({ "tool_calls": [{ "function": { "name": tool } }] }),
            None => json!({ "content": answer }),
        };
        (200, json!({ "choices": [{ "message": message }] }).to_string())
    });
    let chat = Chat::new(Endpoint::new(Provider::OpenAiChat, server.url(), "any"));
    (server, chat.with_persona("You are a DJ."))
}

fn contents(request: &Seen) -> Vec<&str> {
    request.json["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["content"].as_str().unwrap_or_default())
        .collect()
}

/// The bot is user 2. Message N answers N - 2.
pub fn channel(may_read: bool) -> StandIn {
    StandIn::start(move |seen| {
        let body = match (seen.method.as_str(), seen.path.rsplit('/').next().unwrap()) {
            (_, "@me") => user(2, "Bot"),
            (_, "typing" | "callback") => return (204, String::new()),
            (_, "channels") => json!({ "id": "77", "type": 1, "recipients": [user(3, "Ada")] }),
            ("GET", _) if !may_read => {
                return (403, json!({ "code": 50001, "message": "Missing Access" }).to_string());
            }
            ("GET", id) => id
                .parse()
                .map_or_else(|_| json!([message(19, 2, "m19"), message(18, 3, "m18")]), in_chain),
            _ => message(99, 2, ""),
        };
        (200, body.to_string())
    })
}

fn in_chain(id: u64) -> Value {
    let mut reply = message(id, 3, &format!("m{id}"));
    reply["type"] = 19.into();
    reply["message_reference"] = json!({ "channel_id": "5", "message_id": (id - 2).to_string() });
    reply
}

fn mention(text: &str) -> Value {
    let mut sent = message(20, 3, text);
    (sent["guild_id"], sent["mentions"]) = ("4".into(), json!([user(2, "Bot")]));
    sent
}

async fn converse(discord: &StandIn, bot: &Bot, chat: &Chat, sent: Value) -> Result<bool, Failure> {
    let (http, bot, chat) = (client(discord), bot.clone(), chat.clone());
    let task =
        async move { serenity012::converse(http, &bot, &chat, &from_value(sent).unwrap()).await };
    tokio::spawn(task).await.unwrap()
}

#[tokio::test]
async fn discord_gets_typing_pages_and_files_and_the_model_the_history() {
    let (cdn, discord, (llm, chat)) = (discord(&bot()), channel(true), model(&numbered(150)));
    let mut sent = mention("Use chart.");
    sent["attachments"] = json!([file(&format!("{}/cdn/notes.txt", cdn.url()), 4)]);
    assert!(converse(&discord, &talker(Settings::new()), &chat, sent).await.unwrap());

    let requests = llm.take();
    let [system, first, own, last] = contents(&requests[0])[..] else { panic!("{requests:?}") };
    assert!(system.starts_with("You are a DJ.") && system.contains("the last 3 messages"));
    assert!(first.starts_with("\"Ada\" (user 3):\n> m18") && own == "m19" && last.contains("milk"));
    let seen = discord.take();
    let posts: Vec<_> = seen.iter().filter(|it| it.method == "POST").collect();
    assert!(
        posts[0].path.ends_with("/typing") && posts.len() == 3 && posts[2].raw.contains("<svg/>")
    );
}

#[tokio::test]
async fn discord_follows_a_chain_of_replies() {
    let (discord, (llm, chat), mut sent) = (channel(true), model("Yes."), in_chain(20));
    sent["referenced_message"] = in_chain(18);
    converse(&discord, &talker(Settings::new().with("history.reply_chain", true)), &chat, sent)
        .await
        .unwrap();
    let requests = llm.take();
    let [system, history] = contents(&requests[0])[..] else { panic!("{requests:?}") };
    assert!(
        system.contains("only the chain of replies that leads to a message, 3 messages at most")
    );
    assert!(history.lines().filter(|line| line.starts_with('>')).eq(["> m16", "> m18", "> m20"]));
}

#[tokio::test]
async fn on_discord_a_failure_gives_the_person_a_notice_and_the_host_the_cause() {
    let cases = [
        (
            true,
            "",
            "The endpoint answered 404 Not Found: model not found",
            "[Something went wrong before I could answer.]",
        ),
        (false, "Hello.", "Missing Access", "Hello."),
    ];
    for (may_read, answer, cause, shown) in cases {
        let (discord, (_llm, chat)) = (channel(may_read), model(answer));
        let error =
            converse(&discord, &talker(Settings::new()), &chat, mention("Hi")).await.unwrap_err();
        assert_eq!(
            (error.to_string().as_str(), &discord.take().pop().unwrap().json["content"]),
            (cause, &json!(shown))
        );
    }
}

#[tokio::test]
async fn on_discord_private_answers_stay_private_and_other_messages_are_left_alone() {
    let (discord, (llm, chat), bot) =
        (channel(true), model("It starts: Dear diary"), talker(Settings::new()));
    let (mut unaddressed, mut from_a_bot) = (mention("Hi"), mention("Hi"));
    (unaddressed["mentions"], from_a_bot["author"]["bot"]) = (json!([]), true.into());
    for sent in [unaddressed, from_a_bot] {
        assert!(!converse(&discord, &bot, &chat, sent).await.unwrap() && llm.take().is_empty());
    }
    converse(&discord, &bot, &chat, mention("Use diary.")).await.unwrap();
    let seen: Vec<_> =
        discord.take().into_iter().filter(|it| it.json["content"].is_string()).collect();
    assert_eq!(
        lines(&seen),
        ["POST /api/v10/channels/77/messages", "POST /api/v10/channels/5/messages"]
    );
    assert_eq!(seen[1].json["content"], "Answered privately.");
}
