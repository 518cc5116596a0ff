//! Skills, from the files on disk to the prompt.

mod auto_load;
mod embedding;
mod front_matter;
mod in_a_bot;
mod portability;
mod real_forms;
mod references;
mod sources;
mod support;
mod trust;
mod unquoted;
