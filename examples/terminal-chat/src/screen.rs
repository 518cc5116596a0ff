//! The terminal as a room. What the bot says goes to standard output, and the rest to standard error.

use super::Outcome;
use selfknow::{Attachment, Audience, Button, Error, Reply, Room, Traits};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

static IS_MID_LINE: AtomicBool = AtomicBool::new(false);

pub struct Screen {
    pub key: String,
    pub out: Mutex<Box<dyn Write + Send>>,
    pub save_to: Option<PathBuf>,
    /// What is still to be said about the last line.
    pub open: Mutex<Option<Open>>,
    /// What has been printed of an answer that is being written, and what is held back.
    pub draft: Mutex<(String, String)>,
}

pub enum Open {
    /// With the buttons Approve and Decline.
    Question(String, Vec<Button>),
    Error(String),
}

impl Room for &Screen {
    fn key(&self) -> String {
        self.key.clone()
    }

    fn traits(&self) -> Traits {
        Traits::new().with_files().one_to_one().with_edits(Duration::from_millis(20), usize::MAX)
    }

    async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        self.show(reply, to).and_then(|()| self.end_line()).map_err(Error::failed)?;
        Ok(Vec::new())
    }

    async fn edit(&self, _: &[String], reply: &Reply) -> Result<Vec<String>, Error> {
        self.show(reply, Audience::Everyone).map_err(Error::failed)?;
        Ok(Vec::new())
    }
}

impl Screen {
    /// Ends the answer that is being written, if there is one.
    pub fn end_line(&self) -> Outcome {
        let (printed, held) = std::mem::take(&mut *self.draft.lock().map_err(|it| it.to_string())?);
        if printed.is_empty() { Ok(()) } else { self.print(&format!("{held}\n")) }
    }

    fn print(&self, text: &str) -> Outcome {
        let mut out = self.out.lock().map_err(|it| it.to_string())?;
        IS_MID_LINE.store(!text.ends_with('\n'), Ordering::Relaxed);
        out.write_all(printable(text).as_bytes())?;
        Ok(out.flush()?)
    }

    /// A terminal cannot take words back, so a text that does not go on from the last starts a new line.
    fn write(&self, text: &str) -> Outcome {
        if !text.starts_with(&self.draft.lock().map_err(|it| it.to_string())?.0) {
            self.end_line()?;
        }
        // A draft's code block is closed for now, and may go on.
        let sure = text.strip_suffix("\n```").filter(|it| !it.is_empty()).unwrap_or(text);
        let mut draft = self.draft.lock().map_err(|it| it.to_string())?;
        let (sure, held) = text.split_at(sure.len().max(draft.0.len()));
        self.print(&sure[draft.0.len()..])?;
        *draft = (sure.to_owned(), held.to_owned());
        Ok(())
    }

    fn show(&self, reply: &Reply, to: Audience) -> Outcome {
        let mut reply = reply.clone();
        let open = match reply.take_answer_buttons() {
            buttons if !buttons.is_empty() => Open::Question(with_receipt(&reply), buttons),
            _ if to == Audience::Aside => Open::Error(reply.to_string()),
            _ => return self.show_answer(&reply),
        };
        *self.open.lock().map_err(|it| it.to_string())? = Some(open);
        Ok(())
    }

    fn show_answer(&self, reply: &Reply) -> Outcome {
        self.write(with_receipt(reply).trim_end())?;
        for file in reply.files() {
            let fate = match &self.save_to {
                Some(folder) => format!("saved as {}", save(file, folder)?.display()),
                None => "`--save-to DIR` would keep it".to_owned(),
            };
            let line = format!("[file {}, {} bytes; {fate}]\n", file.name(), file.size());
            self.end_line()?;
            self.print(&line)?;
        }
        Ok(())
    }
}

fn with_receipt(reply: &Reply) -> String {
    let receipt = reply.receipt().map(|receipt| format!("\n{receipt}"));
    reply.to_string().trim_end().to_owned() + &receipt.unwrap_or_default()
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

/// Makes room for a line on standard error, and says whether that broke into an answer.
pub fn interrupt() -> bool {
    let was_mid_line = IS_MID_LINE.swap(false, Ordering::Relaxed);
    eprint!("{}", if was_mid_line { "\n" } else { "" });
    was_mid_line
}

/// A model's text must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "")
}
