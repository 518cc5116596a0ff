//! Why a PDF cannot be opened at all.

use crate::extensions::readers::unreadable::Unreadable;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError};

pub(super) fn explain(error: LoadPdfError) -> Unreadable {
    match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            Unreadable::new("the PDF is encrypted with a password; send a copy without one")
        }
        LoadPdfError::Decryption(_) => {
            Unreadable::new("the PDF is encrypted in a way that is not supported")
        }
        LoadPdfError::Invalid => damaged(),
    }
}

pub(super) fn damaged() -> Unreadable {
    Unreadable::new("the PDF is damaged or cut short")
}
