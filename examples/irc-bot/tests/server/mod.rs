//! A real IRC server on loopback, and people on it.

use futures_util::StreamExt;
use irc::client::ClientStream;
use irc::client::prelude::{Client, Command, Config, Message};
use std::process::{Child, Stdio};
use std::time::Duration;

pub struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn start(program: &str, arguments: &[&str]) -> Running {
    let started = std::process::Command::new(program)
        .args(arguments)
        .env_remove("LLM_URL")
        .stdout(Stdio::null())
        .spawn();
    Running(started.unwrap())
}

pub struct Person(pub Client, ClientStream);

impl Person {
    pub async fn join(nick: &str, port: u16) -> Self {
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

    pub async fn sees_join(&mut self, nick: &str) {
        while !matches!(self.next_from(nick).await.command, Command::JOIN(..)) {}
    }

    /// The bot's next line, as "target: text".
    pub async fn hears(&mut self) -> String {
        match self.next_from("selfknow").await.command {
            Command::NOTICE(target, text) => format!("{target}: {text}"),
            other => panic!("{other:?}"),
        }
    }
}

/// Its port, and what keeps it running.
pub fn ngircd() -> (u16, impl Send) {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings = format!(
        "[Global]\nName = irc.test\nInfo = Test\nListen = 127.0.0.1\nPorts = {port}\nMotdPhrase = Hello\n\
         [Limits]\nMaxPenaltyTime = 0\n[Options]\nDNS = no\nIdent = no\nPAM = no\n"
    );
    std::fs::write(&file, settings).unwrap();
    let server = start("ngircd", &["--nodaemon", "--config", file.path().to_str().unwrap()]);
    (port, (server, file))
}
