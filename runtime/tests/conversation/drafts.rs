//! A draft in a room, and the reply that takes its place.

use crate::hall::{ada, text};
use pollster::block_on;
use selfknow::{
    Audience, Bot, Chat, ChatModel, Entry, Error, Incoming, Provider, Reply, Room, Script, Traits,
};
use serde_json::Value;
use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

/// It shows pages of 30 characters, and logs each request. An ID is the number of the one that made it.
#[derive(Clone, Default)]
struct Board {
    log: Arc<Mutex<Vec<String>>>,
    /// What the request with each of these numbers fails with.
    faults: Vec<(usize, Error)>,
}

impl Board {
    fn request(&self, what: String, reply: &Reply) -> Result<usize, Error> {
        let mut log = self.log.lock().unwrap();
        log.push(format!("{what}: {reply}"));
        self.faults
            .iter()
            .find(|(at, _)| *at == log.len())
            .map_or(Ok(log.len()), |(_, it)| Err(it.clone()))
    }

    /// The model writes these, and after each waits until this many requests have been made.
    fn talk(&self, script: Script, pieces: &[&[(&'static str, usize)]]) -> Vec<String> {
        let door = Entry::tool("door", "Give the code.")
            .read_only()
            .with_handler(async |_| Reply::new("4711").ephemeral());
        let view = Bot::builder().entry(door).build().unwrap().view(&ada());
        let chat = Chat::new(Typist {
            script,
            board: self.clone(),
            pieces: pieces.iter().map(|it| it.to_vec()).collect(),
        });
        let _ = block_on(chat.handle(&view, self.clone(), Incoming::addressed(text("Hi"))));
        self.log.lock().unwrap().clone()
    }
}

impl Room for Board {
    fn key(&self) -> String {
        String::new()
    }

    fn traits(&self) -> Traits {
        Traits::new().with_private_replies().with_edits(Duration::from_millis(1), 30)
    }

    async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        Ok(vec![self.request(format!("{to:?}"), reply)?.to_string()])
    }

    async fn edit(&self, posted: &[String], reply: &Reply) -> Result<Vec<String>, Error> {
        let number = self.request(format!("[{}]", posted.join(" ")), reply)?;
        Ok(vec![posted.first().cloned().unwrap_or(number.to_string())])
    }
}

struct Typist {
    script: Script,
    board: Board,
    pieces: Vec<Vec<(&'static str, usize)>>,
}

impl ChatModel for Typist {
    fn provider(&self) -> Provider {
        Provider::OpenAiChat
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        self.script.send(request).await
    }

    async fn stream(
        &self,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> Result<Value, Error> {
        for (piece, count) in self.pieces.get(self.script.requests().len()).into_iter().flatten() {
            words(piece);
            let mut has_paused = false;
            poll_fn(|context| {
                context.waker().wake_by_ref();
                let is_over = std::mem::replace(&mut has_paused, true)
                    && self.board.log.lock().unwrap().len() >= *count;
                if is_over { Poll::Ready(()) } else { Poll::Pending }
            })
            .await;
        }
        self.send(request).await
    }
}

#[test]
fn a_draft_grows_into_a_second_message_and_the_reply_takes_both() {
    let pieces = [("One is here. ", 1), ("Two is here.\n", 2), ("Three is here. ", 3), ("Four", 3)];
    let whole = String::from_iter(pieces.map(|(piece, _)| piece));
    assert_eq!(
        Board::default().talk(Script::new().says(&whole), &[&pieces]),
        [
            "[]: One is here.",
            "[1]: One is here. Two is here.",
            "[]: Three is here.",
            &format!("[1 3]: {whole}")
        ]
    );
    assert_eq!(
        Board::default().talk(Script::new().says("Hello."), &[&[("Hello.", 1)]]),
        ["[]: Hello."]
    );
}

#[test]
fn an_invented_command_is_never_shown_and_a_broken_answer_gives_way_to_a_notice() {
    let first = [("Sure. ", 1), ("Use /kick. Bye. ", 1)];
    let script = Script::new().says("Sure. Use /kick. Bye.").says("I cannot. Sorry");
    let log = Board::default().talk(script, &[&first, &[("I cannot. ", 2)]]);
    assert_eq!(log, ["[]: Sure.", "[1]: I cannot.", "[1]: I cannot. Sorry"]);
    let log = Board::default().talk(Script::new().fails("It broke off."), &[&first]);
    assert_eq!(log, ["[]: Sure.", "[1]: [Something went wrong before I could answer.]"]);
}

#[test]
fn a_private_answer_is_never_drafted_and_what_came_before_it_is_removed() {
    let script = Script::new().calls("door", "{}").says("It is 4711. Bye.");
    let log = Board::default()
        .talk(script, &[&[("Let me look. ", 1)], &[("It is 4711. ", 2), ("Bye. ", 2)]]);
    assert_eq!(log, ["[]: Let me look.", "[1]: ", "Caller: It is 4711. Bye."]);
}

#[test]
fn the_reply_outlasts_rate_limits_and_an_edit_that_fails() {
    let (busy, gone) =
        (Error::failed("Busy.").with_retry_after(Duration::from_millis(5)), Error::failed("Gone."));
    let talk = |faults: &[(usize, &Error)], count| {
        let board = Board {
            faults: faults.iter().map(|(at, it)| (*at, (*it).clone())).collect(),
            ..Board::default()
        };
        board.talk(Script::new().says("One. Two"), &[&[("One. ", count)]])
    };
    assert_eq!(
        talk(&[(1, &busy), (3, &busy)], 2),
        ["[]: One.", "[]: One.", "[2]: One. Two", "[2]: One. Two"]
    );
    assert_eq!(
        talk(&[(2, &gone)], 1),
        ["[]: One.", "[1]: One. Two", "Everyone: One. Two", "[1]: "]
    );
    assert_eq!(
        talk(&[(1, &gone), (2, &busy)], 1),
        ["[]: One.", "Everyone: One. Two", "Everyone: One. Two"]
    );
}
