//! Everything that a bot has, sorted, validated and indexed by name.

pub(crate) mod agents;
pub(crate) mod bounds;
pub(crate) mod collect;
pub(crate) mod discord;
pub(crate) mod edition;
pub(crate) mod groups;
mod guards;
mod parameters;
pub(crate) mod review;
pub(crate) mod slack;
pub(crate) mod telegram;
mod umbrella;
mod validate;

use crate::entry::group::Group;
use crate::entry::guard::Guard;
use crate::entry::restriction::{Restriction, Rule};
use crate::entry::topic::Topic;
use crate::entry::{Entry, EntryKind, Origin};
use crate::text::keyboard::folded;
use crate::text::language::Language;
use crate::text::order::Order;
use crate::text::quoted;
use crate::value::problem::{Code, Location, Problem};
use bounds::Bounds;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

/// What a catalog is made from, in any order.
#[derive(Clone, Default)]
pub(crate) struct Parts {
    pub(crate) entries: Vec<Arc<Entry>>,
    pub(crate) groups: Vec<Arc<Group>>,
    pub(crate) topics: Vec<Arc<Topic>>,
    pub(crate) limitations: Vec<(String, Location)>,
    pub(crate) bounds: Bounds,
    pub(crate) umbrella: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Catalog {
    /// Sorted by kind, group and name, so that nothing depends on link order.
    pub(crate) entries: Vec<Arc<Entry>>,
    /// The declared groups, and one with no description for each label.
    pub(crate) groups: BTreeMap<String, Arc<Group>>,
    pub(crate) topics: Vec<Arc<Topic>>,
    pub(crate) limitations: Vec<(String, Location)>,
    pub(crate) bounds: Bounds,
    /// What stands in place of the slash where all commands are under one, such as `/dj `.
    pub(crate) umbrella: Option<String>,
    /// Each different restriction that a view must settle.
    pub(crate) tests: Vec<Restriction>,
    /// For each entry, its restrictions as (place in the entry, place in `tests`).
    pub(crate) guards: Vec<Vec<(usize, usize)>>,
    pub(crate) tools: rustc_hash::FxHashMap<String, usize>,
    /// By every form that can be typed, such as `/queue show`, as [`typed_form`] folds it.
    pub(crate) commands: BTreeMap<String, usize>,
    /// The attachment kinds, and the commands that are chosen from a menu.
    pub(crate) untyped: BTreeMap<String, usize>,
    /// The translated names of commands in every language. They run for anyone, and are shown to
    /// those who speak that language alone.
    pub(crate) translated_names: Arc<BTreeMap<String, usize>>,
    /// That of its words.
    pub(crate) language: Language,
    pub(crate) prefixes: BTreeSet<String>,
    /// The words in the longest typed form.
    pub(crate) longest_command: usize,
    /// Names that two adopted commands share, for `check()` to report.
    clashes: Vec<Problem>,
}

/// Folded, with single spaces.
pub(crate) fn typed_form(text: &str) -> String {
    folded(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Whether a name is these words, or starts with them.
fn starts_one(names: &BTreeMap<String, usize>, words: &str) -> bool {
    let next = names.range(words.to_owned()..).next().and_then(|(it, _)| it.strip_prefix(words));
    next.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

impl Catalog {
    pub(crate) fn new(parts: Parts, problems: &mut Vec<Problem>) -> Self {
        let Parts { mut entries, mut groups, mut topics, limitations, bounds, umbrella } = parts;
        if let Some(prefix) = &umbrella {
            let fault = slack::name_fault(prefix.trim_end());
            problems.extend(fault.map(|it| {
                Problem::new(Code::Slack, format!("{it}; give `slack_command` another"))
            }));
            umbrella::gather(&mut entries, prefix);
        }
        let mut catalog = Self { limitations, bounds, umbrella, ..Self::default() };
        groups.order_by(|a, b| a.location.cmp(&b.location));
        for group in groups {
            match catalog.groups.get(&group.name) {
                Some(first) => problems.push(taken(
                    &format!("group `{}`", group.name),
                    &group.location,
                    &first.location,
                )),
                None => drop(catalog.groups.insert(group.name.clone(), group)),
            }
        }
        topics.order_by_key(|topic| topic.title.to_lowercase());
        for pair in topics
            .windows(2)
            .filter(|pair| pair[0].title.to_lowercase() == pair[1].title.to_lowercase())
        {
            problems.push(taken(
                &format!("topic `{}`", pair[1].title),
                &pair[1].location,
                &pair[0].location,
            ));
        }
        catalog.topics = topics;

        entries.order_by(|a, b| {
            (a.kind, a.group(), &a.name, &a.location).cmp(&(
                b.kind,
                b.group(),
                &b.name,
                &b.location,
            ))
        });
        entries.iter_mut().for_each(|entry| catalog.inherit(entry));
        catalog.entries = entries;
        validate::all(&catalog, problems);
        catalog.add_labels();
        catalog.index_names(problems);
        catalog.index_restrictions();
        catalog
    }

    /// The places in `entries` of one kind.
    pub(crate) fn range(&self, kind: EntryKind) -> Range<usize> {
        self.entries.partition_point(|entry| entry.kind < kind)
            ..self.entries.partition_point(|entry| entry.kind <= kind)
    }

    pub(crate) fn of_kind(&self, kind: EntryKind) -> &[Arc<Entry>] {
        &self.entries[self.range(kind)]
    }

    pub(crate) fn at(&self, places: &[usize]) -> Vec<&Entry> {
        places.iter().map(|at| &*self.entries[*at]).collect()
    }

    pub(crate) fn tool(&self, name: &str) -> Option<&Arc<Entry>> {
        self.tools.get(name).map(|at| &self.entries[*at])
    }

    /// The place of the command that a [`typed_form`] names in any language.
    pub(crate) fn command(&self, form: &str) -> Option<usize> {
        // A button's line is written without the umbrella.
        let under = || self.named(&[self.umbrella.as_deref()?, form.strip_prefix('/')?].concat());
        self.named(form).or_else(under)
    }

    fn named(&self, form: &str) -> Option<usize> {
        let translated = || {
            self.prefixes.iter().find_map(|prefix| {
                let at = self.translated_names.get(form.strip_prefix(prefix)?.trim_start())?;
                let mut own = self.entries[*at].invocations.iter().filter_map(|it| it.prefix());
                own.any(|own| typed_form(own) == *prefix).then_some(at)
            })
        };
        self.commands.get(form).or_else(translated).copied()
    }

    /// Gives the entry what its groups impose.
    fn inherit(&self, entry: &mut Arc<Entry>) {
        let of_modules = entry.groups.modules().filter_map(|name| self.groups.get(name));
        let named = entry.groups.iter().filter_map(|name| self.groups.get(name));
        // A `#[group]` has its own module, and is not about another that has its name.
        let named = named.chain(of_modules.filter(|group| !group.is_linked));
        let mut groups: Vec<&Arc<Group>> = Vec::new();
        for group in named.flat_map(|group| {
            [group].into_iter().chain(group.above.iter().filter_map(|name| self.groups.get(name)))
        }) {
            if !groups.iter().any(|known| known.name == group.name) {
                groups.push(group);
            }
        }
        if groups.iter().all(|group| {
            !group.hidden && group.restrictions.is_empty() && entry.groups.contains(&group.name)
        }) {
            return;
        }
        let entry = Arc::make_mut(entry);
        for group in groups {
            entry.hidden |= group.hidden;
            entry.restrictions.splice(..0, group.restrictions.iter().cloned());
            entry.groups.enclose(&group.name);
        }
        if entry.guards().any(|guard| guard == Guard::Confirm) {
            entry.lift_default_approval();
        }
    }

    /// The same bot for a client that asks the person about destructive tools itself.
    pub(crate) fn without_default_approval(self: Arc<Self>) -> Arc<Self> {
        if !self.entries.iter().any(|entry| entry.asks_by_default()) {
            return self;
        }
        let mut catalog = Arc::unwrap_or_clone(self);
        for entry in catalog.entries.iter_mut().filter(|entry| entry.asks_by_default()) {
            Arc::make_mut(entry).lift_default_approval();
        }
        Arc::new(catalog)
    }

    fn add_labels(&mut self) {
        for entry in &self.entries {
            if !self.groups.contains_key(entry.group()) {
                self.groups
                    .insert(entry.group().to_owned(), Arc::new(Group::new(entry.group(), "")));
            }
        }
    }

    fn index_names(&mut self, problems: &mut Vec<Problem>) {
        for (at, entry) in self.entries.iter().enumerate() {
            let mut claim = |earlier: Option<usize>, name: &dyn std::fmt::Display| {
                if let Some(first) =
                    earlier.filter(|earlier| *earlier != at).map(|earlier| &self.entries[earlier])
                {
                    // Another framework lets one of the two win, so the bot still runs.
                    let tolerated = entry.is_adopted() && first.is_adopted();
                    if tolerated { &mut self.clashes } else { &mut *problems }
                        .push(clash(name, entry, first));
                }
            };
            match entry.kind {
                EntryKind::Tool => claim(self.tools.insert(entry.name.clone(), at), &entry.name),
                EntryKind::Attachment => {
                    claim(self.untyped.insert(entry.name.clone(), at), &entry.name)
                }
                EntryKind::Command => {
                    for invocation in &entry.invocations {
                        let Some(prefix) = invocation.prefix() else {
                            let form = invocation.form(&entry.name);
                            claim(self.untyped.insert(form.clone(), at), &form);
                            continue;
                        };
                        self.prefixes.insert(typed_form(prefix));
                        for form in [&entry.name]
                            .into_iter()
                            .chain(entry.aliases_under(invocation))
                            .map(|name| invocation.form(name))
                        {
                            self.longest_command =
                                self.longest_command.max(form.split_whitespace().count());
                            claim(self.commands.insert(typed_form(&form), at), &form);
                        }
                    }
                }
            }
        }
    }

    fn index_restrictions(&mut self) {
        let mut known = HashMap::new();
        for entry in &self.entries {
            let settled = entry
                .restrictions
                .iter()
                .enumerate()
                .filter(|(_, restriction)| !restriction.is_condition());
            let guards = settled.map(|(at, restriction)| {
                let (number, words) = match &restriction.rule {
                    Rule::Requires(permissions) => (permissions.bits(), &[][..]),
                    Rule::Check { identity, .. } => (*identity as u64, &[][..]),
                    Rule::Roles(roles) => (0, &roles[..]),
                    _ => (0, &[][..]),
                };
                let rule = std::mem::discriminant(&restriction.rule);
                let test =
                    known.entry((rule, number, words, restriction.enforcer)).or_insert_with(|| {
                        self.tests.push(restriction.clone());
                        self.tests.len() - 1
                    });
                (at, *test)
            });
            self.guards.push(guards.collect());
        }
    }
}

pub(crate) fn taken(subject: &str, here: &Location, there: &Location) -> Problem {
    here.problem(
        Code::Duplicate,
        format!("{subject} is defined twice, here and at {there}; rename or remove one"),
    )
}

fn clash(name: &dyn std::fmt::Display, second: &Entry, first: &Entry) -> Problem {
    let subject = format!("{} `{name}`", second.kind.noun());
    let source = |entry: &Entry| match &entry.origin {
        Origin::Imported(original) => Some(format!("imported as {}", quoted(original))),
        _ => None,
    };
    match [second, first].map(source) {
        [None, None] => taken(&subject, &second.location, &first.location),
        sources => {
            let [here, there] =
                sources.map(|source| source.unwrap_or_else(|| "defined".to_owned()));
            second.location.problem(Code::Duplicate, format!(
                "{subject} is defined twice: it is {here} here, and {there} at {}; keep two lists \
                 apart with `Entry::with_name_prefix`, or rename one tool with `Entry::with_name`",
                first.location
            ))
        }
    }
}

fn too_many(
    code: Code,
    count: usize,
    things: &str,
    platform: &str,
    limit: usize,
    mend: &str,
) -> Option<Problem> {
    (count > limit).then(|| {
        Problem::new(
            code,
            format!("the bot has {count} {things} and {platform} takes {limit}; {mend}"),
        )
    })
}
