//! A handler's outcome as the result of `tools/call`.

use crate::model::media::{Media, base64};
use crate::value::reply::NOTHING_TO_SAY;
use crate::{Attachment, Error, Part, Reply};
use rmcp::model::{
    Annotations, CallToolResult, ContentBlock, EmbeddedResource, ResourceContents, Role,
};

pub(super) fn of(outcome: Result<Reply, Error>) -> CallToolResult {
    let reply = match outcome {
        Ok(reply) => reply,
        Err(error) => return CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
    };
    let mut content: Vec<_> = reply.parts().iter().map(for_model).collect();
    if content.is_empty() {
        content.push(ContentBlock::text(NOTHING_TO_SAY));
    }
    content.extend(reply.files().iter().map(for_person));
    CallToolResult::success(content)
}

fn for_model(part: &Part) -> ContentBlock {
    let Media { name, mime, bytes } = match Media::of(part) {
        Ok(media) => media,
        Err(text) => return ContentBlock::text(text),
    };
    match mime.split('/').next() {
        Some("image") => ContentBlock::image(base64(bytes), mime),
        Some("audio") => ContentBlock::audio(base64(bytes), mime),
        _ => ContentBlock::resource(blob(name, &mime, bytes)),
    }
}

fn for_person(file: &Attachment) -> ContentBlock {
    if !file.is_downloaded() {
        return for_model(&Part::File(file.clone()));
    }
    let mime = file.mime().unwrap_or("application/octet-stream");
    let resource = EmbeddedResource::new(blob(file.name(), mime, file.bytes()));
    let audience = Annotations::default().with_audience(vec![Role::User]);
    ContentBlock::Resource(resource.with_annotations(audience))
}

/// A resource has no name but its URI, so the file's name goes there, cut down to what needs no escape.
fn blob(name: &str, mime: &str, bytes: &[u8]) -> ResourceContents {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-".contains(c), "_");
    ResourceContents::blob(base64(bytes), format!("attachment:///{name}")).with_mime_type(mime)
}
