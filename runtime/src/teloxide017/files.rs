//! The file that comes with a command.

use crate::base::attachment::Attachment;
use crate::base::error::Error;
use crate::bot::view::View;
use crate::export::incoming::{check_size, not_downloaded};
use teloxide::net::Download;
use teloxide::prelude::Requester;
use teloxide::types::{FileMeta, Message};

/// Downloads the file whose caption is the command, or else that of the message it replies to.
pub(super) async fn fetch(
    telegram: &teloxide::Bot,
    view: &View,
    message: &Message,
) -> Result<Option<Attachment>, Error> {
    let Some((meta, name, mime)) = find(message).or_else(|| find(message.reply_to_message()?))
    else {
        return Ok(None);
    };
    // The real URL holds the bot's token, so a handler is given none.
    let file = Attachment::remote(name, meta.size.into(), "");
    // teloxide's stand-in for a size that Telegram did not state; Telegram serves 20 MB at most.
    if meta.size != u32::MAX {
        check_size(view, &file)?;
    }
    let found = telegram.get_file(meta.id.clone()).await;
    let path = found.map_err(|cause| not_downloaded(&file, &cause))?.path;
    let mut bytes = Vec::new();
    let downloaded = telegram.download_file(&path, &mut bytes).await;
    downloaded.map_err(|_| not_downloaded(&file, &"Telegram did not hand it over"))?;
    let file = Attachment::new(name, bytes).with_mime(mime.unwrap_or_default());
    check_size(view, &file).map(|()| Some(file))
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
