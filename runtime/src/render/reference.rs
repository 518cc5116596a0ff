//! What anyone may read of a bot. The Markdown reference and the web page are both made from it.

use super::entry_text::described;
use super::guide::{Guide, Listing};
use crate::access::Scene;
use crate::entry::group::Group;
use crate::entry::topic::Topic;
use std::sync::Arc;

pub(crate) struct Reference {
    /// What the bot can see, as blocks of Markdown.
    pub(super) senses: Vec<String>,
    pub(super) chapters: Vec<Chapter>,
    pub(super) topics: Vec<Arc<Topic>>,
}

/// A group that has something to offer.
pub(super) struct Chapter {
    pub(super) group: Arc<Group>,
    pub(super) commands: Vec<Listing>,
    pub(super) abilities: Vec<Listing>,
}

impl Reference {
    /// `scene` is that of a caller who meets every restriction.
    pub(crate) fn new(scene: &Scene) -> Self {
        let Guide { senses, commands, abilities, mut topics, .. } = Guide::overview(scene);
        let runs = senses.chunk_by(|a, b| a.starts_with("- ") && b.starts_with("- "));
        let chapters = scene.catalog.groups.values().map(|group| Chapter {
            group: group.clone(),
            commands: offered(&commands, group),
            abilities: offered(&abilities, group),
        });
        // Anyone may read this, so it has no material that is for some callers only.
        let is_open = |tool| scene.catalog.tool(tool).is_none_or(|it| it.restrictions.is_empty());
        topics.retain(|topic| topic.tool.is_none_or(is_open));
        Self {
            senses: runs.map(|run| run.join("\n")).collect(),
            chapters: chapters.filter(|it| it.commands.len() + it.abilities.len() > 0).collect(),
            topics,
        }
    }

    pub(crate) fn markdown(&self) -> String {
        let mut blocks = vec!["# Reference".to_owned()];
        if !self.senses.is_empty() {
            blocks.push("## What I can see".to_owned());
            blocks.extend_from_slice(&self.senses);
        }
        for Chapter { group, commands, abilities } in &self.chapters {
            let title = format!("## {}", group.name);
            blocks.extend([title, group.summary.clone(), group.notes.clone()]);
            for (heading, listings) in [("### Commands", commands), ("### Abilities", abilities)] {
                let lines: Vec<String> = listings.iter().flat_map(described).collect();
                if !lines.is_empty() {
                    blocks.extend([heading.to_owned(), lines.join("\n")]);
                }
            }
        }
        for topic in &self.topics {
            blocks.extend([format!("## {}", topic.title), topic.text.clone()]);
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }
}

/// `listings` are sorted by group.
fn offered(listings: &[Listing], group: &Group) -> Vec<Listing> {
    let start = listings.partition_point(|listing| listing.entry.group() < group.name());
    let members = listings[start..].iter().take_while(|it| it.entry.group() == group.name);
    members.filter(|listing| listing.unavailable.is_none()).cloned().collect()
}
