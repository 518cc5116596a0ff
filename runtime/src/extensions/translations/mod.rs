//! A bot in other languages, from gettext PO files.

mod books;
mod built_in;
mod names;
mod plural;
mod po;
mod review;
mod template;
mod text;
mod translate;

use crate::access::Scene;
use crate::bot::Bot;
use crate::bot::builder::Builder;
use crate::bot::extension::Extension;
use crate::catalog::Catalog;
use crate::catalog::edition::Edition;
use crate::text::locale::Locale;
use crate::text::quoted;
use crate::value::problem::{Code, Location, Problem, Problems};
use po::Po;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// A bot's PO files. With them, each caller reads the guide, refusals and errors in their own
/// [locale](crate::Caller::with_locale).
///
/// Our own sentences come in German, Spanish, Japanese, Russian, and Simplified and Traditional
/// Chinese, translated by a model. A text whose translation is missing, stale, fuzzy or unfit is
/// shown as it was written, and [`Bot::check`] reports it.
///
/// A translation is unfit if it is too long for Discord, has lost a `{placeholder}`, or is a name
/// that could be taken for another command's.
///
/// Files are UTF-8. `zh_tw`, `zh-TW` and `zh-Hant` are one locale. Search uses each language's own
/// stemmer.
///
/// ```
/// use selfknow::{Bot, Caller, Entry, Translations};
///
/// let german = r#"
///     msgctxt "command skip: summary"
///     msgid "Skip this song."
///     msgstr "Dieses Lied überspringen."
/// "#;
/// let bot = Bot::builder()
///     .entry(Entry::command("skip", "Skip this song."))
///     .translations(Translations::new().with_file("de.po", german)?)
///     .build()?;
/// let guide = bot.view(&Caller::in_dm("ada").with_locale("de-AT")).guide("Lieder");
/// assert!(guide.starts_with("## Befehle") && guide.contains("Dieses Lied überspringen."));
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone, Default)]
pub struct Translations {
    /// Later ones win.
    files: Vec<Arc<Po>>,
    /// `None` for English.
    source: Option<Locale>,
}

impl Translations {
    /// No files yet. A bot that is given this has our sentences, and its poise commands' own
    /// localisations.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads each `.po` file in a folder, in the order of their names. A file has 8 MiB at most.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// std::fs::write(folder.path().join("ja.po"), "msgid \"Done\"\nmsgstr \"完了\"")?;
    /// let translations = selfknow::Translations::load(&folder)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, Problems> {
        let folder = folder.as_ref();
        let fault = |fault| Location::file(folder.display()).problem(Code::TranslationFile, fault);
        let listing = std::fs::read_dir(folder)
            .and_then(|all| all.map(|it| Ok(it?.path())).collect::<Result<Vec<_>, _>>());
        let mut paths =
            listing.map_err(|error| fault(format!("cannot be read as a folder: {error}")))?;
        // Editors and macOS leave hidden files beside the real ones.
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            name.ends_with(".po") && !name.starts_with('.')
        });
        paths.sort();
        if paths.is_empty() {
            return Err(fault(
                "has no `.po` file; put files such as `ja.po` directly in it".into(),
            )
            .into());
        }
        let (mut all, mut problems) = (Self::new(), Vec::new());
        for path in paths {
            match Po::read(&path) {
                Ok(file) => all.files.push(Arc::new(file)),
                Err(problem) => problems.push(problem),
            }
        }
        Problems::check(problems).map(|()| all)
    }

    /// Adds one file's text, as from `include_str!`. Its locale is that of its `Language` header,
    /// or of a name such as `pt_BR.po`. Where two files of a locale have a text, the later wins.
    pub fn with_file(mut self, name: &str, text: &str) -> Result<Self, Problems> {
        self.files.push(Arc::new(Po::parse(name, text)?));
        Ok(self)
    }

    /// Says which language the bot's doc comments are in, if that is not English.
    #[track_caller]
    pub fn with_source_locale(self, locale: &str) -> Result<Self, Problems> {
        let Some(source) = Locale::parse(locale) else {
            let message = format!("{} is no locale; write one such as `ja`", quoted(locale));
            return Err(Location::caller().problem(Code::UnknownName, message).into());
        };
        Ok(Self { source: Some(source), ..self })
    }

    /// The POT file of our own sentences. Translate it to add a language, or some of its entries
    /// to reword them, in English too.
    pub fn built_in_template() -> String {
        template::built_in()
    }
}

impl fmt::Debug for Translations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.files.iter().map(|file| &file.location.file)).finish()
    }
}

impl Extension for Translations {
    fn editions(&self, catalog: &mut Catalog) -> Vec<Edition> {
        let books = books::all(self, catalog);
        catalog.translated_names = Arc::new(names::of_all(catalog, &books));
        let edition = |book: books::Book| {
            let (locale, is_authored, book) =
                (book.locale.clone(), book.is_authored(), Arc::new(book));
            Edition::new(locale, is_authored, Box::new(move |it| translate::catalogs(it, &book)))
        };
        books.into_iter().map(edition).collect()
    }

    fn review(&self, scene: &Scene) -> Vec<Problem> {
        review::findings(self, scene)
    }
}

impl Builder {
    /// Has the bot speak each caller's language, with these [`Translations`].
    pub fn translations(mut self, translations: Translations) -> Self {
        self.blueprint.plug(translations);
        self
    }
}

impl Bot {
    /// Replaces all the translations at once, as [`reload`](Self::reload) does the settings.
    pub fn reload_translations(&self, translations: Translations) -> Result<(), Problems> {
        self.change(|blueprint| blueprint.plug(translations), |_| Vec::new())
    }

    /// The POT file of all that people read of this bot, for gettext's `msginit` and `msgmerge`, or
    /// for Poedit. Its bytes do not depend on where in the source a text stands.
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().limitation("Cannot sing.").build()?;
    /// assert!(bot.translation_template().contains("msgid \"Cannot sing.\""));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn translation_template(&self) -> String {
        template::of_bot(self.snapshot().unrestricted(), false)
    }

    /// The same, with the names of commands and their parameters. Any may be left untranslated.
    pub fn translation_template_with_names(&self) -> String {
        template::of_bot(self.snapshot().unrestricted(), true)
    }
}
