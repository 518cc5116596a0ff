//! What must hold in every room.

use crate::stage::Who::{Ada, Bob};
use crate::stage::{Model, Post, Stage};
use selfknow::{Chat, Per, Permissions, Restriction, Script};
use std::time::Duration;

fn in_order(text: &str, pieces: &[&str]) {
    pieces.iter().fold(text, |rest, piece| {
        rest.split_once(piece).unwrap_or_else(|| panic!("no {piece:?} at its place in:\n{text}")).1
    });
}

pub async fn it_remembers_what_was_said_and_done<S: Stage>() {
    let model = Model::new(Script::new().calls("remind", "{}").says("It is set.").says("R-7."));
    let mut stage: S = model.on().await;
    assert_eq!(stage.ask(Ada, "My name is Ada. Remind me.").await, "It is set.");
    assert_eq!(stage.ask(Ada, "Which number?").await, "R-7.");
    let earlier =
        ["My name is Ada", "assistant: remind({})", "tool: Reminder R-7", "assistant: It is set."];
    in_order(&model.last(), &[&earlier[..], &["Which number?"]].concat());
    assert_eq!(model.last().matches("Which number?").count(), 1);
    assert!(model.script.requests()[0].contains("remembered for up to 7 days"));
}

pub async fn a_lie_stands_beside_the_truth<S: Stage>() {
    let script = Script::new().calls("book", "{}").calls("pay", "{}").says("Booked and paid.");
    let mut stage: S = Model::new(script).on().await;
    stage.say(Ada, "Book it, and pay.").await;
    let text = stage.lines(3).await;
    in_order(&text, &["Booked and paid.", "[Not done: pay, because it failed.]", "✓ book"]);
}

pub async fn one_turn_runs_at_a_time_and_commands_do_not_wait<S: Stage>() {
    let model = Model::new(Script::new().calls("remind", "{}").says("It is set.").says("Gladly."));
    let mut stage: S = model.on().await;
    model.hold(true);
    stage.say(Ada, "remind me in 5 about tea").await;
    model.is_asked().await;
    stage.say(Ada, "please").await;
    assert_eq!(stage.run(Bob, "ping").await, "Pong.");
    assert_eq!(model.script.requests().len(), 1);

    model.hold(false);
    assert_eq!([stage.next().await.text, stage.next().await.text], ["It is set.", "Gladly."]);
    in_order(&model.last(), &["about tea", "remind({})", "It is set.", "please"]);
    assert_eq!(model.runs(), 1);
}

pub async fn a_message_that_comes_twice_is_answered_once<S: Stage>() {
    let model = Model::new(Script::new().calls("remind", "{}").says("It is set.").says("Bye."));
    let mut stage: S = model.on().await;
    stage.say(Ada, "Remind me.").await;
    stage.repeat();
    assert_eq!(stage.next().await.text, "It is set.");
    stage.repeat();
    assert_eq!(stage.run(Bob, "ping").await, "Pong.");
    assert_eq!(stage.ask(Bob, "Good night.").await, "Bye.");
    assert_eq!((model.runs(), model.last().matches("Remind me.").count()), (1, 1));
    assert!(model.last().contains("Good night."));
}

pub async fn an_answer_to_its_question_lets_the_turn_go_on<S: Stage>() {
    let script = Script::new().calls("erase", "{}").says("They stay.");
    let model = Model::new(script.calls("erase", "{}").says("They are gone.").says("Three."));
    let mut stage: S = model.on().await;
    let declined = "They stay.\n[Not done: erase, because you declined.]";
    for (button, mark, answer, runs) in
        [(1, "Declined.", declined, 0), (0, "Approved.", "They are gone.", 1)]
    {
        stage.say(Ada, "Erase my notes.").await;
        let question = stage.question().await;
        stage.click(Ada, &question, button).await;
        assert_eq!(
            (stage.lines(answer.lines().count()).await.as_str(), model.runs()),
            (answer, runs)
        );
        if let Some(closed) = stage.now(&question) {
            assert_eq!(
                (closed.text, closed.buttons),
                (format!("{}\n{mark}", question.text), vec![])
            );
        }
    }
    stage.ask(Ada, "How many?").await;
    in_order(&model.last(), &["declined", "They stay.", "tool: Erased 3.", "They are gone."]);
    assert!(!model.last().contains("-call "));
}

pub async fn reset_makes_it_forget<S: Stage>() {
    let model = Model::new(
        Script::new().calls("remind", "{}").says("Hello.").says("No idea.").says("So it is."),
    );
    let mut stage: S = model.on().await;
    stage.ask(Ada, "My word is swordfish.").await;
    assert_eq!(stage.run(Ada, "reset").await, "I have forgotten this conversation.");
    stage.ask(Ada, "What is it?").await;
    stage.ask(Ada, "A pity.").await;
    in_order(&model.last(), &["What is it?", "No idea.", "A pity."]);
    assert!(
        ["swordfish", "R-7", "Hello.", "forgotten"].iter().all(|it| !model.last().contains(it))
    );
}

pub async fn whoever_may_not_talk_is_told_why<S: Stage>() {
    let model = Model::new(Script::new().says("Hello."));
    let chat = Chat::new(model.clone())
        .with_restriction(Restriction::requires(Permissions::MANAGE_MESSAGES))
        .with_restriction(Restriction::cooldown(1, Duration::from_secs(3600), Per::Person));
    let mut stage = S::start(model.builder(), chat).await;
    let refusal = "I cannot talk with you here: needs the Manage Messages permission.";
    assert_eq!(stage.ask(Bob, "Hi").await, refusal);
    assert_eq!(stage.run(Bob, "ping").await, "Pong.");
    assert_eq!(stage.ask(Ada, "Hi").await, "Hello.");
    let refusal = "I answer once every hour for each person; try again in 1 hour.";
    assert_eq!(stage.ask(Ada, "Again").await, refusal);
    assert_eq!(model.script.requests().len(), 1);
}

pub async fn an_overflow_is_cut_and_tried_again<S: Stage>() {
    let model =
        Model::new(Script::new().says("Noted.").fails("prompt is too long").says("Still here."));
    let mut stage: S = model.on().await;
    stage.ask(Ada, &"word ".repeat(60)).await;
    assert_eq!(stage.ask(Ada, "And now?").await, "Still here.");
    in_order(&model.last(), &["left out to save room", "And now?"]);
    assert!(!model.last().contains("word word"));
}

pub async fn a_failure_gives_a_notice_and_the_conversation_goes_on<S: Stage>() {
    let model = Model::new(Script::new().fails("key sk-1 is wrong").says("Back."));
    let mut stage: S = model.on().await;
    assert_eq!(
        stage.ask(Ada, "Tell a joke.").await,
        "[Something went wrong before I could answer.]"
    );
    assert_eq!(stage.ask(Ada, "Try again.").await, "Back.");
    in_order(&model.last(), &["Tell a joke.", "Try again."]);
}

pub async fn in_a_group_each_has_their_own_rights_and_secrets<S: Stage>() {
    let script = Script::new().calls("door", "{}").says("It is 4711.").says("I cannot say.");
    let model = Model::new(script.calls("erase", "{}").says("Gone."));
    let mut stage: S = model.on().await;
    stage.say(Ada, "What is the code?").await;
    let secret = stage.next().await;
    assert_eq!((&*secret.text, secret.is_public), ("It is 4711.", false));
    if !S::SHOWS_SECRETS_IN_THE_ROOM {
        let notice = stage.next().await;
        assert_eq!((&*notice.text, notice.is_public), ("Answered privately.", true));
    }

    assert!(stage.run(Bob, "reset").await.ends_with("needs the Manage Messages permission."));
    stage.ask(Bob, "What did you tell her?").await;
    assert!(
        model.last().contains("What is the code?")
            && !model.last().contains("It is 4711")
            && !model.last().contains("tool: 4711")
    );

    stage.say(Ada, "Erase my notes.").await;
    let question = stage.question().await;
    stage.click(Bob, &question, 0).await;
    assert!(stage.next().await.text.contains("put to someone else"));
    assert!(model.runs() == 0 && stage.now(&question).is_none_or(|it| it.buttons.len() == 2));
    stage.click(Ada, &question, 0).await;
    assert_eq!(stage.next().await.text, "Gone.");
}

async fn drafted<S: Stage>(script: Script, words: &str) -> (Model, S, Post) {
    let model = Model::new(script);
    let mut stage: S = model.on().await;
    *model.words.lock().unwrap() = words.to_owned();
    model.hold(true);
    stage.say(Ada, "Go on.").await;
    let draft = stage.next().await;
    (model, stage, draft)
}

pub async fn a_draft_becomes_the_reply_through_a_rate_limit<S: Stage>() {
    let long = format!("Booked, @everyone. {}The end.", "And so on. ".repeat(400));
    let script = Script::new().calls("book", "{}").says(long).says("Yes.");
    let (model, mut stage, draft) = drafted::<S>(script, "One moment. Use /kick. ").await;
    assert_eq!(draft.text, "One moment.");
    stage.throttle();
    model.hold(false);
    let mut last = stage.next().await.text;
    while !last.contains("The end.") {
        last = stage.next().await.text;
    }
    assert!(
        last.ends_with("✓ book")
            && stage.now(&draft).unwrap().text.starts_with("Booked, @everyone.")
    );
    assert_eq!(stage.ask(Ada, "Really?").await, "Yes.");
    assert_eq!(model.last().matches("book({})").count(), 1);
    assert!(!model.last().contains("One moment."));
}

pub async fn a_draft_gives_way_to_a_question_and_to_a_secret<S: Stage>() {
    let script = Script::new().calls("erase", "{}").says("They are gone. All three");
    let (model, mut stage, draft) = drafted::<S>(script, "Erasing. ").await;
    model.hold(false);
    stage.until(|it| !it.now(&draft).unwrap().buttons.is_empty()).await;
    let question = stage.now(&draft).unwrap();
    assert!(!question.text.contains("Erasing."));
    *model.words.lock().unwrap() = "They are gone. ".to_owned();
    model.hold(true);
    stage.click(Ada, &question, 0).await;
    let draft = stage.next().await;
    model.hold(false);
    stage.until(|it| it.now(&draft).unwrap().text == "They are gone. All three").await;

    let (model, mut stage, draft) =
        drafted::<S>(Script::new().calls("door", "{}").says("4711."), "Let me look. ").await;
    model.hold(false);
    assert!(!stage.next().await.is_public);
    stage.until(|it| it.is_deleted(&draft)).await;
}
