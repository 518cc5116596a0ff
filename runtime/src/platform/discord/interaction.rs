//! One use of a command on Discord: who asked, and running it.

use super::command_type;
use super::payload::{CommandOption, Payload};
use crate::bot::view::View;
use crate::bot::view_dispatch::traced;
use crate::catalog::typed_form;
use crate::dispatch::files;
use crate::entry::invocation::Invocation;
use crate::entry::param::plain;
use crate::entry::{Entry, EntryKind};
use crate::platform::outgoing::CLICK;
use crate::text::language::{Language, say};
use crate::text::quoted;
use crate::value::attachment::Attachment;
use crate::value::caller::Caller;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::fmt;
use std::sync::{Arc, OnceLock};

const COMMAND: u64 = 2;
const AUTOCOMPLETE: u64 = 4;
const BUTTON: u64 = 2;

/// A command that someone ran on Discord, clicked a [button](crate::Button) for, or is still typing.
/// See the [module](super).
#[derive(Clone)]
pub struct Interaction {
    pub(super) payload: Payload,
    caller: Caller,
    name: String,
    is_autocomplete: bool,
    /// The command line of the button that was clicked.
    line: Option<String>,
    /// That of the view that ran it, for the words of the responses. Clones share it.
    pub(super) language: Arc<OnceLock<Language>>,
}

impl Interaction {
    /// Reads an interaction object: a `serde_json::Value`, or serenity's or twilight's own type.
    /// Pings, modals and buttons that are not ours give `None`.
    ///
    /// The caller's permissions are taken on trust. If interactions reach you over HTTP, verify
    /// Discord's signature first.
    pub fn read(interaction: &impl Serialize) -> Result<Option<Self>, Error> {
        let unreadable = |cause: &dyn fmt::Display| {
            Error::invalid(format!("That is not a Discord interaction: {cause}."))
        };
        let mut value = serde_json::to_value(interaction).map_err(|error| unreadable(&error))?;
        if !value.is_object() {
            return Err(unreadable(&"it is not a JSON object; parse JSON text first"));
        }
        // serenity's types drop the `type`, and only a command's data has a name.
        let kind = value["type"].as_u64();
        let is_command = |kind| [COMMAND, AUTOCOMPLETE].contains(&kind);
        let clicked = value["data"]["custom_id"]
            .as_str()
            .filter(|_| value["data"]["component_type"] == BUTTON);
        let line = clicked.and_then(|id| id.strip_prefix(CLICK)).map(str::to_owned);
        if let Some(line) = &line {
            value["data"] = json!({ "name": line, "type": command_type::SLASH });
        } else if !kind.map_or(value["data"]["name"].is_string(), is_command) {
            return Ok(None);
        }
        let payload = Payload::deserialize(&value).map_err(|error| unreadable(&error))?;
        // These go into the paths of requests that carry the bot's own token.
        let is_segment = |text: &String| {
            text.starts_with(|c| c != '.')
                && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_.=:".contains(&b))
        };
        if ![&payload.id, &payload.application_id, &payload.token].into_iter().all(is_segment) {
            return Err(unreadable(
                &"its `id`, `application_id` or `token` cannot be part of a URL",
            ));
        }
        let (name, options) = payload.data.path();
        let is_autocomplete = kind == Some(AUTOCOMPLETE) || focused(options).is_some();
        let caller = payload.caller().map_err(|cause| unreadable(&cause))?;
        Ok(Some(Self { payload, caller, name, is_autocomplete, line, language: Arc::default() }))
    }

    /// Who ran it, with their locale, their permissions in that channel and the IDs of their roles. Discord says
    /// neither who owns the bot nor what roles are named: add those to a clone.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// The command's whole name, such as `queue remove`, the title of a menu item, or a button's line.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the view's bot has this command. If not, it is for the rest of your code.
    pub fn is_for(&self, view: &View) -> bool {
        let is_answered = |entry: &Arc<Entry>| {
            let completes =
                |name| entry.params().iter().any(|it| it.name == name && it.has_autocomplete());
            self.partial().is_none_or(|(param, _)| completes(param))
        };
        self.line.is_some() || self.entry(view).is_some_and(is_answered)
    }

    /// The command line that it runs, if it is a click on a button.
    pub fn button(&self) -> Option<&str> {
        self.line.as_deref()
    }

    /// Runs the command. The view's restrictions are checked here, since a server's admins can
    /// override the defaults that were registered. File arguments have a URL and no content.
    ///
    /// A menu item's target fills the first parameter of its kind: a user; or a message's text,
    /// author and first file.
    pub async fn run(&self, view: &View) -> Result<Reply, Error> {
        self.dispatch(view, |file| std::future::ready(Ok(file))).await
    }

    /// The same, but `download` first fetches each file argument from its URL. It is not called
    /// for a call that any check refuses, or for a file over `attachments.max_download_bytes`.
    pub async fn run_with<F, E>(
        &self,
        view: &View,
        download: impl Fn(String) -> F,
    ) -> Result<Reply, Error>
    where
        F: Future<Output = Result<Vec<u8>, E>>,
        E: fmt::Display,
    {
        let limit = view.settings().max_download_bytes;
        let download = |file: Attachment| download(file.url().unwrap_or_default().to_owned());
        self.dispatch(view, |file| files::fetch(view.language(), file, limit, &download)).await
    }

    async fn dispatch<F>(
        &self,
        view: &View,
        fetch: impl Fn(Attachment) -> F,
    ) -> Result<Reply, Error>
    where
        F: Future<Output = Result<Attachment, Error>>,
    {
        let in_channel = view.in_discord_channel();
        let view = in_channel.as_ref().unwrap_or(view);
        self.language.get_or_init(|| view.language().clone());
        if let Some(line) = &self.line {
            // Nobody else will answer a click.
            return view.run(line).await.map_err(|error| match error.kind() {
                ErrorKind::HandledElsewhere | ErrorKind::NotACommand => {
                    error.with_kind(ErrorKind::Failed)
                }
                _ => error,
            });
        }
        let mut watch = view.watch(EntryKind::Command, &self.name);
        let outcome = traced("run", async {
            let entry = view.admit(self.locate(view)?, &mut watch)?;
            view.run_command(entry, || self.payload.data.arguments(entry), fetch, &mut watch).await
        });
        let outcome = outcome.await;
        watch.report(&outcome);
        outcome
    }

    /// The parameter that is being typed and its text so far, if this asks for suggestions.
    pub(super) fn partial(&self) -> Option<(&str, String)> {
        let given = focused(self.payload.data.path().1);
        let typed = given.filter(|it| !it.value.is_null()).map(|it| plain(&it.value));
        self.is_autocomplete.then(|| (given.map_or("", |it| &it.name), typed.unwrap_or_default()))
    }

    /// The command that it is for, whether or not this caller may run it.
    pub fn entry<'v>(&self, view: &'v View) -> Option<&'v Arc<Entry>> {
        self.position(view).map(|at| &view.snapshot.catalog.entries[at])
    }

    fn locate(&self, view: &View) -> Result<usize, Error> {
        if self.is_autocomplete {
            return Err(Error::new(ErrorKind::NotACommand, "The command is still being typed."));
        }
        self.position(view).ok_or_else(|| {
            let name = quoted(&self.name);
            let message = say!(
                view.language(),
                "There is no command {name} any more; reload Discord to update its menu.",
                name
            );
            Error::new(ErrorKind::Unknown, message)
        })
    }

    fn position(&self, view: &View) -> Option<usize> {
        if let Some(line) = &self.line {
            return view.scene().locate_command(line).ok().map(|(at, _)| at);
        }
        let catalog = &view.snapshot.catalog;
        let invocation = match self.payload.data.kind {
            command_type::SLASH => Invocation::Slash,
            command_type::USER_MENU => Invocation::UserMenu(self.name.clone()),
            command_type::MESSAGE_MENU => Invocation::MessageMenu(self.name.clone()),
            _ => return None,
        };
        let fits = |at: &usize| {
            !catalog.entries[*at].is_adopted()
                && catalog.entries[*at].invocations.contains(&invocation)
        };
        if invocation != Invocation::Slash {
            return catalog.range(EntryKind::Command).find(fits);
        }
        // An alias is never registered, so a command of that name is someone else's.
        let at = catalog.commands.get(&typed_form(&invocation.form(&self.name))).copied();
        at.filter(fits).filter(|at| catalog.entries[*at].name == self.name)
    }
}

fn focused(options: &[CommandOption]) -> Option<&CommandOption> {
    options.iter().find(|given| given.focused == Some(true))
}

/// Leaves out the token, which lets anyone answer as the bot.
impl fmt::Debug for Interaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interaction")
            .field("name", &self.name)
            .field("caller", &self.caller)
            .finish_non_exhaustive()
    }
}
