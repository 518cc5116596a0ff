//! Answers a click on a button.

use super::handler::Adapter;
use super::room::as_request_error;
use selfknow::telegram::button_line;
use selfknow::{Caller, Confirmation, Incoming};
use teloxide::RequestError;
use teloxide::dispatching::{UpdateFilterExt, UpdateHandler};
use teloxide::payloads::AnswerCallbackQuerySetters;
use teloxide::prelude::Requester;
use teloxide::types::{CallbackQuery, Me, Update};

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
        let Some(mut message) = query.regular_message().cloned() else {
            let caller = Caller::in_dm(query.from.id.to_string()).on_platform();
            let view =
                self.bot.view(&query.from.language_code.iter().fold(caller, Caller::with_locale));
            let alert = view.translate("That message is too old; type the command.", &[]);
            let receipt = self.telegram.answer_callback_query(query.id.clone());
            return receipt.text(alert).show_alert(true).await.map(drop);
        };
        // The click stands as a message from whoever clicked.
        (message.from, message.sender_chat) = (Some(query.from.clone()), None);
        let room = self.room(me, &message).clicked(query.id.clone());
        let handling = self.view_for(&message).await.handle(room.clone(), Incoming::clicked(line));
        if Confirmation::is_answer(line) {
            self.spawn(handling);
            return Ok(());
        }
        let handled = handling.await;
        room.acknowledge(None).await;
        handled.map(drop).map_err(as_request_error)
    }
}
