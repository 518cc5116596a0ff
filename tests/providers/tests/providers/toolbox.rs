//! A tool for each kind of outcome.

use selfknow::{Attachment, Module, Part, Reply, tool};

pub const ENTRIES: Module = selfknow::module!();

/// Add two digits.
#[tool(read_only)]
fn add(
    /// The first digit.
    #[range(0, 9)]
    a: u8,
    /// The second digit.
    #[range(0, 9)]
    b: u8,
) -> String {
    (a + b).to_string()
}

/// Erase everything, and say nothing.
#[tool(destructive)]
fn wipe() {}

/// Fail every time.
#[tool]
fn jam() -> Result<(), &'static str> {
    Err("Out of paper.")
}

/// Draw a chart.
#[tool]
fn chart() -> Vec<Part> {
    vec![Part::text("Sales:"), Part::image("image/png", *b"PNG")]
}

/// Send the person a report.
#[tool]
fn report() -> Reply {
    Reply::new("Sent.").with_file(Attachment::new("q1 report.csv", "secret")).end_turn()
}

/// Remove a member.
#[tool(guild_only)]
fn ban() {}
