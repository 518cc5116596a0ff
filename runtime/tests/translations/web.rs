//! The languages that the web page offers.

use crate::{GERMAN, bot_with, german};
use selfknow::{Bot, Settings};

fn languages(bot: &Bot) -> Vec<String> {
    let page = bot.web_page().to_string();
    page.split(" lang=\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

#[test]
fn the_page_has_the_authors_languages_with_the_bots_own_first() {
    let bot = german();
    assert_eq!(languages(&bot), ["en", "de"]);
    bot.reload(Settings::new().with("locale", "ru")).unwrap();
    assert_eq!(languages(&bot), ["ru", "en", "de"]);
    let austrian = GERMAN.replace("Language: de", "Language: de_AT");
    assert_eq!(languages(&bot_with(&[("de_AT.po", &austrian)])), ["en", "de"]);
}

#[test]
fn a_link_works_in_each_language() {
    let page = german().web_page().to_string();
    let (english, german) = page.split_once("<template").unwrap();
    assert!(german.contains(">Kopieren</button>") && english.contains(">Copy</button>"));
    for id in ["command-volume", "group-music", "topic-Privacy"] {
        assert_eq!([english, german].map(|it| it.contains(&format!("id=\"{id}\""))), [true; 2]);
    }
}
