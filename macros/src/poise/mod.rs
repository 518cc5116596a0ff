//! `#[selfknow::poise::command]`: checks the descriptions, hands the function to poise's own
//! macro, and registers what that makes.

mod arguments;
mod docs;
mod parameter;

use crate::errors::Errors;
use crate::expand::Item;
use crate::function::Function;
use arguments::Arguments;
use docs::Docs;
use parameter::Parameter;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use selfknow_common::rules;
use syn::ext::IdentExt;

pub(crate) fn expand(arguments: TokenStream, mut function: Function) -> TokenStream {
    let mut errors = Errors::default();
    let arguments = Arguments::parse(arguments, &mut errors);
    check_command(&arguments, &mut function, &mut errors);

    // Discord is never told of the parameters of a command that has subcommands.
    let registered = arguments.is_slash && !arguments.has_subcommands;
    let inputs = function.signature.inputs.iter_mut().skip(1);
    let parameters: Vec<Parameter> =
        inputs.filter_map(|input| Parameter::read(input, registered, &mut errors)).collect();
    if registered {
        let fault = rules::count_fault(&"this command", parameters.len(), "parameters");
        errors.check(&function.signature.ident, fault);
    }

    let name = function.signature.ident.unraw().to_string();
    let runtime = arguments.ours.runtime();
    let maker = (!arguments.has_custom_data)
        .then(|| quote!(custom_data = #runtime::poise::Maker(::core::module_path!(), #name)));
    let forwarded = arguments.forwarded.iter().chain(&maker);
    let registration = errors.or_else(|| register(&arguments, &function, &name, &parameters));
    quote! {
        #[::poise::command(#(#forwarded),*)]
        #function
        #registration
    }
}

fn check_command(arguments: &Arguments, function: &mut Function, errors: &mut Errors) {
    let ident = &function.signature.ident;
    let (name, spelled) = match &arguments.rename {
        Some(rename) => (rename.value(), rename.to_token_stream()),
        None => (ident.unraw().to_string(), ident.to_token_stream()),
    };
    if arguments.is_slash {
        errors.check(spelled, rules::discord_word_fault(&name));
    }
    let subject = format!("command `{name}`");
    let docs = Docs::read(&function.attributes);
    if !docs.check(&subject, &name, arguments.is_slash, ident, errors) {
        // Otherwise poise would report a long summary again, and drop the function.
        Docs::take(&mut function.attributes);
    }
}

fn register(
    arguments: &Arguments,
    function: &Function,
    name: &str,
    parameters: &[Parameter],
) -> TokenStream {
    let (ident, generics) = (&function.signature.ident, &function.signature.generics);
    let make = if generics.params.len() == generics.lifetimes().count() {
        let erased = quote_spanned!(ident.span()=> erased(#ident()));
        quote!(::core::option::Option::Some(|| __sk::poise::#erased))
    } else if arguments.has_custom_data {
        // With no way to make it and no maker to know it by, there is nothing to register.
        return TokenStream::new();
    } else {
        quote!(::core::option::Option::None)
    };
    let parameters = parameters.iter().map(|Parameter { name, detail, kind, spelling }| {
        let [kind, spelling] = [kind, spelling].map(|variant| format_ident!("{variant}"));
        quote!(__sk::poise::Written {
            name: #name,
            detail: #detail,
            kind: __sk::poise::ParamKind::#kind,
            spelling: __sk::poise::Spelling::#spelling,
        })
    });
    let body = quote! {
        Foreign(&__sk::poise::foreign_item(&__sk::poise::Registration {
            make: #make,
            parameters: &[#(#parameters),*],
        }))
    };
    Item::new(ident, name, &arguments.ours).register(body, &TokenStream::new())
}
