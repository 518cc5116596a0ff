//! The workspace, through a bot's own dispatch. Every test works in a temporary folder of its own,
//! in which a sibling of the workspace plays the outside.

mod arbitrary;
mod browsing;
mod changing;
mod confinement;
#[cfg(unix)]
mod links;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod random;
mod settings;
mod support;
#[cfg(feature = "skills")]
mod with_skills;
mod words;
