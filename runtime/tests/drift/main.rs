//! The central claim: for any bot and any caller, what the bot says is what it does.
//!
//! `SELFKNOW_DRIFT_VIEWS` sets how many views each property is held to.

mod annotated;
mod bounds;
mod doing;
mod draw;
mod files;
mod guards;
#[cfg(feature = "translations")]
mod languages;
#[cfg(feature = "workspace")]
mod places;
mod routes;
mod rules;
mod saying;
mod skills;
mod talking;
mod umbrella;

use draw::{Case, VIEWS_PER_BOT};
use std::collections::HashSet;

fn bots() -> std::ops::Range<u64> {
    let views = std::env::var("SELFKNOW_DRIFT_VIEWS").map_or(1000, |views| views.parse().unwrap());
    0..views / VIEWS_PER_BOT
}

/// Runs `test` on each view, and makes sure that every state came up.
fn for_each_view(mut test: impl FnMut(&Case)) {
    let mut states = HashSet::new();
    for seed in bots() {
        draw::views(seed, |case| {
            states.extend(case.entries().map(|(_, state)| std::mem::discriminant(&state)));
            test(case);
        });
    }
    assert_eq!(states.len(), 5);
}

/// Whether the text has this name as a word of its own.
fn names(text: &str, name: &str) -> bool {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(in_name) && !text[at + name.len()..].starts_with(in_name)
    })
}
