//! The bot that every platform is tried with.

use selfknow::{Attachment, Bot, Builder, Caller, Channel, Part, Reply, Role, Settings, User};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

pub fn builder() -> Builder {
    let settings = Settings::new().with("attachments.max_download_bytes", 1024);
    let (open, wait) = mpsc::channel();
    let gate = Gate { open, wait: Mutex::new(wait) };
    Bot::builder().include(selfknow::module!()).state(gate).settings(settings)
}

pub fn bot() -> Bot {
    builder().build().unwrap()
}

/// Holds a slow handler until the stand-in has seen what should come first, so no test races a clock.
pub struct Gate {
    open: mpsc::Sender<()>,
    wait: Mutex<mpsc::Receiver<()>>,
}

/// Opens the bot's gate each time that it is called.
pub fn opener(bot: &Bot) -> impl Fn() + Send + use<> {
    let view = bot.view(&Caller::in_dm("tests"));
    move || {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        runtime.block_on(view.call("open_gate", "{}")).unwrap();
    }
}

/// Let a slow handler finish.
#[selfknow::tool(hidden)]
fn open_gate(gate: &Gate) {
    gate.open.send(()).unwrap();
}

/// Take a while.
#[selfknow::command]
async fn slow(
    gate: &Gate,
    /// Show the answer to you alone.
    #[default(false)]
    secret: bool,
) -> Reply {
    while gate.wait.lock().unwrap().try_recv().is_err() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    if secret { Reply::new("The secret.").ephemeral() } else { Reply::new("At last.") }
}

/// Hold up a thread.
#[selfknow::command]
fn block(gate: &Gate) -> Result<&'static str, mpsc::RecvTimeoutError> {
    gate.wait.lock().unwrap().recv_timeout(Duration::from_secs(60)).map(|()| "At last.")
}

#[derive(Debug, selfknow::Choice)]
enum Repeat {
    Off,
    /// The song that is playing.
    Song,
}

/// Play a song.
#[selfknow::command(guild_only, aliases("p"))]
fn play(
    /// Words to search for.
    #[length(1, 200)]
    query: String,
    /// How loud.
    #[range(0.0, 1.5)]
    volume: Option<f64>,
    /// What starts again.
    #[default(Repeat::Off)]
    repeat: Repeat,
) -> String {
    format!("Playing {query} at {volume:?}, repeat {repeat:?}.")
}

/// Take a song out.
#[selfknow::command(name = "queue remove", requires(MANAGE_MESSAGES))]
fn remove(
    /// Its place.
    #[range(1, 500)]
    position: u32,
) -> String {
    format!("Removed {position}.")
}

/// Empty the queue.
#[selfknow::command(name = "queue admin clear", requires(MANAGE_MESSAGES, BAN_MEMBERS))]
fn clear() {}

/// Say who is asking.
#[selfknow::command(name = "who-am-i")]
fn who(caller: &Caller) -> String {
    format!("{} {} in {:?}/{:?}", caller.id(), caller.name(), caller.guild(), caller.channel())
}

/// Give a role in a channel.
#[selfknow::command(roles("DJ"))]
fn grant(
    /// Who gets it.
    user: User,
    /// What they get.
    role: Role,
    /// Where.
    channel: Channel,
) -> String {
    format!("{user} {} gets {role} {} in {channel} {}", user.id(), role.id(), channel.id())
}

/// Show what a file holds.
#[selfknow::command(guild_only)]
fn cat(
    /// The one to read.
    file: Attachment,
) -> String {
    format!("{} {:?}: {}", file.name(), file.mime(), String::from_utf8_lossy(file.bytes()))
}

pub fn numbered(lines: u32) -> String {
    (1..=lines).map(|line| format!("This is line {line}: é🎵")).collect::<Vec<_>>().join("\n")
}

/// Say a great deal.
#[selfknow::command]
fn long(
    /// How many there are.
    lines: u32,
) -> String {
    numbered(lines)
}

/// Call everyone over.
#[selfknow::command]
fn summon() -> Reply {
    Reply::new("<@3> @everyone").allow_pings()
}

/// Send two files.
#[selfknow::command]
fn export() -> Reply {
    let reply = Reply::new("Here.").with_part(Part::image("image/png", "picture"));
    reply.with_file(Attachment::new("notes.txt", "milk"))
}

/// Stop the bot.
#[selfknow::command(owner_only)]
fn halt() -> &'static str {
    "Halting."
}

/// Go wrong.
#[selfknow::command(hidden)]
fn crash() {
    panic!("a private detail");
}

/// Notes, as text.
#[selfknow::attachment(mime("text/plain"))]
fn plain(file: &Attachment) -> String {
    String::from_utf8_lossy(file.bytes()).into_owned()
}
