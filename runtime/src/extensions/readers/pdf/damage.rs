//! Why a PDF cannot be opened at all.

use crate::extensions::readers::fault::Fault;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError};

pub(super) fn explain(error: LoadPdfError) -> Fault {
    match error {
        LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
            Fault::new("the PDF is encrypted with a password; send a copy without one")
        }
        LoadPdfError::Decryption(_) => {
            Fault::new("the PDF is encrypted in a way that is not supported")
        }
        LoadPdfError::Invalid => damaged(),
    }
}

pub(super) fn damaged() -> Fault {
    Fault::new("the PDF is damaged or cut short")
}
