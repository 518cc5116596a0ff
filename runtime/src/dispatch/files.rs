//! Finds the attachment kind for a file, and frames what it gives for the model.

use crate::access::Scene;
use crate::entry::Entry;
use crate::text::language::{Language, say};
use crate::text::{byte_size, fenced, one_line, quoted};
use crate::value::attachment::Attachment;
use crate::value::error::{Error, ErrorKind};
use crate::value::file_type;
use crate::value::reply::{Part, Reply};
use std::fmt::Display;
use std::sync::Arc;

impl Scene {
    /// The kinds that this caller may use on the file, best first and never none. It needs only the
    /// file's name, type and size.
    pub(crate) fn find_kinds(&self, file: &Attachment) -> Result<Vec<&Arc<Entry>>, Error> {
        let mut suited = self.kinds_for(file.name(), file.mime());
        // A refusal would give a hidden kind away.
        suited.retain(|at| {
            !self.catalog.entries[*at].hidden || self.statuses[*at].refusal().is_none()
        });
        if suited.first().is_none_or(|best| self.statuses[*best].refusal().is_some())
            && let Some(text) = self.last_resort(file.name(), file.mime(), &suited)
        {
            suited = vec![text];
        }
        let Some(best) = suited.first() else { return Err(self.unsupported(file)) };
        self.admit(*best)?;
        self.admit_size(file)?;
        Ok(suited.into_iter().map_while(|at| self.admit(at).ok()).collect())
    }

    fn unsupported(&self, file: &Attachment) -> Error {
        let of_type = file.mime().map(|mime| format!(" ({})", quoted(mime))).unwrap_or_default();
        let opens = |mime| {
            let mut kinds = self.kinds_for("", Some(mime)).into_iter();
            kinds
                .any(|at| !self.catalog.entries[at].hidden && self.statuses[at].refusal().is_none())
        };
        let can_be_converted = file_type::of(file.name(), file.mime())
            .is_some_and(file_type::is_rare_photo)
            && opens("image/jpeg")
            && opens("image/png");
        let advice =
            if can_be_converted { format!("; {}", file_type::SEND_INSTEAD) } else { String::new() };
        Error::new(
            ErrorKind::Unknown,
            format!("this type of file{of_type} is not supported{advice}."),
        )
    }

    pub(crate) fn admit_size(&self, file: &Attachment) -> Result<(), Error> {
        let limit = self.settings.max_download_bytes;
        match file.size() {
            0 => Err(Error::invalid("the file is empty.")),
            size if size > limit => Err(Error::invalid(format!(
                "it has {}, and the limit is {}.",
                byte_size(size),
                byte_size(limit)
            ))),
            _ => Ok(()),
        }
    }
}

/// Gives a command's file its content.
pub(crate) fn fetch<'a, F, E, D>(
    language: &'a Language,
    file: Attachment,
    limit: u64,
    download: &D,
) -> impl Future<Output = Result<Attachment, Error>> + use<'a, F, E, D>
where
    D: Fn(Attachment) -> F,
    F: Future<Output = Result<Vec<u8>, E>>,
    E: Display,
{
    let within = move |file: Attachment| match file.size() {
        size if size > limit => {
            let (name, size, limit) = (quoted(file.name()), byte_size(size), byte_size(limit));
            Err(Error::invalid(say!(
                language,
                "{name} has {size}, and the limit is {limit}.",
                name,
                size,
                limit
            )))
        }
        _ => Ok(file),
    };
    let started =
        within(file).map(|file| ((!file.is_downloaded()).then(|| download(file.clone())), file));
    async move {
        let (download, file) = started?;
        let Some(download) = download else { return Ok(file) };
        let bytes = download.await.map_err(|cause| {
            // An address may hold the bot's token.
            let name = quoted(file.name());
            Error::failed(say!(language, "{name} could not be downloaded.", name))
                .with_source(format!("{cause:#}"))
        })?;
        // The size that was stated may have been wrong.
        within(file.with_bytes(bytes))
    }
}

/// Words the error as a note about this file.
pub(crate) fn about_file(file: &Attachment, error: Error) -> Error {
    let (name, cause) = (quoted(file.name()), one_line(&error.to_string()));
    error.with_message(format!("Attachment {name} was not opened: {cause}"))
}

/// Puts the file's name first, and its text in code blocks, where it cannot pass for the prompt.
pub(crate) fn framed(file: &Attachment, reply: Reply) -> Vec<Part> {
    let ending = if reply.parts().is_empty() { " has nothing to show." } else { ":" };
    let heading = Part::Text(format!("Attachment {}{ending}", quoted(file.name())));
    let body = reply.into_marked_parts().map(|(part, is_note)| match part {
        Part::Text(text) if !is_note => Part::Text(fenced(&text)),
        other => other,
    });
    [heading].into_iter().chain(body).collect()
}

/// What the model gets in place of a file.
pub(crate) fn unopened(note: Error) -> Vec<Part> {
    vec![Part::Text(format!("[{note}]"))]
}
