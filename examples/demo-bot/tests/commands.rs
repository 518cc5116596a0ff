//! The `commands` subcommand.

use serde_json::{Value, json};
use std::process::{Command, Output};

fn commands(format: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_demo-bot"));
    command.args(["commands", "--format", format]).output().unwrap()
}

fn body(format: &str) -> Value {
    serde_json::from_slice(&commands(format).stdout).unwrap()
}

#[test]
fn each_platform_gets_its_own_form_of_a_subcommand() {
    let discord = body("discord");
    let memory = discord.as_array().unwrap().iter().find(|command| command["name"] == "memory");
    let options = memory.unwrap()["options"].as_array().unwrap();
    let show = options.iter().find(|option| option["name"] == "show").unwrap();

    let item = json!({ "command": "memory_show", "description": show["description"] });
    assert!(body("Telegram")["commands"].as_array().unwrap().contains(&item));
}

#[test]
fn an_unknown_platform_is_a_mistake_in_the_arguments() {
    let output = commands("matrix");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8(output.stderr).unwrap().contains("discord, telegram, slack"));
}

#[test]
fn slacks_manifest_has_all_commands_under_one() {
    let manifest: serde_json::Value = serde_json::from_slice(&commands("Slack").stdout).unwrap();
    let registered = manifest["features"]["slash_commands"].as_array().unwrap();
    assert_eq!((registered.len(), &registered[0]["command"]), (1, &"/dj".into()));
    assert_eq!(manifest["display_information"]["name"], "demo-bot");
}
