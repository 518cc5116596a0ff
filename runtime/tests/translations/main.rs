//! A bot in other languages: what people read, what the model keeps, and what `check()` finds.

mod built_in;
mod files;
mod findings;
mod menus;
mod speaking;
#[cfg(feature = "web")]
mod web;

use selfknow::{Bot, Builder, Caller, Choice, Settings, Topic, Translations, View, command, group};

/// Listen together.
///
/// The first song is playing.
#[group(guild_only, keywords("song"))]
struct Music;

#[derive(Choice, Clone, Copy, Debug)]
enum Mode {
    Song,
    Queue,
}

/// Set how loud the music is.
#[command(tool = "set_volume", aliases("vol"), keywords("louder"))]
#[example("/volume percent:50")]
fn volume(
    /// From silent to full.
    #[range(0, 100)]
    percent: u8,
) -> String {
    format!("volume {percent}")
}

/// Choose what starts again.
#[command(name = "queue repeat", cooldown(1, "2h"))]
fn repeat(
    /// What to repeat.
    mode: Mode,
) -> String {
    format!("repeat {mode:?}")
}

/// Empty the queue.
#[command(name = "queue clear", tool = "clear_queue", confirm, requires(MANAGE_MESSAGES))]
fn clear() {}

/// A secret.
#[command(hidden)]
fn xyzzy() {}

const GERMAN: &str = include_str!("de.po");

fn builder() -> Builder {
    Bot::builder()
        .include(selfknow::module!())
        .settings(Settings::new().with("short_term_limit", 21))
        .limitation("Cannot make phone calls.")
        .topic(Topic::new("Privacy", "Nothing is stored."))
}

fn bot_with(files: &[(&str, &str)]) -> Bot {
    let add = |all: Translations, (name, text): &(&str, &str)| all.with_file(name, text);
    builder()
        .translations(files.iter().try_fold(Translations::new(), add).unwrap())
        .build()
        .unwrap()
}

fn german() -> Bot {
    bot_with(&[("de.po", GERMAN)])
}

fn view(bot: &Bot, locale: &str) -> View {
    bot.view(&Caller::in_guild("ada", "1").with_locale(locale))
}

/// The reply, or the error.
fn run(view: &View, line: &str) -> String {
    pollster::block_on(view.run(line)).map_or_else(|it| it.reply().to_string(), |it| it.text())
}

fn entry(context: &str, source: &str, translation: &str) -> String {
    format!("\nmsgctxt {context:?}\nmsgid {source:?}\nmsgstr {translation:?}\n")
}
