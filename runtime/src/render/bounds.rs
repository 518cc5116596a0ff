//! The bot's default limits, for the About block and the guide alike.

use crate::access::Scene;
use crate::catalog::bounds::{HAS_TIMER, MAX_WAITING};
use crate::entry::EntryKind;
use crate::text::language::say;

/// One sentence for each limit that the model's calls could meet.
pub(super) fn on_calls(scene: &Scene) -> Vec<String> {
    let (language, bounds) = (&scene.catalog.language, scene.catalog.bounds);
    let mut tools = scene.available(EntryKind::Tool).filter(|tool| !tool.toolbox);
    let mut sentences = Vec::new();
    if HAS_TIMER && tools.clone().any(|tool| tool.may_wait() && tool.stated_time().is_none()) {
        let time = language.duration(bounds.call_time);
        sentences.push(say!(language, "By default, a tool is stopped after {time}.", time));
    }
    if scene.counts_calls && tools.next().is_some() {
        let count = bounds.max_calls;
        sentences.push(say!(language, "At most {count} calls run for one message.", count));
    }
    sentences
}

/// This is for the guide alone, as a turn waits on one question at a time.
pub(super) fn on_approvals(scene: &Scene) -> Option<String> {
    let (language, count) = (&scene.catalog.language, MAX_WAITING);
    let asks = scene.offered().iter().any(|entry| entry.may_ask || entry.approval().is_some());
    asks.then(|| say!(language, "Only a person's last {count} calls wait for approval.", count))
}
