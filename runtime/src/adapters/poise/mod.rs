//! For bots built on [poise](https://docs.rs/poise), behind the features `poise06` and `poise07`.
//! The names are the same for both versions, and poise still dispatches the commands.
//!
//! | To | Use |
//! |---|---|
//! | Read an existing list of commands | [`Builder::poise`] |
//! | Check and register a command where it is written | [`command`], and [`Builder::poise_prefix`] |
//! | Say what a poise `check` asks for | [`Builder::poise_check`] |
//! | Give one command a restriction, examples or a tool, with no edit to it | [`Builder::poise_annotate`] |
//! | Get the list for `FrameworkOptions`, with `/help` | [`Bot::poise_commands`] |
//! | Get the About block or the tools inside a command | [`Bot::poise_view`] |
//!
//! ```standalone_crate
//! # #[cfg(feature = "poise07")] extern crate poise07 as poise;
//! # #[cfg(not(feature = "poise07"))] extern crate poise06 as poise;
//! # type Error = Box<dyn std::error::Error + Send + Sync>;
//! # type Context<'a> = poise::Context<'a, (), Error>;
//! use selfknow::{Bot, Caller};
//!
//! /// Skip the current song.
//! #[poise::command(prefix_command)]
//! async fn skip(ctx: Context<'_>) -> Result<(), Error> { Ok(()) }
//!
//! # fn main() -> Result<(), Error> {
//! let bot = Bot::builder().poise(vec![skip()], "?").build()?;
//! assert!(bot.view(&Caller::in_dm("ada")).about().contains("?skip"));
//!
//! let options = poise::FrameworkOptions::<(), Error> {
//!     commands: bot.poise_commands()?,
//!     ..Default::default()
//! };
//! # Ok(()) }
//! ```

mod annotation;
mod asker;
mod conditions;
#[cfg(feature = "serenity012")]
mod converse;
mod definition;
mod describe;
mod faults;
mod guard;
mod help;
mod join;
mod line;
#[doc(hidden)]
pub mod linked;
mod relay;
mod roster;
mod said;
mod text_form;
mod tool;
#[cfg(feature = "poise06")]
mod v06;
#[cfg(feature = "poise07")]
mod v07;

pub use annotation::Annotation;

use crate::text::one_line;
use crate::value::problem::{Code, Location, Problems};
use crate::{Bot, Builder, EntryKind, View};
use asker::Asker;
use join::PoiseCommands;
use roster::{Listed, Roster};
use serenity::all::{Context, Message};

/// `#[poise::command]`, with its descriptions checked and the command registered.
///
/// poise's arguments and parameter attributes pass through untouched, and `///` describes a
/// parameter as `#[description]` does. [`Builder::include`] collects the command, and
/// [`Bot::poise_commands`] hands it to poise, under its parent if it has one.
///
/// ```standalone_crate
/// # #[cfg(feature = "poise07")] extern crate poise07 as poise;
/// # #[cfg(not(feature = "poise07"))] extern crate poise06 as poise;
/// # type Error = Box<dyn std::error::Error + Send + Sync>;
/// # type Context<'a> = poise::Context<'a, (), Error>;
/// /// Play a song.
/// #[selfknow::poise::command(slash_command, guild_only, keywords("listen"))]
/// async fn play(
///     ctx: Context<'_>,
///     /// A link, or words to search for.
///     #[max_length = 200]
///     query: String,
/// ) -> Result<(), Error> { Ok(()) }
///
/// # fn main() -> Result<(), Error> {
/// let bot = selfknow::Bot::builder().include(selfknow::module!()).build()?;
/// let commands: Vec<poise::Command<(), Error>> = bot.poise_commands()?;
/// assert!(commands.iter().map(|command| &*command.name).eq(["play", "help"]));
/// # Ok(()) }
/// ```
///
/// Every command needs a description. A slash command also needs one on each parameter, and must
/// keep to Discord's limits. For other parameters, [`Bot::check`] reports a missing one.
///
/// It adds three options to poise's: `keywords(..)`, `group = ..` and `crate = ..`, as on
/// [`command`](crate::command).
///
/// A generic command cannot register itself, so list it in [`Builder::poise`] or under a parent. List a subcommand
/// there to have it at the top level too. In an `impl` block, or where descriptions are filled in at run time, keep
/// `#[poise::command]`.
///
/// Write this macro's path in full, since `use selfknow::poise;` would hide the poise crate. After
/// `use selfknow::*;`, add `use ::poise;`.
pub use selfknow_macros::poise_command as command;

/// `poise::Command<U, E>`, of each version of poise whose feature is on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a command of a version of poise that selfknow reads",
    note = "turn on selfknow's feature `poise06` or `poise07`, to match your version of poise"
)]
pub trait PoiseCommand: definition::Command {}

/// `poise::Context`, `ApplicationContext` or `PrefixContext`, of each version whose feature is on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a context of a version of poise that selfknow reads",
    note = "turn on selfknow's feature `poise06` or `poise07`, to match your version of poise"
)]
pub trait PoiseContext: asker::Context {}

/// `poise::FrameworkContext`, of each version whose feature is on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `FrameworkContext` of a version of poise that selfknow reads",
    note = "turn on selfknow's feature `poise06` or `poise07`, to match your version of poise"
)]
pub trait PoiseFramework: relay::Framework {}

/// `poise::CreateReply`, of each version whose feature is on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `CreateReply` of a version of poise that selfknow reads",
    note = "turn on selfknow's feature `poise06` or `poise07`, to match your version of poise"
)]
pub trait PoiseReply: said::Reply {}

/// Lets the model read what a command answers when the model [runs it](Annotation::tool). Call it in
/// poise's `reply_callback`. It gives the reply back unchanged, and passes over all other commands.
///
/// ```standalone_crate
/// # #[cfg(feature = "poise07")] extern crate poise07 as poise;
/// # #[cfg(not(feature = "poise07"))] extern crate poise06 as poise;
/// let options = poise::FrameworkOptions::<(), serenity::Error> {
///     reply_callback: Some(|_, reply| selfknow::poise::show_model(reply)),
///     ..Default::default()
/// };
/// ```
pub fn show_model<R: PoiseReply>(reply: R) -> R {
    said::note(&reply);
    reply
}

impl Builder {
    /// Reads a bot's poise commands, and keeps them for [`Bot::poise_commands`]. `prefix` is what
    /// people type before a text command, or `None`.
    ///
    /// What is wrong with these commands is a finding of [`Bot::check`], and does not stop the build.
    ///
    /// The guide reads each command's descriptions, forms, aliases, parameters and subcommands, and also these:
    ///
    /// | In poise | In the guide |
    /// |---|---|
    /// | `category` | The group. It joins a declared group of that name |
    /// | `hide_in_help` | The command and its subcommands are hidden |
    /// | `guild_only`, `dm_only`, `owners_only`, `required_permissions` | The command is unavailable to those whom poise would refuse |
    /// | `default_member_permissions`, `interaction_context` | The same, unless the command can also be typed as text, where Discord has no say |
    /// | Cooldowns, `nsfw_only`, `required_bot_permissions` | They are stated as conditions |
    /// | `check` | The command "has extra conditions". [`poise_check`](Self::poise_check) gives your own words |
    #[track_caller]
    pub fn poise<'a, C: PoiseCommand>(
        self,
        commands: impl IntoIterator<Item = C>,
        prefix: impl Into<Option<&'a str>>,
    ) -> Self {
        let list = Listed::new(commands, Location::caller());
        self.tell_poise(|given| {
            given.lists.push(list);
            given.prefix = prefix.into().map(str::to_owned).or(given.prefix.take());
        })
    }

    /// Gives the text prefix of a bot whose poise commands all come from [`include`](Self::include).
    pub fn poise_prefix(self, prefix: &str) -> Self {
        self.tell_poise(|given| given.prefix = Some(prefix.to_owned()))
    }

    /// Says what the poise `check` of these commands asks for, such as "needs the DJ role", in
    /// place of "has extra conditions". Name a subcommand in full: `"queue clear"`. Subcommands
    /// take on the words of their parent, as they do its check. The check itself is never run.
    #[track_caller]
    pub fn poise_check(
        self,
        commands: impl IntoIterator<Item = impl AsRef<str>>,
        description: &str,
    ) -> Self {
        let location = Location::caller();
        let described = commands
            .into_iter()
            .map(|name| (one_line(name.as_ref()), one_line(description), location.clone()));
        self.tell_poise(|given| given.checks.extend(described))
    }

    /// Says more of one poise command than poise knows. It fails the build if there is no such
    /// command, unless the annotation is marked [`if_present`](Annotation::if_present).
    pub fn poise_annotate(self, annotation: Annotation) -> Self {
        self.tell_poise(|given| {
            match given.annotations.iter_mut().find(|it| it.command == annotation.command) {
                Some(earlier) => earlier.add(annotation),
                None => given.annotations.push(annotation),
            }
        })
    }

    fn tell_poise(mut self, change: impl FnOnce(&mut PoiseCommands)) -> Self {
        let mut given = self.blueprint.extension().cloned().unwrap_or_default();
        change(&mut given);
        self.blueprint.plug(given);
        self
    }
}

impl Bot {
    /// The list for poise's `FrameworkOptions`: the commands given to [`Builder::poise`], those
    /// that [`command`] registered, and `help` unless the bot has its own. A bot with a
    /// [chat](Builder::chat) gets `reset` in the same way. What is switched off is
    /// left out, and subcommands are under their parents only.
    ///
    /// A long answer of `help` has Previous and Next buttons, which work for ten minutes.
    ///
    /// Each command gains one check, which refuses what is switched off later and enforces the
    /// restrictions of its [groups](macro@crate::group). It finds the bot in `custom_data`, where
    /// you have put nothing there.
    ///
    /// If every command uses that field, the list gains one hidden command to hold the bot. A person who is refused
    /// is told why, and your `on_error` then sees `CommandCheckFailed`. With `skip_checks_for_owners`, owners skip
    /// this check too. The guide allows for that, except for a command that was switched off later.
    ///
    /// Fails if a command's type is not `C`. poise's commands cannot be copied, so it also fails
    /// if a list given to [`Builder::poise`] has been handed over already.
    #[track_caller]
    pub fn poise_commands<C: PoiseCommand>(&self) -> Result<Vec<C>, Problems> {
        let snapshot = self.snapshot();
        let Some(roster) = snapshot.state.get::<Roster>() else {
            let message = "the bot has no poise commands; give them to the builder with \
                           `.poise(..)`, or `.include(..)` a module that has \
                           `#[selfknow::poise::command]`";
            return Err(Location::caller().problem(Code::Poise, message).into());
        };
        let mut commands = roster.hand_over::<C>()?;
        commands.extend(roster.help.as_deref().map(C::help));
        let offered = snapshot.unrestricted();
        let own = offered.available(EntryKind::Command).filter(|entry| !entry.is_adopted());
        let (reset, own): (Vec<_>, Vec<_>) = own.partition(|entry| entry.is_reset);
        commands.extend(reset.into_iter().map(|entry| C::reset(entry)));
        C::attach(&mut commands, self);
        for own in own {
            tracing::warn!(target: "selfknow", "`{}` is described, but it is not a poise command, \
                                                so poise will not run it", own.label());
        }
        Ok(commands)
    }

    /// The bot as the author of a poise command meets it.
    ///
    /// Discord sends neither the permissions of a message's author nor the names of roles. Where
    /// the bot has a restriction that needs them they are looked up, and if that fails the author
    /// counts as having none. The owners are those in poise's `FrameworkOptions`.
    pub async fn poise_view(&self, context: impl PoiseContext) -> View {
        context.asker().view(self).await
    }

    /// Gives `work` the view of a message's author, in which the commands that were
    /// [made tools](Annotation::tool) are available. poise runs each as if the message had said it,
    /// so its checks, cooldowns, hooks and `on_error` apply. It returns once they have all ended.
    ///
    /// This is for a model's loop of your own; `poise_converse` does it itself.
    pub async fn poise_with_tools<F: Future>(
        &self,
        discord: &Context,
        framework: impl PoiseFramework,
        message: &Message,
        work: impl FnOnce(View) -> F,
    ) -> F::Output {
        let standing = framework.standing(message.author.id);
        let view = Asker::author(discord, message, standing).view(self).await;
        let runner = relay::Runner::new(discord, &framework, message);
        let view = view.with(runner.relay());
        runner.during(work(view)).await
    }
}
