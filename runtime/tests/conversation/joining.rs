//! A chat as a part of its bot.

use crate::hall::{ada, agreeable, bob, last};
use pollster::block_on;
use selfknow::{Bot, Caller, Chat, Entry, Per, Restriction, Script};
use std::time::Duration;

#[test]
fn the_model_and_the_persona_follow_the_caller_and_the_memory_is_one() {
    let (cheap, dear) = (Script::new().says("Cheap."), Script::new().says("Dear."));
    let for_owner = dear.clone();
    let chat = Chat::new(cheap.clone())
        .with_model_for(move |view| view.caller().is_owner().then(|| for_owner.clone()))
        .with_persona_for(|view| format!("You serve {}.", view.caller().id()));
    let bot = Bot::builder().build().unwrap();
    let answers = [bob(), ada()]
        .map(|caller| block_on(chat.answer(&bot.view(&caller), "Hi")).unwrap().text());
    assert_eq!(answers, ["Cheap.", "Dear."]);
    assert!(
        dear.requests()[0].starts_with("system: You serve ada.") && last(&dear).contains("Cheap.")
    );
}

#[test]
fn a_chat_that_is_made_anew_for_each_message_still_remembers() {
    let (script, view) = (agreeable(2), Bot::builder().build().unwrap().view(&ada()));
    for line in ["I am Ada.", "Who am I?"] {
        block_on(Chat::new(script.clone()).answer(&view, line)).unwrap();
    }
    assert!(last(&script).contains("I am Ada."));
}

#[test]
fn reset_gives_way_to_the_hosts_command_and_takes_no_slash_command_unasked() {
    let own = Entry::command("restart", "Start the game anew.")
        .with_aliases(["reset"])
        .with_handler(async |_| "New game.");
    let bot = Bot::builder().chat(Chat::new(Script::new())).entry(own).build().unwrap();
    assert_eq!(block_on(bot.view(&ada()).run("/reset")).unwrap().text(), "New game.");

    let (bot, chat) = (Bot::builder().build().unwrap(), Chat::new(Script::new()));
    let done = block_on(chat.answer(&bot.view(&Caller::in_dm("ada")), "/RESET")).unwrap();
    assert_eq!(done.text(), "I have forgotten this conversation.");
    let is_in_menu = || selfknow::discord::commands(&bot).unwrap().to_string().contains("reset");
    assert!(!is_in_menu());
    bot.set_chat(chat).unwrap();
    assert!(is_in_menu() && bot.check().is_ok());
}

#[test]
fn a_guard_that_could_not_hold_stops_the_build_or_else_each_message() {
    let never = Restriction::cooldown(0, Duration::from_secs(1), Per::Person);
    let chat = || Chat::new(agreeable(1));
    for (chat, mend) in [
        (chat().with_restriction(Restriction::confirm()), "confirm_tools"),
        (chat().with_restriction(never), "allow at least one"),
        (chat().with_memory_time(Duration::MAX), "366 days"),
    ] {
        let problems = Bot::builder().chat(chat.clone()).build().unwrap_err().to_string();
        assert!(problems.contains("joining.rs") && problems.contains(mend), "{problems}");
        let view = Bot::builder().build().unwrap().view(&ada());
        assert!(block_on(chat.answer(&view, "Hi")).unwrap_err().to_string().contains(mend));
    }
}
