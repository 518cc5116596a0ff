//! A reply as a chat takes it: pages of text, and files.

use crate::base::attachment::Attachment;
use crate::base::reply::{Part, Reply};
use crate::render::pages::pages;

/// More messages than this would flood the chat, and run into the platform's rate limit.
const MAX_PAGES: usize = 10;

pub(crate) struct Outgoing {
    pub(crate) pages: Vec<String>,
    /// All have their content.
    pub(crate) files: Vec<Attachment>,
}

impl Outgoing {
    /// `limit` is the characters in one message.
    pub(crate) fn new(reply: &Reply, limit: usize) -> Self {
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
        let (mut files, remote): (Vec<_>, Vec<_>) =
            in_parts.chain(reply.files().iter().cloned()).partition(Attachment::is_downloaded);
        let links = remote.iter().filter_map(Attachment::url);
        let text = links.fold(reply.text(), |text, link| text + "\n" + link);

        let mut pages = pages(&text, limit);
        if pages.len() > MAX_PAGES {
            pages.truncate(1);
            files.insert(0, Attachment::new("reply.txt", text).with_mime("text/plain"));
        }
        Self { pages, files }
    }
}
