//! Finds the attachment kind for a file, and frames what it gives for the model.

use crate::access::{Scene, Status};
use crate::base::attachment::Attachment;
use crate::base::error::{Error, ErrorKind};
use crate::base::reply::{Part, Reply};
use crate::base::text::{byte_size, fenced, one_line, quoted};
use crate::entry::{Entry, EntryKind};

/// Types that say nothing about the content.
const GENERIC_TYPES: [&str; 4] = [
    "application/octet-stream",
    "binary/octet-stream",
    "application/binary",
    "application/unknown",
];

impl Scene {
    /// Needs only the file's name, type and size.
    pub(crate) fn find_kind(&self, file: &Attachment) -> Result<&Entry, Error> {
        let name = file.name().to_lowercase();
        let catalog = &self.catalog;
        let matching = catalog
            .range(EntryKind::Attachment)
            .filter_map(|at| Some((at, fit(&catalog.entries[at], &name, file.mime())?)));
        let best = matching.min_by_key(|(at, fit)| {
            (self.statuses[*at].refusal().is_some(), *fit, catalog.entries[*at].gives_way, *at)
        });
        let Some((at, _)) =
            best.filter(|(at, _)| !matches!(self.statuses[*at], Status::Hidden(Some(_))))
        else {
            let of_type =
                file.mime().map(|mime| format!(" ({})", quoted(mime))).unwrap_or_default();
            return Err(Error::new(
                ErrorKind::Unknown,
                format!("this type of file{of_type} is not supported."),
            ));
        };
        let kind = self.admit(at)?;
        let limit = self.settings.max_download_bytes;
        match file.size() {
            0 => Err(Error::invalid("the file is empty.")),
            size if size > limit => Err(Error::invalid(format!(
                "it has {}, and the limit is {}.",
                byte_size(size),
                byte_size(limit)
            ))),
            _ => Ok(kind),
        }
    }
}

/// How well a kind suits a file; the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Extension,
    ExactType,
    /// The file has a type, and the kind goes by extension alone.
    ExtensionDespiteType,
    TypeFamily,
    AnyType,
}

fn fit(kind: &Entry, name: &str, mime: Option<&str>) -> Option<Fit> {
    let specific = mime.filter(|mime| !GENERIC_TYPES.contains(mime));
    let by_type = kind.mime.iter().filter_map(|pattern| match pattern.strip_suffix('*') {
        Some("*/") => Some(Fit::AnyType),
        Some(family) => specific?.starts_with(family).then_some(Fit::TypeFamily),
        None => (mime? == pattern).then_some(Fit::ExactType),
    });
    let has_extension = kind
        .extensions
        .iter()
        .any(|extension| name.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.')));
    let by_extension = match specific {
        None => Some(Fit::Extension),
        Some(_) => kind.mime.is_empty().then_some(Fit::ExtensionDespiteType),
    };
    by_type.chain(by_extension.filter(|_| has_extension)).min()
}

/// Words the error as a note about this file.
pub(crate) fn about_file(file: &Attachment, error: &Error) -> Error {
    Error::new(
        error.kind(),
        format!(
            "Attachment {} was not opened: {}",
            quoted(file.name()),
            one_line(&error.to_string())
        ),
    )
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
