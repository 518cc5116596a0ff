//! The bot, an operator and a member, on a real IRC server on loopback.

use futures_util::StreamExt;
use irc::client::ClientStream;
use irc::client::prelude::{Client, Command, Config, Message};
use std::process::{Child, Stdio};
use std::time::Duration;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn start(program: &str, arguments: &[&str]) -> Running {
    let started = std::process::Command::new(program).args(arguments).stdout(Stdio::null()).spawn();
    Running(started.unwrap())
}

struct Person(Client, ClientStream);

impl Person {
    async fn join(nick: &str, port: u16) -> Self {
        let config = Config {
            nickname: Some(nick.to_owned()),
            server: Some("127.0.0.1".to_owned()),
            port: Some(port),
            channels: vec!["#club".to_owned()],
            ..Config::default()
        };
        // The server may still be starting.
        for _ in 0..600 {
            if let Ok(mut client) = Client::from_config(config.clone()).await {
                client.identify().unwrap();
                let stream = client.stream().unwrap();
                let mut person = Self(client, stream);
                person.sees_join(nick).await;
                return person;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("the server never listened");
    }

    async fn next_from(&mut self, nick: &str) -> Message {
        loop {
            let next = tokio::time::timeout(Duration::from_secs(60), self.1.next()).await;
            let message = next.expect("nothing came").unwrap().unwrap();
            if message.source_nickname() == Some(nick) {
                return message;
            }
        }
    }

    async fn sees_join(&mut self, nick: &str) {
        while !matches!(self.next_from(nick).await.command, Command::JOIN(..)) {}
    }

    /// The bot's next line, as "target: text".
    async fn hears(&mut self) -> String {
        match self.next_from("selfknow").await.command {
            Command::NOTICE(target, text) => format!("{target}: {text}"),
            other => panic!("{other:?}"),
        }
    }

    async fn asks(&mut self, target: &str, text: &str) -> String {
        self.0.send_privmsg(target, text).unwrap();
        self.hears().await
    }
}

#[tokio::test]
#[ignore = "needs ngircd"]
async fn people_use_the_bot_through_a_real_server() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings = format!(
        "[Global]\nName = irc.test\nInfo = Test\nListen = 127.0.0.1\nPorts = {port}\nMotdPhrase = Hello\n\
         [Limits]\nMaxPenaltyTime = 0\n[Options]\nDNS = no\nIdent = no\nPAM = no\n"
    );
    std::fs::write(&file, settings).unwrap();
    let _server = start("ngircd", &["--nodaemon", "--config", file.path().to_str().unwrap()]);

    // Whoever joins a channel first is its operator.
    let mut ada = Person::join("ada", port).await;
    let _bot = start(env!("CARGO_BIN_EXE_irc-bot"), &["127.0.0.1", &port.to_string(), "#club"]);
    ada.sees_join("selfknow").await;
    assert_eq!(ada.asks("#club", "!motto set Be \x01kind to all").await, "#club: Changed.");

    let mut bob = Person::join("bob", port).await;
    bob.0.send_privmsg("#club", "!another-bots-command").unwrap();
    assert_eq!(bob.asks("#club", "!motto show").await, "#club: Be  kind to all");
    let refusal = "`!motto set` is not available: needs the Manage Channels permission.";
    assert_eq!(bob.asks("#club", "!motto set Mine").await, format!("bob: {refusal}"));
    assert_eq!(bob.asks("selfknow", "!private 10.0.0.1").await, "bob: 10.0.0.1 is private.");
    assert!(bob.asks("selfknow", "!privat").await.ends_with("did you mean `!private`?"));
    assert!(bob.asks("selfknow", "!private 10.0").await.contains("invalid IPv4 address"));
    assert_eq!(bob.hears().await, "bob: Usage: `!private <address>`");

    assert_eq!(bob.asks("#club", "!help change the motto").await, "bob: ## Commands");
    bob.hears().await;
    let line = bob.hears().await;
    assert!(line.contains("`!motto set <text>`") && line.contains("unavailable: needs"), "{line}");
}
