//! The protocol on a pair of streams, a line at a time.
//!
//! rmcp passes over a line that is not JSON, and the client waits for ever. So the lines go to and
//! from rmcp through here, where such a one is answered.

use super::server::Server;
use rmcp::ServiceExt;
use rmcp::service::{QuitReason, ServerInitializeError};
use rmcp::transport::async_rw::DEFAULT_MAX_LINE_LENGTH;
use serde_json::Value;
use std::io;
use tokio::io::{
    AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader, DuplexStream,
};
use tokio::sync::Mutex;

const PIPE_BYTES: usize = 1 << 16;

const PARSE_ERROR: &str =
    "{\"jsonrpc\":\"2.0\",\"error\":{\"code\":-32700,\"message\":\"That line is not JSON.\"}}\n";

pub(super) async fn serve(
    server: Server,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    let ((to_rmcp, requests), (responses, from_rmcp)) =
        (tokio::io::duplex(PIPE_BYTES), tokio::io::duplex(PIPE_BYTES));
    let output = Mutex::new(output);
    let reading = async {
        // However the input ends, rmcp then finishes what it has begun.
        let _ = read(input, to_rmcp, &output).await;
        std::future::pending().await
    };
    let serving =
        async { tokio::try_join!(run(server, requests, responses), write(from_rmcp, &output)) };
    tokio::select! {
        served = serving => served.map(drop),
        never = reading => never,
    }
}

async fn run(server: Server, requests: DuplexStream, responses: DuplexStream) -> io::Result<()> {
    match server.serve((requests, responses)).await {
        Ok(running) => match running.waiting().await? {
            QuitReason::JoinError(error) => Err(error.into()),
            _ => Ok(()),
        },
        // Some clients start a server only to ask what it supports.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(io::Error::other(error)),
    }
}

async fn read(
    input: impl AsyncRead + Unpin,
    mut rmcp: DuplexStream,
    output: &Mutex<impl AsyncWrite + Unpin>,
) -> io::Result<()> {
    let (mut input, mut is_within_line) = (BufReader::new(input), false);
    loop {
        let mut piece = Vec::new();
        let mut bounded = (&mut input).take(DEFAULT_MAX_LINE_LENGTH as u64);
        if bounded.read_until(b'\n', &mut piece).await? == 0 {
            return Ok(());
        }
        // A line past the limit is rmcp's to refuse.
        let goes_on = piece.len() == DEFAULT_MAX_LINE_LENGTH && !piece.ends_with(b"\n");
        if std::mem::replace(&mut is_within_line, goes_on) || goes_on {
            rmcp.write_all(&piece).await?;
            continue;
        }
        match piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&piece).trim_ascii() {
            [] => {}
            line if serde_json::from_slice::<Value>(line).is_ok() => {
                rmcp.write_all(line).await?;
                rmcp.write_all(b"\n").await?;
            }
            _ => send(output, PARSE_ERROR.as_bytes()).await?,
        }
    }
}

async fn write(rmcp: DuplexStream, output: &Mutex<impl AsyncWrite + Unpin>) -> io::Result<()> {
    let mut lines = BufReader::new(rmcp).lines();
    while let Some(line) = lines.next_line().await? {
        match send(output, (line + "\n").as_bytes()).await {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            sent => sent?,
        }
    }
    Ok(())
}

async fn send(output: &Mutex<impl AsyncWrite + Unpin>, line: &[u8]) -> io::Result<()> {
    let mut output = output.lock().await;
    output.write_all(line).await?;
    output.flush().await
}
