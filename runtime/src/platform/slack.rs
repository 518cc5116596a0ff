//! A Slack app's manifest and its buttons, for any client library.

use crate::access::Scene;
use crate::access::talk::SharedTerms;
use crate::bot::Bot;
use crate::bot::snapshot::Snapshot;
use crate::catalog::slack::{faults, first_words};
use crate::entry::param::ParamKind;
use crate::entry::usage::placeholders;
use crate::entry::{Entry, EntryKind};
use crate::platform::outgoing::{CLICK, is_web_address};
use crate::text::order::{Order, inserted};
use crate::text::{clipped, one_line};
use crate::value::button::Button;
use crate::value::problem::{Code, Problem, Problems};
use crate::value::reply::Reply;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const MAX_APP_NAME: usize = 35;
const MAX_DESCRIPTION: usize = 2000;
const MAX_HINT: usize = 1000;
const MAX_BUTTONS: usize = 25;
const MAX_LABEL: usize = 75;
const MAX_VALUE: usize = 2000;
const MAX_URL: usize = 3000;

/// The manifest of an app of this name, to paste where Slack creates one. It has Socket Mode, the
/// first word of every command that is not hidden or switched off, and the [`scopes`].
///
/// It fails if Slack would refuse a command's name, or if there are over 50.
///
/// ```
/// /// Empty the queue.
/// #[selfknow::command(name = "queue clear")]
/// fn clear() {}
///
/// let bot = selfknow::Bot::builder().include(selfknow::module!()).slack_command("dj").build()?;
/// let manifest = selfknow::slack::manifest(&bot, "DJ")?;
/// assert_eq!(manifest["features"]["slash_commands"][0]["command"], "/dj");
/// # Ok::<(), selfknow::Problems>(())
/// ```
pub fn manifest(bot: &Bot, name: &str) -> Result<Value, Problems> {
    let (snapshot, name) = (bot.snapshot(), one_line(name));
    let scene = snapshot.unrestricted();
    let mut problems = faults(&scene.catalog, &scene.offered());
    if !(1..=MAX_APP_NAME).contains(&name.chars().count()) {
        let message =
            format!("Slack takes an app's name of 1 to {MAX_APP_NAME} characters; give another");
        problems.push(Problem::new(Code::Slack, message));
    }
    Problems::check(problems)?;

    let mut manifest = json!({
        "display_information": { "name": name },
        "features": { "bot_user": { "always_online": false, "display_name": name } },
        "oauth_config": { "scopes": { "bot": scopes(bot) } },
        "settings": { "interactivity": { "is_enabled": true }, "socket_mode_enabled": true },
    });
    let words = first_words(&scene.catalog, &scene.offered());
    if !words.is_empty() {
        let commands = words.iter().map(|(word, entries)| command(word, entries));
        manifest["features"]["slash_commands"] = commands.collect();
    }
    if Needs::of(&snapshot, scene).messages {
        manifest["features"]["app_home"] =
            json!({ "messages_tab_enabled": true, "messages_tab_read_only_enabled": false });
        manifest["settings"]["event_subscriptions"] =
            json!({ "bot_events": ["app_mention", "message.im"] });
    }
    Ok(manifest)
}

/// The scopes that this bot's token needs. A bot with no [chat](crate::Builder::chat) reads no
/// channel's history, and one that opens no files cannot read them.
///
/// ```
/// let bot = selfknow::Bot::builder().build()?;
/// assert!(!selfknow::slack::scopes(&bot).contains(&"channels:history"));
/// # Ok::<(), selfknow::Problems>(())
/// ```
pub fn scopes(bot: &Bot) -> Vec<&'static str> {
    let snapshot = bot.snapshot();
    let scene = snapshot.unrestricted();
    let needs = Needs::of(&snapshot, scene);
    let all: [(bool, &[&str]); 5] = [
        // Any reply may have a file or be private, and any caller has a language and a time zone.
        (true, &["chat:write", "files:write", "im:write", "users:read"]),
        (!first_words(&scene.catalog, &scene.offered()).is_empty(), &["commands"]),
        (needs.messages, &["app_mentions:read", "im:history"]),
        (needs.history, &["channels:history", "groups:history", "mpim:history"]),
        (needs.files, &["files:read"]),
    ];
    let needed = all.into_iter().filter(|(is_needed, _)| *is_needed);
    let mut scopes = Vec::from_iter(needed.flat_map(|(_, scopes)| scopes.iter().copied()));
    scopes.order();
    scopes
}

/// What a bot reads.
struct Needs {
    messages: bool,
    history: bool,
    files: bool,
}

impl Needs {
    fn of(snapshot: &Snapshot, scene: &Scene) -> Self {
        let chat = snapshot.state.get::<SharedTerms>();
        let running = |kind| scene.entries(kind).filter(|(_, status)| !status.is_off());
        // A slash command cannot carry a file, so such a command comes in a message.
        let takes_files = running(EntryKind::Command)
            .any(|(entry, _)| entry.params().iter().any(|it| it.kind == ParamKind::File));
        let read =
            chat.and_then(|chat| scene.settings.in_chat(chat.0.remembers, None).history.limit);
        Self {
            messages: chat.is_some() || takes_files,
            history: read.is_some_and(|messages| messages > 1),
            files: takes_files || (chat.is_some() && running(EntryKind::Attachment).count() > 0),
        }
    }
}

fn command(word: &str, entries: &[&Entry]) -> Value {
    let (description, hint) = match entries {
        [entry, ..] if entries.iter().all(|it| !it.label().contains(' ')) => {
            (entry.summary.clone(), placeholders(entry.params()))
        }
        _ => {
            let labels: BTreeSet<String> = inserted(entries.iter().map(|it| it.label()));
            let next: BTreeSet<&str> =
                inserted(labels.iter().filter_map(|it| it.split(' ').nth(1)));
            (
                Vec::from_iter(labels.iter().map(|it| &**it)).join(", "),
                Vec::from_iter(next).join(" | "),
            )
        }
    };
    let description = if description.is_empty() { word } else { &description };
    let mut command = json!({
        "command": word, "description": clipped(description, MAX_DESCRIPTION), "should_escape": true,
    });
    if !hint.is_empty() {
        command["usage_hint"] = clipped(&hint, MAX_HINT).into();
    }
    command
}

/// A reply's buttons as the elements of an `actions` block, and the reply without them. Its embeds
/// become text, as does a button that is past one of Slack's limits.
///
/// ```
/// use selfknow::{Button, Reply, slack};
///
/// let (plain, buttons) = slack::buttons(&Reply::new("Paused.").with_button(Button::new("Play", "/pause")));
/// assert_eq!((plain, slack::button_line(&buttons[0])), (Reply::new("Paused."), Some("/pause")));
/// ```
pub fn buttons(reply: &Reply) -> (Reply, Vec<Value>) {
    let mut elements = Vec::new();
    let takes = |button: &Button| {
        let (key, content) = match (button.command(), button.url()) {
            _ if button.label().is_empty() || elements.len() == MAX_BUTTONS => return false,
            (Some(line), _) if (1..=MAX_VALUE).contains(&line.len()) => ("value", line),
            (_, Some(url)) if is_web_address(url) && url.len() <= MAX_URL => ("url", url),
            _ => return false,
        };
        elements.push(json!({
            "action_id": format!("{CLICK}{}", elements.len()),
            "text": { "text": clipped(button.label(), MAX_LABEL), "type": "plain_text" },
            "type": "button",
            key: content,
        }));
        true
    };
    let plain = reply.leaving(|_| false, takes);
    (plain, elements)
}

/// The line to [run](crate::View::run) for one of the `actions` of a click; `None` for a link, and
/// if the button is not ours.
pub fn button_line(action: &Value) -> Option<&str> {
    action["action_id"].as_str()?.strip_prefix(CLICK).and(action["value"].as_str())
}
