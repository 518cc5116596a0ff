use crate::{assert_has, bot, view};
use selfknow::{Budget, GuideKind, Topic};

const KEPT: &str = "Messages are kept for one day.\n\nSong requests are never shared.";

fn privacy() -> Topic {
    Topic::new("Privacy", KEPT).with_keywords(["gdpr"])
}

#[test]
fn a_topic_is_found_by_its_title_keywords_and_text() {
    let other = Topic::new("Memory versus knowledge", "One is yours, and one is the server's.");
    let view = view(bot().topic(privacy()).topic(other));
    for query in ["privacy", "privcy", "GDPR", "how long are messages kept?"] {
        assert_eq!(view.guide(query), format!("## Privacy\n{KEPT}"), "{query}");
    }
    let guide = view.guide_data("difference between memory and knowledge");
    assert_eq!(guide.topics[0].title(), "Memory versus knowledge");
    assert_eq!(view.guide_data("messa").kind, GuideKind::NoMatch);
    assert_has(&view.guide(""), "## Topics\n- Memory versus knowledge\n- Privacy");
}

#[test]
fn the_best_match_is_printed_first() {
    let view = view(bot().topic(Topic::new("Song rights", "Artists are paid.")));
    let answer = view.guide("song rights");
    assert!(answer.starts_with("## Song rights") && answer.contains("/play"), "{answer}");
    let answer = view.guide("play song");
    assert!(answer.starts_with("## Commands"), "{answer}");
}

#[test]
fn an_enormous_topic_is_cut_and_says_so() {
    let text = format!("First.\n{}Zebra.", "The rules go on and on.\n".repeat(50_000));
    let view = view(bot().topic(Topic::new("Rules", &text)));
    assert_eq!(view.guide_data("zebra").kind, GuideKind::NoMatch);
    assert!((19_900..20_100).contains(&view.guide("rules").len()));
    let help = pollster::block_on(view.run("/help rules")).unwrap().text().to_string();
    let budget = Budget::tokens(3_000);
    assert!((1_500..=3_000).contains(&budget.count(&help)));
    for answer in [view.guide("rules"), help] {
        assert!(answer.ends_with("and on.\n(The rest of this topic was left out to save room.)"));
    }
}

#[test]
fn limitations_reach_the_about_block_and_the_guide() {
    let view = view(bot().limitation("Cannot make\nphone calls."));
    for text in [view.about(), view.guide(""), view.guide("can you call my phone?")] {
        assert_has(&text, "- Cannot make phone calls.");
    }
    assert_eq!(view.guide_data("phone").kind, GuideKind::Matches);
    assert!(!view.guide("volume").contains("phone"));
}

#[test]
fn blank_and_repeated_ones_are_refused_with_their_place() {
    let builder = bot().topic(privacy()).topic(Topic::new("PRIVACY", "Again.")).limitation(" ");
    let problems = builder.topic(Topic::new("Rules", "")).build().unwrap_err();
    assert_eq!(problems.iter().len(), 3, "{problems}");
    assert!(problems.iter().all(|problem| problem.file() == Some(file!())));
    for part in ["is defined twice", "this limitation is blank", "topic `Rules` is blank"] {
        assert_has(&problems.to_string(), part);
    }
}
