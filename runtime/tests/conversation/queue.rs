//! Who waits, and who is answered together. A future that is not polled stands for a slow model.

use crate::hall::{Hall, ada, agreeable, bob, last, text};
use pollster::block_on;
use selfknow::{Bot, Caller, Chat, ChatModel, Error, Incoming, Provider, Restriction};
use serde_json::Value;
use std::task::{Context, Waker};
use std::time::Duration;

const BUSY: &str = "I have too many messages to answer just now; try again in a moment.";

fn numbered(number: usize) -> Incoming {
    Incoming::addressed(text(&format!("Line {number}.")).with_id(number.to_string()))
}

#[test]
fn a_flood_is_answered_together_and_the_rest_is_turned_away_a_few_times() {
    let (script, hall, view) =
        (agreeable(1), Hall::default(), Bot::builder().build().unwrap().view(&ada()));
    let chat = Chat::new(script.clone());
    let flood =
        Vec::from_iter((0..500).map(|number| chat.handle(&view, hall.clone(), numbered(number))));
    assert!(flood.into_iter().all(|handling| block_on(handling).unwrap()));
    assert_eq!(hall.texts(), [vec!["Yes."], vec![BUSY; 5]].concat());
    assert!(last(&script).matches("> Line ").count() == 32 && last(&script).contains("Line 0."));
}

#[test]
fn different_people_are_answered_apart_and_neither_turn_reads_what_still_waits() {
    let (bot, script, hall) = (Bot::builder().build().unwrap(), agreeable(2), Hall::default());
    let chat = Chat::new(script.clone());
    let [first, mut bobs, latest] = [(ada(), 0), (bob(), 1), (ada(), 2)].map(|(caller, number)| {
        Box::pin(chat.handle(&bot.view(&caller), hall.clone(), numbered(number)))
    });
    assert!(bobs.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    let edit = Incoming::edited(text("Line two.").with_id("2"));
    block_on(chat.handle(&bot.view(&ada()), hall.clone(), edit)).unwrap();
    [first, latest, bobs].into_iter().for_each(|handling| assert!(block_on(handling).unwrap()));
    let lines =
        |request: &String| ["Line 0.", "Line 1.", "Line two."].map(|it| request.contains(it));
    assert!(script.requests().iter().map(lines).eq([[true, false, true], [true; 3]]));
}

#[test]
fn one_person_one_conversation_and_the_whole_bot_each_have_a_bound() {
    let bot = Bot::builder().build().unwrap();
    let chat = Chat::new(agreeable(1));
    for (bound, people, rooms) in
        [(8, 1, usize::MAX), (32, usize::MAX, 1), (4096, usize::MAX, usize::MAX)]
    {
        let send = |number: usize| {
            let hall = Hall { key: (number % rooms).to_string(), ..Hall::default() };
            let view = bot.view(&Caller::in_dm((number % people).to_string()));
            (chat.handle(&view, hall.clone(), numbered(number)), hall)
        };
        let mut waiting = Vec::from_iter((0..bound).map(send));
        let (one_more, hall) = send(bound);
        block_on(one_more).unwrap();
        assert_eq!(hall.texts(), [BUSY]);

        // A future that is dropped gives up its place.
        waiting.pop();
        let (next, hall) = send(bound + 1);
        let _ = std::pin::pin!(next).poll(&mut Context::from_waker(Waker::noop()));
        assert!(!hall.texts().contains(&BUSY.to_owned()));
    }
}

struct Broken(bool);

impl ChatModel for Broken {
    fn provider(&self) -> Provider {
        Provider::Gemini
    }

    async fn send(&self, _: Value) -> Result<Value, Error> {
        assert!(!self.0, "the client has a bug");
        std::future::pending().await
    }
}

#[test]
fn a_model_that_hangs_or_panics_does_not_block_the_conversation() {
    let (view, hall) = (Bot::builder().build().unwrap().view(&ada()), Hall::default());
    for (number, cause) in ["stopped after 5 milliseconds", "panicked"].into_iter().enumerate() {
        let chat = Chat::new(Broken(number == 1))
            .with_restriction(Restriction::timeout(Duration::from_millis(5)));
        let error = block_on(chat.handle(&view, hall.clone(), numbered(number))).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(hall.texts(), ["[Something went wrong before I could answer.]"; 2]);
}
