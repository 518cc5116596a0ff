//! A Markdown reference for the bot's users.

use super::entry_text::described;
use super::guide::Guide;
use crate::access::Scene;

/// `scene` is that of a caller who meets every restriction.
pub(crate) fn reference(scene: &Scene) -> String {
    let guide = Guide::overview(scene);
    let mut blocks = vec!["# Reference".to_owned()];
    if !guide.senses.is_empty() {
        blocks.push("## What I can see".to_owned());
        let runs = guide.senses.chunk_by(|a, b| a.starts_with("- ") && b.starts_with("- "));
        blocks.extend(runs.map(|run| run.join("\n")));
    }
    for group in scene.catalog.groups.values() {
        let mut lists = Vec::new();
        for (heading, listings) in
            [("### Commands", &guide.commands), ("### Abilities", &guide.abilities)]
        {
            let start = listings.partition_point(|listing| listing.entry.group() < group.name());
            let members =
                listings[start..].iter().take_while(|listing| listing.entry.group() == group.name);
            let lines: Vec<String> = members
                .filter(|listing| listing.unavailable.is_none())
                .flat_map(described)
                .collect();
            if !lines.is_empty() {
                lists.extend([heading.to_owned(), lines.join("\n")]);
            }
        }
        if !lists.is_empty() {
            blocks.extend([
                format!("## {}", group.name),
                group.summary.clone(),
                group.notes.clone(),
            ]);
            blocks.extend(lists);
        }
    }
    // Anyone may read this, so it has no material that is for some callers only.
    let is_open = |tool| scene.catalog.tool(tool).is_none_or(|tool| tool.restrictions.is_empty());
    let topics = guide.topics.iter().filter(|topic| topic.tool.is_none_or(is_open));
    blocks.extend(topics.flat_map(|topic| [format!("## {}", topic.title), topic.text.clone()]));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}
