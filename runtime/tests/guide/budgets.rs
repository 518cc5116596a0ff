use crate::{assert_has, bot, view};
use selfknow::{Bot, Budget, Builder, Entry, Restriction, Settings, Topic};

fn large(entries: usize, group_size: usize) -> Builder {
    let entry = |n: usize| match n % 2 {
        0 => Entry::command(format!("order{n}"), "Place an order."),
        _ => Entry::tool(format!("fetch_{n}"), "Fetch a record."),
    };
    let entries = (0..entries).map(|n| entry(n).with_group(format!("shelf{}", n / group_size)));
    Bot::builder().entries(entries)
}

/// Each different text, from the longest to the shortest.
fn steps(render: impl Fn(&Budget) -> String) -> Vec<String> {
    let mut steps = vec![render(&Budget::tokens(usize::MAX))];
    loop {
        let last = Budget::tokens(0).count(&steps[steps.len() - 1]);
        let next = render(&Budget::tokens(last - 1));
        if Budget::tokens(0).count(&next) >= last {
            return steps;
        }
        steps.push(next);
    }
}

#[test]
fn a_budget_that_is_met_changes_nothing() {
    let view = view(bot());
    let just_enough = |text: &str| Budget::tokens(Budget::tokens(0).count(text));
    assert_eq!(view.about_within(&just_enough(&view.about())), view.about());
    for topic in ["", "song", "chess"] {
        let whole = view.guide(topic);
        assert_eq!(view.guide_within(topic, &just_enough(&whole)), whole);
    }
}

#[test]
fn the_overview_sheds_to_names_then_to_counts() {
    let view = view(large(40, 10));
    let steps = steps(|budget| view.guide_within("", budget));
    assert_has(&steps[0], "`/order0`: Place an order.");
    assert_has(&steps[1], "- shelf0: /order0, /order2,");
    assert_has(&steps[2], "- shelf0: 5 commands");
    assert_has(&steps[steps.len() - 1], "- 21 commands in 5 groups");
}

#[test]
fn the_about_block_sheds_to_counts() {
    let view = view(large(80, 20));
    let steps = steps(|budget| view.about_within(budget));
    assert_has(&steps[0], "/order0");
    assert!(steps.iter().any(|step| step.contains("- shelf0: 10 tools")), "{steps:#?}");
    assert_has(&steps[steps.len() - 1], "- 40 tools in 4 groups");
}

#[test]
fn every_step_says_that_it_is_short_and_keeps_what_the_bot_cannot_do() {
    let (summary, detail) = ("Order a reboot. ".repeat(6), "It takes a minute. ".repeat(20));
    let restart = Entry::command("restart", &format!("{summary}\n\n{detail}"));
    let builder = large(60, 6)
        .entry(restart.with_restriction(Restriction::dm_only()))
        .entry(Entry::attachment("image", "Pictures").with_mime(["image/*"]))
        .settings(Settings::new().with("short_term_limit", 0))
        .topic(Topic::new("Orders", &"They take a while.\n".repeat(100)))
        .limitation("Cannot cancel an order, unless it is unpaid.");
    let view = view(builder);
    let kept = [
        "- Cannot cancel an order, unless it is unpaid.",
        "cannot see or hear: videos, sound, PDFs, text files, other file types.",
        "read none of the chat's history.",
        &Restriction::dm_only().to_string(),
    ];
    let guide = |topic| steps(|budget| view.guide_within(topic, budget));
    let about = steps(|budget| view.about_within(budget));
    for steps in [about, guide(""), guide("chess"), guide("reboot an unpaid order")] {
        assert!(steps.len() > 1, "{steps:#?}");
        assert!(!steps[0].contains("to save room"));
        steps[1..].iter().for_each(|step| assert_has(step, "to save room"));
        steps.iter().for_each(|step| kept.iter().for_each(|part| assert_has(step, part)));
    }
}

#[test]
fn limitations_stay_even_over_the_budget() {
    let limitations = Vec::from_iter((0..100).map(|n| format!("Cannot call extension {n}.")));
    let view = view(limitations.iter().fold(bot(), |bot, text| bot.limitation(text)));
    let about = view.about_within(&Budget::tokens(0));
    limitations.iter().for_each(|limitation| assert_has(&about, limitation));
}

#[test]
fn a_thousand_entries_fit_in_450_tokens() {
    let budget = Budget::tokens(450);
    for group_size in [1, 20, 1_000] {
        let view = view(large(1_000, group_size));
        for text in [view.about_within(&budget), view.guide_within("", &budget)] {
            assert!(budget.count(&text) <= 450, "{text}");
            let numbers = text.lines().filter_map(|line| line.split_once(" tool"));
            let tools =
                numbers.filter_map(|(start, _)| start.rsplit(' ').next()?.parse::<u32>().ok());
            assert_eq!(tools.sum::<u32>(), 500, "{text}");
        }
    }
}

#[test]
fn the_hosts_own_counter_decides() {
    let view = view(large(200, 10));
    assert_eq!(view.about_within(&Budget::tokens(1).with_counter(|_| 1)), view.about());
    let characters = Budget::tokens(600).with_counter(|text| text.chars().count());
    assert!((400..=600).contains(&view.about_within(&characters).chars().count()));
}
