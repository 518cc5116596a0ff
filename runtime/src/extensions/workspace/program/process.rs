//! Running a command to its end or its time limit, and leaving nothing behind.

use super::output::Output;
use process_wrap::std::{ChildWrapper, CommandWrap};
use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(10);
/// How long to wait for the pipe to close, which a daemon that got away may never do.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub(super) struct Finished {
    /// `None` if the time ran out.
    pub(super) status: Option<ExitStatus>,
    /// Standard output and standard error, as they were interleaved.
    pub(super) output: String,
}

pub(super) fn run(mut command: Command, limit: Duration) -> io::Result<Finished> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut tree = Tree::spawn(command, &reader)?;
    let chunks = read_in_background(reader)?;

    let start = Instant::now();
    let mut output = Output::default();
    let status = loop {
        let status = tree.child.inner_mut().try_wait()?;
        if status.is_some() || start.elapsed() >= limit {
            break status;
        }
        match chunks.recv_timeout(POLL) {
            Ok(chunk) => output.push(&chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL),
        }
    };
    drop(tree);

    let ended = Instant::now();
    while let Some(left) = LAST_WORDS.checked_sub(ended.elapsed())
        && let Ok(chunk) = chunks.recv_timeout(left)
    {
        output.push(&chunk);
    }
    Ok(Finished { status, output: output.into_text() })
}

fn read_in_background(mut reader: PipeReader) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, chunks) = mpsc::sync_channel(4);
    thread::Builder::new().name("selfknow-output".to_owned()).spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        loop {
            match reader.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(length @ 1..) if sender.send(buffer[..length].to_vec()).is_ok() => {}
                _ => break,
            }
        }
    })?;
    Ok(chunks)
}

/// A process and all that it starts. Dropping it ends them.
struct Tree {
    child: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    watchdog: Option<super::watchdog::Watchdog>,
}

impl Tree {
    /// Takes `command` so that our ends of the pipe close with it.
    fn spawn(command: Command, _output: &PipeReader) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        // A new session also has no terminal on which to ask for a password.
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessSession);
        // Windows ends such a job when its last handle closes, as it does when the host dies.
        #[cfg(windows)]
        command.wrap(process_wrap::std::KillOnDrop).wrap(process_wrap::std::JobObject);
        #[cfg(unix)]
        let mut watchdog = super::watchdog::Watchdog::start(_output);
        let child = command.spawn()?;
        #[cfg(unix)]
        if let Some(watchdog) = &mut watchdog {
            watchdog.watch(child.id());
        }
        Ok(Self {
            child,
            #[cfg(unix)]
            watchdog,
        })
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        #[cfg(unix)]
        drop(self.watchdog.take());
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().wait();
    }
}
