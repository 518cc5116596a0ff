//! Asks whoever sits at the terminal.

use super::diagnose;
use crate::{Error, Reply, View};
use std::io::IsTerminal;

/// The outcome, once any call that waits has had its answer. `yes` gives that beforehand.
pub(super) async fn settled(
    view: &View,
    mut outcome: Result<Reply, Error>,
    yes: bool,
) -> Result<Reply, Error> {
    while let Some(asked) = outcome.as_ref().err().and_then(Error::confirmation) {
        diagnose(asked.question());
        if yes || agrees() {
            outcome = view.approve(asked.token()).await;
            continue;
        }
        let declined = view.decline(asked.token()).await?;
        return Err(Error::refused(format_args!(
            "{declined} Answer `y` at a terminal, or add `--yes`."
        )));
    }
    outcome
}

/// Input from a pipe is no person's answer.
fn agrees() -> bool {
    let (input, mut answer) = (std::io::stdin(), String::new());
    if input.is_terminal() {
        diagnose("Approve? [y/N]");
        // An answer that cannot be read is a no.
        let _ = input.read_line(&mut answer);
    }
    ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}
