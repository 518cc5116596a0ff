//! A Slack app over Socket Mode.

mod api;
mod app;
mod blocks;
mod envelope;
mod fault;
mod files;
mod history;
mod message;
mod people;
mod room;
mod socket;

use super::markdown;

pub use app::SlackApp;

use serde_json::Value;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Slack leaves out what is empty.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
