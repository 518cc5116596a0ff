//! A reply as Discord's messages.

use crate::platform::outgoing::{MAX_PAGES, Outgoing};
use crate::value::attachment::Attachment;
use crate::value::reply::Reply;

/// The largest file that a bot may upload, unless the server or the person has a higher limit.
pub const UPLOAD_LIMIT: u64 = 10 << 20;

const MAX_CONTENT: usize = 2000;
const MAX_FILES: usize = 10;
/// Discord takes 25 MiB in one request, of which the text and the form need a little.
const MAX_UPLOAD_BYTES: u64 = 24 << 20;

/// The text and the files of each message that a reply takes in a channel, as
/// [`Reply::for_chat`] makes them. Files start on the last page. An empty reply takes none.
///
/// ```
/// use selfknow::{Reply, discord};
///
/// let messages = discord::messages(&Reply::new("la ".repeat(1000)), discord::UPLOAD_LIMIT);
/// assert_eq!(messages.len(), 2);
/// ```
pub fn messages(reply: &Reply, upload_limit: u64) -> Vec<(String, Vec<Attachment>)> {
    at_most(usize::MAX, reply, upload_limit)
}

/// The same in no more than `count` messages, which is at least two.
pub(super) fn at_most(
    count: usize,
    reply: &Reply,
    upload_limit: u64,
) -> Vec<(String, Vec<Attachment>)> {
    let mut outgoing = Outgoing::new(reply, upload_limit);
    // One message is kept for a `reply.txt`.
    let mut kept = batches(std::mem::take(&mut outgoing.files));
    for file in kept.split_off(kept.len().min(count - 1)).concat() {
        outgoing.leave_out(&file, "Discord takes no more messages for this command");
    }
    outgoing.files = kept.concat();
    let (pages, files) =
        outgoing.into_pages(MAX_CONTENT, (count - kept.len().saturating_sub(1)).min(MAX_PAGES));

    let mut batches = batches(files).into_iter();
    let mut messages: Vec<_> = pages.into_iter().map(|page| (page, Vec::new())).collect();
    if let Some((_, files)) = messages.last_mut() {
        *files = batches.next().unwrap_or_default();
    }
    messages.extend(batches.map(|files| (String::new(), files)));
    messages
}

fn batches(files: Vec<Attachment>) -> Vec<Vec<Attachment>> {
    let mut batches: Vec<Vec<Attachment>> = Vec::new();
    for file in files {
        let has_room = |batch: &&mut Vec<Attachment>| {
            batch.len() < MAX_FILES
                && batch.iter().chain([&file]).map(Attachment::size).sum::<u64>()
                    <= MAX_UPLOAD_BYTES
        };
        match batches.last_mut().filter(has_room) {
            Some(batch) => batch.push(file),
            None => batches.push(vec![file]),
        }
    }
    batches
}
