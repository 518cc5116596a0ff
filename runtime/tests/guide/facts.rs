//! Questions about the bot itself, and matches of one kind beside those of another.

use crate::{assert_has, bot, found, view};
use selfknow::{Builder, Entry, Group, GuideKind, Restriction, Settings};

pub fn seeing() -> Builder {
    let pictures = Entry::attachment("image", "Pictures, as they are").with_mime(["image/*"]);
    bot()
        .entry(pictures.with_handler(async |_| ()))
        .entry(Entry::command("slowmode", "Make people wait between messages."))
        .entry(Entry::tool("imagine", "Generate or edit images."))
        .settings(
            Settings::new()
                .with("short_term_limit", 20)
                .with("attachments.max_download_bytes", 1 << 20),
        )
        .limitation("Cannot make phone calls.")
}

#[test]
fn the_fact_that_was_asked_for_comes_first_and_weak_matches_stay_out() {
    let view = view(seeing());
    for (questions, fact) in [
        (
            &["Can you listen to my voice message?", "do u hear audio", "🎤 voice notes"][..],
            "I cannot hear sound",
        ),
        (
            &[
                "how many messages do you remember?",
                "How far back can you read?",
                "do you see older messages",
                "chat history",
            ],
            "I read the last 20 messages",
        ),
        (&["file size limit", "how big can my uploads be?", "max image size"], "up to 1 MiB"),
        (
            &["can you see photos?", "can I send you a screenshot"],
            "I can see attached images: Pictures",
        ),
        (&["can you open a PNG"], "I can open attached PNG files"),
        (&["will you read my Word document"], "I cannot open attached DOCX files"),
        (&["do you watch videos", "PDFs"], "I cannot "),
        (&["can you see images in embeds?"], "I cannot see pictures in embeds"),
        (&["can you see stickers?"], "I cannot see stickers"),
        (&["can you see my reactions?"], "I can see reactions"),
        (&["can you phone my mum?"], "Cannot make phone calls."),
    ] {
        for question in questions {
            let text = view.guide(question);
            assert!(text.lines().nth(1).unwrap().contains(fact), "{question}\n{text}");
            assert!(!text.contains("## Commands"), "{question}\n{text}");
        }
    }
}

#[test]
fn a_question_about_a_command_is_not_taken_for_one_about_the_bot() {
    let view = view(seeing().entry(Entry::command("history", "List the songs that were played.")));
    for (question, first) in [
        ("can you draw a picture?", "imagine"),
        ("how do I see the scoreboard", "/screen"),
        ("history", "/history"),
        ("list the reminder commands", "/remind list"),
    ] {
        assert_has(view.guide(question).lines().nth(2).unwrap(), first);
    }
}

#[test]
fn a_fact_gives_the_reason_and_tells_nothing_unknown_or_hidden() {
    let sound =
        || Entry::attachment("sound", "Speech").with_mime(["audio/*"]).with_handler(async |_| ());
    let answer = |builder: Builder| view(builder).guide("can you hear voice messages?");
    assert_has(&answer(bot().entry(sound())), "I can hear voice messages: Speech.");
    let restricted = answer(bot().entry(sound().with_restriction(Restriction::dm_only())));
    assert_has(
        restricted.lines().nth(1).unwrap(),
        "audio files. Opening sound files is restricted: ",
    );
    for builder in [bot(), bot().entry(sound().hidden())] {
        let text = answer(builder);
        assert!(!text.contains("can hear") && !text.contains("cannot hear"), "{text}");
    }
}

#[test]
fn asking_what_the_bot_can_do_gives_the_overview() {
    let view = view(seeing());
    for question in [
        "what can you do?",
        "list all commands",
        "what commands do you have",
        "Features",
        "how can you help me?",
    ] {
        assert_eq!(view.guide(question), view.guide(""), "{question}");
    }
    assert_eq!(view.guide_data("help").kind, GuideKind::Matches);
    assert_eq!(view.guide_data("what can you do about pizza?").kind, GuideKind::NoMatch);
}

#[test]
fn other_spellings_of_a_name_find_it() {
    let shuffle = Entry::command("shuffle", "隨機播放").with_group("yt_music");
    let view = view(bot().group(Group::new("yt_music", "From the web.")).entry(shuffle));
    for query in ["ytmusic", "YTMusic", "随机"] {
        assert_eq!(found(&view, query), ["/shuffle"], "{query}");
    }
}

#[test]
fn two_letters_complete_only_to_names() {
    let entries =
        [Entry::command("genre", "Pick a style."), Entry::command("art", "Generate a picture.")];
    assert_eq!(view(bot().entries(entries)).complete("ge"), ["genre"]);
}

#[test]
fn people_get_a_tools_summary_and_the_model_gets_it_all() {
    let definitions = serde_json::json!([{
        "name": "tides", "description": "Get the tides.\nArgs:\n    port: Its name.", "inputSchema": { "type": "object" },
    }]);
    let tides = Entry::import(&definitions, async |_, _| ()).unwrap();
    let view =
        view(bot().entries(tides).entry(Entry::tool("wipe", "Erase a disk.\n\nALWAYS ask first.")));
    for (name, summary, rest) in
        [("wipe", "Erase a disk.", "ALWAYS"), ("tides", "Get the tides.", "Args")]
    {
        let help = pollster::block_on(view.run(&format!("/help {name}"))).unwrap().text();
        assert!(help.contains(summary) && !help.contains(rest), "{help}");
    }
    let answer = pollster::block_on(view.call("get_bot_guide", r#"{"topic": "wipe"}"#));
    assert_has(&answer.unwrap().text(), "ALWAYS ask first.");
}

#[test]
fn help_names_a_command_and_its_tool_once() {
    mod dice {
        /// Roll a die.
        #[selfknow::command(tool)]
        pub fn roll() -> String {
            "4".into()
        }

        pub fn bot() -> selfknow::Builder {
            selfknow::Bot::builder().include(selfknow::module!())
        }
    }
    let view = view(dice::bot());
    for typed in ["/help", "/help roll"] {
        let help = pollster::block_on(view.run(typed)).unwrap().text();
        assert_eq!(help.matches("Roll a die.").count(), 1, "{help}");
        assert_has(&help, "- `/roll`: Roll a die. (or just ask me)");
    }
}
