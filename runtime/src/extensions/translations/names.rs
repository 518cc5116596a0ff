//! The names of commands, translated word by word, as Discord's menu has them.

use super::books::Book;
use super::text::{Ask, Form, Rivals, Text};
use crate::catalog::telegram::spelling;
use crate::catalog::{Catalog, typed_form};
use crate::entry::EntryKind;
use crate::entry::local::context;
use std::collections::{BTreeMap, HashMap};

/// Each word of a name, with all of the name up to its end.
fn words(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends = name.match_indices(' ').map(|(at, _)| at).chain([name.len()]);
    name.split(' ').zip(ends.map(|end| &name[..end]))
}

fn parent<'a>((word, path): (&str, &'a str)) -> &'a str {
    &path[..path.len() - word.len()]
}

/// For each command in turn, its name as it is typed.
pub(super) fn of_commands(catalog: &Catalog, ask: &mut Ask) -> Vec<String> {
    let commands = catalog.of_kind(EntryKind::Command);
    let mut siblings: HashMap<&str, Rivals> = HashMap::new();
    for entry in commands {
        // A translation may be the command's own alias.
        for alias in &entry.aliases {
            let is_beside =
                |word| words(&entry.name).last().filter(|own| parent(*own) == parent(word));
            for word in words(alias) {
                let owner = is_beside(word).filter(|_| word.1 == alias).map_or(word.0, |own| own.0);
                siblings
                    .entry(parent(word))
                    .or_default()
                    .insert(spelling(word.0), owner.to_owned());
            }
        }
    }
    for word in commands.iter().flat_map(|entry| words(&entry.name)) {
        siblings.entry(parent(word)).or_default().insert(spelling(word.0), word.0.to_owned());
    }

    let mut translated: HashMap<&str, Option<String>> = HashMap::new();
    let mut names = Vec::new();
    for entry in commands {
        let mut translate = |word: (_, _)| {
            let text = Text {
                // The host finds a command that it runs itself by the name that it knows.
                is_foreign: entry.handler.is_none() && !entry.is_guide,
                ..Text::new(
                    context(&format!("command {}", word.1), None, "name"),
                    word.0,
                    Form::Name,
                )
            };
            let is_skipped = entry.hidden || (text.is_foreign && !entry.is_adopted());
            let known = translated.entry(word.1).or_insert_with(|| {
                (!is_skipped).then(|| text.among(siblings.entry(parent(word)).or_default(), ask))?
            });
            known.clone().unwrap_or_else(|| word.0.to_owned())
        };
        let name = match entry.hidden {
            true => entry.name.clone(),
            false => words(&entry.name).map(&mut translate).collect::<Vec<_>>().join(" "),
        };
        names.push(name);
    }
    names
}

/// The translated names that run for anyone: those that mean one command in all the languages.
pub(super) fn of_all(catalog: &Catalog, books: &[Book]) -> BTreeMap<String, usize> {
    let mut all: BTreeMap<String, Option<usize>> = BTreeMap::new();
    for book in books.iter().filter(|book| book.is_authored()) {
        let names = of_commands(catalog, &mut |text| book.translation(text));
        for (at, name) in names.into_iter().enumerate() {
            if name != catalog.entries[at].name && !catalog.entries[at].is_adopted() {
                all.entry(typed_form(&name)).or_insert(Some(at)).take_if(|other| *other != at);
            }
        }
    }
    all.into_iter().filter_map(|(name, at)| Some((name, at?))).collect()
}
