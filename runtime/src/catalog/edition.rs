//! The catalog in each language that a bot speaks.

use super::Catalog;
use crate::search::Index;
use crate::text::locale::Locale;
use std::sync::{Arc, OnceLock};

/// Both have the entries of the source, in the same places.
pub(crate) struct Catalogs {
    /// As it was written, with the commands named as people type them.
    pub(crate) for_model: Arc<Catalog>,
    pub(crate) for_people: Arc<Catalog>,
}

pub(crate) type Translate = Box<dyn Fn(&Catalog) -> Catalogs + Send + Sync>;

pub(crate) struct Edition {
    pub(crate) locale: Locale,
    /// Whether it has any of the author's texts, and not only our sentences.
    pub(crate) is_authored: bool,
    translate: Translate,
    catalogs: OnceLock<Catalogs>,
    /// Of the source and the translation together.
    pub(crate) index: OnceLock<Arc<Index>>,
}

impl Edition {
    #[cfg(feature = "translations")]
    pub(crate) fn new(locale: Locale, is_authored: bool, translate: Translate) -> Self {
        Self { locale, is_authored, translate, catalogs: OnceLock::new(), index: OnceLock::new() }
    }

    /// Made on first use, so that a language which nobody speaks costs nothing.
    pub(crate) fn catalogs(&self, source: &Catalog) -> &Catalogs {
        self.catalogs.get_or_init(|| (self.translate)(source))
    }
}

/// The first is in the source's language. A bot with no translations has none.
#[derive(Default)]
pub(crate) struct Editions(pub(crate) Vec<Edition>);

impl Editions {
    /// The place of the one that serves a locale.
    pub(crate) fn find(&self, tag: &str) -> Option<usize> {
        self.0.first()?;
        let place = |locale: &Locale| self.0.iter().position(|it| it.locale == *locale);
        let locale = Locale::parse(tag)?;
        place(&locale).or_else(|| place(&locale.without_region()))
    }

    /// The catalog that people with this locale read.
    pub(crate) fn for_people<'a>(&'a self, tag: &str, source: &Catalog) -> Option<&'a Catalog> {
        Some(&self.0[self.find(tag)?].catalogs(source).for_people)
    }
}
