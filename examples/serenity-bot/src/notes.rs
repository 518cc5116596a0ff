//! What people can type, and what the model can call.

use selfknow::{Caller, Reply};
use std::collections::HashMap;
use std::sync::Mutex;

/// Keep notes for each person until the bot restarts.
#[selfknow::group]
struct Notes;

#[derive(Default)]
pub struct Notebook(Mutex<HashMap<String, Vec<String>>>);

/// Save a note.
#[selfknow::command(name = "notes add", tool = "save_note")]
fn add(
    notebook: &Notebook,
    caller: &Caller,
    /// What to remember.
    #[length(1, 500)]
    text: String,
) -> Reply {
    notebook.0.lock().unwrap().entry(caller.id().to_owned()).or_default().push(text);
    Reply::new("Saved.").ephemeral()
}

/// List the saved notes.
#[selfknow::command(name = "notes show", tool = "list_notes")]
fn show(notebook: &Notebook, caller: &Caller) -> Reply {
    let notes = notebook.0.lock().unwrap().get(caller.id()).map(|notes| notes.join("\n"));
    Reply::new(notes.unwrap_or_else(|| "There are no notes yet.".to_owned())).ephemeral()
}
