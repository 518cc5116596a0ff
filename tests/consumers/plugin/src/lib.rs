//! Hands its entries to whoever includes them.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, unused_results, clippy::pedantic)]

/// Everything in this library.
pub const ENTRIES: sk::Module = sk::module!();

/// One line names the crate for every macro below, in place of `crate = sk` on each.
extern crate sk as selfknow;

#[path = "../../shadowed.rs"]
mod shadowed;

/// Toss a coin.
#[sk::command(crate = sk, tool)]
fn toss() -> &'static str {
    "Heads."
}
