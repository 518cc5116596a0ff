//! The bot's commands as a website of one file.

use super::handle::Bot;
use super::snapshot::Snapshot;
use crate::render::web::accent::Accent;
use crate::render::web::html::leads_out;
use crate::render::web::{self, Look, Version};
use crate::text::{one_line, quoted};
use crate::value::error::Error;
use std::fmt;
use std::sync::Arc;

/// A bot's commands as one HTML file that makes no request, which `to_string()` gives. It tells what
/// [`Bot::docs`] does, in each language that the author has translated, and its search ranks as the
/// guide does. The same bot always gives the same file.
///
/// ```
/// use selfknow::{Bot, Entry};
///
/// let bot = Bot::builder().entry(Entry::command("skip", "Skip *this* song.")).build()?;
/// let page = bot
///     .web_page()
///     .with_title("Jukebox")
///     .with_accent("#e8590c")?
///     .with_invite("https://discord.com/oauth2/authorize?client_id=1")?;
/// assert!(page.to_string().contains("Skip <em>this</em> song."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct WebPage {
    snapshot: Arc<Snapshot>,
    look: Look,
}

impl Bot {
    /// A [`WebPage`] for the bot's users, of the bot as it is now.
    ///
    /// ```
    /// let html = selfknow::Bot::builder().build()?.web_page().to_string();
    /// assert!(html.starts_with("<!doctype html>") && html.contains("/help"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn web_page(&self) -> WebPage {
        WebPage { snapshot: self.snapshot(), look: Look::default() }
    }
}

impl WebPage {
    /// Sets the heading. With none, or a blank one, it is "Commands" in the reader's language.
    #[must_use]
    pub fn with_title(mut self, title: &str) -> Self {
        self.look.title = Some(one_line(title)).filter(|title| !title.is_empty());
        self
    }

    /// Sets the colour of buttons, links and names. Text gets a shade of it that can be read in
    /// the light theme, and another for the dark one.
    ///
    /// # Errors
    ///
    /// If it is not three or six hexadecimal digits, with or without a `#`.
    pub fn with_accent(mut self, colour: &str) -> Result<Self, Error> {
        self.look.accent = Accent::parse(colour.trim()).ok_or_else(|| {
            Error::invalid(format_args!(
                "{} is not an accent colour; give three or six hexadecimal digits, such as `#5865f2`.",
                quoted(colour)
            ))
        })?;
        Ok(self)
    }

    /// Adds a button that leads to where people add the bot.
    ///
    /// # Errors
    ///
    /// If it is not a whole `https:`, `http:`, `tg:` or `mailto:` link.
    pub fn with_invite(mut self, link: &str) -> Result<Self, Error> {
        if !leads_out(link.trim()) {
            return Err(Error::invalid(format_args!(
                "{} is not an invite link; give a whole address with no spaces, such as \
                 `https://t.me/my_bot`.",
                quoted(link)
            )));
        }
        self.look.invite = Some(link.trim().to_owned());
        Ok(self)
    }

    fn version(&self, edition: Option<usize>) -> Version {
        let index = self.snapshot.index(edition);
        let edition = edition.and_then(|at| self.snapshot.editions.0.get(at));
        let source = &self.snapshot.catalog;
        let catalog = edition.map_or(source, |it| &it.catalogs(source).for_people);
        Version {
            locale: edition.map(|it| it.locale.clone()),
            scene: self.snapshot.unrestricted_in(catalog),
            index,
        }
    }
}

impl fmt::Display for WebPage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.snapshot.default_edition;
        // A language that has only our own sentences is not worth offering.
        let others = self.snapshot.editions.0.iter().enumerate();
        let others = others.filter(|(at, it)| Some(*at) != first && (*at == 0 || it.is_authored));
        let others: Vec<Version> = others.map(|(at, _)| self.version(Some(at))).collect();
        let source = self.snapshot.unrestricted();
        f.write_str(&web::page(&self.look, source, &self.version(first), &others))
    }
}

impl fmt::Debug for WebPage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebPage").field("title", &self.look.title).finish_non_exhaustive()
    }
}
