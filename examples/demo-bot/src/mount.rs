//! A flag that gives the bot the tools of other MCP servers.

use selfknow::rmcp3::Mount;
use selfknow::{Bot, Error};
use std::process::Command;

#[derive(clap::Args)]
#[group(id = "MountFlags")]
pub struct Flags {
    /// An MCP server to start, whose tools become the group NAME: files="mcp-server-filesystem DIR"
    #[arg(long, value_name = "NAME=COMMAND", global = true, value_parser = server)]
    mount: Vec<(String, Vec<String>)>,
}

fn server(text: &str) -> Result<(String, Vec<String>), &'static str> {
    let (name, line) =
        text.split_once('=').ok_or("write the group's name, `=`, and the command")?;
    let words = shlex::split(line).ok_or("a quote in the command is never closed")?;
    if words.is_empty() {
        Err("there is no command after `=`")
    } else {
        Ok((name.to_owned(), words))
    }
}

impl Flags {
    pub async fn join(&self, bot: &Bot) -> Result<(), Error> {
        for (name, words) in &self.mount {
            let mut command = Command::new(&words[0]);
            command.args(&words[1..]);
            Mount::program(bot, name, &format!("{name}_"), command).await.status()?;
        }
        Ok(())
    }
}
