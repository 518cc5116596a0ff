//! For each locale, the files in which its texts are looked up.

use super::Translations;
use super::built_in::BuiltIn;
use super::po::{Message, Po};
use super::text::Text;
use crate::catalog::Catalog;
use crate::text::language::Phrasebook;
use crate::text::locale::Locale;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) struct Book {
    pub(super) locale: Locale,
    /// Whether the bot was written in this language.
    pub(super) is_source: bool,
    /// What another framework's commands came with. Discord shows those, so they go first.
    adopted: Vec<Arc<Po>>,
    /// The author's, in the order in which they are asked.
    pub(super) files: Vec<Arc<Po>>,
    pub(super) built_in: Option<BuiltIn>,
}

/// The source's book comes first.
pub(super) fn all(translations: &Translations, catalog: &Catalog) -> Vec<Book> {
    let english = Locale::parse("en");
    let Some(source) = translations.source.clone().or(english.clone()) else { return Vec::new() };
    let adopted = adopted(catalog);
    let given = translations.files.iter().chain(&adopted).map(|file| file.locale.clone());
    let ours = BuiltIn::all().map(|(locale, _)| locale).chain(english);
    let known = given.chain(ours).chain([source.clone()]);
    let mut locales: BTreeSet<_> = known.flat_map(|it| [it.without_region(), it]).collect();
    locales.remove(&source);

    let book = |locale: Locale| {
        let general = locale.without_region();
        let is_source = general == source.without_region();
        let serving = |files: &[Arc<Po>]| {
            // With only `pt-BR`, that is the bot's Portuguese.
            let regional =
                files.iter().map(|it| &it.locale).filter(|it| it.without_region() == general);
            let fallback = if is_source { Some(&general) } else { regional.min() };
            let chain = [&locale].into_iter().chain(fallback.filter(|it| **it != locale));
            chain
                .flat_map(|it| files.iter().rev().filter(move |file| file.locale == *it))
                .cloned()
                .collect()
        };
        let built_in = BuiltIn::all().find(|(known, _)| *known == general).map(|(_, file)| file);
        let (adopted, files) = (serving(&adopted), serving(&translations.files));
        Book { locale, is_source, adopted, files, built_in }
    };
    [source.clone()].into_iter().chain(locales).map(book).collect()
}

fn adopted(catalog: &Catalog) -> Vec<Arc<Po>> {
    let mut files = BTreeMap::new();
    for entry in &catalog.entries {
        for it in &entry.localisations {
            let Some(locale) = Locale::parse(&it.locale) else { continue };
            let new = || Po::new(entry.location.clone(), locale.clone());
            let file = files.entry(locale.clone()).or_insert_with(new);
            file.add(&it.context, &it.source, Message::Sound(vec![it.text.clone()]));
        }
    }
    files.into_values().map(Arc::new).collect()
}

impl Book {
    pub(super) fn is_authored(&self) -> bool {
        !self.files.is_empty() || !self.adopted.is_empty()
    }

    /// The first translation that is fit to stand for this text.
    pub(super) fn translation(&self, text: &Text) -> Option<String> {
        let own = self.files.iter().map(|it| &**it).chain(self.built_in.and_then(BuiltIn::file));
        let mut files = self.adopted.iter().map(|it| &**it).chain(own.filter(|_| !text.is_foreign));
        files.find_map(|file| text.accept(file.find(&text.context, text.source, None)?).ok())
    }
}

impl Phrasebook for Book {
    fn find(&self, context: &str, source: &str, count: Option<u64>) -> Option<&str> {
        let own = self.files.iter().find_map(|file| file.find(context, source, count));
        own.or_else(|| self.built_in?.file()?.find(context, source, count))
    }
}
