//! The person's end of the conversation. What the bot says goes to standard output, and the rest
//! to standard error.

use super::conversation::Conversation;
use super::{Flags, Outcome};
use selfknow::{Attachment, Confirmation, Error, ErrorKind, View};
use std::io::{BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Reads lines until `/quit` or the end of input. Fails at the end if any line did.
pub async fn run(flags: Flags, view: View) -> Outcome<ExitCode> {
    let mut terminal = Terminal {
        conversation: Conversation::new(view.clone(), &flags)?,
        attached: flags.attach.iter().map(|path| read(path)).collect::<Outcome<_>>()?,
        screen: Screen { save_to: flags.save_to },
        yes: flags.yes,
        view,
    };
    let interactive = std::io::stdin().is_terminal();
    let prompt = |text: &str| eprint!("{}", if interactive { text } else { "" });
    prompt("Type a message, `/help`, `/attach FILE` or `/quit`.\n> ");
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
        prompt("> ");
    }
    Ok(code)
}

struct Terminal {
    view: View,
    conversation: Conversation,
    screen: Screen,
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
            let files = std::mem::take(&mut self.attached);
            let agrees = |asked: &Confirmation| agrees(asked, self.yes);
            let mut outcome = self.view.run_with(line, files.clone()).await;
            if let Some(asked) = outcome.as_ref().err().and_then(Error::confirmation) {
                outcome = if agrees(asked) {
                    self.view.approve(asked.token()).await
                } else {
                    self.view.decline(asked.token()).await
                };
            }
            match outcome {
                Err(error) if error.kind() == ErrorKind::NotACommand => {
                    let (reply, verdict) = self.conversation.say(line, files, agrees).await;
                    self.screen.show(&reply.to_string(), reply.files())?;
                    verdict?;
                }
                outcome => {
                    let reply = outcome?;
                    self.screen.show(&reply.to_string(), reply.files())?;
                }
            }
        }
        Ok(())
    }
}

fn next_line() -> std::io::Result<Option<String>> {
    let line = std::io::stdin().lock().split(b'\n').next().transpose()?;
    Ok(line.map(|line| String::from_utf8_lossy(&line).into_owned()))
}

fn agrees(asked: &Confirmation, yes: bool) -> bool {
    eprintln!("{}\nApprove? [y/N]", asked.question());
    yes || next_line()
        .ok()
        .flatten()
        .is_some_and(|it| ["y", "yes"].contains(&it.trim().to_lowercase().as_str()))
}

struct Screen {
    save_to: Option<PathBuf>,
}

impl Screen {
    fn show(&self, text: &str, files: &[Attachment]) -> Outcome {
        let mut out = std::io::stdout();
        if !text.trim().is_empty() {
            writeln!(out, "{}", printable(text.trim_end()))?;
        }
        for file in files {
            let fate = match &self.save_to {
                Some(folder) => format!("saved as {}", save(file, folder)?.display()),
                None => "`--save-to DIR` would keep it".to_owned(),
            };
            let line = format!("[file {}, {} bytes; {fate}]", file.name(), file.size());
            writeln!(out, "{}", printable(&line))?;
        }
        Ok(())
    }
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

/// Never outside the folder, and never over another file.
fn save(file: &Attachment, folder: &Path) -> Outcome<PathBuf> {
    let name = Path::new(file.name()).file_name().unwrap_or("file".as_ref()).to_string_lossy();
    let numbered = (2..).map(|number| folder.join(format!("{number}-{name}")));
    let mut paths = [folder.join(&*name)].into_iter().chain(numbered);
    let path = paths.find(|path| !path.exists()).unwrap_or_default();
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::File::create_new(&path)?.write_all(file.bytes()))
        .map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(path)
}

/// A model's text must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "")
}
