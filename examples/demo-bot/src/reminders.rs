//! Methods, with `&self` as the state.

use crate::shared::{Shared, numbered, say, take};
use selfknow::{Choice, View, group, handlers};
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// Keep track of things to do later.
///
/// Reminders are private. One that has come due stays in `/reminders list` until it is cancelled.
#[group(keywords("timer", "alarm"))]
struct Reminders;

/// Each person's reminders, soonest first.
#[derive(Default)]
pub struct Agenda(Shared<HashMap<String, Vec<(Instant, String)>>>);

#[derive(Choice, Clone, Copy, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Unit {
    Minutes,
    Hours,
    Days,
}

#[handlers]
impl Agenda {
    /// Set a reminder.
    ///
    /// It adds a new one for something to do later.
    #[command(tool = "set_reminder")]
    fn remind(
        &self,
        view: &View,
        /// How many minutes, hours or days from now.
        #[range(1, 1000)]
        amount: u64,
        /// What the amount counts.
        unit: Unit,
        /// What to be reminded of.
        #[length(1, 500)]
        text: String,
    ) -> String {
        let minutes = match unit {
            Unit::Minutes => amount,
            Unit::Hours => amount * 60,
            Unit::Days => amount * 60 * 24,
        };
        let due = Instant::now() + Duration::from_mins(minutes);
        let reminder = line(view, due, &text);
        let mut all = self.0.lock();
        let own = all.entry(view.caller().id().to_owned()).or_default();
        own.push((due, text));
        own.sort();
        say!(view, "Reminder set: {reminder}", reminder)
    }

    /// List your reminders, soonest first.
    ///
    /// It tells which reminders there are, and changes none.
    #[command(name = "reminders list", tool = "list_reminders", read_only)]
    fn list(&self, view: &View) -> String {
        let all = self.0.lock();
        let own = all.get(view.caller().id()).into_iter().flatten();
        numbered(
            own.map(|(due, text)| line(view, *due, text)),
            &say!(view, "You have no reminders."),
        )
    }

    /// Cancel a reminder.
    #[command(name = "reminders cancel", tool = "cancel_reminder", destructive)]
    fn cancel(
        &self,
        view: &View,
        /// Its number in the list.
        #[range(min = 1)]
        number: usize,
    ) -> Result<String, String> {
        let cancelled = self.0.lock().get_mut(view.caller().id()).and_then(|own| take(own, number));
        cancelled
            .map(|(_, text)| say!(view, "Cancelled: {text}", text))
            .ok_or_else(|| say!(view, "You have no reminder {number}.", number))
    }
}

fn line(view: &View, due: Instant, text: &str) -> String {
    match due.saturating_duration_since(Instant::now()).as_millis().div_ceil(60_000) {
        0 => say!(view, "{text} (due)", text),
        minutes @ ..120 => say!(view, "{text} (in {minutes} min)", text, minutes),
        minutes => {
            let hours = minutes / 60;
            say!(view, "{text} (in {hours} h)", text, hours)
        }
    }
}

#[test]
fn reminders_are_private_and_sorted() {
    let (agenda, bot) = (Agenda::default(), selfknow::Bot::builder().build().unwrap());
    let [first, second] = ["1", "2"].map(|id| bot.view(&selfknow::Caller::in_dm(id)));
    agenda.remind(&first, 1, Unit::Days, "water the plants".into());
    agenda.remind(&first, 5, Unit::Minutes, "tea".into());
    assert_eq!(agenda.list(&second), "You have no reminders.");
    assert_eq!(agenda.cancel(&first, 1).unwrap(), "Cancelled: tea");
}
