//! Commands through teloxide's own client and dispatcher.

use crate::commands::{builder, numbered, opener};
use crate::stand_in::{Seen, StandIn};
use selfknow::teloxide017::{Adapter, entries};
use selfknow::{Caller, Entry, Restriction};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use teloxide::prelude::*;
use teloxide::types::Me;
use teloxide::utils::command::BotCommands;

const OWNER: u64 = 1;
const ADMIN: u64 = 2;
const MEMBER: u64 = 3;
const UNKNOWN: u64 = 4;

#[derive(BotCommands, Clone)]
#[command(rename_rule = "snake_case")]
enum Existing {
    /// Throw a die.
    #[command(aliases = ["d", "roll"])]
    ThrowDice,
    Undescribed,
    /// Show the figures.
    #[command(prefix = "!")]
    Stats,
    #[command(hide)]
    Secret,
}

fn bot() -> selfknow::Bot {
    let mine =
        Entry::command("mine", "Left to the host.").with_restriction(Restriction::guild_only());
    builder().entries(entries::<Existing>()).entry(mine).build().unwrap()
}

fn user(id: u64) -> Value {
    json!({ "id": id, "is_bot": false, "first_name": "Ada" })
}

pub fn me() -> Value {
    json!({
        "id": 9, "is_bot": true, "first_name": "This", "username": "ThisBot", "can_join_groups": true,
        "can_read_all_group_messages": false, "supports_inline_queries": false, "has_main_web_app": false,
    })
}

pub fn private(text: &str) -> Value {
    json!({ "message_id": 7, "date": 1, "from": user(MEMBER), "chat": { "id": MEMBER, "type": "private" }, "text": text })
}

pub fn group(from: u64, text: &str) -> Value {
    let mut message = private(text);
    (message["from"], message["chat"]) =
        (user(from), json!({ "id": -100, "type": "supergroup", "title": "Band" }));
    message
}

pub fn method(seen: &Seen) -> String {
    seen.path.rsplit('/').next().unwrap().to_lowercase()
}

/// `updates` are given to the first poll.
pub fn telegram(bot: &selfknow::Bot, mut updates: Vec<Value>) -> (StandIn, Bot) {
    let (open_gate, mut limited) = (opener(bot), false);
    let server = StandIn::start(move |seen| {
        let failure = |code: u16, more: Value| {
            (code, json!({ "ok": false, "error_code": code, "description": "No.", "parameters": more }).to_string())
        };
        let result = match (method(seen).as_str(), seen.json["user_id"].as_u64()) {
            ("notes.txt", _) => return (200, "milk".to_owned()),
            ("getchatmember", Some(UNKNOWN)) => return failure(400, Value::Null),
            ("getchatmember", Some(OWNER)) => {
                json!({ "user": user(OWNER), "status": "creator", "is_anonymous": false })
            }
            ("getchatmember", Some(ADMIN)) => json!({
                "user": user(ADMIN), "status": "administrator", "is_anonymous": false, "can_be_edited": false,
                "can_manage_chat": true, "can_change_info": false, "can_delete_messages": true, "can_invite_users": false,
                "can_manage_video_chats": false, "can_restrict_members": false, "can_promote_members": false,
            }),
            ("getchatmember", _) => json!({ "user": user(MEMBER), "status": "member" }),
            ("getme", _) => me(),
            ("getupdates", _) => std::mem::take(&mut updates).into(),
            ("getwebhookinfo", _) => {
                json!({ "url": "", "has_custom_certificate": false, "pending_update_count": 0 })
            }
            ("getfile", _) => {
                json!({ "file_id": "f", "file_unique_id": "u", "file_size": 4, "file_path": "notes.txt" })
            }
            ("sendmessage", _)
                if seen.raw.contains("limited") && !std::mem::replace(&mut limited, true) =>
            {
                return failure(429, json!({ "retry_after": 0 }));
            }
            ("sendmessage", _) if seen.json["chat_id"] == UNKNOWN => {
                return failure(403, Value::Null);
            }
            ("sendmessage" | "senddocument" | "sendphoto" | "editmessagetext", _) => {
                let mut sent = private(seen.json["text"].as_str().unwrap_or_default());
                (sent["from"], sent["message_id"]) = (me(), 500.into());
                sent
            }
            ("sendchataction", _) => {
                open_gate();
                true.into()
            }
            _ => true.into(),
        };
        (200, json!({ "ok": true, "result": result }).to_string())
    });
    let client = Bot::new("9:token").set_api_url(server.url().parse().unwrap());
    (server, client)
}

/// What was sent for a message; `None` if it was let through to later branches.
async fn exchange(message: Value, with_fallback: bool) -> Option<Vec<Seen>> {
    exchange_with(bot(), message, with_fallback).await
}

async fn exchange_with(
    bot: selfknow::Bot,
    message: Value,
    with_fallback: bool,
) -> Option<Vec<Seen>> {
    let (server, client) = telegram(&bot, Vec::new());
    let adapter = Adapter::new(&client, &bot).with_view(|bot, caller| {
        let is_owner = caller.id() == "1";
        bot.view(&caller.with_owner(is_owner))
    });
    let tree = dptree::entry().branch(adapter.handler::<teloxide::RequestError>());
    let tree = if with_fallback { tree.branch(adapter.fallback()) } else { tree };
    let update: Update =
        serde_json::from_str(&json!({ "update_id": 1, "message": message }).to_string()).unwrap();
    let me: Me = serde_json::from_value(me()).unwrap();
    tree.dispatch(dptree::deps![update, me]).await.break_value()?.unwrap();
    Some(server.take())
}

pub fn texts(seen: &[Seen]) -> Vec<&str> {
    seen.iter().filter_map(|it| it.json["text"].as_str()).collect()
}

async fn said(message: Value) -> String {
    texts(&exchange(message, false).await.expect("an answer")).join("\n")
}

#[tokio::test]
async fn each_person_gets_the_menu_and_the_answers_in_their_language() {
    let german = "msgctxt \"command play: name\"\nmsgid \"play\"\nmsgstr \"spiele\"\n";
    let translations = selfknow::Translations::new().with_file("de.po", german).unwrap();
    let bot = builder().translations(translations).build().unwrap();
    let (server, client) = telegram(&bot, Vec::new());
    Adapter::new(&client, &bot).register().await.unwrap();
    let menus = server.take();
    let has = |language: Value, name: &str| {
        let menu = menus.iter().find(|it| it.json["language_code"] == language).unwrap();
        menu.json["commands"].as_array().unwrap().iter().any(|it| it["command"] == name)
    };
    assert!(has(Value::Null, "play") && has(json!("de"), "spiele") && !has(json!("de"), "play"));

    let mut message = group(MEMBER, "/spiele");
    message["from"]["language_code"] = "de-at".into();
    let answer = texts(&exchange_with(bot, message, false).await.unwrap()).join("\n");
    assert!(answer.contains("Verwendung") && answer.contains("/spiele"), "{answer}");
}

#[tokio::test]
async fn the_menu_has_the_enums_commands_too() {
    let bot = bot();
    let (server, client) = telegram(&bot, Vec::new());
    Adapter::new(&client, &bot).register().await.unwrap();
    let seen = server.take();
    assert_eq!(
        (method(&seen[0]).as_str(), &seen[0].json),
        ("setmycommands", &selfknow::telegram::menus(&bot).unwrap()[0])
    );
    let menu = seen[0].json["commands"].as_array().unwrap();
    assert!(menu.contains(&json!({ "command": "throw_dice", "description": "Throw a die." })));
    assert!(menu.contains(&json!({ "command": "undescribed", "description": "undescribed" })));
    assert!(!seen[0].raw.contains("stats") && !seen[0].raw.contains("secret"));
}

#[test]
fn an_enum_is_read_into_the_guide() {
    let view = bot().view(&Caller::in_dm("3"));
    let guide = view.guide("dice");
    assert!(
        guide.contains("`/throw_dice`: Throw a die.") && guide.contains("Also: `/d`, `/roll`."),
        "{guide}"
    );
    assert!(view.guide("").contains("`!stats`") && !view.guide("").contains("/secret"));
    let findings = bot().check().unwrap_err().to_string();
    assert!(
        findings.contains("with_teloxide.rs")
            && findings.contains("command `undescribed` is blank"),
        "{findings}"
    );
    assert!(!selfknow::discord::commands(&bot()).unwrap().to_string().contains("dice"));
}

#[test]
fn an_enum_name_that_the_menu_could_not_run_is_reported() {
    #[derive(BotCommands)]
    enum Capitals {
        /// Throw a die.
        Dice,
    }
    let bot = selfknow::Bot::builder().entries(entries::<Capitals>()).build().unwrap();
    assert!(selfknow::telegram::menus(&bot).unwrap_err().to_string().contains("rename_rule"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_polling_dispatcher_shares_the_commands_with_an_existing_branch() {
    let sent = ["/throw_dice", "/secret", "/WHO_am_i@thisbot", "/help@OtherBot", "/d"];
    let updates =
        (1..).zip(sent).map(|(id, text)| json!({ "update_id": id, "message": private(text) }));
    let bot = bot();
    let (server, client) = telegram(&bot, updates.collect());
    let (done, finished) = tokio::sync::oneshot::channel();
    let state = Arc::new(Mutex::new((Vec::new(), Some(done))));
    let existing =
        Update::filter_message().filter_command::<Existing>().endpoint(move |message: Message| {
            let (seen, done) = &mut *state.lock().unwrap();
            seen.push(message.text().unwrap().to_owned());
            if message.text() == Some("/d") {
                done.take().unwrap().send(seen.clone()).unwrap();
            }
            async { respond(()) }
        });
    let tree = dptree::entry().branch(Adapter::new(&client, &bot).handler()).branch(existing);
    let polling =
        tokio::spawn(async { Dispatcher::builder(client, tree).build().dispatch().await });
    assert_eq!(finished.await.unwrap(), ["/throw_dice", "/secret", "/d"]);
    polling.abort();
    assert_eq!(texts(&server.take()), [r#"3 Ada in None/Some("3")"#]);
}

#[tokio::test]
async fn rights_in_a_group_become_permissions() {
    let refusal = "/queue_remove is not available: needs the Manage Messages permission.";
    for (from, expected) in
        [(OWNER, "Removed 2."), (ADMIN, "Removed 2."), (MEMBER, refusal), (UNKNOWN, refusal)]
    {
        assert_eq!(said(group(from, "/queue_remove 2")).await, expected);
    }
    assert!(said(group(ADMIN, "/queue_admin_clear")).await.contains("Ban Members"));
    assert_eq!(said(group(OWNER, "/halt")).await, "Halting.");
    let mut anonymous = group(OWNER, "/queue_remove 2");
    anonymous["sender_chat"] = anonymous["chat"].clone();
    assert_eq!(said(anonymous).await, refusal);
    assert_eq!(said(private("/mine")).await, "/mine is not available: servers only.");
}

#[tokio::test]
async fn our_words_use_telegrams_spelling_and_a_handlers_are_left_alone() {
    assert!(said(private("/help queue_remove")).await.contains("/queue_remove <position>"));
    assert!(said(group(OWNER, "/queue")).await.contains("/queue_admin_clear or /queue_remove"));
    assert!(said(group(MEMBER, "/play /who-am-i")).await.starts_with("Playing /who-am-i "));
}

#[tokio::test]
async fn what_is_not_the_bots_is_let_through() {
    let mut forwarded = private("/help");
    forwarded["forward_origin"] = json!({ "type": "user", "date": 1, "sender_user": user(ADMIN) });
    let others = [
        private("hello"),
        private("/help@OtherBot"),
        private("/throw_dice"),
        group(MEMBER, "/mine x"),
        group(MEMBER, "/hepl"),
        forwarded,
    ];
    for message in others {
        assert!(exchange(message.clone(), true).await.is_none(), "{message}");
    }
    assert!(exchange(private("/start"), false).await.is_none());
}

#[tokio::test]
async fn the_fallback_greets_and_suggests() {
    let cases = [
        (private("/start abc"), "\nCommands\n"),
        (private("/hepl"), "did you mean /help?"),
        (group(MEMBER, "/hepl@ThisBot"), "/help"),
    ];
    for (message, expected) in cases {
        let seen = exchange(message, true).await.unwrap();
        assert!(texts(&seen)[0].contains(expected), "{seen:?}");
    }
}

#[tokio::test]
async fn a_slow_handler_shows_typing() {
    let seen = exchange(private("/slow"), false).await.unwrap();
    assert_eq!((method(&seen[0]).as_str(), texts(&seen)), ("sendchataction", vec!["At last."]));
}

#[tokio::test]
async fn a_long_reply_stays_in_its_topic_and_quotes_once() {
    let mut message = group(MEMBER, "/long 300");
    (message["message_thread_id"], message["is_topic_message"]) = (12.into(), true.into());
    let mut seen = exchange(message, false).await.unwrap();
    seen.retain(|it| method(it) == "sendmessage");
    assert_eq!(texts(&seen).join("\n"), numbered(300));
    assert!(texts(&seen).iter().all(|page| page.chars().count() <= 4096));
    assert!(
        seen.iter()
            .all(|it| it.json["message_thread_id"] == 12 && it.json.get("parse_mode").is_none())
    );
    assert_eq!(
        seen.iter()
            .map(|it| it.json["reply_parameters"]["message_id"].as_u64())
            .collect::<Vec<_>>(),
        [Some(7), None]
    );
}

#[tokio::test]
async fn a_rate_limit_is_waited_out() {
    let seen = exchange(group(MEMBER, "/play limited"), false).await.unwrap();
    assert_eq!(texts(&seen), ["Playing limited at None, repeat Off."; 2]);
}

#[tokio::test]
async fn files_come_from_a_caption_or_a_reply_and_go_as_photos_and_documents() {
    let document = |size: u32| {
        let mut message = group(MEMBER, "");
        message.as_object_mut().unwrap().remove("text");
        message["caption"] = "/cat".into();
        message["document"] = json!({ "file_id": "f", "file_unique_id": "u", "file_size": size, "file_name": "notes.txt", "mime_type": "text/plain" });
        message
    };
    let mut replying = group(MEMBER, "/cat");
    assert!(said(replying.clone()).await.contains("file is missing"));
    replying["reply_to_message"] = document(4);
    for message in [document(4), replying] {
        assert_eq!(said(message).await, "notes.txt Some(\"text/plain\"): milk");
    }
    let seen = exchange(document(5000), false).await.unwrap();
    assert!(
        texts(&seen)[0].contains("the limit is 1 KiB")
            && seen.iter().all(|it| method(it) != "getfile")
    );

    let seen = exchange(private("/export"), false).await.unwrap();
    assert!(seen.iter().map(method).eq(["sendmessage", "sendphoto", "senddocument"]));
    assert!(seen[1].raw.contains("image-2.png") && seen[2].raw.contains("milk"));
}

#[tokio::test]
async fn a_private_answer_never_reaches_the_group() {
    let mut anonymous = group(OWNER, "/slow true");
    anonymous["sender_chat"] = anonymous["chat"].clone();
    let cases = [
        (group(MEMBER, "/slow true"), Some(MEMBER), "Answered privately."),
        (group(UNKNOWN, "/slow true"), Some(UNKNOWN), "Start a chat with me"),
        (anonymous, None, "ask me in a private chat"),
    ];
    for (message, recipient, notice) in cases {
        let seen = exchange(message, false).await.unwrap();
        let secrets = seen.iter().filter(|it| it.raw.contains("The secret."));
        assert!(secrets.map(|it| it.json["chat_id"].as_u64()).eq(recipient.map(Some)), "{seen:?}");
        let last = &seen.last().unwrap().json;
        assert!(
            last["chat_id"] == -100 && last["text"].as_str().unwrap().contains(notice),
            "{last}"
        );
    }
    let help = exchange(group(ADMIN, "/help"), false).await.unwrap();
    assert!(
        help.iter().all(|it| it.json["chat_id"] == -100)
            && texts(&help)[0].contains("\nCommands\n")
    );
}

#[tokio::test]
async fn code_may_follow_the_name_with_no_space() {
    assert!(said(group(MEMBER, "／play`a/b@c`")).await.starts_with("Playing a/b@c "));
}
