//! A typed command or a click, run and answered in a room.

use super::incoming::files_of;
use super::record::Said;
use super::room::Audience;
use super::visit::Visit;
use crate::bot::Bot;
use crate::bot::view::View;
use crate::model::history::message::Message;
use crate::value::attachment::Attachment;
use crate::value::caller::Caller;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use std::time::Duration;

pub(super) const TYPING_AFTER: Duration = Duration::from_secs(1);

impl Visit<'_> {
    /// Says whether the line was the bot's to answer.
    pub(super) async fn run(&self, message: Option<Message>, line: &str) -> Result<bool, Error> {
        if let Some((token, approves)) = self.view.verdict(line) {
            return Box::pin(self.decide(token, approves)).await.map(|()| true);
        }
        let entry = self.view.find_command(line).ok();
        if entry.is_some_and(|it| it.has_handler()) && self.is_repeated(message.as_ref()).await {
            return Ok(true);
        }
        let limit = self.view.max_download_bytes();
        let download = |file: Attachment| async move { self.room.download(&file, limit).await };
        let running =
            self.view.run_downloading(line, message.iter().flat_map(files_of).collect(), download);
        let outcome = match self.typing_after(TYPING_AFTER, Box::pin(running)).await {
            Ok(help) if entry.is_some_and(|it| it.is_guide) => Ok(self.help(help)),
            // Nobody else will answer a click.
            Err(error)
                if message.is_some()
                    && matches!(
                        error.kind(),
                        ErrorKind::NotACommand | ErrorKind::HandledElsewhere
                    ) =>
            {
                return Ok(false);
            }
            outcome => outcome,
        };
        let is_forgotten = entry.is_some_and(|it| it.is_reset) && outcome.is_ok();
        let (reply, posted) = self.report(outcome).await?;
        if !is_forgotten {
            self.remember(message.as_ref(), &reply, posted).await;
        }
        Ok(true)
    }

    /// Sends what came of a command, and gives it with its IDs.
    pub(super) async fn report(
        &self,
        outcome: Result<Reply, Error>,
    ) -> Result<(Reply, Vec<String>), Error> {
        let error = match outcome {
            Ok(reply) => return self.deliver(&reply).await.map(|posted| (reply, posted)),
            Err(error) => error,
        };
        // A handler's own words, and the arguments in a question, are left as they are.
        let notice = match error.kind() {
            ErrorKind::Failed | ErrorKind::NeedsApproval => error.reply(),
            _ => self.respelled(error.reply()),
        };
        let posted = self.post(&notice, Audience::Aside).await?;
        // With no message in the room, the caller alone may have seen it.
        Ok((if posted.is_empty() { error.reply().ephemeral() } else { error.reply() }, posted))
    }

    pub(super) async fn remember(
        &self,
        message: Option<&Message>,
        reply: &Reply,
        posted: Vec<String>,
    ) {
        let Some(memory) = self.transcript() else { return };
        let answers = Vec::from_iter(message.and_then(|it| it.id.clone()));
        let said =
            Said { text: self.public_text(reply), posted: Some(posted), ..Said::new(answers) };
        memory
            .update(&mut |record| {
                if let Some(message) = message {
                    record.hear(memory.stored(message));
                }
                if !said.text.trim().is_empty() {
                    record.say(said.clone());
                }
            })
            .await;
    }

    /// Whether a command has run for this message. From now on it counts as if one had.
    async fn is_repeated(&self, message: Option<&Message>) -> bool {
        let (Some(memory), Some(id)) = (&self.memory, message.and_then(Message::id)) else {
            return false;
        };
        let mut is_repeated = false;
        memory
            .update(&mut |record| {
                is_repeated = record.has_handled(Some(id));
                record.mark_handled(id);
            })
            .await;
        is_repeated
    }

    fn help(&self, help: Reply) -> Reply {
        let topics = |view: &View| view.guide_data("").topics.len();
        let anyone = Caller::in_guild("", self.view.caller().guild().unwrap_or_default());
        let is_public = self.traits().public_help
            && Bot::of(self.view)
                .is_some_and(|bot| topics(self.view) <= topics(&bot.view(&anyone)));
        self.respelled(if is_public { Reply::new(help.text()) } else { help })
    }
}
