//! `chat`: a conversation in the terminal, with any endpoint that speaks OpenAI's Chat Completions.

#[cfg(feature = "http")]
mod model;
#[cfg(feature = "http")]
mod screen;
#[cfg(feature = "http")]
mod terminal;

use selfknow::{Builder, Chat, View};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Talk to the bot through an OpenAI-compatible endpoint
    Chat(Flags),
}

#[derive(clap::Args)]
#[group(id = "ChatFlags")]
#[cfg_attr(not(feature = "http"), allow(dead_code))]
pub struct Flags {
    /// The endpoint's address, up to and including its version, as in https://HOST/v1
    #[arg(long, alias = "base-url", env = "OPENAI_BASE_URL", hide_env_values = true)]
    url: Option<String>,
    /// The model's name
    #[arg(long, env = "OPENAI_MODEL")]
    model: Option<String>,
    /// The API key, if the endpoint wants one
    #[arg(long, alias = "api-key", env = "OPENAI_API_KEY", hide_env_values = true)]
    key: Option<String>,
    /// The address of the model that answers when the first fails [default: that of `--url`]
    #[arg(long, value_name = "URL")]
    fallback_url: Option<String>,
    /// That model's name [default: that of `--model`]
    #[arg(long, value_name = "NAME")]
    fallback_model: Option<String>,
    /// Its API key. `--key` is never sent to another address
    #[arg(long, value_name = "KEY", env = "FALLBACK_API_KEY", hide_env_values = true)]
    fallback_key: Option<String>,
    /// A model at `--url` that transcribes the sound files that you attach
    #[arg(long, value_name = "NAME")]
    transcribe_with: Option<String>,
    /// Print the tokens that each answer took
    #[arg(long)]
    usage: bool,
    /// Show each answer only when it is whole
    #[arg(long)]
    no_stream: bool,
    /// A file to send with the first message; `/attach FILE` adds one later
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// A folder for the files that the bot sends
    #[arg(long, value_name = "DIR")]
    save_to: Option<PathBuf>,
    /// A file in which the conversation is kept from one run to the next; `/reset` forgets it
    #[arg(long, value_name = "FILE")]
    memory: Option<PathBuf>,
    /// Have the model read each reply for false claims, in one more request
    #[arg(long)]
    review: bool,
    /// Approve every call that asks
    #[arg(long)]
    yes: bool,
    /// The most requests that one message may cause
    #[arg(long, value_name = "N")]
    max_steps: Option<std::num::NonZeroUsize>,
    /// How long to wait for each reply, or for its next words
    #[arg(long, value_name = "SECONDS", default_value = "120")]
    timeout: std::num::NonZeroU32,
}

/// Gives the view and the message for a line that is to go to the model in other words.
pub type Shortcuts = fn(&View, &str) -> Option<(View, String)>;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[cfg(feature = "http")]
impl Command {
    /// Gives the bot its model and its memory. `set_up` gives the chat its persona.
    pub fn join(&self, builder: Builder, set_up: fn(Chat) -> Chat) -> Outcome<Builder> {
        let Self::Chat(flags) = self;
        let builder = model::join(builder, flags, set_up)?;
        Ok(match &flags.memory {
            Some(file) => builder.store(selfknow::RedbStore::open(file)?),
            None => builder,
        })
    }

    pub fn run(self, view: View, shortcuts: Shortcuts) -> Outcome<ExitCode> {
        let Self::Chat(flags) = self;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(terminal::run(flags, view, shortcuts))
    }
}

#[cfg(not(feature = "http"))]
impl Command {
    pub fn join(&self, builder: Builder, _: fn(Chat) -> Chat) -> Outcome<Builder> {
        Ok(builder)
    }

    pub fn run(self, _: View, _: Shortcuts) -> Outcome<ExitCode> {
        Err("this build has no HTTP client; run `cargo run -p demo-bot --features chat -- chat`"
            .into())
    }
}
