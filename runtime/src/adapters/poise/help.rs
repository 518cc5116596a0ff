//! The pages, buttons and suggestions of the ready help command.

use super::asker::logged;
use crate::text::language::say;
use crate::{View, pages};
use serenity::all::{
    AutocompleteChoice, ButtonStyle, ComponentInteraction, ComponentInteractionCollector, Context,
    CreateActionRow, CreateAllowedMentions, CreateAutocompleteResponse, CreateButton,
    CreateInteractionResponse, CreateInteractionResponseMessage,
};
use serenity::constants::MESSAGE_CODE_LIMIT;
use serenity::futures::{Stream, StreamExt};
use std::collections::HashSet;
use std::time::Duration;

/// How long the buttons work. They must be taken away within the 15 minutes of an interaction.
const PAGING_TIME: Duration = Duration::from_secs(600);

pub(super) fn suggestions(view: &View, partial: &str) -> CreateAutocompleteResponse {
    let mut seen = HashSet::new();
    let names = view.complete(partial).into_iter();
    let names = names.filter(|name| {
        selfknow_common::rules::choice_fault(name).is_none() && seen.insert(name.clone())
    });
    let choices = names.take(selfknow_common::rules::MAX_OPTIONS).map(AutocompleteChoice::from);
    CreateAutocompleteResponse::new().set_choices(choices.collect())
}

/// One answer, shown a page at a time in one message.
pub(super) struct Book {
    pages: Vec<String>,
    /// Starts the ID of each button, which ends with the page that it turns to.
    tag: String,
    /// What the buttons to the page before and the page after say.
    labels: [String; 2],
}

impl Book {
    /// `id` is that of the interaction or message that asked.
    pub(super) async fn new(view: &View, topic: &str, id: u64) -> Self {
        Self {
            pages: pages(&view.guide_by_meaning(topic).await.to_string(), MESSAGE_CODE_LIMIT),
            labels: [say!(view.language(), "Previous"), say!(view.language(), "Next")],
            tag: format!("selfknow-help:{id}:"),
        }
    }

    pub(super) fn has_buttons(&self) -> bool {
        self.pages.len() > 1
    }

    pub(super) fn page(&self, at: usize) -> &str {
        self.pages.get(at).map_or("", String::as_str)
    }

    pub(super) fn buttons(&self, at: usize) -> Vec<CreateActionRow> {
        let count = self.pages.len();
        let button = |name: &str, label: &str, to: Option<usize>| {
            let to = to.filter(|to| *to < count);
            let end = to.map_or_else(|| name.to_owned(), |to| to.to_string());
            let button = CreateButton::new(format!("{}{end}", self.tag));
            button.label(label).style(ButtonStyle::Secondary).disabled(to.is_none())
        };
        let place = format!("{} / {count}", at + 1);
        let row = CreateActionRow::Buttons(vec![
            button("Previous", &self.labels[0], at.checked_sub(1)),
            button(&place, &place, None),
            button("Next", &self.labels[1], Some(at + 1)),
        ]);
        self.has_buttons().then_some(row).into_iter().collect()
    }

    /// Listens from now on, so call it before the first page is sent.
    pub(super) fn presses(
        &self,
        discord: &Context,
    ) -> impl Stream<Item = ComponentInteraction> + use<> {
        let tag = self.tag.clone();
        ComponentInteractionCollector::new(discord)
            .filter(move |press| press.data.custom_id.starts_with(&tag))
            .timeout(PAGING_TIME)
            .stream()
    }

    /// Turns the pages until time is up, and gives the one that is left showing.
    pub(super) async fn turn(
        &self,
        discord: &Context,
        presses: impl Stream<Item = ComponentInteraction>,
    ) -> &str {
        let (mut presses, mut at) = (std::pin::pin!(presses), 0);
        while let Some(press) = presses.next().await {
            let to = press.data.custom_id.strip_prefix(&self.tag).and_then(|to| to.parse().ok());
            at = to.filter(|to| *to < self.pages.len()).unwrap_or(at);
            let message = CreateInteractionResponseMessage::new()
                .content(self.page(at))
                .components(self.buttons(at))
                .allowed_mentions(CreateAllowedMentions::new());
            let update = CreateInteractionResponse::UpdateMessage(message);
            logged(press.create_response(discord, update).await);
        }
        self.page(at)
    }
}
