//! The shape of the guide's answers.

use crate::{assert_omits, assert_says, builder, view};
use selfknow::{Entry, GuideKind, View};

mod music {
    /// Listen together.
    ///
    /// The buttons under the player skip and pause.
    #[selfknow::group]
    struct Music;

    /// Set what repeats.
    ///
    /// It lasts until the queue ends.
    #[selfknow::command(aliases("loop"), roles("DJ"))]
    fn repeat(
        /// What starts again.
        #[choices("song", "queue")]
        _mode: &str,
        /// How often.
        #[range(1, 9)]
        #[default(2)]
        _times: u8,
    ) {
    }

    /// Skip the current song.
    #[selfknow::tool]
    fn skip_song() {}
}

fn bot() -> View {
    let radio =
        (1..=7).map(|n| Entry::command(format!("radio{n}"), "Tune in.").with_group("music"));
    view(builder(selfknow::module!()).entries(radio))
}

#[test]
fn a_command_is_shown_with_all_that_it_takes() {
    let guide = bot().guide("repeat");
    assert_says(
        &guide,
        &[
            "`/repeat <mode> [times]`: Set what repeats.",
            "It lasts until the queue ends.",
            "One of `song` or `queue`",
            "`times` (whole number, 1 to 9, default 2)",
            "needs the DJ role",
            "`/loop`",
        ],
    );
    assert_eq!(bot().guide(" /REPEAT "), guide);
}

#[test]
fn six_are_shown_and_the_rest_counted_and_notes_come_once() {
    let (data, text) = (bot().guide_data("music"), bot().guide("music"));
    assert_eq!((data.commands.len(), data.more_commands, data.abilities.len()), (6, 2, 1));
    assert_eq!(data.to_string(), text);
    assert_says(&text, &["2 more"]);
    assert_eq!(text.matches("The buttons under").count(), 1);
    assert!(text.find("The buttons under") > text.rfind("- `/"));
}

#[test]
fn notes_match_by_whole_word() {
    assert_says(bot().guide("buttons"), &["The buttons under"]);
    assert_eq!(bot().guide_data("butt").kind, GuideKind::NoMatch);
}

#[test]
fn a_name_that_the_notes_mention_does_not_bring_the_whole_group() {
    let pause = Entry::command("pause", "Hold on.").with_group("music");
    let guide = view(builder(selfknow::module!()).entry(pause)).guide("pause");
    assert_says(&guide, &["/pause", "The buttons under"]);
    assert_omits(&guide, &["/repeat", "skip_song"]);
}

#[test]
fn a_question_about_the_senses_is_answered_once_they_are_known() {
    let settings = selfknow::Settings::new().with("attachments.enabled", true);
    let knowing = view(builder(selfknow::module!()).settings(settings));
    for question in ["can you hear voice messages", "do you read pdfs", "can you see images?"] {
        assert_eq!(knowing.guide_data(question).kind, GuideKind::Matches, "{question}");
        assert_says(knowing.guide(question), &["I cannot see or hear: images"]);
        assert_eq!(bot().guide_data(question).kind, GuideKind::NoMatch, "{question}");
    }
}

#[test]
fn no_match_says_so_and_gives_the_overview() {
    let (answer, overview) = (bot().guide("zebra"), bot().guide(""));
    assert_says(answer.strip_suffix(&overview).unwrap(), &["\"zebra\""]);
    assert_says(&overview, &["/radio7", "/repeat", "skip_song"]);
    assert_omits(&overview, &["get_bot_guide"]);
}
