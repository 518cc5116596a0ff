//! The driver and its memory, in a room of the test's own and with no async runtime.

mod allowance;
mod drafts;
mod hall;
mod joining;
mod memory;
mod mishaps;
mod queue;
mod steps;
