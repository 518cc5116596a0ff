//! Which tools a request carries, and the search that loads more of them.

use super::{Step, Turn};
use crate::bot::view::Reader;
use crate::dispatch::{bind::bind, json};
use crate::entry::param::{Param, ParamKind};
use crate::entry::{Entry, EntryKind};
use crate::model::deeds::Fate;
use crate::model::provider::ToolCall;
use crate::render::finder::Query;
use crate::text::{clipped, inert};
use crate::value::error::Error;
use crate::value::problem::Problems;
use crate::value::reply::Reply;
use selfknow_common::rules::MAX_SUMMARY;
use serde_json::Value;
use std::sync::Arc;

/// Past some dozens of tools, models choose worse, and every request pays for them all.
pub(super) const DEFAULT_MAX_TOOLS: usize = 40;

/// The tools that a turn starts with if not all fit, and those that one search loads.
const FIRST: usize = 9;
const LOADED: usize = 5;

impl Turn {
    /// The names of the tools to start with, where not all fit.
    pub(super) fn first_tools(&self, message: &Query) -> Vec<String> {
        let tools = self.view.pick_tools(message, self.room().min(FIRST));
        tools.iter().map(|tool| tool.name.clone()).collect()
    }

    /// All the tools if they fit, and so the same ones each time.
    pub(super) fn definitions(&self) -> Result<Vec<Value>, Problems> {
        let (all, provider) = (self.view.tools(), self.provider);
        let written = |tools: &[Arc<Entry>]| provider.remembered_tools(tools, &self.view.snapshot);
        if all.len() <= self.route.max_tools {
            return written(&all);
        }
        let chosen = &self.state.tools[..self.state.tools.len().min(self.room())];
        let (mut sent, rest): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| chosen.contains(&it.name));
        if self.defers() {
            return provider.deferring(self.search_tool(), written(&sent)?, || written(&rest));
        }
        // The search is made anew each time, so there is nothing to remember it by.
        sent.splice(..0, self.searches().then(|| self.search_tool()));
        provider.tools(&sent)
    }

    pub(super) fn searches(&self) -> bool {
        self.route.searches(self.view.scene().available(EntryKind::Tool).count())
    }

    pub(super) fn defers(&self) -> bool {
        self.route.defers && self.searches()
    }

    /// Answers the first open call, which is a search.
    pub(super) async fn search(&mut self, call: &ToolCall) {
        self.report(Step::Calling(call));
        let found = match words_of(&self.search_tool(), call) {
            Ok(words) => {
                let query = self.view.query(&words).await;
                Vec::from_iter(
                    self.view
                        .finder(Reader::Model)
                        .tools_for(&query)
                        .take(self.room().min(LOADED))
                        .cloned(),
                )
            }
            Err(error) => return self.settle(Err(error)),
        };
        let lines = found
            .iter()
            .map(|it| format!("\n- {}: {}", it.name, inert(&clipped(&it.summary, MAX_SUMMARY))));
        let reply = Reply::new(match lines.collect::<String>() {
            lines if lines.is_empty() => {
                "No tool has those words. Try others, or a tool's name.".to_owned()
            }
            lines => format!("You can now call these:{lines}"),
        });
        if self.defers() {
            let new = found.into_iter().filter(|tool| !self.state.tools.contains(&tool.name));
            let written = self.provider.loading(call, &Vec::from_iter(new));
            return self.settle_as(Ok(reply), Fate::Done, written);
        }
        self.state.tools.retain(|name| found.iter().all(|tool| tool.name != *name));
        self.state.tools.splice(..0, found.iter().map(|tool| tool.name.clone()));
        self.unbind_thinking();
        self.settle(Ok(reply));
    }

    /// The places for the bot's own tools.
    fn room(&self) -> usize {
        self.route.max_tools - usize::from(self.searches())
    }

    fn search_tool(&self) -> Arc<Entry> {
        let summary =
            "Load more of your tools. Use it when the task needs one that you were not sent.";
        let query = Param::new("query", ParamKind::Text, "What the tool does, or its name.");
        let name = self.view.scene().search_tool();
        Arc::new(Entry::tool(name, summary).with_param(query).read_only())
    }
}

fn words_of(tool: &Entry, call: &ToolCall) -> Result<String, Error> {
    let mut arguments = json::read(tool, call.arguments())?;
    bind(tool, &mut arguments)?;
    Ok(arguments.take_object(&tool.signature, 0)["query"].as_str().unwrap_or_default().to_owned())
}
