//! The file that comes with a command.

use selfknow::Attachment;
use teloxide::net::Download;
use teloxide::prelude::Requester;
use teloxide::types::{FileId, FileMeta, Message};

/// The file whose caption is the command, or else that of the message it replies to.
pub(super) fn offered(message: &Message) -> Option<(FileId, Attachment)> {
    let found = find(message).or_else(|| find(message.reply_to_message()?))?;
    // The real URL holds the bot's token, so a handler is given none.
    Some((found.0.id.clone(), remote(found, "")))
}

/// A message's own file, with Telegram's ID for it in place of an address.
#[cfg(feature = "endpoint")]
pub(super) fn attached(message: &Message) -> Option<Attachment> {
    find(message).map(|found| remote(found, &found.0.id.0))
}

fn remote((meta, name, mime): (&FileMeta, &str, Option<&str>), url: &str) -> Attachment {
    // `u32::MAX` is teloxide's stand-in for a size that Telegram did not state; it serves 20 MB at
    // most, and the true size is checked once the file is here.
    let size = if meta.size == u32::MAX { 1 } else { meta.size };
    Attachment::remote(name, size.into(), url).with_mime(mime.unwrap_or_default())
}

pub(super) async fn download(
    telegram: &teloxide::Bot,
    id: Option<FileId>,
) -> Result<Vec<u8>, String> {
    let found = telegram.get_file(id.ok_or("there is no file")?).await;
    let (path, mut bytes) = (found.map_err(|cause| cause.to_string())?.path, Vec::new());
    let downloaded = telegram.download_file(&path, &mut bytes).await;
    downloaded.map(|()| bytes).map_err(|_| "Telegram did not hand it over".to_owned())
}

/// A message has one file at most. This gives it with its name and its type.
fn find(message: &Message) -> Option<(&FileMeta, &str, Option<&str>)> {
    macro_rules! named {
        ($kind:ident) => {
            message.$kind().map(|it| {
                let name = it.file_name.as_deref().unwrap_or(stringify!($kind));
                (&it.file, name, it.mime_type.as_ref().map(AsRef::as_ref))
            })
        };
    }
    let largest = message.photo().and_then(|sizes| sizes.iter().max_by_key(|size| size.width));
    (largest.map(|photo| (&photo.file, "photo.jpg", Some("image/jpeg"))))
        .or_else(|| message.voice().map(|voice| (&voice.file, "voice.ogg", Some("audio/ogg"))))
        .or_else(|| named!(document))
        .or_else(|| named!(audio))
        .or_else(|| named!(video))
        .or_else(|| named!(animation))
}
