//! What is particular to Slack's commands, people, text and files.

use crate::slack::Slack;
use crate::slack::web::{CHANNEL, notifies, parts};
use crate::stage::Who::{Ada, Bob};
use crate::stage::{Model, Stage, soon};
use crate::stand_in::StandIn;
use selfknow::{
    Attachment, Bot, Builder, Button, Call, Chat, Entry, Param, ParamKind, Part, Permissions,
    Reply, Restriction, Script,
};
use serde_json::json;

fn replying(name: &str, reply: Reply) -> Entry {
    Entry::command(name, "Give a reply.").with_handler(move |_| std::future::ready(reply.clone()))
}

fn echoing() -> Builder {
    let echo = Entry::command("echo", "Say it again.").with_param(Param::new(
        "words",
        ParamKind::Text,
        "What to say.",
    ));
    Bot::builder().entry(echo.with_handler(async |call: Call| call.arg::<String>("words")))
}

fn reading(script: &Script) -> Builder {
    let kind = Entry::attachment("notes", "Written words.").with_mime(["text/plain"]);
    let kind = kind.with_handler(async |call: Call| {
        Part::text(String::from_utf8_lossy(call.get::<Attachment>().unwrap().bytes()))
    });
    Bot::builder().entry(kind).chat(Chat::new(script.clone()))
}

#[tokio::test]
async fn under_one_command_all_that_the_bot_says_has_that_spelling() {
    let script = Script::new().says("Type `/ping`.").says("Type `/dj ping`.");
    let model = Model::new(script);
    let panel = replying("panel", Reply::default().with_button(Button::new("Ping", "/ping")));
    let mut slack =
        Slack::start(model.builder().entry(panel).slack_command("dj"), Chat::new(model.clone()))
            .await;
    slack.slash(Bob, CHANNEL, "/dj");
    let help = slack.next().await;
    assert!(help.text.contains("/dj ping") && !help.is_public, "{help:?}");
    assert_eq!(slack.run(Bob, "dj ping").await, "Pong.");
    assert!(slack.run(Bob, "dj pnig").await.contains("did you mean /dj ping?"));
    assert_eq!(slack.ask(Bob, "/dj ping").await, "Pong.");
    assert_eq!(slack.ask(Bob, "Are you there?").await, "Type /dj ping.");
    assert!(model.last().contains("There is no command `/ping`; did you mean `/dj ping`?"));
    slack.slash(Bob, CHANNEL, "/dj panel");
    let panel = slack.next().await;
    slack.click(Bob, &panel, 0).await;
    assert_eq!((&*panel.text, &*slack.next().await.text), ("Choose:", "Pong."));
}

#[tokio::test]
async fn each_thread_is_a_conversation_and_a_channel_is_none() {
    let model = Model::new(Script::new().says("One.").says("Two.").says("Three."));
    let mut slack: Slack = model.on().await;
    let parent = slack.web().add(json!({ "channel": CHANNEL, "user": "U1", "text": "The start." }));
    for number in 1..=40 {
        let text = format!("Line {number} &amp; <@U2>.");
        slack.web().add(
            json!({ "channel": CHANNEL, "user": "U1", "text": text, "thread_ts": parent["ts"] }),
        );
    }
    slack.write(Ada, false, json!({ "text": "<@U9> sum up <https://a.example/?b&amp;c|this>", "thread_ts": parent["ts"] }));
    assert_eq!(slack.next().await.raw["thread_ts"], parent["ts"]);
    let read = model.last();
    assert!(read.contains("Line 22 & <@U2> (Ada).") && !read.contains("Line 21 "), "{read}");
    assert_eq!(read.matches("sum up this (https://a.example/?b&c)").count(), 1);

    let mention = slack.write(Ada, false, json!({ "text": "<@U9> hello" }));
    assert_eq!(slack.next().await.raw["thread_ts"], mention["ts"]);
    assert!(!model.last().contains("Line"));
    slack.slash(Ada, CHANNEL, "/reset");
    assert_eq!(slack.next().await.text, "There is no conversation here to forget.");
}

#[tokio::test]
async fn a_direct_message_is_remembered_and_one_between_two_people_is_not_private() {
    let model = Model::new(Script::new().says("Hello.").says("Ada.").says("No idea."));
    let code = replying("code", Reply::new("4711").ephemeral());
    let mut slack = Slack::start(model.builder().entry(code), Chat::new(model.clone())).await;
    for text in ["I am Ada.", "Who am I?"] {
        slack.write(Ada, true, json!({ "text": text }));
        assert!(slack.next().await.raw["thread_ts"].is_null());
    }
    assert!(model.last().contains("I am Ada.") && model.last().contains("assistant: Hello."));
    slack.slash(Ada, "DU2", "/reset");
    assert_eq!(slack.next().await.text, "I have forgotten this conversation.");
    slack.write(Ada, true, json!({ "text": "And now?" }));
    slack.next().await;
    assert!(!model.last().contains("I am Ada."));

    slack.slash(Ada, "D12", "/code");
    assert_eq!(slack.next().await.raw["response_type"], "ephemeral");
}

#[tokio::test]
async fn only_this_workspaces_admins_have_permissions() {
    let who = Entry::command("whoami", "Name the caller.").with_handler(async |call: Call| {
        let it = call.caller();
        format!("{} {:?} {:?}", it.name(), it.locale(), it.time_zone())
    });
    let who = who.with_restriction(Restriction::requires(Permissions::MANAGE_GUILD));
    let allowed = r#"Bob Some("de-DE") Some("Europe/Berlin")"#;
    for (fields, expected) in [
        (json!({ "is_admin": true }), allowed),
        (json!({ "is_owner": true }), allowed),
        (json!({}), "needs the Manage Server permission."),
        (json!({ "is_admin": true, "is_restricted": true }), "permission."),
        (json!({ "is_admin": true, "team_id": "T2" }), "permission."),
    ] {
        let mut slack = Slack::install(Bot::builder().entry(who.clone()), &[]).await;
        let mut user = json!({ "real_name": "Bob", "team_id": "T1", "locale": "de-DE", "tz": "Europe/Berlin" });
        user.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        slack.web().users.insert("U1".to_owned(), user);
        let answer = slack.run(Bob, "whoami").await;
        assert!(answer.ends_with(expected), "{fields}: {answer}");
    }
}

#[tokio::test]
async fn a_typed_command_asks_in_private_even_where_the_bot_is_no_member() {
    let wipe = replying("wipe", Reply::new("Wiped.").with_file(Attachment::new("log.txt", "gone")));
    let mut slack =
        Slack::install(Bot::builder().entry(wipe.with_restriction(Restriction::confirm())), &[])
            .await;
    slack.slash(Bob, "C2", "/wipe");
    let question = slack.question().await;
    slack.click(Bob, &question, 0).await;
    let answer = slack.next().await;
    assert_eq!((question.is_public, answer.is_public, &*answer.text), (false, true, "Wiped."));
    slack.until(|it| it.web().shared == ["log.txt=gone in DU1"]).await;
}

#[tokio::test]
async fn markdown_becomes_rich_text_and_the_rest_stays_as_it_was_written() {
    let text = "**Hi** <@U2> in <#C1>, see [it](https://a.example/) or https://b.example/x.\n\
                ```html\n<!DOCTYPE html> <@U2>\n```\n> `a<b` *and* <!channel>";
    let entries = [
        replying("show", Reply::new(text)),
        replying(
            "call",
            Reply::new("<@U2> <!here> :rocket::tada: std::x::y 12:100:00 :ours:").allow_pings(),
        ),
    ];
    let mut slack = Slack::install(Bot::builder().entries(entries), &[]).await;
    slack.command(Bob, "show").await;
    let (words, styled) = (
        |text| json!({ "type": "text", "text": text }),
        |text, style: &str| json!({ "type": "text", "text": text, "style": { style: true } }),
    );
    let first = json!([
        styled("Hi", "bold"), words(" "), words("@Ada"), words(" in "), { "type": "channel", "channel_id": "C1" }, words(", see "),
        { "type": "link", "url": "https://a.example/", "text": "it" }, words(" or "), { "type": "link", "url": "https://b.example/x" }, words("."),
    ]);
    let expected = json!([
        { "type": "rich_text_section", "elements": first },
        { "type": "rich_text_preformatted", "elements": [words("<!DOCTYPE html> <@U2>")] },
        { "type": "rich_text_quote", "elements": [styled("a<b", "code"), words(" "), styled("and", "italic"), words(" <!channel>")] },
    ]);
    assert_eq!(slack.next().await.raw["blocks"][0]["elements"], expected);

    slack.command(Bob, "call").await;
    let called = slack.next().await.raw;
    assert_eq!(
        parts(&called)[3..],
        [
            &json!({ "type": "user", "user_id": "U2" }),
            &words(" <!here> 🚀🎉 std::x::y 12:100:00 :ours:")
        ]
    );
}

#[tokio::test]
async fn whatever_a_person_writes_is_accepted_loses_no_word_and_notifies_nobody() {
    let pieces = [
        "**",
        "_",
        "`",
        "```",
        "\n",
        "\n\n",
        " ",
        "&gt; ",
        "# ",
        "~~",
        "[",
        "](https://a.example/)",
        "|-|",
        "🎵",
        "&amp;",
        "&lt;",
        "&gt;",
        "&lt;!channel&gt;",
        "<!here>",
        "@everyone",
        "<@U2>",
        "<@U2|ada>",
        "<!subteam^S1|@ops>",
        "<",
        ">",
        "|",
        " 7 ",
        " 7 ",
    ];
    let (mut slack, mut rng) = (Slack::install(echoing(), &[]).await, fastrand::Rng::with_seed(37));
    for length in (0..300).map(|_| 30).chain([2000]) {
        let text = String::from_iter((0..length).map(|_| rng.choice(pieces).unwrap()));
        // Slack itself escapes each `<` that starts no tag.
        let text = format!("a{} end", text.replace("<<", "&lt;<").replace("< ", "&lt; "));
        slack.slash(Bob, CHANNEL, &format!("/echo {text}"));
        let mut shown = String::new();
        while !shown.contains("end") {
            let post = slack.next().await;
            assert!(!notifies(&post.raw), "{text:?}: {post:?}");
            shown += &post.text;
        }
        assert_eq!(shown.matches('7').count(), text.matches('7').count(), "{text:?}");
    }
}

#[tokio::test]
async fn files_come_in_and_the_token_goes_to_no_other_host() {
    let (script, elsewhere) =
        (Script::new().says("Read."), StandIn::start(|_| (200, String::new())));
    let mut slack = Slack::install(reading(&script), &[]).await;
    let file = |url: String| json!({ "name": "a.txt", "mimetype": "text/plain", "size": 9, "url_private_download": url + "/files/a" });
    let files = [
        file(slack.http.url()),
        file(elsewhere.url()),
        file(slack.http.url() + "/api/chat.delete?"),
    ];
    slack.write(Ada, true, json!({ "subtype": "file_share", "text": "", "files": files }));
    slack.next().await;
    assert_eq!(script.requests()[0].matches("content of a").count(), 1);
    assert!(
        elsewhere.take().is_empty()
            && slack.http.take().iter().all(|it| !it.path.contains("delete"))
    );
}

#[tokio::test]
async fn a_scope_that_is_missing_is_named_and_the_bot_goes_on() {
    let script = Script::new().says("One.").says("Two.");
    let mut slack = Slack::install(reading(&script), &["files:read", "channels:history"]).await;
    assert!(
        soon(&mut slack.logged)
            .await
            .starts_with("The bot token lacks `channels:history`, `files:read`.")
    );
    let file = json!({ "name": "a.txt", "mimetype": "text/plain", "size": 9, "url_private": slack.http.url() + "/files/a" });
    let first = slack.write(Ada, false, json!({ "text": "<@U9> swordfish", "files": [file] }));
    assert_eq!(slack.next().await.text, "One.");
    assert!(soon(&mut slack.logged).await.ends_with("needs the scope `files:read`."));
    slack.write(Ada, false, json!({ "text": "<@U9> and?", "thread_ts": first["ts"] }));
    assert_eq!(slack.next().await.text, "Two.");
    while !soon(&mut slack.logged).await.contains("lacks the scope `channels:history`") {}
    let read = script.requests().pop().unwrap();
    assert!(read.contains("swordfish") && !read.contains("Sign in"), "{read}");
}

#[tokio::test]
async fn files_go_out_and_a_private_one_goes_to_the_caller_alone() {
    let with = |name, content: &str| Reply::new("Here.").with_file(Attachment::new(name, content));
    let entries = [
        replying("list", with("a.txt", "milk")),
        replying("mine", with("b.txt", "4711").ephemeral()),
        replying("none", with("c.txt", "")),
    ];
    let mut slack = Slack::start(Bot::builder().entries(entries), Chat::new(Script::new())).await;
    for (name, count) in [("/list", 1), ("/mine", 2), ("/none", 2)] {
        assert_eq!(slack.ask(Bob, name).await, "Here.");
        slack.until(|it| it.web().shared.len() == count).await;
    }
    assert_eq!(slack.next().await.text, "[The file c.txt could not be sent.]");
    assert_eq!(slack.web().shared, ["a.txt=milk in C1's thread", "b.txt=4711 in DU1"]);
}

#[tokio::test]
async fn a_private_answer_to_a_click_is_seen_though_its_thread_has_not_begun() {
    let code =
        replying("code", Reply::new("4711").ephemeral()).with_restriction(Restriction::confirm());
    let mut slack = Slack::start(Bot::builder().entry(code), Chat::new(Script::new())).await;
    slack.say(Bob, "/code").await;
    let question = slack.question().await;
    slack.click(Bob, &question, 0).await;
    let answer = slack.next().await;
    assert_eq!((&*answer.text, answer.is_public), ("4711", false));
}

#[tokio::test]
async fn a_draft_in_any_script_becomes_its_reply() {
    let model = Model::new(Script::new().says("はい。".repeat(800)));
    let mut slack: Slack = model.on().await;
    *model.words.lock().unwrap() = "One moment. ".to_owned();
    model.hold(true);
    slack.say(Ada, "Go on.").await;
    let draft = slack.next().await;
    model.hold(false);
    let rest = slack.next().await.text;
    assert_eq!(slack.now(&draft).unwrap().text + &rest, "はい。".repeat(800));
}

#[tokio::test]
async fn made_up_mentions_leave_lookups_for_the_callers() {
    let mut slack = Slack::install(echoing(), &[]).await;
    let mentions = String::from_iter((0..200).map(|at| format!("&lt;@UX{at}&gt; ")));
    assert!(slack.run(Bob, &format!("echo {mentions}")).await.ends_with("@UX199"));
    assert_eq!(slack.http.take().iter().filter(|it| it.path.contains("users.info")).count(), 51);
}
