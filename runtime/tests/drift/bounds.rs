//! The limits that hold by default are the ones that the About block and the guide state.

use fastrand::Rng;
use pollster::block_on;
use selfknow::{Bot, Caller, Entry, Provider, Restriction, View};
use serde_json::json;
use std::collections::HashSet;
use std::time::Duration;

pub fn number_after(text: &str, words: &str) -> Option<usize> {
    text.split_once(words)?.1.split(' ').next()?.parse().ok()
}

/// The number that both texts have after these words.
fn stated(view: &View, words: &str) -> Option<usize> {
    let [about, guide] = [view.about(), view.guide("")].map(|text| number_after(&text, words));
    assert_eq!(about, guide, "{words}");
    about
}

#[test]
fn time_calls_and_waiting_calls_are_bounded_as_stated() {
    let mut seen = HashSet::new();
    for seed in crate::bots() {
        let mut rng = Rng::with_seed(seed);
        let tool = |name| Entry::tool(name, "Do a thing.");
        let stuck = tool("stuck").with_handler(async |_| std::future::pending::<()>().await);
        let own = Restriction::timeout(Duration::from_millis(1));
        let stuck = if rng.bool() { stuck.with_restriction(own) } else { stuck };
        let wipe = tool("wipe").destructive().with_handler(async |_| ());
        let bot = Bot::builder().entries([stuck]).entries(rng.bool().then_some(wipe));
        let bot = bot.call_time(Duration::from_millis(rng.u64(2..9))).max_calls(rng.usize(1..9));
        let view = bot.build().unwrap().view(&Caller::in_dm("ada"));

        let has_own = view.guide("stuck").contains("is stopped after 1 ");
        let limit = if has_own { Some(1) } else { stated(&view, "a tool is stopped after ") };
        let stopped = block_on(view.call("stuck", "")).unwrap_err().to_string();
        assert!(
            stopped.contains(&format!("after {} milli", limit.unwrap())),
            "seed {seed}: {stopped}"
        );

        let mut turn = view.turn(Provider::OpenAiChat);
        let calls = vec![json!({ "function": { "name": "get_bot_guide" } }); 12];
        block_on(turn.request()).unwrap();
        block_on(turn.take(&json!({ "tool_calls": calls }))).unwrap();
        let ran = turn.outcome().calls().iter().filter(|(_, outcome)| outcome.is_ok()).count();
        assert_eq!(stated(turn.view(), "At most "), Some(ran), "seed {seed}");

        let asked = (0..40).filter_map(|_| block_on(view.call("wipe", "")).err());
        let asked = Vec::from_iter(asked.filter_map(|error| error.confirmation().cloned()));
        let waiting = asked.iter().filter(|it| block_on(view.decline(it.token())).is_ok()).count();
        assert_eq!(
            number_after(&view.guide(""), "person's last ").unwrap_or(0),
            waiting,
            "seed {seed}"
        );
        seen.insert((limit == Some(1), waiting));
    }
    assert_eq!(seen.len(), 4);
}
