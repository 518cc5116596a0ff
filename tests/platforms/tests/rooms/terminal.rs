//! The demo's screen, which writes to the test in place of standard output.

use crate::screen::{Open, Screen};
use crate::stage::{Post, Stage, Who, soon};
use selfknow::{Bot, Builder, Caller, Chat, Incoming, Message, Permissions};
use std::io::Write;
use std::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

pub struct Terminal {
    bot: Bot,
    sender: UnboundedSender<Post>,
    posts: UnboundedReceiver<Post>,
}

struct Out(Vec<u8>, UnboundedSender<Post>);

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Drop for Out {
    fn drop(&mut self) {
        let text = String::from_utf8(std::mem::take(&mut self.0)).unwrap();
        if !text.is_empty() {
            self.1.send(Post { text: text.trim_end().to_owned(), ..Post::default() }).ok();
        }
    }
}

impl Terminal {
    fn send(&self, who: Who, incoming: Incoming) {
        let rights =
            if who == Who::Ada { Permissions::MANAGE_MESSAGES } else { Permissions::default() };
        let view =
            self.bot.view(&Caller::in_guild(format!("{who:?}"), "home").with_permissions(rights));
        let (out, sender) = (Box::new(Out(Vec::new(), self.sender.clone())), self.sender.clone());
        let screen = Screen {
            key: "terminal".to_owned(),
            out: Mutex::new(out),
            save_to: None,
            open: Mutex::default(),
            draft: Mutex::default(),
        };
        tokio::spawn(async move {
            let _ = view.handle(&screen, incoming).await;
            screen.end_line().unwrap();
            drop(screen.out);
            let (text, buttons) = match screen.open.into_inner().unwrap() {
                Some(Open::Question(text, buttons)) => (text, buttons),
                Some(Open::Error(text)) => (text, Vec::new()),
                None => return,
            };
            let buttons = buttons.iter().map(|it| it.command().unwrap().to_owned()).collect();
            sender.send(Post { text, buttons, ..Post::default() }).ok();
        });
    }
}

impl Stage for Terminal {
    async fn start(builder: Builder, chat: Chat) -> Self {
        let (sender, posts) = unbounded_channel();
        Self { bot: builder.chat(chat).build().unwrap(), sender, posts }
    }

    async fn say(&mut self, who: Who, text: &str) {
        self.send(who, Incoming::addressed(Message::new("you", text)));
    }

    async fn command(&mut self, who: Who, name: &str) {
        self.send(
            who,
            Incoming::command(Message::new("you", format!("/{name}")), format!("/{name}")),
        );
    }

    async fn click(&mut self, who: Who, on: &Post, button: usize) {
        self.send(who, Incoming::clicked(&on.buttons[button]));
    }

    async fn next(&mut self) -> Post {
        soon(&mut self.posts).await
    }
}
