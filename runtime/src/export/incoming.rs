//! What people are told when the file that they gave a command does not reach it.

use crate::base::attachment::Attachment;
use crate::base::error::Error;
use crate::base::text::{byte_size, one_line, quoted};
use crate::bot::view::View;
use std::fmt;

pub(crate) fn check_size(view: &View, file: &Attachment) -> Result<(), Error> {
    let limit = view.snapshot.settings.max_download_bytes;
    if file.size() <= limit {
        return Ok(());
    }
    let (name, size, limit) = (quoted(file.name()), byte_size(file.size()), byte_size(limit));
    Err(Error::invalid(format!("{name} has {size}, and the limit is {limit}.")))
}

pub(crate) fn not_downloaded(file: &Attachment, cause: &dyn fmt::Display) -> Error {
    let (name, cause) = (quoted(file.name()), one_line(&cause.to_string()));
    Error::failed(format_args!("{name} could not be downloaded: {cause}."))
}
