//! How a chat becomes part of a bot, so that the guide knows it and a click finds it.

use super::definition::Chat;
use super::queue::Queues;
use super::recent::Recent;
use super::reset;
use crate::bot::Bot;
use crate::bot::blueprint::Blueprint;
use crate::bot::builder::Builder;
use crate::bot::extension::{Contribution, Extension};
use crate::bot::view::View;
use crate::catalog::Parts;
use crate::entry::invocation::Invocation;
use crate::settings::reader::SettingsReader;
use crate::value::error::Error;
use crate::value::problem::{Code, Location, Problems};
use crate::value::reply::Part;
use std::sync::Arc;

const MAX_CONVERSATION_BYTES: usize = 128 << 20;
const MAX_PICTURE_BYTES: usize = 64 << 20;
const MAX_COUNT_BYTES: usize = 64 << 20;

/// What all of a bot's chats have in common within one process.
pub(super) struct Commons {
    pub(super) queues: Arc<Queues>,
    /// For a bot whose store does not keep them.
    pub(super) conversations: Recent<String>,
    /// The same for the counts of allowances.
    pub(super) tokens: Recent<String>,
    /// The opened files that a conversation's record cannot hold, such as pictures.
    pub(super) files: Recent<Vec<Part>>,
}

struct Joined {
    chat: Chat,
    commons: Arc<Commons>,
    /// How `/reset` is reached.
    way: Invocation,
    location: Location,
}

impl Extension for Joined {
    fn contribute(&self, so_far: &Parts, reader: &mut SettingsReader) -> Contribution {
        reader
            .problems
            .extend(self.chat.fault().map(|it| self.location.problem(Code::Definition, it)));
        let mut added = Contribution::default();
        added.state.insert(self.chat.clone());
        added.state.insert(self.chat.terms.clone());
        added.state.insert(self.commons.clone());
        let reset = reset::entry(&so_far.entries).filter(|_| self.chat.terms.0.remembers);
        added.entries.extend(reset.map(|it| it.with_invocations([self.way.clone()])));
        added
    }

    fn groups(&self) -> &[&str] {
        &[reset::GROUP]
    }
}

fn join(blueprint: &mut Blueprint, chat: Chat, way: Invocation, location: Location) {
    let commons = blueprint.extension::<Joined>().map(|joined| joined.commons.clone());
    let commons = commons.unwrap_or_else(|| {
        Arc::new(Commons {
            queues: Arc::default(),
            conversations: Recent::new(MAX_CONVERSATION_BYTES),
            tokens: Recent::new(MAX_COUNT_BYTES),
            files: Recent::new(MAX_PICTURE_BYTES),
        })
    });
    blueprint.plug(Joined { chat, commons, way, location });
}

impl Builder {
    /// Makes this the bot's chat. The guide then states what it remembers and whom it answers, the
    /// menus have `/reset`, and a click on Approve finds the model to go on with.
    ///
    /// A chat also joins a bot as it first [handles](Chat::handle) a message. That is too late for
    /// the menus, so `/reset` is then only typed as text.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Chat, Script};
    ///
    /// let bot = Bot::builder().chat(Chat::new(Script::new())).build()?;
    /// assert!(bot.view(&Caller::in_dm("ada")).guide("").contains("remembered for up to 7 days"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    #[track_caller]
    pub fn chat(mut self, chat: Chat) -> Self {
        join(&mut self.blueprint, chat, Invocation::Slash, Location::caller());
        self
    }
}

impl Bot {
    /// [The same](Builder::chat) for a bot that is built. What it remembers stays.
    #[track_caller]
    pub fn set_chat(&self, chat: Chat) -> Result<(), Problems> {
        let location = Location::caller();
        self.change(|blueprint| join(blueprint, chat, Invocation::Slash, location), |_| Vec::new())
    }
}

impl Chat {
    /// The view as this chat has it. A bot that has no chat yet gets this one.
    pub(super) fn take_in(&self, view: &View) -> Result<View, Error> {
        let mut view = view.clone();
        if let Some(fault) = self.fault() {
            return Err(Error::invalid(format!("The bot cannot talk: {fault}.")));
        } else if let Some(bot) = Bot::of(&view).filter(|_| view.get::<Commons>().is_none()) {
            let is_alone = |blueprint: &Blueprint| blueprint.extension::<Joined>().is_none();
            if is_alone(&bot.snapshot().blueprint) {
                // A slash command of this name may be the host's, and unknown to the bot.
                let way = Invocation::Prefix("/".to_owned());
                let edit = |blueprint: &mut Blueprint| {
                    if is_alone(blueprint) {
                        join(blueprint, self.clone(), way, Location::caller());
                    }
                };
                bot.change(edit, |_| Vec::new()).map_err(Error::failed)?;
            }
            view = view.on_snapshot(bot.snapshot());
        }
        Ok(view.with(self.clone()).with(self.terms.clone()))
    }
}
