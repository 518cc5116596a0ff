//! The commands that a built bot holds for poise.

use super::definition::{Command, Definition};
use crate::Entry;
use crate::value::problem::{Code, Location, Problem, Problems};
use std::any::{Any, TypeId, type_name};
use std::sync::{Arc, Mutex, PoisonError};

/// A list given to the builder.
#[derive(Clone)]
pub(super) struct Listed {
    pub(super) definitions: Arc<[Definition]>,
    pub(super) location: Location,
    /// A `Vec` of commands, until it is handed over.
    commands: Arc<Mutex<Option<Box<dyn Any + Send>>>>,
}

impl Listed {
    pub(super) fn new<C: Command>(
        commands: impl IntoIterator<Item = C>,
        location: Location,
    ) -> Self {
        let commands: Vec<C> = commands.into_iter().collect();
        Self {
            definitions: commands.iter().map(C::definition).collect(),
            location,
            commands: Arc::new(Mutex::new(Some(Box::new(commands)))),
        }
    }
}

/// A top-level command that registered itself.
pub(super) struct Registered {
    pub(super) make: fn() -> Box<dyn Command>,
    pub(super) location: Location,
}

pub(super) struct Roster {
    pub(super) lists: Vec<Listed>,
    pub(super) registered: Vec<Registered>,
    /// The entry of the ready help command, unless the bot has its own.
    pub(super) help: Option<Arc<Entry>>,
}

impl Roster {
    /// Takes nothing unless it can take all.
    pub(super) fn hand_over<C: Command>(&self) -> Result<Vec<C>, Problems> {
        let mut problems = Vec::new();
        let mut made = Vec::new();
        for Registered { make, location } in &self.registered {
            match (make() as Box<dyn Any>).downcast::<C>() {
                Ok(command) => made.push(*command),
                Err(_) => problems.push(other_type::<C>(location)),
            }
        }
        let lists = self.lists.iter();
        let mut held: Vec<_> = lists
            .map(|list| list.commands.lock().unwrap_or_else(PoisonError::into_inner))
            .collect();
        for (commands, Listed { location, .. }) in held.iter().zip(&self.lists) {
            match commands.as_deref().map(Any::type_id) {
                Some(given) if given == TypeId::of::<Vec<C>>() => {}
                Some(_) => problems.push(other_type::<C>(location)),
                None => problems.push(location.problem(
                    Code::Poise,
                    "these commands have been handed over already, and poise's commands cannot be \
                     copied; call `poise_commands` once, and read them from \
                     `framework.options().commands` after that",
                )),
            }
        }
        Problems::check(problems)?;
        let listed = held.iter_mut().filter_map(|list| list.take()?.downcast::<Vec<C>>().ok());
        Ok(listed.flat_map(|commands| *commands).chain(made).collect())
    }
}

fn other_type<C>(location: &Location) -> Problem {
    location.problem(Code::Poise, format!(
        "the framework takes `{}`, and what is here has another type; use the same `Context` in \
         every command",
        type_name::<C>()
    ))
}
