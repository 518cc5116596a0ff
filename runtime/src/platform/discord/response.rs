//! The requests that answer an interaction.

use super::interaction::Interaction;
use super::messages::{MAX_CONTENT, UPLOAD_LIMIT, bodies};
use crate::bot::view::View;
use crate::entry::param::ParamKind;
use crate::text::language::{AS_WRITTEN, Language, say};
use crate::value::attachment::Attachment;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use selfknow_common::rules::{MAX_OPTIONS, MAX_SUMMARY};
use serde_json::{Value, json};
use std::fmt;
use std::time::Duration;

/// How long to wait for a handler before sending [`Interaction::defer`]. Discord allows three
/// seconds, which must also cover the way here and back.
pub const DEFER_AFTER: Duration = Duration::from_millis(1500);

/// The first response, and the five follow-ups of an app that only the person has installed.
const USER_INSTALL_MESSAGES: usize = 6;
const EPHEMERAL: u64 = 1 << 6;

const MESSAGE: u8 = 4;
const DEFERRAL: u8 = 5;
const UPDATE: u8 = 7;
const SUGGESTIONS: u8 = 8;

/// One HTTP request that answers an [`Interaction`]. Send them one at a time, in order.
#[derive(Clone, PartialEq)]
pub struct Response {
    route: Route,
    path: String,
    body: Value,
    files: Vec<Attachment>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    Callback,
    EditOriginal,
    FollowUp,
}

impl Response {
    /// `POST`, or `PATCH` for the message that ends a deferral.
    pub fn method(&self) -> &'static str {
        if self.route == Route::EditOriginal { "PATCH" } else { "POST" }
    }

    /// The path below `https://discord.com/api/v10/`. It holds the interaction's token.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The JSON body.
    pub fn body(&self) -> &Value {
        &self.body
    }

    /// Files to upload. With any, send a multipart form: the body as `payload_json`, and these as
    /// `files[0]`, `files[1]` and so on.
    pub fn files(&self) -> &[Attachment] {
        &self.files
    }
}

impl Interaction {
    /// The responses for what [`run`](Self::run) gave, if nothing has been sent yet.
    ///
    /// Text is split into messages of 2,000 characters; past ten, or the six that an app
    /// installed by the person alone may send, the first is sent with the whole text as `reply.txt`.
    /// A file over the interaction's upload limit becomes a note. Nobody is pinged unless the reply [allows it](Reply::allow_pings), and
    /// `@everyone` never is. Only the caller sees an error, a question for approval, or the "Done." that stands for an
    /// empty reply. There are no responses for a command that your own code answers
    /// ([`ErrorKind::HandledElsewhere`]).
    pub fn respond(&self, outcome: Result<Reply, Error>) -> Vec<Response> {
        let messages = shown(outcome).map(|reply| self.messages(&reply, 0)).unwrap_or_default();
        self.sequence(Route::Callback, messages)
    }

    /// The response that has Discord show "thinking…", and wait 15 minutes for the answer.
    pub fn defer(&self) -> Response {
        self.response(Route::Callback, json!({ "type": DEFERRAL }), Vec::new())
    }

    /// Like [`respond`](Self::respond), after [`defer`](Self::defer).
    ///
    /// A deferral is public, and Discord cannot change that. So for an ephemeral reply or an error
    /// the channel sees "Answered privately.", and the caller alone sees what follows.
    pub fn respond_late(&self, outcome: Result<Reply, Error>) -> Vec<Response> {
        let Some(reply) = shown(outcome) else { return Vec::new() };
        let notice = reply
            .is_ephemeral()
            .then(|| self.messages(&Reply::new(say!(self.language(), "Answered privately.")), 0));
        let mut all = notice.unwrap_or_default();
        all.extend(self.messages(&reply, all.len()));
        all[0].0.as_object_mut().map(|first| first.remove("flags"));
        self.sequence(Route::EditOriginal, all)
    }

    /// The first response to a click on Approve or Decline. It takes the buttons off the message,
    /// whose text is `question`, and adds `answer` if there is room.
    pub fn close_question(&self, question: &str, answer: &str) -> Response {
        let content = Some(format!("{question}\n{answer}"));
        let content = content.filter(|it| it.chars().count() <= MAX_CONTENT);
        let message = json!({
            "content": content.as_deref().unwrap_or(question),
            "components": [],
            "allowed_mentions": { "parse": [] },
        });
        self.response(Route::Callback, json!({ "type": UPDATE, "data": message }), Vec::new())
    }

    /// The responses for a reply, once there has been a first one.
    pub fn follow_up(&self, reply: &Reply) -> Vec<Response> {
        self.sequence(Route::FollowUp, self.messages(reply, 1))
    }

    /// The suggestions for a half-typed argument, from its [`#[autocomplete]`](View::autocomplete);
    /// `None` unless this asks for suggestions. Values that Discord would refuse are left out.
    pub async fn complete(&self, view: &View) -> Option<Response> {
        let (param, typed) = self.partial()?;
        let Some(entry) = self.entry(view) else { return Some(self.suggestions(&[], None)) };
        let kind = entry.params().iter().find(|it| it.name == param).map(|it| it.kind);
        Some(self.suggestions(&view.autocomplete(entry, param, &typed).await, kind))
    }

    fn language(&self) -> &Language {
        self.language.get().unwrap_or(&AS_WRITTEN)
    }

    fn suggestions(&self, names: &[String], kind: Option<ParamKind>) -> Response {
        let choice = |name: &String| {
            let value = match kind {
                Some(ParamKind::Integer) => {
                    name.parse::<i64>().ok().filter(|it| it.unsigned_abs() < 1 << 53)?.into()
                }
                Some(ParamKind::Number) => Value::Number(name.parse().ok()?),
                _ => name.as_str().into(),
            };
            let fits = !name.trim().is_empty() && name.chars().count() <= MAX_SUMMARY;
            fits.then(|| json!({ "name": name, "value": value }))
        };
        let choices: Value = names.iter().filter_map(choice).take(MAX_OPTIONS).collect();
        let body = json!({ "type": SUGGESTIONS, "data": { "choices": choices } });
        self.response(Route::Callback, body, Vec::new())
    }

    /// Message bodies with their files, after `sent` others; never none.
    fn messages(&self, reply: &Reply, sent: usize) -> Vec<(Value, Vec<Attachment>)> {
        let count =
            if self.payload.is_user_install() { USER_INSTALL_MESSAGES - sent } else { usize::MAX };
        let upload_limit = self.payload.attachment_size_limit.filter(|limit| *limit > 0);
        let mut messages = bodies(count, reply, upload_limit.unwrap_or(UPLOAD_LIMIT));
        if messages.is_empty() {
            return self.messages(&Reply::new(say!(self.language(), "Done.")).ephemeral(), sent);
        }
        for (body, _) in messages.iter_mut().filter(|_| reply.is_ephemeral()) {
            body["flags"] = EPHEMERAL.into();
        }
        messages
    }

    fn sequence(&self, first: Route, messages: Vec<(Value, Vec<Attachment>)>) -> Vec<Response> {
        let routes = [first].into_iter().chain(std::iter::repeat(Route::FollowUp));
        let response = |(route, (message, files))| match route {
            Route::Callback => {
                self.response(route, json!({ "type": MESSAGE, "data": message }), files)
            }
            _ => self.response(route, message, files),
        };
        routes.zip(messages).map(response).collect()
    }

    fn response(&self, route: Route, mut body: Value, files: Vec<Attachment>) -> Response {
        let (id, application, token) =
            (&self.payload.id, &self.payload.application_id, &self.payload.token);
        let path = match route {
            Route::Callback => format!("interactions/{id}/{token}/callback"),
            Route::EditOriginal => format!("webhooks/{application}/{token}/messages/@original"),
            Route::FollowUp => format!("webhooks/{application}/{token}"),
        };
        body.sort_all_objects();
        Response { route, path, body, files }
    }
}

fn shown(outcome: Result<Reply, Error>) -> Option<Reply> {
    match outcome {
        Ok(reply) => Some(reply),
        Err(error) => match error.kind() {
            ErrorKind::HandledElsewhere | ErrorKind::NotACommand => None,
            _ => Some(error.reply().ephemeral()),
        },
    }
}

/// Leaves out the path, whose token lets anyone answer as the bot.
impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Response")
            .field("route", &self.route)
            .field("body", &self.body)
            .field("files", &self.files)
            .finish_non_exhaustive()
    }
}
