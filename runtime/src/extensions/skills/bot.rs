//! Skills on the builder, the bot and the view.

use super::changes::Changes;
use super::conditions::AutoLoad;
use super::library::{Library, no_such_skill};
use super::offer::Offer;
use super::prompt::{Requested, obstacle};
use super::skill::Skill;
use super::sources::Skills;
use crate::bot::blueprint::Blueprint;
use crate::bot::snapshot::Snapshot;
use crate::value::problem::{Code, Location};
use crate::{Bot, Builder, Problem, Problems, View};
use std::sync::Arc;

impl Builder {
    /// Loads skills, and offers them in the prompt, the guide and two tools of the group `skills`.
    ///
    /// A skill that does not load never fails the build: it is in [`Bot::warnings`].
    #[track_caller]
    pub fn skills(mut self, skills: Skills) -> Self {
        if self.blueprint.extension::<Arc<Offer>>().is_some() {
            let message = "skills are given twice; add all the folders to one `Skills`";
            self.problems.push(Location::caller().problem(Code::Duplicate, message));
        } else {
            self.blueprint.plug(Offer::load(skills));
        }
        self
    }
}

impl Bot {
    /// The skills as they were last loaded.
    pub fn skills(&self) -> Library {
        library(&self.snapshot())
    }

    /// Reads all the skills again, and says what changed. Later views have the new skills, all at
    /// once, and earlier views keep the old.
    ///
    /// ```
    /// use selfknow::skills::{Skills, Source};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let skills = Skills::new().with_folder(Source::Team, folder.path());
    /// let bot = selfknow::Bot::builder().skills(skills).build()?;
    /// std::fs::create_dir(folder.path().join("tea"))?;
    /// std::fs::write(folder.path().join("tea/SKILL.md"), "---\ndescription: Brews tea.\n---")?;
    /// assert_eq!(bot.reload_skills()?.to_string(), "added tea");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the first skill brings a tool whose name the bot already uses. Nothing changes then.
    pub fn reload_skills(&self) -> Result<Changes, Problems> {
        let mut changes = Changes::default();
        let edit = |blueprint: &mut Blueprint| {
            if let Some(old) = blueprint.extension::<Arc<Offer>>() {
                let new = Offer::load(old.skills.clone());
                changes = Changes::between(&old.library, &new.library);
                blueprint.plug(new);
            }
        };
        self.change(edit, |_| Vec::new())?;
        Ok(changes)
    }
}

impl View {
    /// The skills as they were when this view was made.
    pub fn skills(&self) -> Library {
        library(&self.snapshot)
    }

    /// Whether a skill auto-loads in this view, with its project and agent, and why.
    pub fn auto_load(&self, skill: &Skill) -> AutoLoad {
        let offer = self.snapshot.state.get::<Offer>();
        let loaded = offer.and_then(|offer| Some((offer, offer.library.get(skill.name())?)));
        let Some((offer, _)) = loaded.filter(|(_, loaded)| loaded.path() == skill.path()) else {
            return AutoLoad::refused("it is not among the loaded skills".into());
        };
        let verdict = skill.auto_load(offer.project(&self.context), self.context.agent());
        obstacle(self.scene()).filter(|_| verdict.is_loaded()).map_or(verdict, AutoLoad::refused)
    }

    /// Puts a skill in this view's prompt, as when a user asks for it by name, and lets the model
    /// read its references. This also works for a skill that sets `disable-model-invocation`.
    ///
    /// # Errors
    ///
    /// If there is no such skill.
    pub fn with_skill(self, name: &str) -> Result<Self, Problem> {
        let library = self.skills();
        let skill = library
            .get(name)
            .ok_or_else(|| Problem::new(Code::UnknownName, no_such_skill(name, library.iter())))?;
        let mut requested = self.context.get::<Requested>().cloned().unwrap_or_default();
        requested.0.push(skill.name().to_owned());
        Ok(self.with(requested))
    }
}

fn library(snapshot: &Snapshot) -> Library {
    snapshot.state.get::<Offer>().map(|offer| offer.library.clone()).unwrap_or_default()
}

/// The host's sources, for the command line to write to.
#[cfg(feature = "cli")]
pub(crate) fn sources(bot: &Bot) -> Skills {
    bot.snapshot().state.get::<Offer>().map(|offer| offer.skills.clone()).unwrap_or_default()
}

/// Where skills are loaded from, or would be.
#[cfg(feature = "workspace")]
pub(crate) fn folders(view: &View) -> Vec<std::path::PathBuf> {
    let Some(offer) = view.snapshot.state.get::<Offer>() else { return Vec::new() };
    // A skill's own folder may be a link to elsewhere.
    let loaded = offer.library.iter().filter_map(|skill| Some(skill.path().parent()?.to_owned()));
    let loaded = loaded.filter(|folder| folder.is_symlink());
    offer.skills.folders.iter().map(|folder| folder.path.clone()).chain(loaded).collect()
}
