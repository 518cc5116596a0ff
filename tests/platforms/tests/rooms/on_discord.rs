//! What is particular to Discord, whose history is the truth about messages.

use crate::stage::Who::{Ada, Bob};
use crate::stage::{Model, Stage};
use selfknow::{Button, Chat, Entry, Reply, Script};
use serde_json::json;

type Discord = crate::discord::Discord<false>;

#[tokio::test]
async fn edits_and_deletions_count_and_calls_are_added() {
    let model =
        Model::new(Script::new().calls("remind", "{}").says("A rude answer.").says("At 8."));
    let mut discord: Discord = model.on().await;
    discord.write(Bob, "Dinner is at 6.", json!({}));
    discord.write(Bob, "Something to regret.", json!({}));
    discord.ask(Ada, "Remind me.").await;
    {
        let messages = &mut discord.server.lock().unwrap().messages;
        messages[0]["content"] = "Dinner is at 8.".into();
        messages
            .retain(|it| !it.to_string().contains("regret") && !it.to_string().contains("rude"));
    }
    discord.ask(Ada, "When?").await;
    let request = model.last();
    assert!(
        request.contains("Dinner is at 8.") && request.contains("tool: Reminder R-7"),
        "{request}"
    );
    assert!(["at 6", "regret", "rude"].iter().all(|it| !request.contains(it)), "{request}");
}

#[tokio::test]
async fn a_reset_outlasts_a_restart_that_loses_the_memory() {
    let model = Model::new(Script::new().says("Hello.").says("No idea."));
    let mut before: Discord = model.on().await;
    before.ask(Ada, "My word is swordfish.").await;
    before.write(Ada, "/reset", json!({}));
    assert_eq!(before.next().await.text, "I have forgotten this conversation.");

    let mut after: Discord = model.on().await;
    let mut history = before.server.lock().unwrap().messages.clone();
    history.iter_mut().zip(1..).for_each(|(message, id)| message["id"] = id.to_string().into());
    after.server.lock().unwrap().messages = history;
    after.write(Bob, "Anyone there?", json!({}));
    after.ask(Ada, "What is it?").await;
    assert!(model.last().contains("Anyone there?") && !model.last().contains("swordfish"));
}

#[tokio::test]
async fn a_reply_with_its_ping_off_is_answered_and_an_old_text_is_read_whole() {
    let model = Model::new(Script::new().says("Yes.").says("It ends well."));
    let mut discord: Discord = model.on().await;
    let long = |discord: &Discord, author, end| {
        discord.server.lock().unwrap().message(author, &format!("{}{end}", "word ".repeat(100)))
    };
    let (own, post) = (long(&discord, 9, "Own end."), long(&discord, 1, "The post's end."));
    discord.write(Ada, "Really?", json!({ "type": 19, "referenced_message": own }));
    assert_eq!(discord.next().await.text, "Yes.");
    assert!(model.last().contains("Own end."));

    discord.write(Bob, "", json!({ "type": 21, "referenced_message": post }));
    discord.ask(Ada, "How does it end?").await;
    assert!(model.last().contains("The post's end."));
}

#[tokio::test]
async fn reset_is_in_the_menu_of_direct_messages_too() {
    let discord: Discord = Model::new(Script::new()).on().await;
    let reset =
        discord.registered.as_array().unwrap().iter().find(|it| it["name"] == "reset").unwrap();
    assert_eq!(
        (&reset["contexts"], &reset["default_member_permissions"]),
        (&json!([0, 1]), &json!("8192"))
    );
}

#[tokio::test]
async fn a_link_that_is_refused_does_not_cost_a_commands_answer() {
    let reply = Reply::new("Here.").with_button(Button::link("Open", "http://localhost:8080/"));
    let panel = Entry::command("panel", "Link to the panel.")
        .with_handler(move |_| std::future::ready(reply.clone()));
    let builder = Model::new(Script::new()).builder().entry(panel);
    let mut discord = Discord::start(builder, Chat::new(Script::new())).await;
    assert_eq!(discord.run(Bob, "panel").await, "Here.\nOpen: http://localhost:8080/");
}

#[tokio::test]
async fn a_message_that_has_waited_is_read_with_what_came_before_it() {
    for chatter in [5, 30] {
        let model = Model::new(Script::new().says("Hello.").says("At 6."));
        let mut discord: Discord = model.on().await;
        model.hold(true);
        discord.say(Bob, "Dinner is at 6.").await;
        model.is_asked().await;
        (0..17).for_each(|_| discord.write(Bob, "Earlier.", json!({})));
        discord.say(Ada, "When?").await;
        (0..chatter).for_each(|_| discord.write(Bob, "Later.", json!({})));
        model.hold(false);
        assert_eq!([discord.next().await.text, discord.next().await.text], ["Hello.", "At 6."]);
        let request = model.last();
        assert!(request.contains("Dinner is at 6.") && !request.contains("Later."), "{request}");
    }
}
