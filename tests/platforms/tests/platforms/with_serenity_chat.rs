//! Messages through serenity's own client.

use crate::commands::{bot, builder, numbered};
use crate::discord_fixtures::*;
use crate::stand_in::StandIn;
use crate::with_serenity::{cache, client};
use selfknow::{Attachment, Caller, Embed, Message, Permissions, Reply, Settings, serenity012};
use serde_json::{Value, from_value, json};
use serenity::all::UserId;
use std::time::{Duration, UNIX_EPOCH};

#[test]
fn every_part_of_a_message_is_converted() {
    let mut sent = message(20, 3, "Look, <@8> and <@9>");
    sent["member"] = member("Countess", Permissions::default());
    sent["mentions"] = json!([user(8, "Grace")]);
    sent["referenced_message"] = message(19, 2, "Any news?");
    let reaction = |emoji: Value| json!({ "count": 2, "count_details": { "burst": 0, "normal": 2 }, "me": false, "me_burst": false, "burst_colors": [], "emoji": emoji });
    sent["reactions"] = json!([
        reaction(json!({ "name": "👍" })),
        reaction(json!({ "id": "30", "name": "ferris" }))
    ]);
    sent["sticker_items"] = json!([{ "id": "31", "name": "wave", "format_type": 1 }]);
    sent["attachments"] = json!([file("cdn/a.txt", 4)]);
    sent["embeds"] = json!([{
        "title": "News", "footer": { "text": "Today" }, "fields": [{ "name": "Mood", "value": "Good" }],
        "image": { "url": "elsewhere/a.png", "proxy_url": "proxy/a.png?v=1" }, "thumbnail": { "url": "elsewhere/b.png" },
    }]);
    let embed =
        Embed::new().with_title("News").with_field("Mood", "Good").with_field("Footer", "Today");
    let file = Attachment::remote("a.txt", 4, "cdn/a.txt").with_mime("text/plain");
    let time = UNIX_EPOCH + Duration::from_secs(1_767_225_600);
    let expected = Message::new("Ada", "Look, <@8> (Grace) and <@9>")
        .with_id("20")
        .with_author_id("3")
        .with_time(time)
        .with_reply_to(Message::own("Any news?").with_id("19").with_time(time))
        .with_reaction("👍", 2)
        .with_reaction(":ferris:", 2)
        .with_sticker("wave")
        .with_embed(embed.with_image(Attachment::remote("a.png", 0, "proxy/a.png?v=1")));
    let convert =
        |sent: &Value| serenity012::message(&from_value(sent.clone()).unwrap(), UserId::new(2));
    assert_eq!(convert(&sent), expected.clone().with_attachment(file.clone()));
    sent["flags"] = (1 << 13).into();
    assert_eq!(convert(&sent), expected.with_voice(file.clone()));

    let (mut forward, mut original) = (message(21, 3, ""), message(1, 3, "Old news"));
    original["attachments"] = sent["attachments"].take();
    forward["message_snapshots"] = json!([{ "message": original }]);
    let converted = format!("{:?}", convert(&forward));
    assert!(converted.contains(r#"description: "Old news""#), "{converted}");
    assert!(converted.contains(&format!("attachments: [{file:?}]")), "{converted}");
}

#[tokio::test]
async fn an_author_has_the_permissions_of_the_channel_or_of_a_threads_parent() {
    let discord = discord(&bot());
    let caller = |role: &str, channel: &str| {
        let mut sent = message(20, 3, "Hello");
        (sent["guild_id"], sent["channel_id"]) = ("4".into(), channel.into());
        sent["member"] = member("Countess", Permissions::default());
        serenity012::caller((&cache(role), &client(&discord)), &from_value(sent).unwrap())
    };
    let may_manage =
        |channel| caller("DJ", channel).permissions().allows(Permissions::MANAGE_MESSAGES);
    assert_eq!(["5", "11", "12", "13"].map(may_manage), [true, false, false, false]);
    assert_eq!((caller("DJ", "5").name(), caller("DJ", "5").guild()), ("Countess", Some("4")));
    assert_eq!(caller("DJ", "5").roles(), ["7", "DJ"]);
    assert_eq!(caller("1234", "5").roles(), ["7"]);
}

#[tokio::test]
async fn history_fetches_what_the_settings_keep_and_downloads_what_would_be_opened() {
    let cdn = discord(&bot());
    let chat = StandIn::start(|seen| {
        let Some((_, query)) = seen.path.split_once('?') else {
            return (200, user(2, "Bot").to_string());
        };
        let number = |key| {
            query.split('&').find_map(|pair| pair.strip_prefix(key)?.parse::<u64>().ok()).unwrap()
        };
        let ids = (1..number("before=")).rev().take(number("limit=") as usize);
        (
            200,
            ids.map(|id| message(id, 2 + id % 2, &format!("m{id}.")))
                .collect::<Value>()
                .to_string(),
        )
    });
    let mut latest = message(200, 3, "m200.");
    let at = |name| format!("{}/cdn/{name}", cdn.url());
    latest["attachments"] =
        json!([file(&at("notes.txt"), 4), file(&at("huge.txt"), 5000), file(&at("gone.txt"), 4)]);
    let latest = from_value(latest).unwrap();

    for (limit, first) in [(None, 200), (Some(3), 198), (Some(150), 51), (Some(500), 1)] {
        let settings =
            limit.into_iter().fold(Settings::new(), |it, limit| it.with("short_term_limit", limit));
        let view = builder().settings(settings).build().unwrap().view(&Caller::in_dm("3"));
        let parts = serenity012::history(client(&chat), &view, &latest).await.unwrap();
        let text = parts.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
        let kept: Vec<u64> = text
            .lines()
            .filter_map(|line| line.strip_prefix("> m")?.strip_suffix('.')?.parse().ok())
            .collect();
        assert_eq!(kept, (first..=200).collect::<Vec<_>>());
        assert_eq!(text.contains("You:\n> m198."), limit.is_some());
        assert!(text.contains("milk") && text.contains("\"gone.txt\" was not opened"), "{text}");
        assert_eq!(lines(&cdn.take()), ["GET /cdn/notes.txt", "GET /cdn/gone.txt"]);
    }
}

#[tokio::test]
async fn a_reply_quotes_once_and_pings_nobody() {
    let (discord, to) = (discord(&bot()), from_value(message(20, 3, "Hello")).unwrap());
    serenity012::reply(client(&discord), &to, &Reply::new(numbered(150))).await.unwrap();
    serenity012::reply(client(&discord), &to, &Reply::new(" ")).await.unwrap();
    let seen = discord.take();
    assert_eq!(lines(&seen), ["POST /api/v10/channels/5/messages"; 2]);
    assert_eq!(
        [0, 1].map(|at| seen[at].json["message_reference"]["message_id"].as_str()),
        [Some("20"), None]
    );
    assert!(seen.iter().all(|it| it.json["allowed_mentions"]["parse"] == json!([])));
}

#[tokio::test]
async fn the_text_is_sent_where_quoting_and_uploading_are_not_allowed() {
    let discord = StandIn::start(|seen| {
        let refusal = |code: u32| (403, json!({ "code": code, "message": "No." }).to_string());
        match (seen.json["message_reference"].is_null(), seen.raw.contains("milk")) {
            (false, _) => refusal(160_002),
            (_, true) => refusal(50_013),
            _ => (200, message(99, 2, "").to_string()),
        }
    });
    let files =
        [Attachment::new("big.bin", vec![b'x'; 11 << 20]), Attachment::new("list.txt", "milk")];
    let reply = files.into_iter().fold(Reply::new("Here."), Reply::with_file);
    serenity012::reply(client(&discord), &from_value(message(20, 3, "Hi")).unwrap(), &reply)
        .await
        .unwrap();
    let seen = discord.take();
    let expected = "Here.\n[\"big.bin\" was not sent: it has 11 MiB, and the limit is 10 MiB.]\n\
                    [\"list.txt\" was not sent: Discord refused it.]";
    assert_eq!((seen.len(), &seen[2].json["content"]), (3, &json!(expected)));
}
