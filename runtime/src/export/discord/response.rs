//! The requests that answer an interaction.

use super::interaction::Interaction;
use crate::base::attachment::Attachment;
use crate::base::error::{Error, ErrorKind};
use crate::base::reply::Reply;
use crate::bot::view::View;
use crate::export::NOTHING_TO_SAY;
use crate::export::outgoing::Outgoing;
use crate::rules::{MAX_OPTIONS, MAX_SUMMARY};
use serde_json::{Value, json};
use std::fmt;
use std::time::Duration;

/// How long to wait for a handler before sending [`Interaction::defer`]. Discord allows three
/// seconds, which must also cover the way here and back.
pub const DEFER_AFTER: Duration = Duration::from_millis(1500);

const MAX_CONTENT: usize = 2000;
const MAX_FILES: usize = 10;
const EPHEMERAL: u64 = 1 << 6;

const MESSAGE: u8 = 4;
const DEFERRAL: u8 = 5;
const SUGGESTIONS: u8 = 8;

const SENT_PRIVATELY: &str = "Answered privately.";

/// One HTTP request that answers an [`Interaction`]. Send them one at a time, in order.
#[derive(Clone, PartialEq)]
pub struct Response {
    pub(crate) route: Route,
    path: String,
    body: Value,
    files: Vec<Attachment>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Route {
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
    /// Text is split into messages of 2,000 characters; past ten, the first is sent with the whole
    /// text as `reply.txt`. Nobody is pinged unless the reply [allows it](Reply::allow_pings), and
    /// `@everyone` never is. Only the caller sees an error, or the "Done." that stands for an
    /// empty reply. There are no responses for a command that your own code answers
    /// ([`ErrorKind::HandledElsewhere`]).
    pub fn respond(&self, outcome: Result<Reply, Error>) -> Vec<Response> {
        let messages = shown(outcome).map(|reply| messages(&reply)).unwrap_or_default();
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
        let mut all = messages(&reply);
        if reply.is_ephemeral() {
            all.splice(..0, messages(&Reply::new(SENT_PRIVATELY)));
        }
        all[0].0.as_object_mut().map(|first| first.remove("flags"));
        self.sequence(Route::EditOriginal, all)
    }

    /// The suggestions for a half-typed `/help` topic; `None` unless this asks for suggestions.
    pub fn suggest(&self, view: &View) -> Option<Response> {
        let partial = self.partial()?;
        let names = if self.is_for(view) { view.complete(partial) } else { Vec::new() };
        let fitting = names.iter().filter(|name| name.chars().count() <= MAX_SUMMARY);
        let choices: Value =
            fitting.take(MAX_OPTIONS).map(|name| json!({ "name": name, "value": name })).collect();
        let body = json!({ "type": SUGGESTIONS, "data": { "choices": choices } });
        Some(self.response(Route::Callback, body, Vec::new()))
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
            _ => Some(Reply::new(error.to_string()).ephemeral()),
        },
    }
}

/// Message bodies with their files; never none.
fn messages(reply: &Reply) -> Vec<(Value, Vec<Attachment>)> {
    let mut contents = contents(reply);
    let is_empty = contents.is_empty();
    contents.extend(is_empty.then(|| (NOTHING_TO_SAY.to_owned(), Vec::new())));
    let pinged: &[&str] = if reply.allows_pings() { &["users", "roles"] } else { &[] };
    let message = |(content, files)| {
        let mut body = json!({ "content": content, "allowed_mentions": { "parse": pinged } });
        if reply.is_ephemeral() || is_empty {
            body["flags"] = EPHEMERAL.into();
        }
        (body, files)
    };
    contents.into_iter().map(message).collect()
}

/// The text and the files of each message. Files start on the last page.
pub(crate) fn contents(reply: &Reply) -> Vec<(String, Vec<Attachment>)> {
    let Outgoing { pages, files } = Outgoing::new(reply, MAX_CONTENT);
    let mut batches = files.chunks(MAX_FILES).map(<[_]>::to_vec);
    let mut contents: Vec<_> = pages.into_iter().map(|page| (page, Vec::new())).collect();
    if let Some((_, files)) = contents.last_mut() {
        *files = batches.next().unwrap_or_default();
    }
    contents.extend(batches.map(|files| (String::new(), files)));
    contents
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
