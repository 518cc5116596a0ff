//! Interactions and responses as plain JSON.

use crate::commands::{bot, builder, numbered};
use crate::discord_fixtures::*;
use selfknow::discord::{Interaction, Response};
use selfknow::{
    Attachment, Bot, Call, Entry, Error, Invocation, Param, ParamKind, Permissions, Reply,
    Restriction, Switch, User,
};
use serde_json::{Value, json};

fn read(sent: &Value) -> Interaction {
    Interaction::read(sent).unwrap().unwrap()
}

async fn responses(bot: &Bot, sent: &Value) -> Vec<Response> {
    let interaction = read(sent);
    interaction.respond(interaction.run(&bot.view(interaction.caller())).await)
}

fn content(response: &Response) -> &str {
    said(response.body())["content"].as_str().unwrap()
}

async fn text(bot: &Bot, sent: &Value) -> String {
    content(&responses(bot, sent).await[0]).to_owned()
}

#[tokio::test]
async fn a_reply_pings_nobody_unless_the_handler_says_so() {
    let options = [option("repeat", 3, "song"), option("query", 3, "@everyone \"x\" volume:1")];
    let played = responses(&bot(), &from_member("play", &options)).await;
    let expected = json!({ "type": 4, "data": {
        "content": "Playing @everyone \"x\" volume:1 at None, repeat Song.",
        "allowed_mentions": { "parse": [] },
    } });
    assert_eq!(played.iter().map(Response::body).collect::<Vec<_>>(), [&expected]);
    let summoned = responses(&bot(), &from_member("summon", &[])).await;
    assert_eq!(
        summoned[0].body()["data"]["allowed_mentions"],
        json!({ "parse": ["users", "roles"] })
    );
}

#[tokio::test]
async fn the_caller_is_read_from_a_guild_and_from_a_direct_message() {
    assert_eq!(
        text(&bot(), &from_member("who-am-i", &[])).await,
        r#"3 Countess in Some("4")/Some("5")"#
    );
    assert_eq!(text(&bot(), &in_dm("who-am-i", &[])).await, r#"3 Ada in None/Some("5")"#);
    assert_eq!(read(&from_member("help", &[])).caller().roles(), ["7"]);
}

#[tokio::test]
async fn restrictions_and_bounds_are_checked_again() {
    let remove =
        |position: i64, has| in_guild("queue remove", &[option("position", 4, position)], has);
    let off = builder().switch_off(Switch::command("summon")).build().unwrap();
    assert_eq!(text(&off, &remove(2, Permissions::MANAGE_MESSAGES)).await, "Removed 2.");
    assert_eq!(
        text(&off, &in_guild("queue admin clear", &[], Permissions::ADMINISTRATOR)).await,
        "Done."
    );
    let refused = [
        (remove(2, Permissions::BAN_MEMBERS), "needs the Manage Messages permission"),
        (remove(501, Permissions::ADMINISTRATOR), "`position` must be"),
        (in_dm("play", &[option("query", 3, "x")]), "servers only"),
        (in_guild("halt", &[], Permissions::ADMINISTRATOR), "the bot's owner only"),
        (from_member("summon", &[]), "switched off"),
        (from_member("crash", &[]), "`/crash` crashed"),
        (from_member("play", &[]), "`query` is missing"),
        (from_member("play", &[option("query", 4, 1)]), "older form of this command"),
        (from_member("cat", &[option("file", 11, "50")]), "came without its file"),
        (from_member("gone", &[]), "There is no command \"gone\""),
    ];
    for (sent, reason) in refused {
        let responses = responses(&off, &sent).await;
        assert!(content(&responses[0]).contains(reason), "{responses:?}");
        assert!(is_ephemeral(responses[0].body()));
    }
}

#[test]
fn a_long_reply_is_paged_and_a_huge_one_becomes_a_file() {
    let interaction = read(&in_dm("help", &[]));
    let pages = interaction.respond(Ok(Reply::new(numbered(300)).ephemeral()));
    assert_eq!(pages.len(), 4);
    assert_eq!(pages.iter().map(content).collect::<Vec<_>>().join("\n"), numbered(300));
    assert!(
        pages.iter().all(|page| content(page).chars().count() <= 2000 && is_ephemeral(page.body()))
    );

    let huge = interaction.respond(Ok(Reply::new(numbered(3000))));
    assert_eq!((huge.len(), huge[0].files()[0].bytes()), (1, numbered(3000).as_bytes()));
}

#[test]
fn files_go_ten_to_a_message_and_remote_ones_as_links() {
    let remote = Reply::default().with_file(Attachment::remote("a", 1, "https://example.com/a"));
    let reply =
        (0..11).map(|at| Attachment::new(format!("{at}.txt"), "x")).fold(remote, Reply::with_file);
    let responses = read(&in_dm("help", &[])).respond(Ok(reply));
    let sent: Vec<_> = responses.iter().map(|it| (content(it), it.files().len())).collect();
    assert_eq!(sent, [("https://example.com/a", 10), ("", 1)]);
}

#[test]
fn nothing_private_is_put_in_a_public_deferral() {
    let interaction = read(&in_dm("help", &[]));
    for outcome in [Ok(Reply::new("Secret.").ephemeral()), Err(Error::failed("Secret."))] {
        let late = interaction.respond_late(outcome);
        let sent: Vec<_> =
            late.iter().map(|it| (it.method(), content(it), is_ephemeral(it.body()))).collect();
        assert_eq!(sent, [("PATCH", "Answered privately.", false), ("POST", "Secret.", true)]);
        assert!(!format!("{interaction:?} {late:?}").contains("tok3n"));
    }
}

#[tokio::test]
async fn half_typed_commands_are_completed_and_never_run() {
    let bot = bot();
    let help = read(&typing("help", "topic", "queue rem"));
    let view = bot.view(help.caller());
    let suggestions = help.complete(&view).await.unwrap();
    assert_eq!(
        suggestions.body()["data"]["choices"][0],
        json!({ "name": "queue remove", "value": "queue remove" })
    );
    let play = typing("play", "query", "blue");
    assert!(!read(&play).is_for(&view) && responses(&bot, &play).await.is_empty());
    assert!(read(&from_member("help", &[])).complete(&view).await.is_none());

    bot.add((0..40).map(|at| Entry::command(format!("c{at}"), "Do a thing."))).unwrap();
    let all = read(&typing("help", "topic", "")).complete(&bot.view(help.caller())).await.unwrap();
    assert_eq!(all.body()["data"]["choices"].as_array().unwrap().len(), 25);
}

#[tokio::test]
async fn a_described_command_is_checked_and_left_to_the_host() {
    let ping =
        Entry::command("ping", "Check the line.").with_restriction(Restriction::guild_only());
    let bot = builder().entry(ping).build().unwrap();
    assert!(
        responses(&bot, &from_member("ping", &[option("undescribed", 3, "x")])).await.is_empty()
    );
    assert!(text(&bot, &in_dm("ping", &[])).await.contains("servers only"));
    assert!(!read(&in_dm("p", &[])).is_for(&bot.view(read(&in_dm("p", &[])).caller())));
}

#[tokio::test]
async fn a_menu_item_gets_its_target() {
    let quote = Entry::command("quote", "Repeat what was said.")
        .with_invocations([
            Invocation::MessageMenu("Quote It".into()),
            Invocation::UserMenu("Quote It".into()),
        ])
        .with_param(Param::new("who", ParamKind::User, "The speaker."))
        .with_param(Param::new("words", ParamKind::Text, "What they said.").with_default("nothing"))
        .with_handler(async |call: Call| {
            Ok::<_, Error>(format!(
                "{}: {}",
                call.arg::<User>("who")?,
                call.arg::<String>("words")?
            ))
        });
    let bot = builder().entry(quote).build().unwrap();
    let resolved =
        json!({ "users": { "8": user(8, "Grace") }, "messages": { "8": message(8, 3, "Hello") } });
    for (kind, expected) in [(2, "Grace: nothing"), (3, "Ada: Hello")] {
        let mut sent = in_dm("quote", &[]);
        sent["data"] =
            json!({ "type": kind, "name": "Quote It", "target_id": "8", "resolved": resolved });
        assert_eq!(text(&bot, &sent).await, expected);
    }
}

#[test]
fn other_interactions_are_passed_over_and_broken_ones_explained() {
    for other in [json!({ "type": 1 }), json!({ "type": 3, "data": { "custom_id": "skip" } })] {
        assert!(Interaction::read(&other).unwrap().is_none());
    }
    let with = |field: &str, value: Value| {
        let mut sent = in_dm("help", &[]);
        sent[field] = value;
        sent
    };
    let broken = [
        (json!("{}"), "parse JSON text first"),
        (json!({ "type": 2 }), "missing field"),
        (with("user", Value::Null), "neither `member.user` nor `user`"),
        (with("token", "a/b".into()), "cannot be part of a URL"),
        (with("member", json!({ "permissions": "all" })), "not a decimal number"),
    ];
    for (sent, cause) in broken {
        let error = Interaction::read(&sent).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[tokio::test]
async fn a_damaged_interaction_is_refused_or_answered_within_the_limits() {
    fn damage(value: &mut Value, rng: &mut fastrand::Rng) {
        match value {
            _ if rng.u8(..40) == 0 => {
                let text: String = (0..rng.usize(..3000)).map(|_| rng.char(..)).collect();
                let others = [
                    json!(null),
                    json!(text),
                    json!(rng.u8(..12)),
                    json!(-1.5),
                    json!([]),
                    json!({}),
                ];
                *value = rng.choice(others).unwrap();
            }
            Value::Object(fields) => fields.values_mut().for_each(|field| damage(field, rng)),
            Value::Array(items) => items.iter_mut().for_each(|item| damage(item, rng)),
            _ => {}
        }
    }
    let (bot, mut rng, mut answered) = (bot(), fastrand::Rng::with_seed(9), 0);
    let samples = [
        grant(),
        cat("a.txt", 1),
        from_member("play", &[option("query", 3, "x")]),
        in_dm("queue admin clear", &[]),
    ];
    for mut sent in samples.iter().cycle().take(2000).cloned() {
        damage(&mut sent, &mut rng);
        if let Ok(Some(_)) = Interaction::read(&sent) {
            let responses = responses(&bot, &sent).await;
            assert!(responses.iter().all(|it| (1..=2000).contains(&content(it).chars().count())));
            answered += responses.len();
        }
    }
    assert!(answered > 500, "{answered}");
}

#[test]
fn a_file_over_the_interactions_limit_becomes_a_note() {
    let mut sent = in_dm("help", &[]);
    sent["attachment_size_limit"] = 4.into();
    let files = [Attachment::new("big.txt", "12345"), Attachment::new("small.txt", "1234")];
    let late =
        read(&sent).respond_late(Ok(files.into_iter().fold(Reply::new("Here."), Reply::with_file)));
    assert!(content(&late[0]).starts_with("Here.\n[\"big.txt\" was not sent: it has 5 bytes"));
    assert_eq!(late[0].body()["attachments"], json!([{ "id": 0, "filename": "small.txt" }]));

    let long = read(&sent).respond(Ok(Reply::new(numbered(3000))));
    assert_eq!((long.len(), content(&long[9])), (10, "[The rest was too long to send.]"));
}

#[test]
fn no_request_has_over_25_mib() {
    let file = Attachment::new("a.bin", vec![0; 9 << 20]);
    let reply = vec![file; 3].into_iter().fold(Reply::default(), Reply::with_file);
    let responses = read(&in_dm("help", &[])).respond(Ok(reply));
    assert_eq!(responses.iter().map(|it| it.files().len()).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn an_app_that_only_the_person_installed_sends_five_follow_ups_at_most() {
    let mut sent = from_member("help", &[]);
    for (owners, most) in [(json!({ "0": "4", "1": "3" }), 17), (json!({ "1": "3" }), 6)] {
        sent["authorizing_integration_owners"] = owners;
        let counts = [(400, 0), (500, 0), (700, 0), (400, 25), (700, 70)].map(|(lines, files)| {
            let reply = vec![Attachment::new("a.txt", "x"); files]
                .into_iter()
                .fold(Reply::new(numbered(lines)), Reply::with_file);
            read(&sent)
                .respond(Ok(reply.clone()))
                .len()
                .max(read(&sent).respond_late(Ok(reply.ephemeral())).len())
        });
        assert!(
            counts.iter().all(|count| *count <= most) && counts.iter().any(|count| *count > 5),
            "{counts:?}"
        );
    }
}

#[test]
fn in_a_thread_another_permission_lets_people_write() {
    for (has, may_write) in
        [(Permissions::SEND_MESSAGES, false), (Permissions::SEND_MESSAGES_IN_THREADS, true)]
    {
        let mut sent = in_guild("help", &[], has);
        let allows =
            |sent: &Value| read(sent).caller().permissions().allows(Permissions::SEND_MESSAGES);
        assert_eq!(allows(&sent), !may_write);
        sent["channel"]["type"] = 11.into();
        assert_eq!(allows(&sent), may_write);
    }
}
