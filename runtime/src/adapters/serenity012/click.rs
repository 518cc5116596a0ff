//! The room of a click on Approve or Decline, in which the bot speaks through the interaction.

use super::failed;
use super::respond::{send, send_reply};
use super::send::{post, traits};
use selfknow::discord::{Interaction, UPLOAD_LIMIT, room_key};
use selfknow::{Audience, Error, Reply, Room, Traits};
use serenity::all::{ComponentInteraction, Http, Interaction as Incoming};
use std::sync::atomic::{AtomicBool, Ordering};

pub(super) struct Click<'a> {
    pub(super) http: &'a Http,
    pub(super) incoming: &'a Incoming,
    pub(super) click: &'a ComponentInteraction,
    pub(super) interaction: &'a Interaction,
    pub(super) has_responded: AtomicBool,
}

impl Room for Click<'_> {
    fn key(&self) -> String {
        room_key(self.click.channel_id)
    }

    fn traits(&self) -> Traits {
        traits().with_private_replies()
    }

    async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        let reply =
            if to == Audience::Everyone { reply.clone() } else { reply.clone().ephemeral() };
        let has_responded = self.has_responded.swap(true, Ordering::Relaxed);
        let word = |reply: &Reply| match has_responded {
            true => self.interaction.follow_up(reply),
            false => self.interaction.respond(Ok(reply.clone())),
        };
        match send_reply(self.http, self.incoming, &reply, word).await {
            // An interaction lasts 15 minutes, and a turn may take longer.
            Err(_) if to == Audience::Everyone => {
                post(self.http, self.click.channel_id, None, UPLOAD_LIMIT, &[], &reply).await
            }
            sent => sent,
        }
        .map_err(failed)
    }

    async fn edit(&self, posted: &[String], reply: &Reply) -> Result<Vec<String>, Error> {
        post(self.http, self.click.channel_id, None, UPLOAD_LIMIT, posted, reply)
            .await
            .map_err(failed)
    }

    async fn show_typing(&self) {
        // The answer matters, and this does not.
        let _ = self.click.channel_id.broadcast_typing(self.http).await;
    }

    async fn close_question(&self, answer: &str) -> Result<(), Error> {
        let response = self.interaction.close_question(&self.click.message.content, answer);
        send(self.http, self.incoming, &response).await.map_err(failed)?;
        self.has_responded.store(true, Ordering::Relaxed);
        Ok(())
    }
}
