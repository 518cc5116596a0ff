//! The guide's answer, as data.

use super::bounds;
use super::documents::Found;
use super::facts::Asked;
use super::finder::{Finder, Query};
use super::senses::{self, Voice};
use super::talk;
use crate::access::{Scene, Status};
use crate::entry::group::Group;
use crate::entry::topic::Topic;
use crate::entry::{Entry, EntryKind};
use crate::search::{Fit, Subject};
use crate::text::language::Language;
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
    /// Lines on what the bot can and cannot see or do. Among matches, only if one is about that,
    /// and the line that answers the question comes first.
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
    /// In an overview, sentences on how long calls may take, and how many there may be.
    pub limits: Vec<String>,
    pub(super) asked: String,
    pub(super) lead: Lead,
    pub(super) language: Language,
    pub(crate) is_for_model: bool,
    /// The tools that their commands stand for.
    pub(super) folded: HashSet<String>,
}

/// What the best match is, and so what is printed first.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lead {
    Entry,
    Topic,
    Senses,
}

/// What a [`Guide`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuideKind {
    /// No topic was given, or the question is what the bot can do, so it holds everything.
    Overview,
    /// It holds what matches the topic.
    Matches,
    /// Nothing matches the topic, so it holds everything.
    NoMatch,
    /// It holds what comes nearest in meaning, though that is not near. Only
    /// [`View::guide_by_meaning`](crate::View::guide_by_meaning) guesses.
    Guess,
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
            senses: senses::lines(scene, Voice::Own(scene)),
            limits: bounds::on_calls(scene)
                .into_iter()
                .chain(bounds::on_approvals(scene))
                .chain(talk::queue(scene))
                .chain(talk::receipts(scene))
                .collect(),
            commands: all(EntryKind::Command),
            abilities: all(EntryKind::Tool),
            topics: scene
                .catalog
                .topics
                .iter()
                .filter(|topic| scene.shows_topic(topic))
                .cloned()
                .collect(),
            ..Self::empty(scene, GuideKind::Overview, "")
        }
        .with_groups(scene)
    }

    pub(crate) fn search(scene: &Scene, finder: &Finder, query: &Query) -> Self {
        let Asked { subject, fact, is_answered } =
            Asked::by(query, scene, finder, Voice::Own(scene));
        let mut found = finder.for_guide(query, is_answered);
        // Beside a fact, nothing would say that these are guesses.
        found.retain(|(_, hit)| fact.is_none() || hit.fit > Fit::LongShot);
        let surest = found.iter().map(|(_, hit)| hit.fit).max();
        let kind = match surest {
            Some(Fit::Name) => GuideKind::Matches,
            _ if subject == Some(Subject::Overview) => return Self::overview(scene),
            _ if fact.is_some() => GuideKind::Matches,
            Some(Fit::Match) => GuideKind::Matches,
            Some(Fit::Guess | Fit::LongShot) => GuideKind::Guess,
            _ => {
                let asked = crate::text::quoted(query.text);
                return Self { kind: GuideKind::NoMatch, asked, ..Self::overview(scene) };
            }
        };
        let mut guide = Self::empty(scene, kind, query.text);
        let is_kind = |at: usize| scene.catalog.entries[at].kind == EntryKind::Attachment;
        // What the bot sees comes first only if that is what was asked.
        let lead = found.iter().find_map(|(found, hit)| match *found {
            Found::Entry(at) if is_kind(at) => (hit.fit == Fit::Name).then_some(Lead::Senses),
            Found::Entry(_) => Some(Lead::Entry),
            Found::Topic(_) => Some(Lead::Topic),
            Found::Limitation(_) => Some(Lead::Senses),
            Found::Senses => None,
        });
        guide.lead =
            lead.filter(|_| fact.is_none() || surest == Some(Fit::Name)).unwrap_or(Lead::Senses);
        // The whole list says it better than one line does.
        let mut about_senses = subject == Some(Subject::Files) && fact.is_some();
        guide.senses.extend(fact.filter(|_| !about_senses));
        let mut kind_details = Vec::new();
        for (found, _) in found {
            match found {
                Found::Senses => about_senses = true,
                Found::Limitation(at) => {
                    about_senses = true;
                    guide.senses.push(format!("- {}", scene.catalog.limitations[at].0));
                }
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
                            if status.is_available() && !entry.detail.is_empty() {
                                kind_details.push(scene.settings.with_limits(entry, &entry.detail));
                            }
                        }
                    }
                }
            }
        }
        if about_senses {
            let mut rest = senses::lines(scene, Voice::Own(scene));
            rest.retain(|line| !guide.senses.contains(line));
            rest.pop_if(|line| *line == senses::limitations_heading(scene));
            guide.senses.extend(rest.into_iter().chain(kind_details));
        }
        guide.with_groups(scene)
    }

    /// To a person, a command and its tool are one thing, unless only one of them can be used.
    pub(crate) fn fold_twins(&mut self) {
        let twins = self.commands.iter().filter_map(|it| Some((it.entry.twin()?, &it.unavailable)));
        let twins: HashSet<_> = twins.collect();
        let tools =
            self.abilities.extract_if(.., |it| twins.contains(&(it.entry.name(), &it.unavailable)));
        self.folded = tools
            .filter(|it| it.unavailable.is_none())
            .map(|it| it.entry.name.to_string())
            .collect();
    }

    fn empty(scene: &Scene, kind: GuideKind, topic: &str) -> Self {
        let (senses, commands, abilities, groups, topics) = Default::default();
        let asked = crate::text::quoted(topic);
        Self {
            limits: Vec::new(),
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
            lead: Lead::Entry,
            language: scene.catalog.language.clone(),
            is_for_model: false,
            folded: HashSet::new(),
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
