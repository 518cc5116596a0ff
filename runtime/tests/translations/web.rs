//! The languages that the web page offers.

use crate::{GERMAN, bot_with, builder, german};
use selfknow::{Bot, Settings, Topic, Translations};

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

#[test]
fn a_text_names_a_command_as_its_card_does() {
    let text = "Try `/volume 5`, /queue clear, /queue repeat or /queue.次は/volumeで \
                Not /volumes, a/volume, /xyzzy or <https://x.test/?to=/volume>.";
    let translations = Translations::new().with_file("de.po", GERMAN).unwrap();
    let bot = builder().topic(Topic::new("Tips", text)).translations(translations).build().unwrap();
    let page = bot.web_page().to_string();
    let (english, german) = page.split_once("<template").unwrap();
    assert!(english.contains("<code>/volume 5</code>, /queue clear, /queue repeat or /queue."));
    let renamed = "<code>/lautstärke 5</code>, /liste leeren, /liste repeat or /liste.次は/lautstärkeで \
                   Not /volumes, a/volume, /xyzzy or <a href=\"https://x.test/?to=/volume\">";
    assert!(german.contains(renamed), "{german}");
}

#[test]
fn a_command_and_its_tool_are_one_card() {
    let page = german().web_page().to_string();
    let english = page.split_once("<template").unwrap().0;
    assert_eq!(english.matches("Set how loud the music is.").count(), 1);
    assert_eq!(english.matches("(or just ask me)").count(), 2);
    assert!(!english.contains("set_volume") && !english.contains("Ask me in chat"));
}

#[cfg(feature = "skills")]
#[test]
fn our_words_around_a_skill_are_translated() {
    use selfknow::skills::{Skills, Source};

    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("tea")).unwrap();
    std::fs::write(folder.path().join("tea/SKILL.md"), "---\ndescription: Brews tea.\n---")
        .unwrap();
    let bot = builder()
        .skills(Skills::new().with_folder(Source::Team, folder.path()))
        .translations(Translations::new().with_file("de.po", GERMAN).unwrap())
        .build()
        .unwrap();
    let lead = "Anleitungen, die ich lade";
    let page = bot.web_page().to_string();
    let german = page.split_once("<template").unwrap().1.split_once("</template>").unwrap().0;
    assert_eq!([lead, "Brews tea.", ">tea<"].map(|it| german.matches(it).count()), [1; 3]);
    let view = crate::view(&bot, "de");
    assert!(crate::run(&view, "/help Skills").contains(lead));
    assert!(crate::run(&view, "/help tea").contains("## tea (Skill)\nBrews tea."));
}
