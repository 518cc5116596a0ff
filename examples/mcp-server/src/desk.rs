//! The tools of a help desk.

use selfknow::{Bot, Json, Problems, Progress, Switch};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Desk(Mutex<Vec<String>>);

impl Desk {
    pub fn new() -> Self {
        Self(Mutex::new(vec!["The printer is jammed.".into(), "The network is down.".into()]))
    }

    fn tickets(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Tickets {
    /// The text of each, oldest first.
    open: Vec<String>,
}

/// List the open tickets.
#[selfknow::tool(read_only)]
fn list_tickets(desk: &Desk) -> Json<Tickets> {
    Json(Tickets { open: desk.tickets().clone() })
}

/// Count the words in all the tickets.
#[selfknow::tool(read_only, blocking)]
fn count_words(desk: &Desk, progress: &Progress) -> String {
    let (tickets, mut words) = (desk.tickets().clone(), 0);
    for (done, ticket) in (1..).zip(&tickets) {
        words += ticket.split_whitespace().count();
        progress.report(done, Some(tickets.len() as u64), "Counting");
    }
    format!("{words} words.")
}

/// Close the oldest ticket.
#[selfknow::tool(owner_only, destructive, confirm)]
fn close_ticket(desk: &Desk) -> String {
    let mut tickets = desk.tickets();
    if tickets.is_empty() {
        "None is open.".into()
    } else {
        format!("Closed: {}", tickets.remove(0))
    }
}

/// Switch the counting of words on or off for everyone.
#[selfknow::tool(owner_only)]
fn allow_counting(
    /// Whether it is allowed.
    allowed: bool,
    bot: &Bot,
) -> Result<(), Problems> {
    let switch = Switch::tool("count_words");
    if allowed { bot.switch_on(switch) } else { bot.switch_off(switch.because("it is too costly")) }
}
