//! Hands messages to serenity. They go through its builders, since only those number the uploads.

use crate::base::attachment::Attachment;
use crate::base::reply::Reply;
use crate::export::discord::Response;
use crate::export::discord::response::{Route, contents};
use serde_json::Value;
use serenity::all::{
    CacheHttp, CommandInteraction, CreateAllowedMentions, CreateAttachment,
    CreateInteractionResponse, CreateInteractionResponseFollowup, CreateInteractionResponseMessage,
    CreateMessage, EditInteractionResponse, Http, Message, MessageReference,
};

/// Answers a message in its channel, split and with pings as for a
/// [command](crate::discord::Interaction::respond). An empty reply sends nothing, and nothing
/// sent this way is ephemeral.
pub async fn reply(discord: impl CacheHttp, to: &Message, reply: &Reply) -> serenity::Result<()> {
    let mut reference = Some(MessageReference::from(to).fail_if_not_exists(false));
    for (content, files) in contents(reply) {
        let message = CreateMessage::new()
            .content(content)
            .files(uploads(&files))
            .allowed_mentions(mentions(reply.allows_pings()));
        let message = reference.take().into_iter().fold(message, CreateMessage::reference_message);
        to.channel_id.send_message(discord.http(), message).await?;
    }
    Ok(())
}

pub(super) async fn send(
    http: &Http,
    to: &CommandInteraction,
    response: Response,
) -> serenity::Result<()> {
    if http.application_id().is_none() {
        http.set_application_id(to.application_id);
    }
    let body = response.body();
    let message = body.get("data").unwrap_or(body);
    let Some(content) = message["content"].as_str() else {
        return http.create_interaction_response(to.id, &to.token, body, Vec::new()).await;
    };
    let (ephemeral, files) = (message.get("flags").is_some(), uploads(response.files()));
    let mentions = mentions(message["allowed_mentions"]["parse"] != Value::Array(Vec::new()));
    match response.route {
        Route::Callback => {
            let message = CreateInteractionResponseMessage::new().content(content).files(files);
            let message = message.allowed_mentions(mentions).ephemeral(ephemeral);
            to.create_response(http, CreateInteractionResponse::Message(message)).await
        }
        Route::EditOriginal => {
            let edit = EditInteractionResponse::new().content(content).allowed_mentions(mentions);
            let edit = files.into_iter().fold(edit, EditInteractionResponse::new_attachment);
            to.edit_response(http, edit).await.map(drop)
        }
        Route::FollowUp => {
            let message = CreateInteractionResponseFollowup::new().content(content).files(files);
            let message = message.allowed_mentions(mentions).ephemeral(ephemeral);
            to.create_followup(http, message).await.map(drop)
        }
    }
}

fn mentions(pings: bool) -> CreateAllowedMentions {
    CreateAllowedMentions::new().all_users(pings).all_roles(pings)
}

fn uploads(files: &[Attachment]) -> Vec<CreateAttachment> {
    files.iter().map(|file| CreateAttachment::bytes(file.bytes(), file.name())).collect()
}
