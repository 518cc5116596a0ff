//! A reply as a chat takes it: pages of text, and files.

use crate::render::pages::pages;
use crate::text::{byte_size, clipped, quoted};
use crate::value::attachment::Attachment;
use crate::value::reply::{Part, Reply};

/// More messages than this would flood the chat, and run into the platform's rate limit.
pub(crate) const MAX_PAGES: usize = 10;

/// Starts what a platform sends back for one of our buttons. The command line follows.
pub(crate) const CLICK: &str = "sk:";

pub(crate) fn is_web_address(url: &str) -> bool {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    rest.is_some_and(|rest| {
        rest.starts_with(char::is_alphanumeric) && !rest.contains(char::is_whitespace)
    })
}

impl Reply {
    /// The reply as a chat takes it: messages of at most `characters`, and the files to upload.
    ///
    /// Embeds and buttons become text, pictures become files, and a file with no content becomes its link. One of over
    /// `file_bytes` becomes a note, so that the text is not lost with it. Past ten messages, the
    /// first is kept with the notes, and the whole text goes as `reply.txt`. The receipt is the last line.
    ///
    /// ```
    /// use selfknow::{Attachment, Reply};
    ///
    /// let (messages, files) = Reply::new("Here.").with_file(Attachment::new("a.txt", "milk")).for_chat(2000, 3);
    /// assert_eq!(messages, ["Here.\n[\"a.txt\" was not sent: it has 4 bytes, and the limit is 3 bytes.]"]);
    /// assert!(files.is_empty());
    /// ```
    pub fn for_chat(&self, characters: usize, file_bytes: u64) -> (Vec<String>, Vec<Attachment>) {
        Outgoing::new(self, file_bytes).into_pages(characters, MAX_PAGES)
    }
}

pub(crate) struct Outgoing {
    text: String,
    /// The notes and the receipt, which are sent however long the text is.
    ending: String,
    /// All have their content.
    pub(crate) files: Vec<Attachment>,
    file_bytes: u64,
}

impl Outgoing {
    pub(crate) fn new(reply: &Reply, file_bytes: u64) -> Self {
        let reply = &reply.to_plain();
        let in_parts = reply.parts().iter().enumerate().filter_map(|(at, part)| match part {
            Part::Text(_) => None,
            Part::File(file) => Some(file.clone()),
            // Chats go by the extension to show a picture.
            Part::Image { mime, bytes } => {
                let extension = mime.split(['/', '+', ';']).nth(1).unwrap_or("bin");
                let name = format!("image-{}.{extension}", at + 1);
                Some(Attachment::new(name, bytes.clone()).with_mime(mime))
            }
        });
        let ending =
            reply.notes().map(Part::to_string).chain(reply.receipt_line().map(str::to_owned));
        let ending = Vec::from_iter(ending).join("\n");
        let mut outgoing = Self { text: reply.text(), ending, files: Vec::new(), file_bytes };
        for file in in_parts.chain(reply.files().iter().cloned()) {
            if !file.is_downloaded() {
                if let Some(link) = file.url() {
                    outgoing.add_line(link);
                }
            } else if file.size() > file_bytes {
                let (size, limit) = (byte_size(file.size()), byte_size(file_bytes));
                outgoing.leave_out(&file, &format!("it has {size}, and the limit is {limit}"));
            } else {
                outgoing.files.push(file);
            }
        }
        if let Some(receipt) = reply.receipt() {
            outgoing.add_line(receipt);
        }
        outgoing
    }

    pub(crate) fn leave_out(&mut self, file: &Attachment, reason: &str) {
        self.add_line(&format!("[{} was not sent: {reason}.]", quoted(file.name())));
    }

    fn add_line(&mut self, line: &str) {
        self.text.extend([if self.text.is_empty() { "" } else { "\n" }, line]);
    }

    pub(crate) fn into_pages(
        self,
        characters: usize,
        most: usize,
    ) -> (Vec<String>, Vec<Attachment>) {
        let Self { text, ending, mut files, file_bytes } = self;
        let ending = pages(&ending, characters).into_iter().take(most.saturating_sub(2));
        let mut pages = pages(&text, characters);
        if pages.len() <= most {
            return (pages, files);
        } else if text.len() as u64 <= file_bytes {
            pages.truncate(1);
            files.insert(0, Attachment::new("reply.txt", text).with_mime("text/plain"));
        } else {
            pages.truncate(most - 1 - ending.len());
            pages.push(clipped("[The rest was too long to send.]", characters.max(1)));
        }
        pages.extend(ending);
        (pages, files)
    }
}
