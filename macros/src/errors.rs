//! Collects every mistake, so that one build reports them all.

use proc_macro2::TokenStream;
use quote::ToTokens;
use std::fmt::Display;

#[derive(Default)]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    pub(crate) fn add(&mut self, culprit: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(culprit, message));
    }

    /// Records the outcome of one of the shared rules, and says whether it passed.
    pub(crate) fn check(&mut self, culprit: impl ToTokens, fault: Option<String>) -> bool {
        fault.map(|message| self.add(culprit, message)).is_none()
    }

    pub(crate) fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The generated code if all is well, and otherwise the errors alone.
    pub(crate) fn or_else(self, generate: impl FnOnce() -> TokenStream) -> TokenStream {
        if self.is_empty() {
            generate()
        } else {
            self.0.into_iter().map(syn::Error::into_compile_error).collect()
        }
    }
}
