//! The central claim: for any bot and any caller, what the bot says is what it does.

mod draw;

use draw::{Draw, Drawn, MEDIA, State, draw};
use pollster::block_on;
use selfknow::{Attachment, EntryKind, ErrorKind, Guide, Provider, discord, telegram};
use serde_json::json;
use std::collections::HashSet;

const SEEDS: u64 = 300;

/// Runs `test` on each command and tool of each draw, and makes sure that every state came up.
fn for_each_entry(test: impl Fn(&Draw, &Drawn, &str)) {
    let mut states = HashSet::new();
    for seed in 0..SEEDS {
        let draw = draw(seed);
        for entry in draw.entries.iter().filter(|entry| entry.kind != EntryKind::Attachment) {
            states.insert(std::mem::discriminant(&entry.state));
            test(&draw, entry, &format!("seed {seed}, {entry:?}"));
        }
    }
    assert_eq!(states.len(), 5);
}

/// The reply, or the reason for the refusal.
fn dispatch(draw: &Draw, entry: &Drawn) -> Result<String, String> {
    let result = match entry.kind {
        EntryKind::Command => block_on(draw.view.run(&format!("/{}", entry.name))),
        _ => block_on(draw.view.call(&entry.name, "{}")),
    };
    result.map(|reply| reply.text()).map_err(|error| {
        assert_eq!(error.kind(), ErrorKind::Refused);
        error.to_string().split_once(": ").unwrap().1.trim_end_matches('.').to_owned()
    })
}

#[test]
fn dispatch_follows_the_table() {
    for_each_entry(|draw, entry, case| match (&entry.state, dispatch(draw, entry)) {
        (State::Available | State::Hidden { runs: true }, outcome) => {
            assert_eq!(outcome, Ok(format!("ran {}", entry.name)), "{case}");
        }
        (State::Restricted(needs), Err(reason)) => {
            let expected: HashSet<_> = needs.iter().map(|need| need.reason()).collect();
            assert_eq!(expected, reason.split("; ").map(str::to_owned).collect(), "{case}");
        }
        (_, outcome) => assert!(outcome.is_err(), "{case}"),
    });
}

#[test]
fn the_about_block_names_what_runs_and_owns_up_to_the_rest() {
    for_each_entry(|draw, entry, case| {
        let about = draw.view.about();
        let has_line = |words: &str| {
            about.lines().any(|line| line.contains(&entry.group) && line.contains(words))
        };
        assert_eq!(about.contains(&entry.name), entry.state == State::Available, "{case}\n{about}");
        match entry.state {
            State::Restricted(_) => {
                assert!(has_line(&dispatch(draw, entry).unwrap_err()), "{case}\n{about}");
            }
            State::Elsewhere => assert!(has_line("other agents"), "{case}\n{about}"),
            _ => {}
        }
        let mut siblings = draw.entries.iter().filter(|other| other.group == entry.group);
        if siblings.all(|other| matches!(other.state, State::Off { .. } | State::Hidden { .. })) {
            assert!(!about.contains(&entry.group), "{case}\n{about}");
        }
    });
}

#[test]
fn the_guide_lists_an_entry_with_the_reason_that_dispatch_gives() {
    for_each_entry(|draw, entry, case| {
        let expected = match entry.state {
            State::Off { reason: None } | State::Hidden { .. } => None,
            State::Off { .. } | State::Restricted(_) => Some(dispatch(draw, entry).err()),
            State::Elsewhere | State::Available => Some(None),
        };
        let listed = |guide: &Guide| {
            let mut listings = guide.commands.iter().chain(&guide.abilities);
            let listing = listings.find(|listing| listing.entry.name() == entry.name);
            listing.map(|listing| listing.unavailable.clone())
        };
        for topic in ["", &entry.name] {
            assert_eq!(listed(&draw.view.guide_data(topic)), expected, "{case}");
        }
        let overview = draw.view.guide("");
        let line = overview.lines().find(|line| line.contains(&entry.name));
        assert_eq!(line.is_some(), expected.is_some(), "{case}");
        assert!(expected.flatten().is_none_or(|reason| line.unwrap().contains(&reason)), "{case}");
    });
}

#[test]
fn tool_lists_and_suggestions_hold_what_runs() {
    for_each_entry(|draw, entry, case| {
        let is_tool = entry.kind == EntryKind::Tool;
        let is_available = entry.state == State::Available;
        let listed = draw.view.tools().iter().any(|tool| tool.name() == entry.name);
        assert_eq!(listed, is_tool && is_available, "{case}");

        let slip = entry.name.replace('x', "z");
        let result = match is_tool {
            true => block_on(draw.view.call(&slip, "")),
            false => block_on(draw.view.run(&format!("/{slip}"))),
        };
        assert_eq!(result.unwrap_err().to_string().contains(&entry.name), is_available, "{case}");
    });
}

#[test]
fn each_provider_is_offered_the_tools_that_its_calls_can_run() {
    use Provider::{Anthropic, Gemini, OpenAiChat, OpenAiResponses};
    for_each_entry(|draw, entry, case| {
        let (name, tools) = (&entry.name, draw.view.tools());
        let is_listed = entry.kind == EntryKind::Tool && entry.state == State::Available;
        let runs = entry.kind == EntryKind::Tool && dispatch(draw, entry).is_ok();
        for (provider, reply) in [
            (OpenAiChat, json!({ "tool_calls": [{ "id": "1", "function": { "name": name } }] })),
            (
                OpenAiResponses,
                json!({ "output": [{ "type": "function_call", "call_id": "1", "name": name }] }),
            ),
            (Anthropic, json!({ "content": [{ "type": "tool_use", "id": "1", "name": name }] })),
            (Gemini, json!({ "parts": [{ "functionCall": { "name": name } }] })),
        ] {
            let definitions = json!(provider.tools(&tools).unwrap()).to_string();
            assert_eq!(definitions.contains(name), is_listed, "{case} {provider:?}");
            let answer = block_on(provider.answer(&draw.view, &reply)).unwrap();
            let ran = json!(answer.messages()).to_string().contains(&format!("ran {name}"));
            assert_eq!(ran, runs, "{case} {provider:?}");
        }
    });
}

#[test]
fn the_menus_and_the_reference_hold_what_the_bot_offers() {
    for_each_entry(|draw, entry, case| {
        assert_eq!(draw.bot.docs().contains(&entry.name), entry.offered, "{case}");
        for menu in [discord::commands(&draw.bot), telegram::commands(&draw.bot)] {
            let is_listed = menu.unwrap().to_string().contains(&entry.name);
            assert_eq!(is_listed, entry.offered && entry.kind == EntryKind::Command, "{case}");
        }
    });
}

#[test]
fn a_discord_interaction_fares_as_the_typed_command_does() {
    for_each_entry(|draw, entry, case| {
        let sent = json!({
            "type": 2, "id": "1", "application_id": "2", "token": "abc",
            "user": { "id": "3", "username": "user" },
            "data": { "type": 1, "name": entry.name },
        });
        let interaction = discord::Interaction::read(&sent).unwrap().unwrap();
        let runs = entry.kind == EntryKind::Command && dispatch(draw, entry).is_ok();
        assert_eq!(block_on(interaction.run(&draw.view)).is_ok(), runs, "{case}");
    });
}

#[test]
fn a_file_opens_if_the_bot_says_so_and_not_if_it_says_not() {
    let mut outcomes = HashSet::new();
    for seed in 0..SEEDS {
        let Draw { view, entries, max_bytes, .. } = draw(seed);
        let about = view.about();
        let unseen = about.lines().find(|line| line.contains("cannot see")).unwrap_or_default();
        for (sort, mime, extension) in MEDIA {
            let case = format!("seed {seed}, {extension}\n{about}");
            let opens = |size: u64| {
                let file = Attachment::new(format!("a.{extension}"), vec![0; size as usize]);
                let answers = [file.clone().with_mime(mime), file]
                    .map(|file| [view.would_open(&file), block_on(view.try_open(file)).is_ok()]);
                assert!(answers.as_flattened().iter().all(|one| *one == answers[0][0]), "{case}");
                answers[0][0]
            };
            let state = entries.iter().find(|kind| kind.name == extension).map(|kind| &kind.state);
            let said_to_open = about.contains(&format!("Files named {extension}"));
            assert_eq!(said_to_open, state == Some(&State::Available), "{case}");
            let should_open = said_to_open || state == Some(&State::Hidden { runs: true });
            assert_eq!(opens(max_bytes), should_open, "{case}");
            assert!(!opens(max_bytes + 1), "{case}");
            assert!(!said_to_open || about.contains(&format!("up to {max_bytes} bytes")), "{case}");
            if sort != "other file types" {
                assert_eq!(unseen.contains(sort), !should_open, "{case}");
            }
            outcomes.insert(should_open);
        }
    }
    assert_eq!(outcomes.len(), 2);
}
