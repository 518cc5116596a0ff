//! All commands under one, as in `/dj play`.

use super::{Catalog, starts_one, typed_form};
use crate::entry::Entry;
use crate::entry::invocation::Invocation;
use crate::value::problem::{Code, Problem};
use std::sync::Arc;

/// `prefix` is such as `/dj `. The commands that answer a question are never typed.
pub(super) fn gather(entries: &mut [Arc<Entry>], prefix: &str) {
    let has_slash = |entry: &Entry| entry.invocations.iter().any(|way| way.prefix() == Some("/"));
    for entry in entries.iter_mut().filter(|it| has_slash(it) && it.approves.is_none()) {
        Arc::make_mut(entry).invocations = vec![Invocation::Prefix(prefix.to_owned())];
    }
}

impl Catalog {
    /// Why this platform's menu would be empty.
    pub(crate) fn umbrella_fault(&self, code: Code) -> Option<Problem> {
        let message = format!(
            "the commands are under `{}` for Slack, so no other platform can list them; build \
             another bot without `slack_command`",
            self.umbrella.as_ref()?.trim_end()
        );
        Some(Problem::new(code, message))
    }

    /// The text with each command that it mentions as people type it here.
    pub(crate) fn respelled(&self, text: &str) -> String {
        let Some(prefix) = &self.umbrella else { return text.to_owned() };
        let in_name = |c: char| c.is_alphanumeric() || "_-/".contains(c);
        let (mut respelled, mut rest) = (String::with_capacity(text.len()), text);
        while let Some((before, after)) = rest.split_once('/') {
            respelled += before;
            let word = after.split(|c| !in_name(c)).next().unwrap_or_default();
            let is_command = !word.is_empty()
                && !respelled.ends_with(in_name)
                && prefix.trim_end()[1..] != *word
                && (starts_one(&self.commands, &typed_form(&format!("{prefix}{word}")))
                    || starts_one(&self.translated_names, &typed_form(word)));
            respelled += if is_command { prefix } else { "/" };
            respelled += word;
            rest = &after[word.len()..];
        }
        respelled + rest
    }

    /// Respells the author's texts, so that they hold for this bot and for one with no umbrella.
    pub(crate) fn respell_texts(&mut self) {
        if self.umbrella.is_none() {
            return;
        }
        let names = self.clone();
        let respell = |text: &mut String| *text = names.respelled(text);
        for entry in self.entries.iter_mut().map(Arc::make_mut) {
            let mut params = entry.params().to_vec();
            let of_params = params.iter_mut().flat_map(|it| [&mut it.summary, &mut it.detail]);
            [&mut entry.summary, &mut entry.detail].into_iter().chain(of_params).for_each(respell);
            entry.signature = Arc::new(entry.signature.translated(params));
        }
        let groups = self.groups.values_mut().map(Arc::make_mut);
        groups.flat_map(|group| [&mut group.summary, &mut group.notes]).for_each(respell);
        // A skill's words are not the author's.
        let topics = self.topics.iter_mut().filter(|topic| topic.tool.is_none());
        topics.for_each(|topic| respell(&mut Arc::make_mut(topic).text));
        self.limitations.iter_mut().for_each(|(text, _)| respell(text));
    }
}
