//! A small bot on IRC: `cargo run -p irc-bot -- HOST PORT '#channel'`. It connects without TLS.
//! With `LLM_URL`, `LLM_MODEL` and perhaps `LLM_KEY` set, it also talks, and remembers in `bot.redb`.

mod adapter;

use irc::client::prelude::{Client, Config};
use selfknow::{Bot, Chat, Endpoint, Error, Provider, RedbStore, command};
use std::env::var;
use std::net::Ipv4Addr;
use std::sync::Mutex;

#[derive(Default)]
struct Motto(Mutex<Option<String>>);

/// Show the motto.
#[command(name = "motto show", tool, read_only)]
fn show(motto: &Motto) -> Result<String, Error> {
    let motto = motto.0.lock().map_err(Error::failed)?.clone();
    motto.ok_or_else(|| Error::failed("There is no motto yet."))
}

/// Change the motto.
#[command(name = "motto set", tool, destructive, requires(MANAGE_CHANNELS))]
fn set(
    motto: &Motto,
    /// What it says.
    text: String,
) -> Result<&'static str, Error> {
    *motto.0.lock().map_err(Error::failed)? = Some(text);
    Ok("Changed.")
}

/// Say whether an address is for private networks.
#[command]
fn private(
    /// An IPv4 address.
    #[parse]
    address: Ipv4Addr,
) -> String {
    format!("{address} is {}.", if address.is_private() { "private" } else { "not private" })
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [host, port, channel] =
        <[String; 3]>::try_from(arguments).map_err(|_| "give HOST PORT '#channel'")?;
    let mut builder =
        Bot::builder().include(selfknow::module!()).state(Motto::default()).platforms([]);
    if let Ok(url) = var("LLM_URL") {
        let model = var("LLM_MODEL").map_err(|_| "set LLM_MODEL")?;
        let endpoint = Endpoint::new(Provider::OpenAiChat, url, model)
            .with_key(var("LLM_KEY").unwrap_or_default());
        endpoint.check()?;
        let chat =
            Chat::new(endpoint).with_persona("You are a bot on IRC. Answer in one short line.");
        builder = builder.chat(chat).store(RedbStore::open("bot.redb")?);
    }
    let bot = builder.build()?;
    bot.check()?;

    let config = Config {
        nickname: Some("selfknow".to_owned()),
        server: Some(host),
        port: Some(port.parse()?),
        channels: vec![channel],
        ..Config::default()
    };
    let client = Client::from_config(config).await?;
    client.identify()?;
    Ok(adapter::serve(client, bot).await?)
}
