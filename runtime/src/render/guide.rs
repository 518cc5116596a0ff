//! The guide's answer, as data.

use super::finder::{Finder, Found};
use super::senses;
use crate::access::{Scene, Status};
use crate::entry::group::Group;
use crate::entry::topic::Topic;
use crate::entry::{Entry, EntryKind};
use std::collections::HashSet;
use std::sync::Arc;

/// Commands, and abilities, shown for one topic.
const MAX_SHOWN: usize = 6;
const MAX_TOPICS_SHOWN: usize = 3;

/// What the guide answers, for hosts that draw their own help. `Display` prints it as
/// [`View::guide`](crate::View::guide) does.
///
/// ```
/// use selfknow::{Bot, Caller, Entry, GuideKind};
///
/// let bot = Bot::builder().entry(Entry::command("play", "Play a song.")).build()?;
/// let guide = bot.view(&Caller::in_dm("ada")).guide_data("songs");
/// assert_eq!(guide.kind, GuideKind::Matches);
/// assert_eq!(guide.commands[0].entry.usage(), "/play");
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Guide {
    /// Whether the lists hold matches, or everything.
    pub kind: GuideKind,
    /// Lines on what the bot can and cannot see or do. Among matches, only if one is about that.
    pub senses: Vec<String>,
    /// Matching commands, best first and six at most; or all of them, by group.
    pub commands: Vec<Listing>,
    /// How many more commands match.
    pub more_commands: usize,
    /// The same for tools.
    pub abilities: Vec<Listing>,
    /// How many more tools match.
    pub more_abilities: usize,
    /// The groups of the listed entries, in order of appearance.
    pub groups: Vec<Arc<Group>>,
    /// Matching topics, best first and three at most; or all of them.
    pub topics: Vec<Arc<Topic>>,
    /// How many more topics match.
    pub more_topics: usize,
    pub(super) asked: String,
    /// The best match is a command or a tool, and not a topic or something that the bot cannot do.
    pub(super) entry_leads: bool,
}

/// What a [`Guide`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuideKind {
    /// No topic was given, so it holds everything.
    Overview,
    /// It holds what matches the topic.
    Matches,
    /// Nothing matches the topic, so it holds everything.
    NoMatch,
}

/// A command or tool in the guide.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The entry.
    pub entry: Arc<Entry>,
    /// Why this caller cannot use it here, in the words of the refusal.
    pub unavailable: Option<String>,
}

impl Listing {
    fn new(entry: &Arc<Entry>, status: &Status) -> Self {
        Self { entry: entry.clone(), unavailable: status.unavailable().map(str::to_owned) }
    }
}

impl Guide {
    pub(crate) fn overview(scene: &Scene) -> Self {
        let all = |kind| {
            let shown = scene
                .entries(kind)
                .filter(|(entry, status)| status.is_described() && !entry.toolbox);
            shown.map(|(entry, status)| Listing::new(entry, status)).collect()
        };
        Self {
            senses: senses::lines(scene, "I"),
            commands: all(EntryKind::Command),
            abilities: all(EntryKind::Tool),
            topics: scene
                .catalog
                .topics
                .iter()
                .filter(|topic| scene.shows_topic(topic))
                .cloned()
                .collect(),
            ..Self::empty(GuideKind::Overview, "")
        }
        .with_groups(scene)
    }

    pub(crate) fn search(scene: &Scene, finder: &Finder, topic: &str) -> Self {
        let found = finder.for_guide(topic);
        if found.is_empty() {
            return Self {
                kind: GuideKind::NoMatch,
                asked: crate::text::quoted(topic),
                ..Self::overview(scene)
            };
        }
        let mut guide = Self::empty(GuideKind::Matches, topic);
        let can_lead = |at: usize| scene.catalog.entries[at].kind != EntryKind::Attachment;
        guide.entry_leads = matches!(found[0], Found::Entry(at) if can_lead(at));
        let (mut about_senses, mut kind_details) = (false, Vec::new());
        for found in found {
            match found {
                Found::Limitation => about_senses = true,
                Found::Topic(at) => {
                    keep(&mut guide.topics, MAX_TOPICS_SHOWN, &mut guide.more_topics, || {
                        scene.catalog.topics[at].clone()
                    })
                }
                Found::Entry(at) => {
                    let (entry, status) = (&scene.catalog.entries[at], &scene.statuses[at]);
                    let listing = || Listing::new(entry, status);
                    match entry.kind {
                        EntryKind::Command => {
                            keep(&mut guide.commands, MAX_SHOWN, &mut guide.more_commands, listing)
                        }
                        EntryKind::Tool => keep(
                            &mut guide.abilities,
                            MAX_SHOWN,
                            &mut guide.more_abilities,
                            listing,
                        ),
                        EntryKind::Attachment => {
                            about_senses = true;
                            let settings = scene
                                .settings
                                .kinds
                                .get(&entry.name)
                                .filter(|_| status.is_available());
                            kind_details.extend(
                                settings
                                    .map(|kind| kind.detail.clone())
                                    .filter(|detail| !detail.is_empty()),
                            );
                        }
                    }
                }
            }
        }
        if about_senses {
            guide.senses = [senses::lines(scene, "I"), kind_details].concat();
        }
        guide.with_groups(scene)
    }

    fn empty(kind: GuideKind, topic: &str) -> Self {
        let (senses, commands, abilities, groups, topics) = Default::default();
        let asked = crate::text::quoted(topic);
        Self {
            kind,
            senses,
            commands,
            more_commands: 0,
            abilities,
            more_abilities: 0,
            groups,
            topics,
            more_topics: 0,
            asked,
            entry_leads: true,
        }
    }

    fn with_groups(mut self, scene: &Scene) -> Self {
        let mut seen = HashSet::new();
        let names =
            self.commands.iter().chain(&self.abilities).map(|listing| listing.entry.group());
        self.groups = names
            .filter(|name| seen.insert(*name))
            .filter_map(|name| scene.catalog.groups.get(name))
            .cloned()
            .collect();
        self
    }
}

fn keep<T>(shown: &mut Vec<T>, limit: usize, more: &mut usize, item: impl FnOnce() -> T) {
    if shown.len() < limit {
        shown.push(item());
    } else {
        *more += 1;
    }
}
