//! The procedural macros of [`selfknow`](https://docs.rs/selfknow), which re-exports and
//! documents them. Depend on that crate instead of this one.

mod adapter;
mod choice;
mod description;
#[cfg(feature = "skills")]
mod embed;
mod errors;
mod example;
mod expand;
mod function;
mod group;
mod guards;
mod handler;
mod methods;
mod options;
mod parameter;
mod placement;
#[cfg(feature = "poise")]
mod poise;
mod syntax;
mod value_check;

use options::Macro;
use proc_macro::TokenStream;
use quote::{ToTokens, quote};

#[proc_macro_attribute]
pub fn command(options: TokenStream, item: TokenStream) -> TokenStream {
    free_function(Macro::Command, options, item)
}

#[proc_macro_attribute]
pub fn tool(options: TokenStream, item: TokenStream) -> TokenStream {
    free_function(Macro::Tool, options, item)
}

#[proc_macro_attribute]
pub fn attachment(options: TokenStream, item: TokenStream) -> TokenStream {
    free_function(Macro::Attachment, options, item)
}

#[proc_macro_attribute]
pub fn group(options: TokenStream, item: TokenStream) -> TokenStream {
    expand_item(item, "`#[group]` goes on a struct, such as `struct Music;`", |item| {
        group::expand(options.into(), item)
    })
}

#[proc_macro_attribute]
pub fn handlers(options: TokenStream, item: TokenStream) -> TokenStream {
    expand_item(item, "`#[handlers]` goes on an `impl` block", |block| {
        methods::expand(options.into(), block)
    })
}

#[cfg(feature = "poise")]
#[proc_macro_attribute]
pub fn poise_command(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand_item(item, "`#[command]` goes on a function", |function| {
        poise::expand(arguments.into(), function)
    })
}

#[proc_macro_derive(Choice, attributes(choice))]
pub fn choice(item: TokenStream) -> TokenStream {
    choice::expand(&syn::parse_macro_input!(item)).into()
}

#[cfg(feature = "skills")]
#[proc_macro]
pub fn embed_skill(input: TokenStream) -> TokenStream {
    embed::expand(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn __declare_items(_: TokenStream) -> TokenStream {
    placement::slice().into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn __declare_item_macro(_: TokenStream, sample: TokenStream) -> TokenStream {
    placement::item_macro(sample.into()).into()
}

fn free_function(kind: Macro, options: TokenStream, item: TokenStream) -> TokenStream {
    expand_item(item, format_args!("`#[{}]` goes on a function", kind.name()), |mut function| {
        let mut errors = errors::Errors::default();
        let handler =
            handler::Handler::read(kind, options.into(), &mut function, false, &mut errors);
        let signature = &function.signature;
        let registration = errors
            .or_else(|| expand::handler(&handler, signature, &signature.ident.to_token_stream()));
        quote!(#function #registration)
    })
}

/// An item that cannot be parsed is handed back beside the error, so that its users still compile.
fn expand_item<T: syn::parse::Parse>(
    mut item: TokenStream,
    misplaced: impl std::fmt::Display,
    expand: impl FnOnce(T) -> proc_macro2::TokenStream,
) -> TokenStream {
    match syn::parse(item.clone()) {
        Ok(parsed) => expand(parsed).into(),
        Err(error) => {
            let error = syn::Error::new(error.span(), format!("{misplaced} ({error})"));
            item.extend(TokenStream::from(error.into_compile_error()));
            item
        }
    }
}
