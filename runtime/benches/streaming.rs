//! How soon a streamed sentence reaches a room, and what checking a streamed reply costs.

use selfknow::{
    Audience, Bot, Caller, Chat, Endpoint, Entry, Error, Incoming, Message, Part, Provider, Reply,
    Room, Traits, View,
};
use serde_json::json;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

const ROUNDS: usize = 200;

/// It reports when it is shown something.
struct Stopwatch(Sender<Instant>);

impl Room for Stopwatch {
    fn key(&self) -> String {
        "bench".to_owned()
    }

    fn traits(&self) -> Traits {
        Traits::new().with_edits(Duration::from_millis(1), 2000)
    }

    async fn post(&self, _: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        Err(Error::failed("There was no draft."))
    }

    async fn edit(&self, _: &[String], _: &Reply) -> Result<Vec<String>, Error> {
        self.0.send(Instant::now()).map_err(Error::failed)?;
        Ok(vec!["1".to_owned()])
    }
}

async fn first_sentence(view: &View) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (report, shown) = channel::<Instant>();
    let server = std::thread::spawn(move || {
        let round = |_| {
            let (mut socket, _) = listener.accept().unwrap();
            socket.set_nodelay(true).unwrap();
            std::thread::sleep(Duration::from_millis(10));
            assert_ne!(socket.read(&mut vec![0; 1 << 20]).unwrap(), 0);
            let event =
                json!({ "choices": [{ "delta": { "content": "Type /command7 to start." } }] });
            let (start, head) = (Instant::now(), "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n");
            socket.write_all(format!("{head}data: {event}\n\n").as_bytes()).unwrap();
            socket
                .write_all(
                    format!(
                        "data: {}\n\n",
                        json!({ "choices": [{ "delta": { "content": " " } }] })
                    )
                    .as_bytes(),
                )
                .unwrap();
            let time = shown.recv().unwrap() - start;
            socket.write_all(b"data: [DONE]\n\n").unwrap();
            time
        };
        Vec::from_iter((0..ROUNDS).map(round))
    });
    let chat = Chat::new(Endpoint::new(Provider::OpenAiChat, url, "any"));
    for _ in 0..ROUNDS {
        let asking = Incoming::addressed(Message::new("Ada", "How do I start?"));
        chat.handle(view, Stopwatch(report.clone()), asking).await.unwrap();
    }
    let mut times = server.join().unwrap();
    times.sort();
    println!(
        "first sentence: {:.1?} (median), {:.1?} at most",
        times[ROUNDS / 2],
        times[ROUNDS - 1]
    );
}

async fn checking(view: &View) {
    let texts = [
        ("sentences", "Type /command7 to start the next song. "),
        ("no sentence end", "word /command7 "),
        ("code", "```\nlet x = a.b;\n```\n"),
    ];
    for (name, piece) in texts {
        for bytes in [10_000, 100_000, 1_000_000] {
            let reply = piece.repeat(bytes / piece.len());
            let mut turn = view.turn(Provider::OpenAiChat).with_parts([Part::text("Go on.")]);
            turn.request().await.unwrap();
            let (start, mut shown) = (Instant::now(), 0);
            for at in (0..reply.len()).step_by(4) {
                shown = turn.follow(&reply[at..reply.len().min(at + 4)]).map_or(shown, str::len);
            }
            println!("{name}, {bytes} bytes: {:.1?}, {shown} shown", start.elapsed());
        }
    }
}

fn main() {
    let commands = (0..50).map(|at| {
        Entry::command(format!("command{at}"), "Do one thing.").with_handler(async |_| ())
    });
    let view = Bot::builder().entries(commands).build().unwrap().view(&Caller::in_dm("ada"));
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        first_sentence(&view).await;
        checking(&view).await;
    });
}
