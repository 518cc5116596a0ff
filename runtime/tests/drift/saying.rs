//! What the About block, the guide, suggestions and menus say.

use crate::doing::dispatch;
use crate::rules::{Need, OFF_REASON, Plan, State};
use crate::{for_each_view, names};
use pollster::block_on;
use selfknow::{EntryKind, Guide, discord, telegram};

/// The listed lines under the heading that has these words.
fn under<'a>(about: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let lines =
        about.lines().skip_while(move |line| line.starts_with("- ") || !line.contains(heading));
    lines.skip(1).take_while(|line| line.starts_with("- "))
}

#[test]
fn the_about_block_names_what_runs_and_owns_up_to_the_rest() {
    for_each_view(|case| {
        let about = case.view.about();
        for (plan, state) in case.entries() {
            let why = || format!("seed {}, {plan:?}, {state:?}\n{about}", case.seed);
            let is_in = |heading| under(&about, heading).any(|line| names(line, &plan.name));
            let is_offered = is_in("Your abilities") || is_in("people type");
            assert_eq!(is_offered, state == State::Available, "{}", why());

            // Where the two fare alike, a command stands for its tool.
            let is_tool = plan.kind == EntryKind::Tool;
            let name = plan.twin.filter(|_| is_tool).unwrap_or(&plan.name);
            let says = |heading, words: &str| {
                under(&about, heading).any(|line| names(line, name) && line.ends_with(words))
            };
            let is_told = match state {
                State::Available => {
                    says("Conditions", &Need::Credit.reason()) == plan.has_condition()
                }
                State::Restricted(_) => says("for this person", &dispatch(case, plan).unwrap_err()),
                State::Off { has_reason: true } => says("switched off", OFF_REASON),
                State::Elsewhere => {
                    under(&about, "no tool for").any(|line| names(line, &plan.groups[0]))
                }
                State::Off { .. } | State::Hidden { .. } => !names(&about, &plan.name),
            };
            assert!(is_told, "{}", why());

            let is_unsaid = |(other, state): (&Plan, State)| {
                other.groups[0] != plan.groups[0]
                    || matches!(state, State::Off { has_reason: false } | State::Hidden { .. })
            };
            assert!(!case.entries().all(is_unsaid) || !names(&about, &plan.groups[0]), "{}", why());
        }
    });
}

#[test]
fn the_block_never_says_that_the_model_cannot_do_what_one_of_its_tools_does() {
    for_each_view(|case| {
        let about = case.view.about();
        let pairs = case
            .entries()
            .filter(|(plan, state)| plan.kind == EntryKind::Tool && *state == State::Available);
        for (tool, command) in pairs.filter_map(|(tool, _)| Some((&tool.name, tool.twin?))) {
            assert!(about.contains(&format!("{tool} (/{command})")), "seed {}\n{about}", case.seed);
            assert!(
                !under(&about, "when people type").any(|line| names(line, command)),
                "seed {}",
                case.seed
            );
        }
    });
}

#[test]
fn the_guide_lists_an_entry_with_the_reason_that_dispatch_gives() {
    for_each_view(|case| {
        let overview = case.view.guide_data("");
        let text = overview.to_string();
        for (plan, state) in case.entries() {
            let why = || format!("seed {}, {plan:?}", case.seed);
            let expected = match state {
                State::Off { has_reason: false } | State::Hidden { .. } => None,
                State::Off { .. } | State::Restricted(_) => Some(dispatch(case, plan).err()),
                State::Elsewhere | State::Available => Some(None),
            };
            let listed = |guide: &Guide| {
                let mut listings = guide.commands.iter().chain(&guide.abilities);
                let listing = listings.find(|listing| listing.entry.name() == plan.name);
                listing.inspect(|listing| assert_eq!(listing.entry.group(), plan.groups[0]));
                listing.map(|listing| listing.unavailable.clone())
            };
            assert_eq!(listed(&overview), expected, "{}", why());
            assert_eq!(listed(&case.view.guide_data(&plan.name)), expected, "{}", why());
            let line = text.lines().find(|line| line.starts_with("- `") && names(line, &plan.name));
            assert_eq!(line.is_some(), expected.is_some(), "{}", why());
            assert!(
                expected.flatten().is_none_or(|reason| line.unwrap().contains(&reason)),
                "{}",
                why()
            );
        }
    });
}

#[test]
fn the_briefing_says_can_of_what_runs_and_cannot_of_what_is_refused() {
    for_each_view(|case| {
        // Either half of a pair stands for both.
        let plain =
            case.entries().filter(|(plan, _)| plan.name != "help" && plan.name != "get_bot_guide");
        for (plan, state) in plain.filter(|(plan, _)| plan.twin.is_none()) {
            let brief = block_on(case.view.brief(&plan.name));
            let line = brief.lines().find(|line| names(line, &plan.name));
            let is_true = match state {
                State::Available => line.is_some_and(|line| line.starts_with("- You can:")),
                State::Restricted(_) | State::Off { has_reason: true } => {
                    line.is_some_and(|line| {
                        line.starts_with("- You cannot")
                            && line.contains(&dispatch(case, plan).unwrap_err())
                    })
                }
                State::Elsewhere => brief.contains("no tool for it"),
                State::Off { .. } | State::Hidden { .. } => line.is_none(),
            };
            assert!(is_true, "seed {}, {plan:?}, {state:?}\n{brief}", case.seed);
        }
    });
}

#[test]
fn suggestions_hold_what_runs() {
    for_each_view(|case| {
        for (plan, state) in case.entries().filter(|(plan, _)| plan.name != "help") {
            let slip = plan.name.replace('x', "z");
            let result = match plan.kind {
                EntryKind::Tool => block_on(case.view.call(&slip, "")),
                _ => block_on(case.view.run(&format!("/{slip}"))),
            };
            let is_suggested = names(&result.unwrap_err().to_string(), &plan.name);
            assert_eq!(is_suggested, state == State::Available, "seed {}, {plan:?}", case.seed);
        }
    });
}

#[test]
fn the_menus_and_the_reference_hold_what_the_bot_offers() {
    let mut last = None;
    for_each_view(|case| {
        // They are the same for every view.
        if last.replace(case.seed) == Some(case.seed) {
            return;
        }
        let docs = case.bot.docs();
        let menus = [discord::commands(case.bot), telegram::menus(case.bot).map(Into::into)]
            .map(|menu| menu.unwrap().to_string());
        for (plan, _) in case.entries() {
            let is_listed = |line: &str| line.starts_with("- `") && names(line, &plan.name);
            assert_eq!(
                docs.lines().any(is_listed),
                plan.is_offered(),
                "seed {}, {plan:?}",
                case.seed
            );
            let expected = plan.is_offered() && plan.kind == EntryKind::Command;
            assert_eq!(
                menus.each_ref().map(|menu| names(menu, &plan.name)),
                [expected; 2],
                "seed {}, {plan:?}",
                case.seed
            );
        }
    });
}
