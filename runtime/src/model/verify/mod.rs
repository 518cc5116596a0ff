//! Holds a model's reply to the commands that the bot has.

mod arguments;
mod mention;
mod sense;
mod vocabulary;

use crate::access::Scene;
use crate::bot::view::View;
use crate::catalog::{Catalog, typed_form};
use crate::entry::{Entry, EntryKind};
use crate::text::language::say;
use crate::text::order::inserted;
use crate::text::{code, nearest};
use crate::value::error::{Error, ErrorKind};
use mention::{Mention, mentions};
use sense::Subject;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

/// More would not help a model to mend its reply.
const MAX_FINDINGS: usize = 20;

/// Models write these on any bot.
const USUAL_PREFIXES: [&str; 2] = ["/", "!"];

/// Something that is wrong with a reply. It prints as a message for the model or the person. See
/// [`View::verify`] and [`Turn::with_check`](crate::Turn::with_check).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    command: String,
    range: Range<usize>,
    error: Error,
    /// What the model is told, where that is not the note.
    advice: Option<&'static str>,
}

impl Finding {
    pub(crate) fn of_whole(length: usize, note: String, advice: Option<&'static str>) -> Self {
        Self { command: String::new(), range: 0..length, error: Error::failed(note), advice }
    }

    pub(crate) fn advice(&self) -> String {
        self.advice.map_or_else(|| self.to_string(), str::to_owned)
    }

    /// The command that it is about, in lower case and without arguments, such as `/kick`. It is
    /// empty if the finding is about the whole reply.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// Where it first stands in the reply, in bytes.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// [`Unknown`](ErrorKind::Unknown) for a command that the bot does not have,
    /// [`Invalid`](ErrorKind::Invalid) for arguments that it would refuse,
    /// [`Refused`](ErrorKind::Refused) for a command that is denied though it exists, and
    /// [`Failed`](ErrorKind::Failed) for what a check or the review found.
    pub fn kind(&self) -> ErrorKind {
        self.error.kind()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl View {
    /// Finds the commands in a model's reply that the bot does not have, those that it has and the
    /// reply denies, and the examples that would not parse: at most 20, one for each command. A [`Turn`](crate::Turn) does this itself.
    ///
    /// Paths, URLs, code, other programs' commands and saying that a command does not exist are no
    /// findings. The result is the same as for a bot without its hidden commands.
    ///
    /// It looks for `/`, `!` and the bot's own prefixes, and goes by the words around them, of which it knows mostly
    /// English ones. It cannot find a command of one letter. A bot with a workspace talks about routes, flags and code,
    /// so there it finds only what the bot plainly offers as its own command.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let view = Bot::builder().entry(Entry::command("ban", "Remove a member.")).build()?.view(&Caller::in_dm("ada"));
    /// assert_eq!(view.verify("Use `/kick @name`, or /ban.")[0].to_string(), "There is no command `/kick`.");
    /// assert!(view.verify("There is no /kick. Edit /etc/hosts and/or use /ban.").is_empty());
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn verify(&self, reply: &str) -> Vec<Finding> {
        findings(self.spoken(), "", reply)
    }
}

/// `message` is what the person wrote.
pub(crate) fn findings(scene: &Scene, message: &str, reply: &str) -> Vec<Finding> {
    let commands = Commands::of(scene);
    let prefixes = commands.prefixes();
    let named = mentions(message, &prefixes).into_iter();
    let named: BTreeSet<String> = inserted(named.filter_map(|it| Some(commands.judge(&it)?.0)));

    let all = mentions(reply, &prefixes);
    let has_project = scene
        .entries(EntryKind::Tool)
        .any(|(tool, status)| tool.is_in_workspace && status.is_available());
    let subject = Subject::of(message, reply, &all, has_project);
    let real =
        Vec::from_iter(all.iter().filter(|it| commands.find(it).is_some()).map(|it| it.start));
    let (mut suspects, mut settled, mut faulted) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for mention in &all {
        let Some((command, fault)) = commands.judge(mention) else {
            let denial = commands
                .denial(mention)
                .filter(|(.., rest)| subject.denies_existence(mention, rest));
            suspects.extend(denial.map(|(command, fault, _)| (command, mention, Some(fault))));
            continue;
        };
        if settled.contains(&command) {
            continue;
        } else if sense::is_denied(mention) {
            settled.insert(command);
            continue;
        } else if faulted.contains(&command) {
            continue;
        }
        let has_real = |part: Range<usize>| {
            real.get(real.partition_point(|at| *at < part.start)).is_some_and(|at| *at < part.end)
        };
        let is_foreign = fault.is_none() && subject.is_foreign(mention, has_real);
        // A reply may repeat the person's words, but not tell them to type those.
        let is_echo = named.contains(&command) && (has_project || !sense::is_urged(mention, reply));
        if !is_foreign && !is_echo {
            faulted.insert(command.clone());
            suspects.push((command, mention, fault));
        }
    }
    suspects.retain(|(command, ..)| settled.insert(command.clone()));
    let finding = |(command, mention, fault): (String, &Mention, Option<Error>)| Finding {
        error: fault.unwrap_or_else(|| commands.unknown(&command)),
        range: mention.range(),
        command,
        advice: None,
    };
    suspects.into_iter().take(MAX_FINDINGS).map(finding).collect()
}

/// The commands that may be spoken of, by each form that can be typed.
struct Commands<'a> {
    forms: BTreeMap<&'a str, &'a Entry>,
    /// Those that this caller may run.
    usable: BTreeSet<&'a str>,
    /// The words in the longest form.
    longest: usize,
    catalog: &'a Catalog,
}

impl<'a> Commands<'a> {
    fn of(scene: &'a Scene) -> Self {
        let described =
            scene.catalog.commands.iter().filter(|(_, at)| scene.statuses[**at].is_described());
        let forms: BTreeMap<_, _> =
            inserted(described.map(|(form, at)| (&**form, &*scene.catalog.entries[*at])));
        let longest = forms.keys().map(|form| form.split(' ').count()).max().unwrap_or(1);
        let usable =
            scene.catalog.commands.iter().filter(|(_, at)| scene.statuses[**at].is_available());
        let usable = inserted(usable.map(|(form, _)| &**form));
        Self { forms, usable, longest, catalog: &scene.catalog }
    }

    fn prefixes(&self) -> BTreeSet<&'a str> {
        let own =
            self.forms.values().flat_map(|entry| &entry.invocations).filter_map(|way| way.prefix());
        inserted(own.chain(USUAL_PREFIXES).filter(|prefix| !prefix.trim().is_empty()))
    }

    /// The command with the longest name that the mention starts with, and what follows that name.
    fn find<'t>(&self, mention: &Mention<'t>) -> Option<(&'a str, &'a Entry, &'t str)> {
        let named = mention.starts().take(self.longest).filter_map(|(start, rest)| {
            self.forms.get_key_value(&*typed_form(start)).map(|(form, entry)| (*form, *entry, rest))
        });
        named.last()
    }

    /// The command that is wrong, with the error if it exists and its arguments are at fault.
    fn judge(&self, mention: &Mention) -> Option<(String, Option<Error>)> {
        if let Some((form, entry, rest)) = self.find(mention) {
            return Some((
                form.to_owned(),
                Some(arguments::fault(entry, rest, mention.is_set_off)?),
            ));
        }
        let is_parent = |form: &str| {
            let parent = format!("{form} ");
            self.forms.range(&*parent..).next().is_some_and(|(form, _)| form.starts_with(&parent))
        };
        let (at, form) = mention
            .starts()
            .map(|(start, _)| typed_form(start))
            .enumerate()
            .find(|(_, form)| !is_parent(form))?;
        let word = form.rsplit(' ').next().unwrap_or_default();
        (at == 0 || sense::may_be_subcommand(word, mention.is_set_off)).then_some((form, None))
    }

    /// The fault in saying that this command does not exist, and what follows its name.
    fn denial<'t>(&self, mention: &Mention<'t>) -> Option<(String, Error, &'t str)> {
        let (form, _, rest) = self.find(mention).filter(|(form, ..)| self.usable.contains(form))?;
        let message = say!(self.catalog.language, "There is a command {name}.", name = code(form));
        Some((form.to_owned(), Error::refused(message), rest))
    }

    fn unknown(&self, command: &str) -> Error {
        let (language, name) = (&self.catalog.language, code(command));
        let respelled = self.catalog.respelled(command);
        let near = self.forms.contains_key(&*respelled).then(|| code(&respelled));
        let message = match near.or_else(|| nearest(&respelled, self.forms.keys().copied())) {
            Some(near) => {
                say!(language, "There is no command {name}; did you mean {near}?", name, near)
            }
            None => say!(language, "There is no command {name}.", name),
        };
        Error::new(ErrorKind::Unknown, message)
    }
}
