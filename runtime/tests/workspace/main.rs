//! The workspace, through a bot's own dispatch. Every test works in a temporary folder of its own,
//! in which a sibling of the workspace plays the outside.

mod approval;
mod arbitrary;
mod browsing;
mod callers;
mod changing;
mod confinement;
mod delphi;
mod editing;
mod encodings;
mod instructions;
#[cfg(unix)]
mod interruptions;
mod layouts;
#[cfg(unix)]
mod links;
mod new_files;
mod other_projects;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod random;
mod roots;
mod rust;
mod searching;
mod secrets;
mod settings;
mod support;
mod turns;
mod undo;
#[cfg(feature = "skills")]
mod with_skills;
mod words;
