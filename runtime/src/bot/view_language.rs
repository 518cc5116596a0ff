//! The caller's language, for the host's own words.

use super::view::View;
use crate::text::language::{Language, SENTENCE, fill};
use std::fmt::Display;

impl View {
    /// The locale that the view speaks, such as `zh-TW`; `None` for a bot with no translations.
    pub fn locale(&self) -> Option<String> {
        self.edition().map(|at| self.snapshot.editions.0[at].locale.to_string())
    }

    /// A text of your own in the caller's language, with each `{placeholder}` filled in. It is the
    /// `msgid` of an entry with no context in the bot's PO files. With no sound translation, the
    /// text itself is used. `{{` and `}}` give one brace.
    ///
    /// ```
    /// /// Play a song.
    /// #[selfknow::command]
    /// fn play(
    ///     view: &selfknow::View,
    ///     /// Its title.
    ///     song: &str,
    /// ) -> String {
    ///     view.translate("Now playing: {song}", &[("song", &song)])
    /// }
    ///
    /// let view = selfknow::Bot::builder().build()?.view(&selfknow::Caller::in_dm("ada"));
    /// assert_eq!(play(&view, "Naima"), "Now playing: Naima");
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn translate(&self, text: &str, values: &[(&str, &dyn Display)]) -> String {
        // Adapters get our own notices this way too.
        let language = self.language();
        fill(language.find("", text, None).unwrap_or(language.text(SENTENCE, text)), None, values)
    }

    /// The same for a text whose form depends on a count, which is `{n}`.
    ///
    /// ```
    /// let view = selfknow::Bot::builder().build()?.view(&selfknow::Caller::in_dm("ada"));
    /// assert_eq!(view.translate_plural("{n} song", "{n} songs", 3, &[]), "3 songs");
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn translate_plural(
        &self,
        one: &str,
        many: &str,
        count: u64,
        values: &[(&str, &dyn Display)],
    ) -> String {
        let source = if count == 1 { one } else { many };
        fill(self.language().find("", one, Some(count)).unwrap_or(source), Some(count), values)
    }

    pub(crate) fn language(&self) -> &Language {
        &self.spoken().catalog.language
    }
}
