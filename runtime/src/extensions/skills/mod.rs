//! Skills: folders of knowledge that the bot lists, loads on request and auto-loads.
//!
//! A skill is a folder with a `SKILL.md`, in the open Agent Skills format: YAML front matter with
//! a `name` and a `description`, then Markdown, and optionally reference files beside it. The
//! prompt lists names and descriptions, and the model calls `load_skill` for the rest. Keys under
//! `metadata` put a skill in the prompt for certain, in the [`Project`] that they name.
//!
//! A name or a description takes one line of the prompt, with no tags or invisible characters. A body cannot
//! close its `<skill>` element, and is otherwise passed on as it is. The model reads only the files that were
//! listed at loading, which leaves out dot files and links that lead out of the skill's folder.
//!
//! A compiler's version compares by component, so `36.10` is newer than `36.9`. The auto-load keys match in any
//! letter case.
//!
//! ```
//! use selfknow::skills::{Project, Skills, Source};
//! use selfknow::{Bot, Caller};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! std::fs::create_dir(folder.path().join("forms"))?;
//! std::fs::write(folder.path().join("forms/SKILL.md"), "---
//! name: forms
//! description: Our rules for VCL forms. Use when adding a form.
//! metadata:
//!   codebot-when: vcl, 36
//! ---
//! Give each form one Close button.")?;
//!
//! let skills = Skills::new().with_folder(Source::Team, folder.path());
//! let bot = Bot::builder().skills(skills).build()?;
//! let view = bot.view(&Caller::in_dm("ada"));
//! assert!(view.about().contains("- forms: Our rules for VCL forms."));
//! assert!(!view.about().contains("one Close button"));
//!
//! let view = view.with(Project::new().with_tags(["vcl", "37"]));
//! assert!(view.about().contains("one Close button"));
//! # Ok(())
//! # }
//! ```

mod audit;
#[cfg(feature = "cli")]
mod authoring;
mod bot;
mod changes;
mod conditions;
mod discover;
mod files;
mod header;
mod invisible;
mod library;
mod lint;
mod listing;
mod load;
mod offer;
mod portable;
mod project;
mod prompt;
mod prompt_text;
#[cfg(feature = "cli")]
mod rewrite;
mod skill;
mod sources;
mod tools;

#[cfg(all(test, feature = "cli"))]
mod tests;

pub use audit::Audit;
pub use changes::Changes;
pub use conditions::AutoLoad;
pub use library::Library;
pub use project::Project;
pub use skill::Skill;
pub use sources::{BuiltIn, Skills, Source};

/// Embeds a skill's folder in the binary, as a [`BuiltIn`].
///
/// The path is relative to the crate's `Cargo.toml`. A skill that would not load, such as one with
/// no description, is a compile error. Editing an embedded file rebuilds the crate; after *adding*
/// a file, save `SKILL.md` again, since cargo cannot watch a folder for a macro.
///
/// ```
/// use selfknow::skills::{self, Skills};
///
/// let skills = Skills::new().with_built_in(skills::embed!("tests/skills/cases/plain"));
/// let library = skills.load();
/// let plain = library.get("plain").unwrap();
/// assert!(plain.references().eq(["references/times.md"]));
/// ```
///
/// ```compile_fail
/// selfknow::skills::embed!("tests/skills/cases/missing-description");
/// ```
///
/// If the dependency is renamed, add `, crate = new_name` after the path.
pub use selfknow_macros::embed_skill as embed;

#[cfg(feature = "cli")]
pub(crate) use {
    authoring::Edit, bot::sources, invisible::reveal, library::no_such_skill, skill::shown,
};

#[cfg(feature = "workspace")]
pub(crate) use bot::folders;
