//! The IRC example's adapter, on the real ngIRCd.

use crate::irc_server::{Person, ngircd};
use crate::stage::{Post, Stage, Who, soon};
use irc::client::prelude::{Client, Config, Sender};
use selfknow::{Builder, Chat};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

pub struct Irc {
    /// Bob's and Ada's.
    senders: [Sender; 2],
    /// The bot's lines, as "target: text".
    lines: UnboundedReceiver<String>,
    _server: Box<dyn Send>,
}

impl Irc {
    fn write(&self, who: Who, text: &str) {
        self.senders[who as usize - 1].send_privmsg("#club", text).unwrap();
    }
}

impl Stage for Irc {
    async fn start(builder: Builder, chat: Chat) -> Self {
        let (port, server) = ngircd();
        // Whoever joins a channel first is its operator.
        let (mut ada, mut bob) = (Person::join("ada", port).await, Person::join("bob", port).await);
        let config = Config {
            nickname: Some("selfknow".to_owned()),
            server: Some("127.0.0.1".to_owned()),
            port: Some(port),
            channels: vec!["#club".to_owned()],
            ..Config::default()
        };
        let client = Client::from_config(config).await.unwrap();
        client.identify().unwrap();
        tokio::spawn(crate::irc_adapter::serve(client, builder.chat(chat).build().unwrap()));
        ada.sees_join("selfknow").await;
        bob.sees_join("selfknow").await;

        let ((heard, lines), senders) = (unbounded_channel(), [bob.0.sender(), ada.0.sender()]);
        for (mut person, reports) in [(ada, ""), (bob, "bob: ")] {
            let heard = heard.clone();
            tokio::spawn(async move {
                loop {
                    let line = person.hears().await;
                    if line.starts_with(reports) {
                        heard.send(line).ok();
                    }
                }
            });
        }
        Self { senders, lines, _server: Box::new(server) }
    }

    async fn say(&mut self, who: Who, text: &str) {
        self.write(who, &format!("selfknow: {text}"));
    }

    async fn command(&mut self, who: Who, name: &str) {
        self.write(who, &format!("!{name}"));
    }

    async fn click(&mut self, who: Who, on: &Post, button: usize) {
        self.write(who, &on.buttons[button]);
    }

    async fn next(&mut self) -> Post {
        let line = soon(&mut self.lines).await;
        let (target, text) = line.split_once(": ").unwrap();
        let mut post =
            Post { text: text.to_owned(), is_public: target == "#club", ..Post::default() };
        if text.starts_with("Approve: ") {
            let lines = [line.clone(), soon(&mut self.lines).await];
            post.buttons =
                lines.iter().map(|it| it.split('`').nth(1).unwrap().to_owned()).collect();
        }
        post
    }
}
