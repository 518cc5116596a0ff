//! The workspace, through a bot's own dispatch. Every test works in a temporary folder of its own,
//! in which a sibling of the workspace plays the outside.

mod arbitrary;
mod browsing;
mod changing;
mod confinement;
mod delphi;
mod editing;
mod encodings;
#[cfg(unix)]
mod interruptions;
mod layouts;
#[cfg(unix)]
mod links;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod random;
mod rust;
mod searching;
mod settings;
mod support;
#[cfg(feature = "skills")]
mod with_skills;
mod words;
