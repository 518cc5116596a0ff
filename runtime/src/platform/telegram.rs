//! Telegram's command menu and its spelling of commands, for any client library.
//!
//! Telegram has no subcommands and no hyphens, so each space or hyphen in a name is written `_`:
//! `/queue remove` is `/queue_remove`, and `/now-playing` is `/now_playing`. [`command_text`] reads
//! that back by looking it up among the bot's names. Two commands with one spelling are reported
//! by [`menus`] and by [`Bot::check`], so there is always one way back.
//!
//! Split a long reply with [`pages(text, 4096)`](crate::pages).

use crate::bot::Bot;
use crate::catalog::Catalog;
use crate::catalog::telegram::{faults, is_typed, names, spelling};
use crate::dispatch::ARGUMENT_OPENERS;
use crate::entry::Entry;
use crate::platform::outgoing::{CLICK, is_web_address};
use crate::text::clipped;
use crate::text::keyboard::{folded, trimmed};
use crate::text::order::{Order, inserted};
use crate::value::button::Button;
use crate::value::problem::{Code, Problem, Problems};
use crate::value::reply::Reply;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashSet};

const MAX_NAME: usize = 32;
const MAX_DESCRIPTION: usize = 256;
const MAX_BUTTONS: usize = 100;
const MAX_CALLBACK_BYTES: usize = 64;
/// Telegram takes eight, at which no label can be read.
const BUTTONS_IN_A_ROW: usize = 3;

/// The bodies of `setMyCommands`, which **replaces** the bot's menu: the default one, and then one
/// with a `language_code` for each language of the bot's own translations. Send them all. A menu has
/// every command that is typed with a slash, unless hidden or switched off; restrictions are checked
/// when one is run.
///
/// A name that Telegram cannot spell, such as `/再生`, is listed under its first alias that it
/// can. It fails if there is none, if two commands have one spelling, or if there are over 100.
///
/// Telegram's menus know no regions or scripts. Chinese has one, which is Traditional if the bot
/// has that. A translated name is used only where Telegram can spell it.
///
/// ```
/// /// Empty the queue.
/// #[selfknow::command(name = "queue clear")]
/// fn clear() {}
///
/// let bot = selfknow::Bot::builder().include(selfknow::module!()).build()?;
/// let menus = selfknow::telegram::menus(&bot)?;
/// assert_eq!(menus[0]["commands"][1]["command"], "queue_clear");
/// # Ok::<(), selfknow::Problems>(())
/// ```
pub fn menus(bot: &Bot) -> Result<Vec<Value>, Problems> {
    let snapshot = bot.snapshot();
    let scene = snapshot.unrestricted();
    let offered = scene.offered();
    let mut problems = faults(&scene.catalog, &offered);
    let typed = offered.into_iter().filter(|entry| is_typed(entry));
    problems.extend(typed.filter(|entry| menu_name(entry).is_none()).map(unspellable));
    Problems::check(problems)?;
    let places = scene.offered_places();
    let default = json!({ "commands": menu(&scene.catalog, &places) });
    let mut editions = Vec::from_iter(snapshot.editions.0.iter().filter(|it| it.is_authored));
    editions.retain(|it| it.locale == it.locale.without_region());
    editions.order_by_key(|it| it.locale.is_traditional_chinese());
    let by_code: BTreeMap<_, _> =
        inserted(editions.into_iter().filter_map(|it| Some((it.locale.short_code()?, it))));
    let translated = by_code.into_iter().map(|(code, edition)| {
        let commands = menu(&edition.catalogs(&snapshot.catalog).for_people, &places);
        json!({ "commands": commands, "language_code": code })
    });
    Ok([default].into_iter().chain(translated).collect())
}

/// Each command with its description, in the order of the alphabet.
fn menu(catalog: &Catalog, places: &[usize]) -> Value {
    let typed = catalog.at(places).into_iter().filter(|entry| is_typed(entry));
    let items = typed.filter_map(|entry| {
        // teloxide allows a command with no description, and Telegram does not.
        let summary = if entry.summary.is_empty() { &entry.name } else { &entry.summary };
        Some((menu_name(entry)?, clipped(summary, MAX_DESCRIPTION)))
    });
    let item = |(command, description)| json!({ "command": command, "description": description });
    inserted::<BTreeMap<_, _>, _>(items).into_iter().map(item).collect()
}

fn menu_name(entry: &Entry) -> Option<String> {
    // Code other than ours would not know a name by its spelling.
    let spelled =
        |name: &str| if entry.handler.is_some() { spelling(name) } else { name.to_owned() };
    let names = [entry.typed_name(), &entry.name].into_iter();
    names.chain(entry.aliases.iter().map(String::as_str)).map(spelled).find(|name| {
        name.len() <= MAX_NAME
            && name.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    })
}

fn unspellable(entry: &Entry) -> Problem {
    let mend = match entry.is_adopted() {
        true => "rename it, as `rename_rule = \"snake_case\"` does, or hide it",
        false => "rename it, hide it, or give it such an alias",
    };
    entry.location.problem(
        Code::Telegram,
        format!(
            "Telegram's menu refuses `/{}`: it takes 1 to {MAX_NAME} of a-z, 0-9 and `_`; {mend}",
            entry.name
        ),
    )
}

/// A message's text as [`View::run`](crate::View::run) takes it, or `None` if it is no command or
/// names another bot. `username` is this bot's. Letter case does not matter, and arguments are
/// left as they are.
///
/// ```
/// use selfknow::telegram::command_text;
///
/// /// Empty the queue.
/// #[selfknow::command(name = "queue clear")]
/// fn clear() {}
///
/// let bot = selfknow::Bot::builder().include(selfknow::module!()).build()?;
/// assert_eq!(command_text(&bot, "/Queue_Clear@djbot", "DjBot").as_deref(), Some("/queue clear"));
/// assert_eq!(command_text(&bot, "/queue_clear@OtherBot", "DjBot"), None);
/// # Ok::<(), selfknow::Problems>(())
/// ```
pub fn command_text(bot: &Bot, text: &str, username: &str) -> Option<String> {
    let (word, addressee, rest) = split(text)?;
    if addressee.is_some_and(|name| !name.eq_ignore_ascii_case(username.trim_start_matches('@'))) {
        return None;
    }
    let snapshot = bot.snapshot();
    let typed = folded(word);
    let mut matching = names(&snapshot.catalog).filter(|(name, _)| spelling(name) == typed);
    // A spelling that two commands share runs neither, unless it is the very name of one.
    let name = match matching.next() {
        Some((name, entry)) if matching.all(|(_, other)| std::ptr::eq(entry, other)) => name,
        Some(_) => word,
        None => {
            let Catalog { translated_names, entries, .. } = &*snapshot.catalog;
            let translated = translated_names.iter().find(|(name, _)| spelling(name) == typed);
            translated.map_or(word, |(_, at)| &entries[*at].name)
        }
    };
    Some(format!("/{name}{rest}"))
}

/// The command's word, the bot that it names, and the rest of the text.
fn split(text: &str) -> Option<(&str, Option<&str>, &str)> {
    let text = trimmed(text).strip_prefix(['/', '／'])?;
    let (head, rest) = text.split_at(
        text.find(|c: char| c.is_whitespace() || ARGUMENT_OPENERS.contains(&c))
            .unwrap_or(text.len()),
    );
    let (word, addressee) =
        head.split_once('@').map_or((head, None), |(word, name)| (word, Some(name)));
    (!word.is_empty() && !word.contains('/')).then_some((word, addressee, rest))
}

/// Rewrites the commands that a text mentions as Telegram spells them, so that people can tap
/// them. Use it on the guide and the About block.
///
/// ```
/// /// Empty the queue.
/// #[selfknow::command(name = "queue clear")]
/// fn clear() {}
///
/// let bot = selfknow::Bot::builder().include(selfknow::module!()).build()?;
/// assert_eq!(selfknow::telegram::respell(&bot, "Try /queue clear."), "Try /queue_clear.");
/// # Ok::<(), selfknow::Problems>(())
/// ```
pub fn respell(bot: &Bot, text: &str) -> String {
    let snapshot = bot.snapshot();
    let in_name = |c: char| c.is_alphanumeric() || "_-/".contains(c);
    let own = names(&snapshot.catalog).filter(|(_, entry)| entry.handler.is_some());
    let translated = snapshot.catalog.translated_names.keys().map(String::as_str);
    let own: HashSet<&str> = own.map(|(name, _)| name).chain(translated).collect();
    let longest = own.iter().map(|name| name.len()).max().unwrap_or(0);

    let (mut respelled, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once('/') {
        respelled += before;
        let stands_alone = !respelled.ends_with(in_name);
        let ends = (1..=longest.min(after.len())).rev().filter_map(|at| after.split_at_checked(at));
        let mut names = ends.filter(|(_, end)| !end.starts_with(in_name)).map(|(name, _)| name);
        let name = names.find(|name| stands_alone && own.contains(name)).unwrap_or_default();
        respelled = respelled + "/" + &spelling(name);
        rest = &after[name.len()..];
    }
    respelled + rest
}

/// A reply's buttons as the `reply_markup` of its last message, and the reply without them.
/// Telegram has no embeds, so those become text, as does a button whose line is over 61 bytes.
///
/// ```
/// use selfknow::{Button, Reply, telegram};
///
/// let (plain, markup) = telegram::keyboard(&Reply::new("Paused.").with_button(Button::new("Play", "/pause")));
/// let data = markup.unwrap()["inline_keyboard"][0][0]["callback_data"].take();
/// assert_eq!((plain, telegram::button_line(data.as_str().unwrap())), (Reply::new("Paused."), Some("/pause")));
/// ```
pub fn keyboard(reply: &Reply) -> (Reply, Option<Value>) {
    let mut keys = Vec::new();
    let takes = |button: &Button| {
        let key = match (button.command().map(|line| format!("{CLICK}{line}")), button.url()) {
            _ if button.label().is_empty() || keys.len() == MAX_BUTTONS => return false,
            (Some(data), _) if data.len() <= MAX_CALLBACK_BYTES => {
                json!({ "callback_data": data, "text": button.label() })
            }
            (_, Some(url)) if is_web_address(url) => json!({ "text": button.label(), "url": url }),
            _ => return false,
        };
        keys.push(key);
        true
    };
    let plain = reply.leaving(|_| false, takes);
    let rows: Value = keys.chunks(BUTTONS_IN_A_ROW).collect();
    (plain, (!keys.is_empty()).then(|| json!({ "inline_keyboard": rows })))
}

/// The line to [run](crate::View::run) for a callback query's `data`; `None` if the button is not ours.
pub fn button_line(data: &str) -> Option<&str> {
    data.strip_prefix(CLICK)
}
