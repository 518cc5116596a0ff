//! What a library adds to a bot: tools, a part of the prompt and guide topics.

use super::header::MAX_DESCRIPTION_CHARS;
use super::library::Library;
use super::listing::{Extent, SkillList};
use super::project::Project;
use super::prompt_text::{inline, label, shorten};
use super::skill::Skill;
use super::sources::{Skills, Source};
use super::tools::{self, LOAD_TOOL};
use crate::access::Scene;
use crate::bot::extension::{Contribution, Extension};
use crate::catalog::Parts;
use crate::settings::reader::SettingsReader;
use crate::value::context::Context;
use crate::value::problem::Code;
use crate::{Group, Problem, Topic};
use std::sync::Arc;

pub(super) const GROUP: &str = "skills";

/// One load of the host's sources. A reload makes a new one.
pub(super) struct Offer {
    pub(super) skills: Skills,
    pub(super) library: Library,
    pub(super) listing: SkillList,
    /// How much of the listing the host's budget allows.
    pub(super) fit: Extent,
}

impl Offer {
    pub(super) fn load(skills: Skills) -> Arc<Self> {
        let library = skills.load();
        let listing = SkillList::new(&library);
        let budget = &skills.listing_budget;
        let fit = listing.fit(|fit| budget.count(&listing.render(fit, true)) <= budget.tokens);
        Arc::new(Self { skills, library, listing, fit })
    }

    pub(super) fn project<'a>(&'a self, context: &'a Context) -> &'a Project {
        context.get().unwrap_or(&self.skills.project)
    }

    fn topics(&self) -> Vec<Topic> {
        if self.listing.is_empty() {
            return Vec::new();
        }
        let list = self.listing.render(self.fit, false);
        let text = format!("Instructions that I load when a task calls for them.\n\n{list}");
        let index = Topic { is_index: true, ..Topic::new("Skills", &text) };
        let topics = self.library.invocable().map(topic).chain([index]);
        topics.map(|topic| Topic { tool: Some(LOAD_TOOL), ..topic }).collect()
    }
}

impl Extension for Arc<Offer> {
    fn contribute(&self, _: &Parts, settings: &mut SettingsReader) -> Contribution {
        settings.warnings.extend_from_slice(self.library.warnings());
        settings.warnings.extend(self.listing.report(self.fit).map(|loss| {
            Problem::new(
                Code::SkillBudget,
                format!(
                    "to fit the list of skills in {} tokens, {loss}; shorten the descriptions, \
                 or raise the limit with `Skills::with_listing_budget`",
                    self.skills.listing_budget.tokens
                ),
            )
        }));
        let offer = self.clone();
        let mut added = Contribution {
            entries: tools::entries(&self.library),
            topics: self.topics(),
            section: Some(Arc::new(move |scene, context, budget| {
                offer.section(scene, context, budget)
            })),
            ..Contribution::default()
        };
        if !added.entries.is_empty() {
            added.groups.push(Group::new(GROUP, "Load instructions for one kind of task."));
        }
        added.state.insert(self.clone());
        added
    }

    fn groups(&self) -> &[&str] {
        &[GROUP]
    }

    /// Third-party skills are not the host's to reword.
    fn review(&self, _: &Scene) -> Vec<Problem> {
        let own = self.library.iter().filter(|skill| skill.source() != Source::ThirdParty);
        own.flat_map(Skill::advice).collect()
    }
}

fn topic(skill: &Skill) -> Topic {
    let mut text = shorten(&inline(skill.description()), MAX_DESCRIPTION_CHARS);
    // At the start of a line, punctuation could make a heading or a list.
    if !text.starts_with(char::is_alphabetic) {
        text = format!("\"{text}\"");
    }
    Topic::new(&format!("{} (skill)", label(skill.name())), &text).with_keywords([skill.name()])
}
