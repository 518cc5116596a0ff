//! Acknowledgements, retries, new sockets and bad tokens.

use crate::slack::Slack;
use crate::stage::Who::{Ada, Bob};
use crate::stage::{Model, Stage, soon};
use selfknow::{Bot, Script, SlackApp};
use serde_json::json;

#[tokio::test]
async fn every_envelope_is_acknowledged_before_its_work_and_few_are_answered() {
    let model = Model::new(Script::new().says("Hello."));
    let mut slack: Slack = model.on().await;
    model.hold(true);
    slack.say(Ada, "Hi").await;
    assert_eq!(soon(&mut slack.acknowledged).await, slack.last["envelope_id"]);
    let direct = json!({ "type": "message", "channel_type": "im", "channel": "DU1", "user": "U1", "text": "x", "ts": "1.1" });
    let but = |key: &str, value: &str| {
        let mut event = direct.clone();
        event[key] = value.into();
        ("events_api", json!({ "event": event }))
    };
    let link = json!({ "type": "block_actions", "actions": [{ "action_id": "sk:0" }] });
    for (kind, payload) in [
        but("bot_id", "B7"),
        but("user", "U9"),
        but("edited", "1.2"),
        but("subtype", "message_changed"),
        but("channel_type", "channel"),
        ("events_api", json!({ "event": [7] })),
        ("interactive", link),
        ("slash_commands", json!({})),
        ("something_new", json!({})),
    ] {
        let id = slack.deliver(kind, payload);
        assert_eq!(soon(&mut slack.acknowledged).await, id);
    }
    model.hold(false);
    assert_eq!(slack.next().await.text, "Hello.");
    assert_eq!((&*slack.run(Bob, "ping").await, model.script.requests().len()), ("Pong.", 1));
}

#[tokio::test]
async fn a_command_that_comes_twice_runs_once() {
    let mut slack: Slack = Model::new(Script::new()).on().await;
    assert_eq!(slack.run(Bob, "ping").await, "Pong.");
    slack.repeat();
    assert!(slack.run(Bob, "help").await.contains("/ping"));
    assert_eq!(slack.web().responses[0].2, 1);
}

#[tokio::test]
async fn a_refresh_loses_nothing_and_a_socket_that_breaks_is_replaced() {
    let mut slack: Slack = Model::new(Script::new()).on().await;
    slack.socket.send(json!({ "type": "disconnect", "reason": "warning" })).unwrap();
    let next = soon(&mut slack.sockets).await;
    assert_eq!(slack.run(Bob, "ping").await, "Pong.");
    assert_eq!(soon(&mut slack.acknowledged).await, slack.last["envelope_id"]);
    slack.socket = next;
    assert_eq!(slack.run(Bob, "ping").await, "Pong.");

    slack.socket = tokio::sync::mpsc::unbounded_channel().0;
    slack.socket = soon(&mut slack.sockets).await;
    assert_eq!(slack.run(Bob, "ping").await, "Pong.");
    slack.socket.send(json!({ "type": "disconnect", "reason": "link_disabled" })).unwrap();
    assert!(
        slack.running.await.unwrap().unwrap_err().to_string().starts_with("Socket Mode is off.")
    );
}

#[tokio::test]
async fn a_rate_limit_is_waited_out_and_no_message_overtakes_another() {
    let model = Model::new(Script::new().says("One.").says("Two."));
    let mut slack: Slack = model.on().await;
    slack.web().throttled.extend(["users.info", "chat.postMessage"]);
    slack.say(Ada, "first").await;
    slack.say(Bob, "second").await;
    assert_eq!([slack.next().await.text, slack.next().await.text], ["One.", "Two."]);
    assert!(model.script.requests()[0].contains("first") && model.last().contains("second"));
    assert!(slack.web().throttled.is_empty());
}

#[tokio::test]
async fn a_bad_token_is_named_and_never_shown() {
    let slack = Slack::install(Bot::builder(), &[]).await;
    for (bot_token, app_token, expected) in [
        ("xoxb-stale", "xapp-good", "Slack refused the bot token with `invalid_auth`."),
        ("xoxb-good", "xapp-stale", "Slack refused the app-level token with `invalid_auth`."),
        ("xapp-good", "xoxb-good", "The bot token must be one word that starts with `xoxb-`."),
        ("xoxb-good", "", "The app-level token must be one word that starts with `xapp-`."),
    ] {
        let app = SlackApp::new(&Bot::builder().build().unwrap(), bot_token, app_token)
            .with_api_url(slack.http.url() + "/api");
        let shown = format!("{} {app:?}", app.run().await.unwrap_err());
        assert!(
            shown.starts_with(expected) && !shown.contains("good") && !shown.contains("stale"),
            "{shown}"
        );
    }
}
