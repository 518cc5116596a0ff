//! Reads a command's own localisations, and gives it those of the bot's translations.

use super::poise::Command;
use crate::adapters::poise::definition::{Localised, below};
use crate::bot::snapshot::Snapshot;
use crate::catalog::discord::LOCALES;
use crate::entry::param::plain;
use crate::{Entry, EntryKind};

/// One version keeps them in a map, and the other in a list.
macro_rules! pairs {
    ($all:expr) => {
        $all.iter().map(|(locale, text)| (locale.to_string(), text.to_string()))
    };
}

pub(super) fn read<U, E>(command: &Command<U, E>) -> Vec<Localised> {
    let mut all = Vec::new();
    let mut add = |param: Option<&str>, field, source: &str, pairs: Vec<(String, String)>| {
        all.extend(pairs.into_iter().map(|(locale, text)| Localised {
            param: param.map(str::to_owned),
            field,
            source: source.to_owned(),
            locale,
            text,
        }));
    };
    let description = command.description.as_deref().unwrap_or_default();
    add(None, "name", &command.name, pairs!(command.name_localizations).collect());
    add(None, "summary", description, pairs!(command.description_localizations).collect());
    for param in &command.parameters {
        let (name, description) = (&*param.name, param.description.as_deref().unwrap_or_default());
        add(Some(name), "name", name, pairs!(param.name_localizations).collect());
        add(Some(name), "summary", description, pairs!(param.description_localizations).collect());
        for choice in param.choices.iter() {
            add(Some(name), "choice", &choice.name, pairs!(choice.localizations).collect());
        }
    }
    all
}

/// Adds each translated description and choice, for the locales in which the command has none.
pub(super) fn fill<U, E>(commands: &mut [Command<U, E>], parent: &str, snapshot: &Snapshot) {
    let source = &snapshot.catalog;
    for command in commands {
        let name = below(parent, &command.name);
        fill(&mut command.subcommands, &name, snapshot);
        let is_it = |entry: &Entry| entry.is_adopted() && entry.is_slash() && entry.name == name;
        let Some(at) = source.range(EntryKind::Command).find(|at| is_it(&source.entries[*at]))
        else {
            continue;
        };
        macro_rules! add {
            ($all:expr, $text:expr) => {{
                let (own, text): (Vec<_>, &dyn Fn(&Entry) -> Option<String>) =
                    (pairs!($all).collect(), &$text);
                let lacking = LOCALES.iter().filter(|it| own.iter().all(|(known, _)| known != *it));
                let more = lacking.filter_map(|locale| {
                    let local = text(&snapshot.editions.for_people(locale, source)?.entries[at])?;
                    (Some(&local) != text(&source.entries[at]).as_ref())
                        .then(|| (locale.to_string(), local))
                });
                let all = own.iter().cloned().chain(more);
                $all = all.map(|(locale, text)| (locale.into(), text.into())).collect();
            }};
        }
        add!(command.description_localizations, |it| Some(it.summary.clone()));
        for param in &mut command.parameters {
            let of =
                |entry: &Entry| entry.params().iter().find(|it| it.name == *param.name).cloned();
            add!(param.description_localizations, |it| Some(of(it)?.summary));
            let mut choices = param.choices.to_vec();
            for (place, choice) in choices.iter_mut().enumerate() {
                add!(choice.localizations, |it| {
                    let offered = of(it)?.choices.into_iter().nth(place)?;
                    Some(offered.label.unwrap_or_else(|| plain(&offered.value)))
                });
            }
            param.choices = choices.into();
        }
    }
}
