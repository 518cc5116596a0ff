//! Conversations in real stores: a process that is killed in mid-turn, and two that share one.

use crate::several_processes::{Server, free_port};
use selfknow::{
    Audience, Bot, Builder, Caller, Chat, ChatModel, Entry, Error, Incoming, Message, Provider,
    RedbStore, RedisStore, Reply, Room, Script,
};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Says where it is, and waits to be killed if that is the place.
async fn pass(place: &str) {
    if std::env::var("SELFKNOW_STOP_AT").is_ok_and(|stop| stop == place) {
        println!("\nstopped");
        std::future::pending::<()>().await;
    }
}

#[derive(Clone, Default)]
struct Till(Arc<Mutex<Vec<String>>>);

impl Room for Till {
    fn key(&self) -> String {
        "till".to_owned()
    }

    async fn post(&self, reply: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        pass(&reply.text()).await;
        self.0.lock().unwrap().push(reply.text());
        Ok(Vec::new())
    }
}

struct Slow(Script);

impl ChatModel for Slow {
    fn provider(&self) -> Provider {
        self.0.provider()
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        pass(&format!("request {}", self.0.requests().len() + 1)).await;
        self.0.send(request).await
    }
}

fn with_store(builder: Builder, store: &str) -> Bot {
    match store.starts_with("redis:") {
        true => builder.store(RedisStore::new(store).unwrap()),
        false => builder.store(RedbStore::open(store).unwrap()),
    }
    .build()
    .unwrap()
}

/// Delivers the first `count` messages. Gives what was posted, and how often `pay` ran.
async fn serve(store: &str, script: &Script, count: usize) -> (Vec<String>, usize) {
    let (till, payments) = (Till::default(), Arc::new(AtomicUsize::new(0)));
    let counter = payments.clone();
    let pay = Entry::tool("pay", "Pay the bill.").with_handler(move |_| {
        counter.fetch_add(1, Ordering::SeqCst);
        async {
            pass("pay").await;
            "Receipt 7."
        }
    });
    let view = with_store(Bot::builder().entry(pay), store).view(&Caller::in_dm("ada"));
    let chat = Chat::new(Slow(script.clone()));
    for text in &["I am Ada.", "Pay it.", "Well?"][..count] {
        let message = Message::new("Someone", *text).with_id(*text);
        chat.handle(&view, till.clone(), Incoming::addressed(message)).await.unwrap();
    }
    (till.0.lock().unwrap().clone(), payments.load(Ordering::SeqCst))
}

/// The platform delivers both messages again, as Telegram does with those that were not confirmed.
async fn kill_and_go_on(test: &str, store: impl Fn(usize) -> String) {
    if let Ok(store) = std::env::var("SELFKNOW_STORE") {
        serve(&store, &Script::new().says("Hello.").calls("pay", "{}").says("Paid."), 2).await;
        panic!("it was to stop on the way");
    }
    let cases = [
        ("request 2", "Anew.", "Anew."),
        ("pay", "Something went wrong", "not known whether this call took effect"),
        ("request 3", "`pay`", "tool: Receipt 7."),
        ("Paid.", "Paid.", "tool: Receipt 7."),
    ];
    let checks = cases.into_iter().enumerate().map(|(at, (stop, told, remembered))| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--include-ignored", "--nocapture", test]).stdout(Stdio::piped());
        let mut child = command
            .envs([("SELFKNOW_STORE", &*store(at)), ("SELFKNOW_STOP_AT", stop)])
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "stopped"));
        child.kill().and_then(|()| child.wait()).unwrap();
        let store = store(at);
        async move {
            let script =
                if told == "Anew." { Script::new().says(told) } else { Script::new() }.says("Yes.");
            let (posts, payments) = serve(&store, &script, 3).await;
            assert!(
                posts.len() == 2 && posts[0].contains(told) && payments == 0,
                "{stop}: {posts:?}"
            );
            let request = script.requests().pop().unwrap();
            assert!(
                ["I am Ada.", "assistant: Hello.", remembered]
                    .iter()
                    .all(|it| request.contains(it)),
                "{request}"
            );
            assert_eq!(request.matches("> Pay it.").count(), 1);
        }
    });
    tokio::task::JoinSet::from_iter(checks).join_all().await;
}

#[tokio::test]
async fn with_redb_a_killed_turn_loses_no_answer_and_repeats_no_call() {
    let folder = std::cell::LazyCell::new(|| tempfile::tempdir().unwrap());
    kill_and_go_on("with_redb_a_killed", |at| format!("{}/{at}.redb", folder.path().display()))
        .await;
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn with_redis_a_killed_turn_loses_no_answer_and_repeats_no_call() {
    let server = std::cell::LazyCell::new(|| {
        let port = free_port();
        (port, Server::start(port))
    });
    kill_and_go_on("with_redis_a_killed", |at| format!("redis://127.0.0.1:{}/{at}", server.0))
        .await;
}

/// Fails if two requests overlap, and answers with the number of answers that it was shown.
#[derive(Default)]
struct Alone(tokio::sync::Mutex<()>);

impl ChatModel for Alone {
    fn provider(&self) -> Provider {
        Provider::OpenAiChat
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        let _alone = self.0.try_lock().map_err(Error::failed)?;
        tokio::time::sleep(Duration::from_millis(20)).await;
        Script::new()
            .says(request.to_string().matches("\"assistant\"").count().to_string())
            .send(request)
            .await
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs redis-server"]
async fn bots_that_share_redis_take_turns_and_go_on_talking_when_it_is_away() {
    let (port, till, chat) = (free_port(), Till::default(), Chat::new(Alone::default()));
    let (server, url) = (Server::start(port), format!("redis://127.0.0.1:{port}"));
    let bots = [(); 4].map(|()| with_store(Bot::builder(), &url));
    let send = |bot: &Bot, person: usize| {
        let message = Message::new("Someone", "Hello").with_id(person.to_string());
        chat.handle(
            &bot.view(&Caller::in_guild(person.to_string(), "club")),
            till.clone(),
            Incoming::addressed(message),
        )
    };
    // Each message reaches two of them.
    let turns = (0..12).map(|at| send(&bots[at % 4], at / 2));
    assert!(
        tokio::task::JoinSet::from_iter(turns).join_all().await.iter().all(|it| *it == Ok(true))
    );
    assert_eq!(*till.0.lock().unwrap(), ["0", "1", "2", "3", "4", "5"]);

    drop(server);
    let cause = send(&bots[0], 6).await.unwrap_err().to_string();
    assert!(
        cause.starts_with("The bot went on without its memory") && till.0.lock().unwrap()[6] == "0"
    );
}
