//! The person's end of the conversation.

use super::screen::{Open, Screen, printable};
use super::{Flags, Outcome, Shortcuts};
use selfknow::{Attachment, ErrorKind, Incoming, Message, View};
use std::io::{BufRead, IsTerminal};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;

/// Reads lines until `/quit` or the end of input. Fails at the end if any line did.
pub async fn run(flags: Flags, view: View, shortcuts: Shortcuts) -> Outcome<ExitCode> {
    let key =
        format!("terminal:{}:{}", view.caller().guild().unwrap_or_default(), view.caller().id());
    let mut terminal = Terminal {
        attached: flags.attach.iter().map(|path| read(path)).collect::<Outcome<_>>()?,
        screen: Screen {
            key,
            out: Mutex::new(Box::new(std::io::stdout())),
            save_to: flags.save_to,
            open: Default::default(),
            draft: Default::default(),
        },
        yes: flags.yes,
        view,
        shortcuts,
    };
    let interactive = std::io::stdin().is_terminal();
    let prompt = |text: &str| eprint!("{}", if interactive { text } else { "" });
    prompt("Type a message, `/help`, `/attach FILE`, `/reset` or `/quit`.\n> ");
    let mut code = ExitCode::SUCCESS;
    while let Some(line) = next_line()? {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.eq_ignore_ascii_case("/quit") {
            break;
        }
        if let Err(error) = terminal.take(line).await {
            eprintln!("error: {}", printable(&error.to_string()));
            code = if interactive { code } else { ExitCode::FAILURE };
        }
        if let Some(usage) = super::model::take_usage().filter(|_| flags.usage) {
            eprintln!("[tokens: {usage}]");
        }
        prompt("> ");
    }
    Ok(code)
}

struct Terminal {
    view: View,
    screen: Screen,
    shortcuts: Shortcuts,
    yes: bool,
    /// Waiting for the next message or command.
    attached: Vec<Attachment>,
}

impl Terminal {
    async fn take(&mut self, line: &str) -> Outcome {
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if first.eq_ignore_ascii_case("/attach") {
            // A terminal puts quotes around a file that is dropped on it.
            let path = Some(rest.trim().trim_matches(['"', '\''])).filter(|path| !path.is_empty());
            let file = read(Path::new(path.ok_or("name the file, as in `/attach notes.txt`")?))?;
            eprintln!("[{} goes with your next message]", printable(file.name()));
            self.attached.push(file);
        } else if !line.is_empty() {
            let shortcut = (self.shortcuts)(&self.view, line);
            let (view, text) = shortcut.clone().unwrap_or((self.view.clone(), line.to_owned()));
            let message = Message::new(view.caller().name(), text);
            let message = self.attached.drain(..).fold(message, Message::with_attachment);
            let is_command =
                !view.find_command(line).is_err_and(|error| error.kind() == ErrorKind::NotACommand);
            let incoming = match shortcut {
                None if is_command => Incoming::command(message, line),
                _ => Incoming::addressed(message),
            };
            self.send(&view, incoming).await?;
        }
        Ok(())
    }

    /// Goes on for as long as the bot asks for approval.
    async fn send(&self, view: &View, mut incoming: Incoming) -> Outcome {
        loop {
            let handled = view.handle(&self.screen, incoming).await;
            self.screen.end_line()?;
            let open = self.screen.open.lock().map_err(|it| it.to_string())?.take();
            let (question, buttons) = match (handled?, open) {
                (_, Some(Open::Question(question, buttons))) => (question, buttons),
                (_, Some(Open::Error(text))) => return Err(text.into()),
                (true, None) => return Ok(()),
                (false, None) => return Err("that command cannot be run from here".into()),
            };
            let button = if agrees(&question, self.yes) { buttons.first() } else { buttons.last() };
            incoming = Incoming::clicked(button.and_then(|it| it.command()).unwrap_or_default());
        }
    }
}

fn next_line() -> std::io::Result<Option<String>> {
    let line = std::io::stdin().lock().split(b'\n').next().transpose()?;
    Ok(line.map(|line| String::from_utf8_lossy(&line).into_owned()))
}

fn agrees(question: &str, yes: bool) -> bool {
    eprintln!("{}\nApprove? [y/N]", printable(question));
    yes || next_line()
        .ok()
        .flatten()
        .is_some_and(|it| ["y", "yes"].contains(&it.trim().to_lowercase().as_str()))
}

/// Far over what the settings let through by default, and a bound on what is held in memory.
const MAX_FILE_BYTES: u64 = 100 << 20;

fn read(path: &Path) -> Outcome<Attachment> {
    let at_fault = |fault: &dyn std::fmt::Display| format!("{}: {fault}", path.display());
    let metadata = std::fs::metadata(path).map_err(|error| at_fault(&error))?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(at_fault(&"not a regular file of 100 MiB or less").into());
    }
    let bytes = std::fs::read(path).map_err(|error| at_fault(&error))?;
    Ok(Attachment::new(path.file_name().unwrap_or_default().to_string_lossy(), bytes))
}
