//! The file that comes with a message.

use selfknow::Attachment;
use teloxide::net::Download;
use teloxide::prelude::Requester;
use teloxide::types::{FileId, FileMeta, Message};

/// A message's own file. Telegram's ID stands for its address, which would hold the bot's token.
pub(super) fn attached(message: &Message) -> Option<Attachment> {
    let (meta, name, mime) = find(message)?;
    // `u32::MAX` is teloxide's stand-in for a size that Telegram did not state; it serves 20 MB at
    // most, and the true size is checked once the file is here.
    let size = if meta.size == u32::MAX { 1 } else { meta.size };
    Some(Attachment::remote(name, size.into(), &meta.id.0).with_mime(mime.unwrap_or_default()))
}

pub(super) async fn download(
    telegram: &teloxide::Bot,
    file: &Attachment,
) -> Result<Vec<u8>, String> {
    let found = telegram.get_file(FileId(file.url().unwrap_or_default().to_owned())).await;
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
        .or_else(|| message.video_note().map(|it| (&it.file, "round-video.mp4", Some("video/mp4"))))
        .or_else(|| named!(document))
        .or_else(|| named!(audio))
        .or_else(|| named!(video))
        .or_else(|| named!(animation))
}
