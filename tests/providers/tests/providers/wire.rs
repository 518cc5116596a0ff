//! A server on loopback that sends its answers in the very pieces that it is given.

use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};

pub struct Answer {
    /// The status, with any headers after it.
    pub head: &'static str,
    pub pieces: Vec<Vec<u8>>,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Clean,
    Dropped,
    /// It goes on with events that add nothing.
    Stalled,
}

pub struct Seen {
    pub path: String,
    pub raw: String,
    pub body: Value,
}

pub fn status(head: &'static str, body: impl ToString) -> Answer {
    Answer { head, pieces: vec![body.to_string().into_bytes()], end: End::Clean }
}

pub fn ok(body: impl ToString) -> Answer {
    status("200 OK", body)
}

/// It hangs up on a request that it has no answer for, or whose answer has no head.
pub fn serve(answers: impl IntoIterator<Item = Answer>) -> (String, Receiver<Seen>) {
    let (listener, (log, seen)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    let mut answers = Vec::from_iter(answers).into_iter();
    std::thread::spawn(move || {
        for socket in listener.incoming() {
            let socket = socket.unwrap();
            log.send(read(&socket)).ok();
            if let Some(answer) = answers.next().filter(|it| !it.head.is_empty()) {
                std::thread::spawn(move || write(socket, answer).ok());
            }
        }
    });
    (url, seen)
}

fn read(socket: &TcpStream) -> Seen {
    let (mut reader, mut head) = (BufReader::new(socket), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut head).unwrap(), 0);
    }
    let length = head
        .to_lowercase()
        .lines()
        .find_map(|it| it.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap()];
    reader.read_exact(&mut body).unwrap();
    Seen {
        path: head.split(' ').nth(1).unwrap().to_owned(),
        raw: head + &String::from_utf8_lossy(&body),
        body: serde_json::from_slice(&body).unwrap_or_default(),
    }
}

fn write(mut socket: TcpStream, Answer { head, pieces, end }: Answer) -> std::io::Result<()> {
    let chunk =
        |piece: &[u8]| [format!("{:x}\r\n", piece.len()).as_bytes(), piece, b"\r\n"].concat();
    write!(socket, "HTTP/1.1 {head}\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n")?;
    socket.write_all(&Vec::from_iter(
        pieces.iter().filter(|it| !it.is_empty()).flat_map(|it| chunk(it)),
    ))?;
    match end {
        End::Clean => socket.write_all(&chunk(b"")),
        End::Dropped => Ok(()),
        End::Stalled => loop {
            socket.write_all(&chunk(b": working\n\ndata: {\"type\":\"ping\"}\n\n"))?;
            std::thread::sleep(std::time::Duration::from_millis(20));
        },
    }
}
