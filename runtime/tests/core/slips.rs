//! A slip in a typed command runs nothing, and no part of a text is taken for an argument.

use crate::{assert_says, builder, outcome, view};

/// Delete messages.
#[selfknow::command]
fn purge(
    /// How many.
    #[default(100)]
    count: u32,
    /// For the log.
    reason: Option<String>,
) -> String {
    format!("{count} {reason:?}")
}

/// Keep a thought.
#[selfknow::command]
fn note(
    /// The thought.
    text: String,
    /// Minutes to keep it.
    timeout: Option<u32>,
) -> String {
    format!("{text} | {timeout:?}")
}

#[test]
fn a_word_never_skips_a_parameter_that_has_a_default() {
    let view = view(builder(selfknow::module!()));
    for line in ["/purge ten", "/purge last 5", "/purge #5", "/purge \"ten\""] {
        assert_says(outcome(view.run(line)), &["Invalid", "`count` must be", "`reason:…`"]);
    }
    assert_eq!(outcome(view.run("/purge reason:too loud")), r#"100 Some("too loud")"#);
    assert_eq!(outcome(view.run("/purge 5 too loud")), r#"5 Some("too loud")"#);
}

#[test]
fn a_name_counts_only_before_or_after_the_text() {
    let view = view(builder(selfknow::module!()));
    for text in ["set timeout:5 in the config file", "the timeout: 5", "was timeout:5 timeout: 6"] {
        assert_eq!(outcome(view.run(&format!("/note {text}"))), format!("{text} | None"));
    }
    assert_eq!(outcome(view.run("/note text:set timeout:5 there")), "set timeout:5 there | None");
    for line in ["/note timeout:5 tea", "/note tea timeout:5", "/note \"tea\" timeout: 5"] {
        assert_eq!(outcome(view.run(line)), "tea | Some(5)");
    }
}
