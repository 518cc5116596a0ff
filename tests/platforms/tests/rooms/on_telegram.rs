//! What is particular to Telegram: what it delivers, and how it takes text.

use crate::stage::Who::{Ada, Bob};
use crate::stage::{Model, Post, Stage, soon};
use crate::telegram::Telegram;
use selfknow::{Attachment, Button, Call, Chat, Entry, Reply, Script};
use serde_json::{Value, json};

fn agreeable(times: usize) -> Model {
    Model::new((0..times).fold(Script::new(), |script, _| script.says("Yes.")))
}

async fn with_notes(model: &Model) -> Telegram {
    let notes = Entry::attachment("notes", "Notes, as text")
        .with_mime(["text/plain"])
        .with_handler(async |call: Call| {
            String::from_utf8_lossy(call.get::<Attachment>().unwrap().bytes()).into_owned()
        });
    Telegram::start(model.builder().entry(notes), Chat::new(model.clone())).await
}

fn document(name: &str) -> Value {
    json!({ "file_id": name, "file_unique_id": name, "file_size": 4, "file_name": name, "mime_type": "text/plain" })
}

#[tokio::test]
async fn the_bot_promises_only_what_arrives_and_start_up_warns_of_privacy_mode() {
    let model = agreeable(2);
    let mut telegram: Telegram = model.on().await;
    assert!(soon(&mut telegram.logged).await.starts_with("Privacy mode is on"));
    let seen = telegram.http.take();
    assert!(
        seen.iter()
            .rfind(|it| it.path.ends_with("SetMyCommands"))
            .unwrap()
            .raw
            .contains("\"reset\"")
    );

    telegram.ask(Ada, "Did you see my reaction?").await;
    telegram.write(Ada, true, json!({ "text": "Hello" }));
    telegram.next().await;
    let [in_group, in_private] = &model.script.requests()[..] else { panic!() };
    assert!(
        in_group.contains("their text and replies.")
            && in_group.contains("You cannot see reactions.")
    );
    let reach = "Messages that are not meant for the bot may not reach it";
    assert!(in_group.contains(reach) && !in_private.contains(reach));
}

#[tokio::test]
async fn a_slow_turn_holds_up_no_other_chat_however_much_is_said() {
    let model = agreeable(1);
    let mut telegram: Telegram = model.on().await;
    model.hold(true);
    telegram.say(Ada, "Think hard.").await;
    (0..80).for_each(|_| drop(telegram.write(Bob, false, json!({ "text": "Chatter" }))));
    telegram.write(Bob, true, json!({ "text": "/ping" }));
    assert_eq!(telegram.next().await.text, "Pong.");
}

#[tokio::test]
async fn an_album_gets_one_answer_about_all_its_files_which_are_fetched_once() {
    for is_private in [true, false] {
        let model = agreeable(2);
        let mut telegram = with_notes(&model).await;
        for name in ["a.txt", "b.txt", "c.txt"] {
            let mut part = json!({ "media_group_id": "7", "document": document(name) });
            if name == "a.txt" {
                part["caption"] = "@thisbot Which is best?".into();
                part["caption_entities"] = json!([{ "type": "mention", "offset": 0, "length": 8 }]);
            }
            telegram.write(Ada, is_private, part);
        }
        let answer = telegram.next().await;
        telegram.write(Ada, is_private, json!({ "text": "Why?", "reply_to_message": answer.raw }));
        telegram.next().await;
        let requests = model.script.requests();
        assert!(
            requests.iter().all(|it| it.matches("content of ").count() == 3)
                && requests[1].contains("Why?")
        );
        assert_eq!(
            telegram.http.take().iter().filter(|it| it.path.starts_with("/file/")).count(),
            3
        );
    }
}

#[tokio::test]
async fn each_kind_of_message_is_passed_on_or_named_and_answered() {
    let list = json!({ "message_id": 900, "date": 1, "chat": { "id": 2, "type": "private" }, "text": "1. tea\n2. milk" });
    let link =
        json!([{ "type": "text_link", "offset": 7, "length": 4, "url": "https://example.com/a" }]);
    let place = json!({ "latitude": 52.5, "longitude": 13.25 });
    let origin = json!({ "type": "hidden_user", "date": 1, "sender_user_name": "Grace" });
    let round = json!({ "file_id": "v", "file_unique_id": "v", "file_size": 9, "length": 240, "duration": 3 });
    let cases = [
        (
            json!({ "text": "Cancel this one", "reply_to_message": list, "quote": { "text": "2. milk", "position": 7 } }),
            "that it answers]\n> 2. milk",
        ),
        (
            json!({ "text": "🎵 See this one", "entities": link }),
            "See this (https://example.com/a) one",
        ),
        (json!({ "location": place }), "[A location]\n> latitude 52.5, longitude 13.25"),
        (
            json!({ "location": place, "venue": { "location": place, "title": "Cafe", "address": "Main St" } }),
            "> Cafe, Main St",
        ),
        (
            json!({ "contact": { "phone_number": "+1555", "first_name": "Alan" } }),
            "[A contact]\n> Alan, +1555",
        ),
        (json!({ "video_note": round }), "\"round-video.mp4\" was not opened"),
        (
            json!({ "text": "/ping", "forward_origin": origin }),
            "[Forwarded from]\n> Grace\n[The forwarded message]\n> /ping",
        ),
        (json!({ "dice": { "emoji": "🎲", "value": 4 } }), "[A throw of a die]\n> 4"),
        (json!({ "text": "/etc/hosts is broken" }), "> /etc/hosts is broken"),
    ];
    let model = agreeable(cases.len());
    let mut telegram: Telegram = model.on().await;
    for (message, expected) in cases {
        telegram.write(Ada, true, message);
        assert_eq!(telegram.next().await.text, "Yes.");
        assert!(model.last().contains(expected), "{}", model.last());
    }
}

#[tokio::test]
async fn an_edit_reaches_the_model_and_is_not_answered() {
    let model = agreeable(1);
    let mut telegram: Telegram = model.on().await;
    let mut dinner = telegram.write(Bob, false, json!({ "text": "Dinner is at 6." }));
    dinner["text"] = "Dinner is at 8.".into();
    telegram.update("edited_message", dinner);
    telegram.write(Bob, false, json!({ "migrate_from_chat_id": -7 }));
    telegram.ask(Ada, "When?").await;
    assert!(model.last().contains("Dinner is at 8.") && !model.last().contains("at 6"));
    assert_eq!(model.last().matches("\"Bob\"").count(), 1);
    let polls = telegram.http.take();
    assert!(
        polls.iter().any(|it| it.json["allowed_updates"].to_string().contains("edited_message"))
    );
}

/// The text, with each entity as `<type:its words>`.
fn marked(post: &Post) -> String {
    let (mut marks, units) = (Vec::new(), Vec::from_iter(post.text.encode_utf16()));
    for entity in post.raw["entities"].as_array().into_iter().flatten() {
        let [start, length] =
            ["offset", "length"].map(|key| entity[key].as_u64().unwrap() as usize);
        let extra = entity
            .get("url")
            .or(entity.get("language"))
            .map(|it| format!("={it}"))
            .unwrap_or_default();
        marks.extend([
            (start, 1, format!("<{}{extra}:", entity["type"].as_str().unwrap())),
            (start + length, 0, ">".to_owned()),
        ]);
    }
    marks.sort_by_key(|(at, is_start, _)| (*at, *is_start));
    let (mut text, mut from) = (String::new(), 0);
    for (at, _, mark) in marks.into_iter().chain([(units.len(), 0, String::new())]) {
        text += &(String::from_utf16(&units[from..at]).unwrap() + &mark);
        from = at;
    }
    text
}

#[tokio::test]
async fn markdown_becomes_entities_and_the_rest_stays_as_it_was_written() {
    let same =
        "2*3*4, __init__, snake_case_name, <b>x</b> &amp; C:\\*.txt\n\n3. c\n7. g\n- a\n>>> x";
    let cases = [
        (
            "## 🎵 Title\r\n**bold _both_** ~~old~~",
            "<bold:🎵 Title>\r\n<bold:bold <italic:both>> <strikethrough:old>",
        ),
        ("**Run `ls` now**", "<bold:Run ><code:ls><bold: now>"),
        (
            "Try `/ping` or `/help ping`",
            "Try <bot_command:/ping> or <bot_command:/help> <code:ping>",
        ),
        ("```rust\nlet a = *b*;\n```\nDone", "<pre=\"rust\":let a = *b*;>\nDone"),
        ("> one\n> `two`\n\nthree", "<blockquote:one\n<code:two>>\n\nthree"),
        ("[the `docs`](https://example.com/)", "<text_link=\"https://example.com/\":the docs>"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "<pre:| a | b |\n|---|---|\n| 1 | 2 |>"),
        ("| a |\n|---|\n| [b](https://c.de) |", "<pre:| a |\n|---|\n| [b](https://c.de) |>"),
        (same, same),
        (
            "Ask **@alice_x**, a@b.com or https://example.com/@ada",
            "Ask <code:@alice_x>, a@b.com or https://example.com/@ada",
        ),
        ("@**alice_x** [hi](tg://user?id=1)", "<code:@alice_x> [hi](tg://user?id=1)"),
        // Telegram refuses this link, and with it the message.
        ("[Open](http://localhost/) @alice_x", "[Open](http://localhost/) @\u{2060}alice_x"),
    ];
    let model =
        Model::new(cases.iter().fold(Script::new(), |script, (text, _)| script.says(*text)));
    let mut telegram: Telegram = model.on().await;
    for (_, expected) in cases {
        telegram.say(Ada, "Go on.").await;
        assert_eq!(marked(&telegram.next().await), expected);
    }
    telegram.command(Ada, "help ping").await;
    assert!(
        marked(&telegram.next().await)
            .starts_with("<bold:Commands>\n<bold:general>\n- <bot_command:/ping>")
    );
}

#[tokio::test]
async fn any_markdown_is_accepted_at_once_loses_no_word_and_pings_nobody() {
    let pieces = [
        "**",
        "*",
        "_",
        "`",
        "```",
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "> ",
        "# ",
        "- ",
        "~~",
        "[",
        "](https://example.com/)",
        "|",
        "|-|",
        "\\",
        "🎵",
        "é",
        "\t",
        "<",
        "/ping ",
        " @alice_x ",
        "!",
        "~~~",
    ];
    let mut rng = fastrand::Rng::with_seed(31);
    let texts = Vec::from_iter((0..400).map(|_| {
        let piece = |_| if rng.u8(..5) == 0 { " 7 " } else { rng.choice(pieces).unwrap() };
        String::from_iter((0..30).map(piece)) + "."
    }));
    let echo = Entry::command("echo", "Say one of the texts.").with_handler({
        let texts = std::sync::Mutex::new(texts.clone().into_iter());
        move |_| std::future::ready(texts.lock().unwrap().next().unwrap())
    });
    let mut telegram =
        Telegram::start(selfknow::Bot::builder().entry(echo), Chat::new(Script::new())).await;
    texts.iter().for_each(|_| drop(telegram.write(Ada, true, json!({ "text": "/echo" }))));
    for text in &texts {
        let post = telegram.next().await;
        assert!(!post.text.contains('\u{2060}'), "{text:?} was refused");
        assert_eq!(post.text.matches('7').count(), text.matches('7').count(), "{text:?}");
        let is_in_code = |at: usize| {
            let at = post.text[..at].encode_utf16().count() as u64;
            post.raw["entities"].as_array().into_iter().flatten().any(|it| {
                let start = it["offset"].as_u64().unwrap();
                (it["type"] == "code" || it["type"] == "pre")
                    && (start..start + it["length"].as_u64().unwrap()).contains(&at)
            })
        };
        assert!(post.text.match_indices("@alice_x").all(|(at, _)| is_in_code(at)), "{text:?}");
    }
    assert_eq!(
        telegram.http.take().iter().filter(|it| it.path.ends_with("SendMessage")).count(),
        texts.len()
    );
}

#[tokio::test]
async fn a_reply_may_allow_pings_and_keeps_its_text_when_a_link_is_refused() {
    let reply = Reply::new("For @alice_x")
        .allow_pings()
        .with_button(Button::link("Open", "http://localhost:8080/"));
    let reply = reply.with_button(Button::new("Ping", "/ping"));
    let panel = Entry::command("panel", "Link to the panel.")
        .with_handler(move |_| std::future::ready(reply.clone()));
    let mut telegram =
        Telegram::start(agreeable(0).builder().entry(panel), Chat::new(Script::new())).await;
    telegram.command(Bob, "panel").await;
    let (post, link) = (telegram.next().await, telegram.next().await);
    assert_eq!((marked(&post), post.buttons.len()), ("For @alice_x".to_owned(), 1));
    assert_eq!(link.text, "Open: http://localhost:8080/");
}

#[tokio::test]
async fn commands_are_respelled_on_the_way_out_and_back() {
    let model = Model::new(Script::new().says("Try /queue show.").says("Good."));
    let show = Entry::command("queue show", "List the songs.").with_handler(async |_| "None.");
    let mut telegram = Telegram::start(model.builder().entry(show), Chat::new(model.clone())).await;
    assert_eq!(telegram.ask(Ada, "What is next?").await, "Try /queue_show.");
    telegram.ask(Ada, "I tried /queue_show.").await;
    assert_eq!(model.last().matches("/queue show.").count(), 2);
}
