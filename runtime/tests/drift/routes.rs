//! A turn's About block promises what its requests carry.

use crate::files::{FILES, draw_claims};
use crate::{for_each_view, names};
use fastrand::Rng;
use pollster::block_on;
use selfknow::Provider::{Anthropic, Gemini, OpenAiChat, OpenAiResponses};
use selfknow::{Attachment, Bot, Caller, Entry, Message, Turn, View};
use std::collections::HashSet;

fn draw_turn(view: &View, seed: u64) -> Turn {
    let mut rng = Rng::with_seed(seed);
    let turn = view.turn(rng.choice([OpenAiChat, OpenAiResponses, Anthropic, Gemini]).unwrap());
    let turn = if rng.u8(..4) == 0 { turn.without_media() } else { turn };
    turn.with_media(["audio/ogg", "video/*", "image/*"].into_iter().filter(|_| rng.u8(..4) == 0))
}

#[test]
fn a_file_that_is_passed_on_reaches_the_model_as_the_block_says() {
    let mut phrases = HashSet::new();
    for seed in crate::bots() {
        let mut rng = Rng::with_seed(seed);
        let kinds = (0..rng.u8(1..4)).map(|at| {
            let (types, extensions) = draw_claims(&mut rng);
            Entry::attachment(format!("kind{at}"), "Files as they are")
                .with_mime(types)
                .with_extensions(extensions)
        });
        let view = Bot::builder().entries(kinds).build().unwrap().view(&Caller::in_dm("ada"));
        let arrives = |(_, mime, extension): &&(&str, &str, &str)| {
            let file = Attachment::new(format!("a.{extension}"), "zzzzzz").with_mime(mime);
            let mut turn = draw_turn(&view, seed)
                .with_history([Message::new("Ada", "").with_attachment(file)]);
            let request = block_on(turn.request()).unwrap().unwrap().to_string();
            request.contains("zzzzzz") || request.contains("enp6enp6")
        };
        let about = draw_turn(&view, seed).view().about();
        let unseen = about.lines().find_map(|line| line.strip_prefix("You cannot see or hear: "));
        let unseen: Vec<&str> =
            unseen.unwrap_or_default().trim_end_matches('.').split(", ").collect();
        for files in FILES[..15].chunk_by(|a, b| a.0 == b.0) {
            let (sort, count) = (files[0].0, files.iter().filter(arrives).count());
            let said = [sort, &format!("other {sort}")].map(|phrase| unseen.contains(&phrase));
            assert_eq!(
                said,
                [count == 0, (1..files.len()).contains(&count)],
                "seed {seed}, {sort}\n{about}"
            );
            phrases.insert(said);
        }
        assert_eq!(
            about.contains("- Files as they are"),
            FILES.iter().any(|it| arrives(&it)),
            "seed {seed}\n{about}"
        );
    }
    assert_eq!(phrases.len(), 3);
}

#[test]
fn a_turn_names_a_tool_only_if_it_is_sent_or_can_be_asked_for() {
    for_each_view(|case| {
        let (all, limit) = (case.view.tools(), [0, 2, 500][case.seed as usize % 3]);
        let mut turn = case.view.turn(Anthropic).with_max_tools(limit);
        let request = block_on(turn.request()).unwrap().unwrap();
        let about = request["system"][0]["text"].as_str().unwrap();
        let tools = request["tools"].as_array().cloned().unwrap_or_default();
        let searches = tools.first().is_some_and(|tool| tool["name"] == "search_more_tools");
        let shown = tools.iter().filter(|tool| tool["defer_loading"] != true).count();
        let reachable = tools.len() - usize::from(searches);
        assert!(shown <= limit && (reachable == all.len() || limit == 0), "seed {}", case.seed);
        assert_eq!(about.contains("search_more_tools"), searches, "seed {}", case.seed);
        assert_eq!(searches, limit == 2 && all.len() > 2, "seed {}", case.seed);
        assert!(
            limit > 0 || all.iter().all(|tool| !names(about, tool.name())),
            "seed {}\n{about}",
            case.seed
        );
    });
}

#[test]
fn with_no_chat_the_tools_stay_and_nothing_else_is_said_or_done() {
    for_each_view(|case| {
        let view = case.view.clone().tools_only();
        let said = view.about() + &view.guide("");
        let why = || format!("seed {}\n{said}", case.seed);
        let tools =
            |view: &View| Vec::from_iter(view.tools().iter().map(|it| it.name().to_owned()));
        assert_eq!(tools(&view), tools(&case.view), "{}", why());
        let claims = said.replace("direct messages", "").replace("</skill>", "");
        for claim in ["messages", "attach", "cannot see", "/"] {
            assert!(!claims.contains(claim), "{}", why());
        }
        for (plan, _) in case.entries() {
            assert!(block_on(view.run(&format!("/{}", plan.name))).is_err(), "{}", why());
        }
        for (_, mime, extension) in FILES {
            let file = Attachment::new(format!("a.{extension}"), "z").with_mime(mime);
            assert!(!view.would_open(&file), "{}", why());
        }
    });
}
