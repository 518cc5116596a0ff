//! The bot's state, senses, languages and topics.

use crate::{memory, moderation, music, reminders};
use selfknow::{Bot, Builder, Module, Settings, Topic, Translations};

/// The first two are made from `translations template --names`.
const TRANSLATIONS: [(&str, &str); 4] = [
    ("ja.po", include_str!("../po/ja.po")),
    ("zh_TW.po", include_str!("../po/zh_TW.po")),
    ("replies.ja.po", include_str!("../po/replies.ja.po")),
    ("replies.zh_TW.po", include_str!("../po/replies.zh_TW.po")),
];

pub fn builder(entries: Module) -> Builder {
    let translations = TRANSLATIONS
        .iter()
        .try_fold(Translations::new(), |all, (name, text)| all.with_file(name, text));
    Bot::builder()
        .include(entries)
        .state(music::Player::with_queue(["Clair de lune", "Maple Leaf Rag", "Gymnopédie No. 1"]))
        .state(reminders::Agenda::default())
        .state(memory::Notebook::default())
        .state(moderation::Records::default())
        .open_images()
        .open_office_files()
        .open_pdfs()
        .open_text()
        .open_videos()
        .translations(translations.expect("the files in po/ are valid"))
        .settings(Settings::new().with("short_term_limit", 20))
        .limitation("Cannot browse the web or make phone calls.")
        .topic(Topic::new(
            "Privacy",
            "What is stored about you.\n\nYour notes, reminders and warnings are kept until the \
             bot restarts. `/memory show` lists your notes, and `/memory forget` erases one.",
        ))
}
