//! What is remembered, for whom, and how it is cut.

use crate::hall::{Hall, ada, agreeable, bob, last, text};
use pollster::block_on;
use selfknow::{
    Attachment, Bot, Budget, Call, Caller, Chat, ChatModel, Entry, Error, Incoming, Message, Part,
    Provider, Reply, Restriction, Script, Settings,
};
use serde_json::{Value, json};
use std::time::Duration;

fn bytes(call: &Call) -> Vec<u8> {
    call.get::<Attachment>().unwrap().bytes().to_vec()
}

fn reader() -> Bot {
    let voice = Entry::attachment("voice", "Speech, as text")
        .with_mime(["audio/ogg"])
        .with_restriction(Restriction::owner_only());
    let voice = voice.with_handler(async |call: Call| String::from_utf8(bytes(&call)).unwrap());
    let picture = Entry::attachment("picture", "Pictures").with_mime(["image/png"]);
    let picture = picture.with_handler(async |call: Call| Part::image("image/png", bytes(&call)));
    Bot::builder().entries([voice, picture]).build().unwrap()
}

/// The hall gives its address as its content.
fn file(name: &str, content: &str) -> Attachment {
    Attachment::remote(name, 9, content).with_mime(if name.ends_with("png") {
        "image/png"
    } else {
        "audio/ogg"
    })
}

#[test]
fn each_file_is_opened_once_and_only_for_those_who_may_open_it() {
    let (bot, script, hall) = (reader(), agreeable(11), Hall::default());
    let both = (&bot, &Chat::new(script.clone()));
    let twins = text("Listen")
        .with_voice(file("a.ogg", "first words"))
        .with_attachment(file("a.ogg", "second words"));
    hall.tell(both, &ada(), twins.with_attachment(file("b.png", "pixels")));
    for _ in 0..8 {
        hall.tell(both, &ada(), text("And?"));
        assert!(
            ["first words", "second words", "[image_url]"]
                .iter()
                .all(|it| last(&script).contains(it))
        );
    }
    hall.tell(both, &bob(), text("What did she say?"));
    assert!(!last(&script).contains("words") && last(&script).contains("[image_url]"));
    assert_eq!(*hall.downloads.lock().unwrap(), ["a.ogg", "a.ogg", "b.png"]);
}

#[test]
fn a_result_is_not_shown_to_someone_who_may_not_use_its_tool() {
    let tool =
        |name| Entry::tool(name, "List the warnings.").with_restriction(Restriction::owner_only());
    let tools = [tool("warnings"), tool("backdoor").hidden()]
        .map(|it| it.with_handler(async |_| "Carol: spam"));
    let (bot, hall) = (Bot::builder().entries(tools).build().unwrap(), Hall::default());
    let script = Script::new()
        .calls("warnings", "{}")
        .calls("backdoor", "{}")
        .says("There is one.")
        .says("No.");
    let both = (&bot, &Chat::new(script.clone()));
    hall.tell(both, &ada(), text("Any warnings?"));
    hall.tell(both, &bob(), text("Whose?"));
    let request = last(&script);
    assert!(request.contains("you called \"warnings\", with success"), "{request}");
    assert!(!request.contains("Carol") && !request.contains("backdoor"), "{request}");
}

#[test]
fn an_async_check_keeps_a_result_and_a_files_text_from_whoever_fails_it() {
    let staff = || {
        Restriction::async_check(async |it: selfknow::Context| it.caller().is_owner(), "staff only")
    };
    let kind = |name, mime| Entry::attachment(name, "What can be heard").with_mime([mime]);
    let entries = [
        Entry::tool("warnings", "List them.")
            .with_restriction(staff())
            .with_handler(async |_| "secret"),
        kind("voice", "audio/ogg").with_restriction(staff()).with_handler(async |_| "secret"),
        kind("sound", "audio/*").with_handler(async |_| "some noise"),
    ];
    let (bot, hall) = (Bot::builder().entries(entries).build().unwrap(), Hall::default());
    let script = Script::new().calls("warnings", "{}").says("One.").says("Yes.").says("No.");
    let both = (&bot, &Chat::new(script.clone()));
    hall.tell(both, &ada(), text("Any?").with_attachment(file("a.ogg", "bytes")));
    for (caller, secrets) in [(ada(), 2), (bob(), 0)] {
        hall.tell(both, &caller, text("Again?"));
        assert_eq!(last(&script).matches("secret").count(), secrets, "{}", last(&script));
    }
    assert!(last(&script).contains("some noise"));
}

#[test]
fn a_private_turn_in_a_group_leaves_only_that_it_changed_something() {
    let save = Entry::tool("save", "Save a note.")
        .with_schema(&json!({ "type": "object", "properties": { "id": {}, "text": {} } }));
    let read = Entry::tool("read", "Read the notes.").read_only();
    let tools =
        [save, read].map(|it| it.with_handler(async |_| Reply::new("secret result").ephemeral()));
    let bot = Bot::builder().entries(tools).build().unwrap();
    for (caller, secrets) in [(ada(), 0), (Caller::in_dm("ada"), 4)] {
        let script = Script::new()
            .calls("read", "{}")
            .calls("save", json!({ "text": "secret" }))
            .says("A secret.");
        let (script, hall) =
            (script.says("Yes."), Hall { key: format!("{caller:?}"), ..Hall::default() });
        let both = (&bot, &Chat::new(script.clone()));
        hall.tell(both, &caller, text("Note it."));
        hall.tell(both, &caller, text("Done?"));
        assert_eq!(
            (last(&script).matches("secret").count(), last(&script).contains("save(")),
            (secrets, true)
        );
    }
}

#[test]
fn long_results_and_arguments_are_shortened() {
    let dump = Entry::tool("dump", "Give it all.")
        .with_schema(&json!({ "type": "object", "properties": { "id": {}, "text": {} } }));
    let bot =
        Bot::builder().entry(dump.with_handler(async |_| "é".repeat(90_000))).build().unwrap();
    let script = Script::new()
        .calls("dump", json!({ "id": 7, "text": "x".repeat(90_000) }))
        .says("Much.")
        .says("Yes.");
    let (chat, view) = (Chat::new(script.clone()), bot.view(&ada()));
    ["All of it.", "Thanks."]
        .iter()
        .for_each(|line| drop(block_on(chat.answer(&view, line)).unwrap()));
    let request = last(&script);
    assert!(
        request.chars().count() < 4500
            && request.contains("\"id\":7")
            && request.contains("was not kept")
    );
}

/// Refuses a request of more than so many bytes, as llama.cpp does.
struct Narrow(Script, usize);

impl ChatModel for Narrow {
    fn provider(&self) -> Provider {
        self.0.provider()
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        match request["messages"].to_string() {
            text if text.len() > self.1 => {
                Err(Error::invalid("the request exceeds the available context size"))
            }
            text if text.contains("forbidden") => Err(Error::invalid("the content was filtered")),
            _ => self.0.send(request).await,
        }
    }
}

#[test]
fn messages_past_the_models_context_fail_no_turn() {
    let (bot, script, hall) = (reader(), agreeable(7), Hall::default());
    let both = (&bot, &Chat::new(Narrow(script.clone(), 9000)));
    for number in 0..5 {
        assert_eq!(
            hall.tell(both, &ada(), text(&format!("Part {number}. {}", "word ".repeat(600)))),
            "Yes."
        );
    }
    assert!(last(&script).contains("Part 3.") && !last(&script).contains("Part 0."));

    let book = text("Read this.").with_voice(file("a.ogg", &"```\nA long tale.\n".repeat(9000)));
    for message in [book, text("Was it good?")] {
        assert_eq!(hall.tell(both, &ada(), message), "Yes.");
        let request = last(&script);
        assert!(
            request.contains("Read this.") && request.contains("\n````\n[The rest of this message"),
            "{request}"
        );
    }
}

#[test]
fn a_message_that_the_provider_refuses_costs_only_its_own_turn() {
    let (bot, script, hall) = (reader(), agreeable(2), Hall::default());
    let both = (&bot, &Chat::new(Narrow(script.clone(), usize::MAX)));
    let answers = ["I am Ada.", "Something forbidden.", "Sorry."]
        .map(|line| hall.tell(both, &ada(), text(line)));
    assert_eq!(answers, ["Yes.", "[Something went wrong before I could answer.]", "Yes."]);
    assert!(last(&script).contains("I am Ada.") && last(&script).contains("refused this message"));
}

#[test]
fn an_overheard_message_that_the_provider_refuses_costs_no_turn() {
    let (bot, script, hall) = (reader(), agreeable(3), Hall::default());
    let chat = Chat::new(Narrow(script.clone(), usize::MAX));
    hall.tell((&bot, &chat), &ada(), text("I am Ada."));
    let bad = Incoming::overheard(text("Something forbidden.").with_id("2"));
    block_on(chat.handle(&bot.view(&bob()), hall.clone(), bad)).unwrap();
    for line in ["Are you there?", "Who am I?"] {
        assert_eq!(hall.tell((&bot, &chat), &ada(), text(line)), "Yes.");
    }
    assert!(last(&script).contains("I am Ada.") && last(&script).contains("Are you there?"));
}

#[test]
fn what_is_past_its_time_or_was_never_to_be_kept_is_gone() {
    let changes: [fn(Chat) -> Chat; 3] = [
        |chat| chat.with_memory_time(Duration::from_millis(1)),
        |chat| chat.with_memory_budget(Budget::tokens(1)),
        Chat::without_memory,
    ];
    for change in changes {
        let (bot, script, hall) = (reader(), agreeable(2), Hall::default());
        let both = (&bot, &change(Chat::new(script.clone())));
        hall.tell(both, &ada(), text("I am Ada."));
        std::thread::sleep(Duration::from_millis(3));
        hall.tell(both, &ada(), text("Who am I?"));
        assert!(!last(&script).contains("I am Ada."));
    }
}

#[test]
fn a_chain_of_replies_is_followed_through_the_memory() {
    let bot =
        Bot::builder().settings(Settings::new().with("history.reply_chain", true)).build().unwrap();
    let (script, hall) = (agreeable(3), Hall::default());
    let both = (&bot, &Chat::new(script.clone()));
    hall.tell(both, &ada(), text("About tea.").with_id("1"));
    hall.tell(both, &bob(), text("About trains.").with_id("2"));
    hall.tell(
        both,
        &ada(),
        text("More.").with_id("3").with_reply_to(Message::own("Yes.").with_id("own1")),
    );
    assert!(last(&script).contains("About tea.") && !last(&script).contains("trains"));
}

#[test]
fn a_reset_drops_a_waiting_call_and_a_turn_that_was_under_way() {
    let erase = Entry::tool("erase", "Erase the notes.").destructive().with_handler(async |_| ());
    let meddle = Entry::tool("meddle", "Reset in mid-turn.")
        .with_handler(async |call: Call| call.get::<selfknow::View>().unwrap().run("/reset").await);
    let view = Bot::builder().entries([erase, meddle]).build().unwrap().view(&Caller::in_dm("ada"));
    let script = Script::new()
        .calls("erase", "{}")
        .calls("meddle", "{}")
        .says("Swordfish.")
        .says("No idea.");
    let chat = Chat::new(script.clone());
    let say = |line: &str| block_on(chat.answer(&view, line)).unwrap();
    let question = say("Erase them.");
    assert_eq!(say("Say my word.").text(), "Swordfish.");
    assert!(say(question.buttons()[0].command().unwrap()).text().contains("has expired"));
    say("What was it?");
    assert_eq!(last(&script).matches("assistant:").count(), 0);
}

#[test]
fn a_command_runs_once_for_one_message_and_the_model_sees_its_answer() {
    let count = std::sync::atomic::AtomicU32::new(1);
    let next = Entry::command("next", "Count up.").with_handler(move |_| {
        std::future::ready(format!(
            "Number {}.",
            count.fetch_add(1, std::sync::atomic::Ordering::SeqCst)
        ))
    });
    let (bot, script, hall) =
        (Bot::builder().entry(next).build().unwrap(), agreeable(1), Hall::default());
    let chat = Chat::new(script.clone());
    for id in ["1", "1", "2"] {
        let command = Incoming::command(text("/next").with_id(id), "/next");
        assert!(block_on(chat.handle(&bot.view(&ada()), hall.clone(), command)).unwrap());
    }
    hall.tell((&bot, &chat), &ada(), text("Where are we?"));
    assert_eq!(hall.texts(), ["Number 1.", "Number 2.", "Yes."]);
    assert!(last(&script).contains("assistant: Number 2."));
}
