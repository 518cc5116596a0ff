//! The terminal as a room. What the bot says goes to standard output, and the rest to standard error.

use super::Outcome;
use selfknow::{Attachment, Audience, Button, Error, Reply, Room, Traits};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub struct Screen {
    pub key: String,
    pub out: Mutex<Box<dyn Write + Send>>,
    pub save_to: Option<PathBuf>,
    /// What is still to be said about the last line.
    pub open: Mutex<Option<Open>>,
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
        Traits::new().with_files().one_to_one()
    }

    async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        let mut reply = reply.clone();
        let open = match reply.take_answer_buttons() {
            buttons if !buttons.is_empty() => Open::Question(with_receipt(&reply), buttons),
            _ if to == Audience::Aside => Open::Error(reply.to_string()),
            _ => return self.show(&reply).map(|()| Vec::new()).map_err(Error::failed),
        };
        *self.open.lock().map_err(Error::failed)? = Some(open);
        Ok(Vec::new())
    }
}

impl Screen {
    fn show(&self, reply: &Reply) -> Outcome {
        let (mut out, text) = (self.out.lock().map_err(|it| it.to_string())?, with_receipt(reply));
        if !text.trim().is_empty() {
            writeln!(out, "{}", printable(text.trim_end()))?;
        }
        for file in reply.files() {
            let fate = match &self.save_to {
                Some(folder) => format!("saved as {}", save(file, folder)?.display()),
                None => "`--save-to DIR` would keep it".to_owned(),
            };
            let line = format!("[file {}, {} bytes; {fate}]", file.name(), file.size());
            writeln!(out, "{}", printable(&line))?;
        }
        Ok(out.flush()?)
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

/// A model's text must not be able to steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "")
}
