//! Commands and tools on the same state, with files going in and out.

use crate::shared::{Shared, numbered, say, take};
use selfknow::{Attachment, Caller, Json, Reply, View, command, group, tool};
use std::collections::HashMap;

/// Remember facts about each person.
///
/// A note belongs to the person who saved it, and nobody else can read it.
#[group(keywords("note"))]
struct Memory;

/// Each person's notes.
#[derive(Default)]
pub struct Notebook(Shared<HashMap<String, Vec<String>>>);

impl Notebook {
    fn edit<T>(&self, caller: &Caller, edit: impl FnOnce(&mut Vec<String>) -> T) -> T {
        edit(self.0.lock().entry(caller.id().to_owned()).or_default())
    }
}

/// Save a fact for later.
///
/// It makes a new note of something to keep in mind.
#[command(name = "memory save", tool = "remember")]
fn save(
    notebook: &Notebook,
    view: &View,
    /// What to remember.
    #[length(1, 500)]
    fact: String,
) -> Reply {
    let saved = notebook.edit(view.caller(), |notes| {
        let number = notes.len() + 1;
        let saved = say!(view, "Saved as note {number}: {fact}", number, fact);
        notes.push(fact);
        saved
    });
    Reply::new(saved).ephemeral()
}

/// List your notes.
#[command(name = "memory show")]
fn show(notebook: &Notebook, view: &View) -> Reply {
    Reply::new(
        notebook.edit(view.caller(), |notes| numbered(notes, &say!(view, "You have no notes."))),
    )
    .ephemeral()
}

/// Erase a note.
#[command(name = "memory forget", tool = "forget", destructive, keywords("delete"))]
fn forget(
    notebook: &Notebook,
    view: &View,
    /// The number of the note.
    #[range(min = 1)]
    number: usize,
) -> Result<String, String> {
    let erased = notebook.edit(view.caller(), |notes| take(notes, number));
    erased.map(|_| say!(view, "Erased note {number}.", number)).ok_or(say!(
        view,
        "You have no note {number}.",
        number
    ))
}

/// Save each line of a text file as a note.
#[command(name = "memory import")]
fn import(
    notebook: &Notebook,
    view: &View,
    /// A text file.
    file: Attachment,
) -> Result<String, String> {
    let text = str::from_utf8(file.bytes()).map_err(|_| say!(view, "That is not UTF-8 text."))?;
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let facts: Vec<_> = lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
    let count = facts.len();
    notebook.edit(view.caller(), |notes| notes.extend(facts));
    Ok(say!(view, "Notes saved: {count}.", count))
}

/// Send the person their notes as a file.
#[command(name = "memory export", tool = "export_notes", read_only, dm_only)]
fn export(notebook: &Notebook, view: &View) -> Reply {
    let file = Attachment::new("notes.txt", notebook.edit(view.caller(), |notes| notes.join("\n")));
    Reply::new(say!(view, "Here are your notes."))
        .with_file(file.with_mime("text/plain"))
        .end_turn()
}

#[derive(serde::Serialize)]
struct Note {
    number: usize,
    fact: String,
}

/// Search the person's notes.
#[tool(read_only)]
fn recall(
    notebook: &Notebook,
    caller: &Caller,
    /// Words that a note must hold, all of them. Leave them out for every note.
    words: Option<Vec<String>>,
) -> Json<Vec<Note>> {
    let words: Vec<_> = words.iter().flatten().map(|word| word.to_lowercase()).collect();
    let notes = (1..).zip(notebook.edit(caller, |notes| notes.clone()));
    let found =
        notes.filter(|(_, fact)| words.iter().all(|word| fact.to_lowercase().contains(word)));
    Json(found.map(|(number, fact)| Note { number, fact }).collect())
}

#[test]
fn imported_notes_can_be_recalled() {
    let (notebook, view) = (Notebook::default(), crate::shared::any_view());
    let file = Attachment::new("notes.txt", "\u{feff}Likes tea\r\n\r\nPlays the cello\r\n");
    assert_eq!(import(&notebook, &view, file).unwrap(), "Notes saved: 2.");
    let Json(found) = recall(&notebook, view.caller(), Some(vec!["CELLO".into()]));
    assert_eq!(found.iter().map(|note| note.number).collect::<Vec<_>>(), [2]);
}
