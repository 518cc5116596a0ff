//! The bot's state, senses and topics.

use crate::{memory, moderation, music, reminders};
use selfknow::{Bot, Builder, Module, Settings, Topic};

pub fn builder(entries: Module) -> Builder {
    Bot::builder()
        .include(entries)
        .state(music::Player::with_queue(["Clair de lune", "Maple Leaf Rag", "Gymnopédie No. 1"]))
        .state(reminders::Agenda::default())
        .state(memory::Notebook::default())
        .state(moderation::Records::default())
        .open_images()
        .open_pdfs()
        .open_text()
        .open_videos()
        .settings(Settings::new().with("short_term_limit", 20))
        .limitation("Cannot browse the web or make phone calls.")
        .topic(Topic::new(
            "Privacy",
            "What is stored about you.\n\nYour notes, reminders and warnings are kept until the \
             bot restarts. `/memory show` lists your notes, and `/memory forget` erases one.",
        ))
}
