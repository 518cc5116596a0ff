use crate::{assert_has, bot, found, view};
use selfknow::{Budget, Entry, Group, Restriction, Switch, View};

fn secrets() -> Vec<Entry> {
    let songs = (0..9).map(|n| Entry::command(format!("song{n}"), "Play a secret song."));
    let tool = Entry::tool("unlock_vault", "Open the vault and play a song.");
    songs.chain([tool]).map(|entry| entry.with_group("vault")).collect()
}

fn vault() -> Group {
    Group::new("vault", "Rare recordings.\n\nThe password is swordfish.")
}

/// All that a view gives away about the vault, if it gives away anything.
fn answers(view: &View) -> Vec<String> {
    let queries = ["", "song", "song1", "play", "vault", "valt", "vau", "swordfish", "recordings"];
    let answer = |query| {
        let tools: Vec<String> = view.tools_for(query, 2).iter().map(|tool| tool.label()).collect();
        let short = view.guide_within(query, &Budget::tokens(60));
        let (guide, found, names) = (view.guide(query), found(view, query), view.complete(query));
        format!("{guide}\n{short}\n{found:?}\n{names:?}\n{tools:?}")
    };
    let about = [0, 80, 150].map(|tokens| view.about_within(&Budget::tokens(tokens)));
    let slips = [
        pollster::block_on(view.run("/sogn1")),
        pollster::block_on(view.call("unlock_valt", "{}")),
    ];
    let suggestions = slips.map(|refusal| refusal.unwrap_err().to_string());
    queries.into_iter().map(answer).chain(about).chain(suggestions).collect()
}

#[test]
fn hidden_and_switched_off_entries_might_as_well_not_exist() {
    let without = answers(&view(bot()));
    let with = || bot().group(vault()).entries(secrets());
    assert_ne!(answers(&view(with())), without);
    let views = [
        view(bot().group(vault()).entries(secrets().into_iter().map(Entry::hidden))),
        view(bot().group(vault().hidden()).entries(secrets())),
        view(with().switch_off(Switch::group("vault"))),
        view(with()).switch_off(Switch::group("vault")).unwrap(),
    ];
    for view in views {
        assert_eq!(answers(&view), without);
    }
}

#[test]
fn only_the_guide_shows_what_is_switched_off_for_a_reason() {
    let view = view(bot().switch_off(Switch::command("weather").because("the service is down")));
    assert_has(&view.guide("forecast"), "(unavailable: the service is down)");
    assert!(found(&view, "forecast").is_empty());
    assert!(view.complete("weath").is_empty());
}

#[test]
fn a_restricted_tool_is_found_but_never_offered() {
    let restart = Entry::tool("restart", "Reboot the machine.");
    let view = view(bot().entry(restart.with_restriction(Restriction::owner_only())));
    assert_eq!(found(&view, "reboot"), ["restart"]);
    assert_has(&view.guide("reboot"), "(unavailable: ");
    assert!(view.tools_for("reboot", 2).iter().all(|tool| tool.name() != "restart"));
}

#[test]
fn matches_past_six_are_counted() {
    let view = view(bot().group(vault()).entries(secrets()));
    let guide = view.guide_data("secret");
    assert_eq!((guide.commands.len(), guide.more_commands), (6, 3));
    assert_has(&guide.to_string(), "…and 3 more.");
}
