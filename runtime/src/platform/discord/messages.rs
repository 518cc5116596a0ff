//! A reply as Discord's messages.

use crate::platform::outgoing::{MAX_PAGES, Outgoing};
use crate::value::attachment::Attachment;
use crate::value::reply::Reply;
use serde_json::{Value, json};

/// The largest file that a bot may upload, unless the server or the person has a higher limit.
pub const UPLOAD_LIMIT: u64 = 10 << 20;

pub(super) const MAX_CONTENT: usize = 2000;
const MAX_FILES: usize = 10;
/// Discord takes 25 MiB in one request, of which the text and the form need a little.
const MAX_UPLOAD_BYTES: u64 = 24 << 20;

/// The body and the files of each message that a reply takes in a channel. Files start on the last
/// page, which also has the embeds and buttons. One that is over Discord's limits becomes text. An
/// empty reply takes no message.
///
/// ```
/// use selfknow::{Button, Reply, discord};
///
/// let reply = Reply::new("Now playing").with_button(Button::new("Skip", "/skip"));
/// let (body, _files) = &discord::message_bodies(&reply, discord::UPLOAD_LIMIT)[0];
/// assert_eq!(body["components"][0]["components"][0]["label"], "Skip");
/// ```
pub fn message_bodies(reply: &Reply, upload_limit: u64) -> Vec<(Value, Vec<Attachment>)> {
    bodies(usize::MAX, reply, upload_limit)
}

/// No more than `count`, which is at least two.
pub(super) fn bodies(
    count: usize,
    reply: &Reply,
    upload_limit: u64,
) -> Vec<(Value, Vec<Attachment>)> {
    let (plain, rich) = super::rich::split(reply);
    let plain = plain.map_receipt(|receipt| format!("-# {receipt}"));
    let mut contents = at_most(count, &plain, upload_limit);
    contents.extend((contents.is_empty() && !rich.is_empty()).then(Default::default));
    let pinged: &[&str] = if reply.allows_pings() { &["users", "roles"] } else { &[] };
    let message = |(content, files): (String, Vec<Attachment>)| {
        let mut body = json!({ "content": content, "allowed_mentions": { "parse": pinged } });
        // An edit drops any upload that it does not list.
        if !files.is_empty() {
            let listed =
                |(at, file): (usize, &Attachment)| json!({ "id": at, "filename": file.name() });
            body["attachments"] = files.iter().enumerate().map(listed).collect();
        }
        (body, files)
    };
    let mut bodies: Vec<_> = contents.into_iter().map(message).collect();
    if let Some((last, _)) = bodies.last_mut() {
        rich.into_iter().for_each(|(key, list)| last[key] = list);
    }
    bodies.iter_mut().for_each(|(body, _)| body.sort_all_objects());
    bodies
}

fn at_most(count: usize, reply: &Reply, upload_limit: u64) -> Vec<(String, Vec<Attachment>)> {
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
