//! Answers a click on a button.

use super::handler::{Adapter, shown};
use super::send::keep_typing;
use selfknow::telegram::button_line;
use selfknow::{Caller, Error, ErrorKind, Reply, View};
use teloxide::RequestError;
use teloxide::dispatching::{UpdateFilterExt, UpdateHandler};
use teloxide::payloads::AnswerCallbackQuerySetters;
use teloxide::prelude::Requester;
use teloxide::types::{CallbackQuery, Me, Update};

const MAX_ALERT: usize = 200;

impl Adapter {
    pub(super) fn clicks<E: From<RequestError> + Send + Sync + 'static>(&self) -> UpdateHandler<E> {
        let adapter = self.clone();
        Update::filter_callback_query()
            .filter_map(|query: CallbackQuery| {
                Some(button_line(query.data.as_deref()?)?.to_owned())
            })
            .endpoint(move |query: CallbackQuery, me: Me, line: String| {
                let adapter = adapter.clone();
                async move { Ok(adapter.click(&query, &me, &line).await?) }
            })
    }

    async fn click(&self, query: &CallbackQuery, me: &Me, line: &str) -> Result<(), RequestError> {
        let receipt = || self.telegram.answer_callback_query(query.id.clone());
        let Some(mut message) = query.regular_message().cloned() else {
            let caller = Caller::in_dm(query.from.id.to_string());
            let view =
                self.bot.view(&query.from.language_code.iter().fold(caller, Caller::with_locale));
            return receipt()
                .text(view.translate("That message is too old; type the command.", &[]))
                .show_alert(true)
                .await
                .map(drop);
        };
        // The click stands as a message from whoever clicked.
        (message.from, message.sender_chat) = (Some(query.from.clone()), None);
        let view = self.view_for(&message).await;
        let (outcome, cause) = tokio::select! {
            ran = self.run_line(&view, line) => ran,
            never = keep_typing(&self.telegram, &message) => match never {},
        };
        let is_refusal =
            outcome.as_ref().is_err_and(|error| error.kind() != ErrorKind::NeedsApproval);
        let reply = outcome.unwrap_or_else(|error| shown(&self.bot, &error));
        // Only whoever clicked sees an alert. Telegram refuses a receipt that comes late.
        let is_short = reply.text().encode_utf16().count() <= MAX_ALERT;
        if is_refusal && is_short && receipt().text(reply.text()).show_alert(true).await.is_ok() {
            return Ok(());
        }
        let _ = receipt().await;
        self.send(me, &message, &reply).await?;
        cause.map_or(Ok(()), |cause| Err(RequestError::Io(std::io::Error::other(cause).into())))
    }

    /// With the cause, if a turn went on and then failed.
    async fn run_line(&self, view: &View, line: &str) -> (Result<Reply, Error>, Option<Error>) {
        #[cfg(feature = "endpoint")]
        if let Some((chat, _)) = self.talking.get()
            && let Some(resumed) = chat.resume(view, line).await.transpose()
        {
            let cause = resumed.as_ref().ok().and_then(|outcome| outcome.error().cloned());
            return (resumed.map(|outcome| self.respelled(&outcome)), cause);
        }
        (view.run(line).await, None)
    }
}
