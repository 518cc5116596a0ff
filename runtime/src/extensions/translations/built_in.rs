//! Our own sentences, in the languages that come with the crate.

use super::po::Po;
use crate::text::locale::Locale;
use std::sync::OnceLock;

/// They have the same entries, so the first also serves as their template.
pub(super) const FILES: [(&str, &str); 6] = [
    ("de", include_str!("po/de.po")),
    ("es", include_str!("po/es.po")),
    ("ja", include_str!("po/ja.po")),
    ("ru", include_str!("po/ru.po")),
    ("zh-CN", include_str!("po/zh_CN.po")),
    ("zh-TW", include_str!("po/zh_TW.po")),
];

/// One of [`FILES`], which is read on first use.
#[derive(Clone, Copy)]
pub(super) struct BuiltIn(usize);

impl BuiltIn {
    pub(super) fn all() -> impl Iterator<Item = (Locale, Self)> {
        FILES.iter().enumerate().filter_map(|(at, (tag, _))| Some((Locale::parse(tag)?, Self(at))))
    }

    pub(super) fn file(self) -> Option<&'static Po> {
        static READ: [OnceLock<Option<Po>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        let (name, text) = FILES[self.0];
        READ[self.0].get_or_init(|| Po::parse(name, text).ok()).as_ref()
    }
}

/// Whether this is a text of ours.
pub(super) fn has(context: &str, source: &str) -> bool {
    BuiltIn(0).file().is_some_and(|file| file.message(context, source).is_some())
}

/// The context and the source of each.
pub(super) fn texts() -> impl Iterator<Item = (&'static String, &'static String)> {
    let all = BuiltIn(0).file().into_iter().flat_map(|file| &file.messages);
    all.flat_map(|(context, sources)| sources.keys().map(move |source| (context, source)))
}
