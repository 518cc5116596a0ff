//! What a bot and a view hold, for adapters, help pages and rankers of the host's own.

use super::handle::Bot;
use super::view::View;
use crate::access::Status;
use crate::entry::Entry;
use crate::entry::group::Group;
use crate::entry::topic::Topic;
use crate::value::error::Error;
use std::sync::Arc;

impl Bot {
    /// Every entry, by kind, group and name, even if it is hidden or switched off. For what one
    /// person may be shown, ask their [view](View::entries).
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().build()?;
    /// assert!(bot.entries().iter().map(|entry| entry.label()).eq(["/help", "get_bot_guide"]));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn entries(&self) -> Vec<Arc<Entry>> {
        self.snapshot().catalog.entries.clone()
    }

    /// Every group, by name. One that is only a label has no summary.
    pub fn groups(&self) -> Vec<Arc<Group>> {
        self.snapshot().catalog.groups.values().cloned().collect()
    }

    /// Every topic, by title. Those that one person may read are in their
    /// [overview](View::guide_data).
    pub fn topics(&self) -> Vec<Arc<Topic>> {
        self.snapshot().catalog.topics.clone()
    }

    /// What the bot has been said to be unable to do.
    pub fn limitations(&self) -> Vec<String> {
        self.snapshot().catalog.limitations.iter().map(|(text, _)| text.clone()).collect()
    }
}

impl View {
    /// Every entry, by kind, group and name, in the caller's language and with how it stands here. Show only those that
    /// [are described](Status::is_described).
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let bot = Bot::builder().entry(Entry::command("xyzzy", "Nothing happens.").hidden()).build()?;
    /// let view = bot.view(&Caller::in_dm("ada"));
    /// let shown = view.entries().filter(|(_, status)| status.is_described());
    /// assert!(shown.map(|(entry, _)| entry.usage()).eq(["/help [topic]", "get_bot_guide [topic]"]));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn entries(&self) -> impl Iterator<Item = (&Arc<Entry>, &Status)> {
        let scene = self.spoken();
        scene.catalog.entries.iter().zip(&scene.statuses)
    }

    /// How an entry stands here; `None` if the bot has none of that kind and name in that group.
    pub fn status(&self, entry: &Entry) -> Option<&Status> {
        fn key(entry: &Entry) -> impl Ord {
            (entry.kind, entry.group(), &entry.name)
        }
        let (scene, entries) = (self.spoken(), &self.snapshot.catalog.entries);
        let first = entries.partition_point(|other| key(other) < key(entry));
        let named = (first..entries.len()).take_while(|at| key(&entries[*at]) == key(entry));
        // Commands that are reached in different ways may share a name.
        named
            .min_by_key(|at| entries[*at].invocations != entry.source().invocations)
            .map(|at| &scene.statuses[at])
    }

    /// The command that [`run`](Self::run) would run for this text, or the error that it would give
    /// before it read the arguments.
    pub fn find_command(&self, text: &str) -> Result<&Arc<Entry>, Error> {
        self.spoken().find_command(text).map(|(entry, _)| entry)
    }

    /// The same for [`call`](Self::call) and a tool's name.
    pub fn find_tool(&self, name: &str) -> Result<&Arc<Entry>, Error> {
        self.scene().find_tool(name)
    }

    /// The `attachments.max_download_bytes` setting: where to stop a download.
    pub fn max_download_bytes(&self) -> u64 {
        self.settings().max_download_bytes
    }
}
