//! Hands the responses to an interaction to serenity.

use super::content::Content;
use super::send::refusal_code;
use selfknow::Reply;
use selfknow::discord::Response;
use serenity::all::{
    Builder, CreateInteractionResponse, CreateInteractionResponseFollowup,
    CreateInteractionResponseMessage, EditInteractionResponse, Http, Interaction, MessageId,
};

/// Discord's number for a first response that is a message.
const MESSAGE: u8 = 4;

/// Sends the responses that `word` makes of a reply, and gives the IDs of the follow-ups. Embeds and
/// buttons that Discord refuses become text.
pub(super) async fn send_reply(
    http: &Http,
    to: &Interaction,
    reply: &Reply,
    word: impl Fn(&Reply) -> Vec<Response>,
) -> serenity::Result<Vec<String>> {
    let (mut responses, mut posted, mut at) = (word(reply), Vec::new(), 0);
    let mut is_rich = !reply.embeds().is_empty() || !reply.buttons().is_empty();
    while let Some(response) = responses.get(at) {
        match send(http, to, response).await {
            Ok(id) => {
                posted.extend(id.map(|id| id.to_string()));
                at += 1;
            }
            // They stand on the last page, so the pages before it are the same without them.
            Err(error) if refusal_code(&error).is_some() && std::mem::take(&mut is_rich) => {
                responses = word(&reply.to_plain());
                at = at.min(responses.len().saturating_sub(1));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(posted)
}

pub(super) async fn send(
    http: &Http,
    to: &Interaction,
    response: &Response,
) -> serenity::Result<Option<MessageId>> {
    if http.application_id().is_none() {
        http.set_application_id(to.application_id());
    }
    let (body, id, token) = (response.body(), to.id(), to.token());
    let message = body.get("data").unwrap_or(body);
    if body.get("type").is_some_and(|it| it != MESSAGE) {
        return http.create_interaction_response(id, token, body, Vec::new()).await.map(|()| None);
    }
    let it = Content::read(message, response.files())?;
    // Only a callback wraps its message.
    match (body.get("data"), response.method()) {
        (Some(_), _) => {
            let message = CreateInteractionResponseMessage::new().content(it.text).files(it.files);
            let message = message.embeds(it.embeds).components(it.rows);
            let message = message.allowed_mentions(it.mentions).ephemeral(it.is_ephemeral);
            CreateInteractionResponse::Message(message)
                .execute(http, (id, token))
                .await
                .map(|()| None)
        }
        (None, "PATCH") => {
            let edit =
                EditInteractionResponse::new().content(it.text).allowed_mentions(it.mentions);
            let edit = it.files.into_iter().fold(edit, EditInteractionResponse::new_attachment);
            edit.embeds(it.embeds).components(it.rows).execute(http, token).await.map(|_| None)
        }
        (None, _) => {
            let message = CreateInteractionResponseFollowup::new().content(it.text).files(it.files);
            let message = message.embeds(it.embeds).components(it.rows);
            let message = message.allowed_mentions(it.mentions).ephemeral(it.is_ephemeral);
            message.execute(http, (None, token)).await.map(|sent| Some(sent.id))
        }
    }
}
