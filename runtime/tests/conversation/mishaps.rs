//! Sends that fail, checks that hang, and messages that a provider will not take.

use crate::hall::{Hall, ada, agreeable, bob, last, text};
use pollster::block_on;
use selfknow::{Audience, Bot, Chat, Entry, Error, Incoming, Reply, Restriction, Room, Script};
use std::time::Duration;

/// The same conversation as a default `Hall`, while the platform is away.
enum Away {
    Failing,
    Hanging,
}

impl Room for Away {
    fn key(&self) -> String {
        String::new()
    }

    async fn post(&self, _: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        match self {
            Self::Failing => Err(Error::failed("The platform is down.")),
            Self::Hanging => std::future::pending().await,
        }
    }
}

#[test]
fn an_answer_that_was_not_sent_comes_before_the_next() {
    let tools = [
        Entry::tool("pay", "Pay the bill.").with_handler(async |_| ()),
        Entry::tool("erase", "Erase the notes.").destructive().with_handler(async |_| ()),
    ];
    let cases = [
        (Away::Failing, Script::new().calls("pay", "{}").says("Paid."), "\n\nPaid.", Some("✓ pay")),
        (Away::Hanging, Script::new().calls("erase", "{}"), "", None),
    ];
    for (room, script, rest, receipt) in cases {
        let bot = Bot::builder().entries(tools.clone()).call_time(Duration::from_secs(1));
        let (bot, chat) = (bot.build().unwrap(), Chat::new(script.says("Yes.").says("Yes.")));
        let chat = chat.with_restriction(Restriction::timeout(Duration::from_secs(2)));
        let asking = Incoming::addressed(text("Do it.").with_id("1"));
        assert!(block_on(chat.handle(&bot.view(&ada()), room, asking)).is_err());
        let hall = Hall::default();
        for id in ["2", "3"] {
            hall.tell((&bot, &chat), &ada(), text("Hello?").with_id(id));
        }
        let late = format!("An earlier answer may not have arrived.{rest}");
        assert_eq!(hall.texts(), [&late, "Yes.", "Yes."]);
        assert_eq!(hall.posts.lock().unwrap()[0].receipt(), receipt);
    }
}

#[test]
fn a_check_that_hangs_holds_nobody_else_up() {
    let check = Restriction::async_check(
        async |context: selfknow::Context| {
            context.caller().is_owner() || std::future::pending().await
        },
        "members only",
    );
    let bot = Bot::builder().call_time(Duration::from_secs(1)).build().unwrap();
    let (both, hall) = ((&bot, &Chat::new(agreeable(1)).with_restriction(check)), Hall::default());
    assert_eq!(
        [bob(), ada()].map(|caller| hall.tell(both, &caller, text("Hi"))),
        ["[Something went wrong before I could answer.]", "Yes."]
    );
}

#[test]
fn a_reset_drops_a_question_that_has_left_the_memory() {
    let erase = Entry::tool("erase", "Erase the notes.").destructive().with_handler(async |_| ());
    let (bot, hall) = (Bot::builder().entry(erase).build().unwrap(), Hall::default());
    let (chat, view) =
        (Chat::new(Script::new().calls("erase", "{}")), bot.view(&selfknow::Caller::in_dm("ada")));
    let handle = |incoming| block_on(chat.handle(&view, hall.clone(), incoming)).unwrap();
    handle(Incoming::addressed(text("Erase them.")));
    let approve = hall.posts.lock().unwrap()[0].buttons()[0].command().unwrap().to_owned();
    for _ in 0..30 {
        handle(Incoming::overheard(text("Chatter.")));
    }
    handle(Incoming::addressed(text("/reset")));
    handle(Incoming::clicked(approve));
    assert!(hall.texts().pop().unwrap().contains("has expired"));
}

#[test]
fn a_private_turn_that_is_cut_short_leaves_that_its_change_may_have_run() {
    let read = Entry::tool("read", "Read the balance.").read_only();
    let read = read.with_handler(async |_| Reply::new("12").ephemeral());
    let pay = Entry::tool("pay", "Pay the bill.").with_handler(|_| std::future::pending::<()>());
    let (bot, hall) = (Bot::builder().entries([read, pay]).build().unwrap(), Hall::default());
    let script = Script::new().calls("read", "{}").calls("pay", "{}").says("Perhaps.");
    let chat =
        Chat::new(script.clone()).with_restriction(Restriction::timeout(Duration::from_secs(1)));
    for line in ["Pay.", "Did you?"] {
        hall.tell((&bot, &chat), &ada(), text(line));
    }
    assert!(last(&script).contains("not known whether this call took effect"), "{}", last(&script));
}

/// A thread of tokio's has 2 MiB, and most of that is the platform library's to use.
#[test]
fn a_turn_with_an_approval_needs_little_stack() {
    let talk = || {
        let erase =
            Entry::tool("erase", "Erase the notes.").destructive().with_handler(async |_| ());
        let view = Bot::builder().entry(erase).build().unwrap().view(&ada());
        let chat = Chat::new(Script::new().calls("erase", "{}").says("Erased."));
        let question = block_on(chat.answer(&view, "Erase them.")).unwrap();
        block_on(chat.answer(&view, question.buttons()[0].command().unwrap())).unwrap().text()
    };
    let thread = std::thread::Builder::new().stack_size(384 << 10).spawn(talk).unwrap();
    assert_eq!(thread.join().unwrap(), "Erased.");
}

#[cfg(feature = "translations")]
#[test]
fn a_reset_in_another_language_outlasts_the_memory() {
    use selfknow::{Caller, Message, Traits, Translations};
    struct Channel(String);
    impl Room for Channel {
        fn key(&self) -> String {
            String::new()
        }

        fn traits(&self) -> Traits {
            Traits::new().with_history()
        }

        async fn post(&self, _: &Reply, _: Audience) -> Result<Vec<String>, Error> {
            Ok(Vec::new())
        }

        async fn history(&self, _: usize, _: bool) -> Result<Vec<Message>, Error> {
            Ok(vec![text("Swordfish."), Message::own(&self.0), text("Anyone there?")])
        }
    }
    let view =
        |caller| Bot::builder().translations(Translations::new()).build().unwrap().view(&caller);
    let german = view(Caller::in_dm("ada").with_locale("de"));
    let farewell = block_on(Chat::new(Script::new()).answer(&german, "/reset")).unwrap().text();
    assert!(!farewell.contains("forgotten"));

    let (script, asking) = (agreeable(1), Incoming::addressed(text("My word?")));
    let chat = Chat::new(script.clone());
    block_on(chat.handle(&view(Caller::in_dm("ada")), Channel(farewell), asking)).unwrap();
    assert!(last(&script).contains("Anyone there?") && !last(&script).contains("Swordfish"));
}
