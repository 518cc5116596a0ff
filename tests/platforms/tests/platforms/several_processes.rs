//! Cooldowns and approvals that four processes share, through a Redis server on loopback.

use selfknow::{Bot, Caller, Error, ErrorKind, Provider, RedisStore, View};
use serde_json::{Value, json};
use std::error::Error as _;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Make a picture.
#[selfknow::tool(cooldown(137, "1h", per = everyone), cooldown(200, "1d"))]
fn draw(
    /// Whether it can be done.
    #[default(true)]
    possible: bool,
) -> Result<(), Error> {
    if possible { Ok(()) } else { Err(Error::invalid("No.")) }
}

/// Ring the bell.
#[selfknow::tool(cooldown(1, "50ms"))]
fn ring() {}

/// Erase everything.
#[selfknow::tool(confirm)]
fn wipe() {}

/// Take today's coins.
#[selfknow::tool(cooldown(1, "1d"))]
fn daily() {}

fn view(port: u16) -> View {
    let store = RedisStore::new(&format!("redis://127.0.0.1:{port}")).unwrap();
    Bot::builder()
        .include(selfknow::module!())
        .store(store)
        .build()
        .unwrap()
        .view(&Caller::in_dm("ada"))
}

pub struct Server(Child);

impl Server {
    pub fn start(port: u16) -> Self {
        let mut command = Command::new("redis-server");
        command.args(["--bind", "127.0.0.1", "--save", "", "--port", &port.to_string()]);
        let mut server =
            Self(command.current_dir(std::env::temp_dir()).stdout(Stdio::null()).spawn().unwrap());
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert_eq!(server.0.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(10));
        }
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Each worker waits for the tokens, so that all start together. It prints what it got to run.
async fn work(port: u16) {
    println!("\nready");
    let tokens = std::io::stdin().lines().next().unwrap().unwrap();
    let (view, mut calls, mut turns) = (view(port), tokio::task::JoinSet::new(), 0);
    for view in std::iter::repeat_n(view.clone(), 250) {
        calls.spawn(async move { view.call("draw", "{}").await });
    }
    let outcomes = calls.join_all().await;
    assert!(
        outcomes
            .iter()
            .all(|it| it.as_ref().err().is_none_or(|error| error.retry_after().is_some()))
    );
    for token in tokens.split(' ') {
        let mut turn = view.turn(Provider::OpenAiChat);
        if turn.approve(token).await.is_ok() {
            assert_eq!(turn.request().await.unwrap().unwrap()["messages"][3]["content"], "Done.");
            turns += 1;
        }
    }
    println!("ran {} {turns}", outcomes.iter().flatten().count());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs redis-server"]
async fn of_racing_calls_exactly_the_allowed_number_run() {
    if let Ok(port) = std::env::var("SELFKNOW_REDIS_WORKER") {
        return work(port.parse().unwrap()).await;
    }
    let port = free_port();
    let (_server, view, mut tokens) = (Server::start(port), view(port), Vec::new());
    for _ in 0..30 {
        assert_eq!(
            view.call("draw", r#"{"possible": false}"#).await.unwrap_err().kind(),
            ErrorKind::Invalid
        );
        let model = async |_: Value| {
            Ok::<_, Error>(json!({ "tool_calls": [{ "function": { "name": "wipe" } }] }))
        };
        let outcome = view.turn(Provider::OpenAiChat).run(model).await.unwrap();
        tokens.push(outcome.confirmation().unwrap().token().to_owned());
    }
    let mut workers = [(); 4].map(|()| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--ignored", "--nocapture", "of_racing_calls"])
            .env("SELFKNOW_REDIS_WORKER", port.to_string());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        lines.find(|line| line == "ready").unwrap();
        (child, lines)
    });
    for (child, _) in &mut workers {
        writeln!(child.stdin.take().unwrap(), "{}", tokens.join(" ")).unwrap();
    }
    let mut totals = [0, 0];
    for (child, lines) in &mut workers {
        let counts = lines.find_map(|line| Some(line.strip_prefix("ran ")?.to_owned())).unwrap();
        totals
            .iter_mut()
            .zip(counts.split(' '))
            .for_each(|(total, count)| *total += count.parse::<u32>().unwrap());
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(totals, [137, 30]);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn calls_are_refused_while_the_server_is_away_and_work_when_it_returns() {
    let port = free_port();
    let view = view(port);
    for is_called_meanwhile in [true, false, true] {
        let server = Server::start(port);
        // The refusal's own wait is enough.
        for _ in 0..3 {
            if let Err(refusal) = view.call("ring", "{}").await {
                tokio::time::sleep(refusal.retry_after().unwrap()).await;
                view.call("ring", "{}").await.unwrap();
            }
        }
        drop(server);
        for tool in ["ring", "wipe"].into_iter().filter(|_| is_called_meanwhile) {
            let error = view.call(tool, "{}").await.unwrap_err();
            assert!(
                error.kind() == ErrorKind::Refused
                    && error.to_string().contains("store failed; try again")
                    && error.source().unwrap().to_string().contains("Connection refused"),
                "{error}"
            );
        }
        view.call("get_bot_guide", "{}").await.unwrap();
    }
}

/// Sends one command, and gives the first line of its answer that starts so.
fn ask(port: u16, command: &str, start: &str) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
    write!(stream, "{command}\r\n").unwrap();
    BufReader::new(stream).lines().map(Result::unwrap).find(|it| it.starts_with(start)).unwrap()
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn what_a_stall_refused_costs_nothing_and_can_be_tried_again() {
    let port = free_port();
    let (_server, view) = (Server::start(port), view(port));
    let asked = view.call("wipe", "{}").await.unwrap_err();
    let token = asked.confirmation().unwrap().token();

    ask(port, "CLIENT PAUSE 600000 WRITE", "+OK");
    let (counted, approved) = tokio::join!(view.call("daily", "{}"), view.approve(token));
    for refusal in [counted, approved] {
        assert!(refusal.unwrap_err().to_string().contains("store failed"));
    }
    ask(port, "CLIENT UNPAUSE", "+OK");
    view.call("daily", "{}").await.unwrap();
    view.approve(token).await.unwrap();
    assert!(view.call("daily", "{}").await.is_err() && view.approve(token).await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs redis-server"]
async fn a_crowd_after_a_restart_makes_one_connection_and_one_caller_fills_only_their_share() {
    let port = free_port();
    let (server, view, mut calls) = (Server::start(port), view(port), tokio::task::JoinSet::new());
    view.call("daily", "{}").await.unwrap();
    drop(server);
    let _server = Server::start(port);
    for view in std::iter::repeat_n(view.clone(), 1000) {
        calls.spawn(async move { view.call("ring", "{}").await });
    }
    calls.join_all().await;
    // The other two are the test's own.
    let field = "total_connections_received:";
    assert_eq!(ask(port, "INFO stats", field), format!("{field}3"));

    for _ in 0..100 {
        assert!(view.call("wipe", "{}").await.unwrap_err().confirmation().is_some());
    }
    assert_eq!(ask(port, "KEYS *waiting*", "*"), "*32");
}

#[test]
fn a_password_is_never_repeated() {
    let (bad, good) = (
        RedisStore::new("rdis://:hunter2@localhost"),
        RedisStore::new("redis://:hunter2@localhost"),
    );
    assert!(bad.is_err() && !format!("{bad:?} {good:?}").contains("hunter2"));
}
