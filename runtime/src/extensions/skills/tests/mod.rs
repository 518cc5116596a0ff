//! The tests that need the editor, which only the command line can reach.

mod arbitrary_text;
mod authoring;
#[allow(dead_code, unreachable_pub, reason = "the tests of the public API use the rest")]
#[path = "../../../../tests/skills/support.rs"]
mod support;
