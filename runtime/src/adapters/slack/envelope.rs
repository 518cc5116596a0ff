//! From an envelope to what has happened in a room.

use super::app::Session;
use super::message::{is_written, mention, plain};
use super::room::{Origin, SlackRoom, THREAD};
use super::{lock, text};
use selfknow::{ErrorKind, Incoming, Message, View, slack};
use serde_json::Value;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex};
use tokio::sync::oneshot::{self, error::TryRecvError};

/// Slack sends an app 30,000 events an hour at most, and tries one again for six minutes.
const MAX_SEEN: usize = 10_000;

#[derive(Default)]
pub(super) struct Deliveries(Mutex<Ledger>);

#[derive(Default)]
struct Ledger {
    seen: HashSet<String>,
    oldest_first: VecDeque<String>,
    /// For each channel, what ends once its latest envelope has its place in the conversation.
    latest: HashMap<String, oneshot::Receiver<()>>,
}

impl Ledger {
    fn is_new(&mut self, id: &str) -> bool {
        if !self.seen.insert(id.to_owned()) {
            return false;
        }
        self.oldest_first.push_back(id.to_owned());
        if self.oldest_first.len() > MAX_SEEN
            && let Some(oldest) = self.oldest_first.pop_front()
        {
            self.seen.remove(&oldest);
        }
        true
    }
}

/// One that is for the bot.
struct Envelope {
    kind: Kind,
    user: String,
    channel: String,
    payload: Value,
}

enum Kind {
    Message,
    Command,
    Click(String),
}

impl Session {
    /// Starts the answer, and waits for nothing.
    pub(super) fn receive(self: &Arc<Self>, mut frame: Value) {
        let ids =
            [&frame["payload"]["event_id"], &frame["payload"]["trigger_id"], &frame["envelope_id"]];
        let mut ledger = lock(&self.deliveries.0);
        let is_new = ids.into_iter().find_map(Value::as_str).is_some_and(|id| ledger.is_new(id));
        let Some(envelope) = self.open(&mut frame).filter(|_| is_new) else { return };
        ledger.latest.retain(|_, latest| latest.try_recv() == Err(TryRecvError::Empty));
        let (has_place, own) = oneshot::channel();
        let before = ledger.latest.insert(envelope.channel.clone(), own);
        let (session, under_way) = (self.clone(), self.app.tasks.subscribe());
        tokio::spawn(async move {
            // To know someone's rights takes a request, and a later message must not overtake it.
            if let Some(before) = before {
                let _ = before.await;
            }
            let (view, room, incoming) = session.prepare(envelope).await;
            let handling = view.handle(room, incoming);
            drop::<oneshot::Sender<()>>(has_place);
            session.report(handling.await);
            drop(under_way);
        });
    }

    fn open(&self, frame: &mut Value) -> Option<Envelope> {
        let payload = frame.get_mut("payload")?.take();
        let (kind, user, channel) = match text(&frame["type"]) {
            "slash_commands" => (Kind::Command, &payload["user_id"], &payload["channel_id"]),
            "interactive" if payload["type"] == "block_actions" => {
                let line = slack::button_line(&payload["actions"][0])?;
                (Kind::Click(line.to_owned()), &payload["user"]["id"], &payload["channel"]["id"])
            }
            "events_api" if self.is_addressed(&payload["event"]) => {
                (Kind::Message, &payload["event"]["user"], &payload["event"]["channel"])
            }
            _ => return None,
        };
        let (user, channel) = (user.as_str()?.to_owned(), channel.as_str()?.to_owned());
        Some(Envelope { kind, user, channel, payload })
    }

    /// Two bots that answered each other would never stop, and an edit sends its mention again.
    fn is_addressed(&self, event: &Value) -> bool {
        let is_for_bot = event["type"] == "app_mention"
            || (event["type"] == "message" && event["channel_type"] == "im");
        is_for_bot
            && is_written(event)
            && event["bot_id"].is_null()
            && event["edited"].is_null()
            && !self.is_own(event)
    }

    async fn prepare(self: &Arc<Self>, envelope: Envelope) -> (View, SlackRoom, Incoming) {
        let Envelope { kind, user, channel, payload } = envelope;
        let event = &payload["event"];
        let is_direct = event["channel_type"] == "im" || self.is_direct(&user, &channel).await;
        let view = (self.app.view)(&self.app.bot, self.caller(&user, &channel, is_direct).await);
        let response_url = text(&payload["response_url"]).to_owned();
        let (thread, origin, incoming) = match kind {
            Kind::Message => {
                let (id, parent) = (text(&event["ts"]), event["thread_ts"].as_str());
                let message = self.convert(event).await;
                let incoming = match self.command_in(&view, text(&event["text"])) {
                    Some(line) => Incoming::command(message, line),
                    None => Incoming::addressed(message),
                };
                (parent.or((!is_direct).then_some(id)), Origin::Message(id.to_owned()), incoming)
            }
            Kind::Command => {
                let line =
                    command_line(&view, text(&payload["command"]), &plain(text(&payload["text"])));
                let message = Message::new(view.caller().name(), &line).with_author_id(&user);
                (None, Origin::Command { response_url }, Incoming::command(message, line))
            }
            Kind::Click(line) => {
                let thread = text(&payload["actions"][0]["block_id"]).strip_prefix(THREAD);
                let origin = Origin::Click { response_url, message: payload["message"].clone() };
                (thread, origin, Incoming::clicked(line))
            }
        };
        let thread = thread.map(str::to_owned);
        let room = SlackRoom {
            session: self.clone(),
            view: view.clone(),
            user,
            channel,
            is_direct,
            thread,
            origin,
        };
        (view, room, incoming)
    }

    /// Slack runs no slash command in a thread or with a file, so there it follows a mention.
    fn command_in(&self, view: &View, written: &str) -> Option<String> {
        let written = plain(written);
        let own = mention(written.trim_start()).filter(|(_, id, _)| *id == self.user_id);
        let line = own.map_or(&*written, |(.., rest)| rest).trim_start();
        let is_command = match view.find_command(line).map_err(|error| error.kind()) {
            Ok(_) | Err(ErrorKind::Refused) => true,
            // With no model, the nearest command is the best answer that there is.
            Err(ErrorKind::Unknown) => view.get::<selfknow::Chat>().is_none(),
            Err(_) => false,
        };
        is_command.then(|| line.to_owned())
    }
}

/// Alone, the command that all are under gives the help.
fn command_line(view: &View, command: &str, arguments: &str) -> String {
    let help = format!("{command} help");
    let is_umbrella = view.find_command(command).is_err() && view.find_command(&help).is_ok();
    match arguments.trim() {
        "" if is_umbrella => help,
        arguments => format!("{command} {arguments}"),
    }
}
