//! `get_bot_guide`, `/help`, and the commands that answer a confirmation.

use super::extension::{Contribution, Extension};
use super::view::{Reader, View};
use crate::access::Scene;
use crate::catalog::Parts;
use crate::dispatch::bind::bind;
use crate::dispatch::policy::Policy;
use crate::dispatch::typed;
use crate::entry::call::{Call, host};
use crate::entry::guard::Guard;
use crate::entry::param::{Param, ParamKind};
use crate::entry::{Entry, EntryKind};
use crate::render::about::GUIDE_TOOL;
use crate::render::budget::Budget;
use crate::settings::reader::SettingsReader;
use crate::text::{one_line, quoted};
use crate::value::confirmation::{APPROVE, DECLINE};
use crate::value::context::Context;
use crate::value::error::Error;
use crate::value::problem::{Code, Problem};
use crate::value::reply::Reply;
use std::sync::Arc;

/// Keeps a large bot's overview from flooding a chat or a model's context.
const ANSWER_TOKENS: usize = 3000;

/// Every bot's last extension, so that it gives way to all the others.
pub(super) struct BuiltIn {
    pub(super) policy: Policy,
}

impl Extension for BuiltIn {
    fn contribute(&self, so_far: &Parts, _: &mut SettingsReader) -> Contribution {
        let of_groups = so_far.groups.iter().flat_map(|group| &group.restrictions);
        let mut all = so_far.entries.iter().flat_map(|entry| &entry.restrictions).chain(of_groups);
        let confirms = !self.policy.confirmed.is_empty()
            || all.any(|it| it.as_guard() == Some(Guard::Confirm))
            || so_far
                .entries
                .iter()
                .any(|entry| entry.may_ask || self.policy.needs_default_approval(entry));
        let mut entries = entries(&so_far.entries);
        entries.extend([true, false].into_iter().filter(|_| confirms).map(verdict));
        Contribution { entries, ..Contribution::default() }
    }

    /// A button's line can go stale as any text can.
    fn review(&self, scene: &Scene) -> Vec<Problem> {
        let fault = |line| {
            let (command, rest) = scene.find_command(line)?;
            command
                .handler
                .as_ref()
                .ok_or(Error::invalid("the host runs that command, so a button cannot."))?;
            bind(command, &mut typed::read(command, rest, Vec::new())?)
        };
        let owners = scene
            .offered()
            .into_iter()
            .filter(|it| it.kind == EntryKind::Command || it.twin.is_none());
        let buttons =
            owners.flat_map(|entry| entry.buttons.iter().map(move |button| (entry, button)));
        let problems = buttons.filter_map(|(entry, button)| {
            let fault = one_line(&fault(button.command()?).err()?.to_string());
            let message = format!(
                "the button {} of {} would fail: {fault}",
                quoted(button.label()),
                entry.subject()
            );
            Some(entry.location.problem(Code::UnknownCommand, message))
        });
        problems.collect()
    }
}

/// Its group is its own, so that no restriction of the host's keeps a person from answering.
fn verdict(approves: bool) -> Entry {
    let (name, summary) = match approves {
        true => (APPROVE, "Let a call that waits run."),
        false => (DECLINE, "Drop a call that waits."),
    };
    let entry = Entry::command(name, summary).with_group("confirmations").hidden();
    let entry =
        entry.with_param(Param::new("token", ParamKind::Text, "What the question came with."));
    Entry { approves: Some(approves), ..entry }.with_handler(move |call: Call| async move {
        let (view, token) = (host::<View>(&call)?, call.arg::<String>("token")?);
        if approves { view.approve(&token).await } else { view.decline(&token).await }
    })
}

/// Whether one of these entries has the name, as its first word or in an alias.
pub(crate) fn is_taken(own: &[Arc<Entry>], kind: EntryKind, name: &str) -> bool {
    let of_kind = own.iter().filter(|entry| entry.kind == kind);
    let mut names = of_kind.flat_map(|entry| [&entry.name].into_iter().chain(&entry.aliases));
    names.any(|own| own.split(' ').next().is_some_and(|first| first.eq_ignore_ascii_case(name)))
}

/// Those whose names the host has not taken.
pub(crate) fn entries(own: &[Arc<Entry>]) -> Vec<Entry> {
    let topic = |description| Param::new("topic", ParamKind::Text, description).optional();
    let tool = Entry::tool(
        GUIDE_TOOL,
        "Look up your own commands, abilities and limits. Use it before saying what you can or \
         cannot do.",
    )
    .with_param(topic("A name, a few words or a question. Leave it out for an overview."))
    .read_only()
    .toolbox();
    let help = Entry::command("help", "Show what I can do.").with_param(
        topic("A command, a few words or a question.").with_autocomplete(
            async |context: Context, typed: String| {
                context.get::<View>().map(|view| view.complete(&typed)).unwrap_or_default()
            },
        ),
    );
    let free = [tool, help].into_iter().filter(|entry| !is_taken(own, entry.kind, &entry.name));
    free.map(|entry| Entry { is_guide: true, ..answering(entry.with_group("help")) }).collect()
}

fn answering(entry: Entry) -> Entry {
    let private = entry.kind == EntryKind::Command;
    entry.with_handler(move |call: Call| async move {
        let topic: Option<String> = call.arg("topic")?;
        let (view, topic) = (host::<View>(&call)?, topic.unwrap_or_default());
        let reader = if private { Reader::Person } else { Reader::Model };
        let mut guide = view.guide_for(reader, &view.query(&topic).await);
        guide.is_for_model = !private;
        if private {
            guide.fold_twins();
        }
        let text = guide.within(&Budget::tokens(ANSWER_TOKENS));
        Ok::<_, Error>(if private { Reply::new(text).ephemeral() } else { Reply::new(text) })
    })
}
