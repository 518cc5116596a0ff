//! A room that records what it is sent.

use selfknow::{
    Attachment, Audience, Bot, Caller, Chat, Error, Incoming, Message, Reply, Room, Script, Traits,
};
use std::sync::{Arc, Mutex};

#[derive(Clone, Default)]
pub struct Hall {
    pub key: String,
    pub posts: Arc<Mutex<Vec<Reply>>>,
    pub downloads: Arc<Mutex<Vec<String>>>,
}

impl Room for Hall {
    fn key(&self) -> String {
        self.key.clone()
    }

    fn traits(&self) -> Traits {
        Traits::new().with_files().with_replies()
    }

    async fn post(&self, reply: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        let mut posts = self.posts.lock().unwrap();
        posts.push(reply.clone());
        Ok(vec![format!("own{}", posts.len())])
    }

    async fn download(&self, file: &Attachment, _: u64) -> Result<Vec<u8>, Error> {
        self.downloads.lock().unwrap().push(file.name().to_owned());
        Ok(file.url().unwrap().into())
    }
}

impl Hall {
    pub fn texts(&self) -> Vec<String> {
        self.posts.lock().unwrap().iter().map(Reply::text).collect()
    }

    /// Has the message answered, and gives the last post.
    pub fn tell(&self, (bot, chat): (&Bot, &Chat), caller: &Caller, message: Message) -> String {
        let _ = pollster::block_on(chat.handle(
            &bot.view(caller),
            self.clone(),
            Incoming::addressed(message),
        ));
        self.texts().pop().unwrap()
    }
}

pub fn ada() -> Caller {
    Caller::in_guild("ada", "club").with_owner(true)
}

pub fn bob() -> Caller {
    Caller::in_guild("bob", "club")
}

pub fn text(words: &str) -> Message {
    Message::new("Someone", words)
}

pub fn agreeable(times: usize) -> Script {
    (0..times).fold(Script::new(), |script, _| script.says("Yes."))
}

/// The latest request, without its system prompt.
pub fn last(script: &Script) -> String {
    script.requests().pop().unwrap().split_once("\nuser: ").unwrap().1.to_owned()
}
