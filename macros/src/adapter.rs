//! Prints the closure that calls a handler. See `entry/adapter.rs` in the runtime for why it has this
//! shape.

use crate::handler::Handler;
use crate::options::Macro;
use crate::parameter::{Parameter, Value};
use crate::syntax::option_of;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, ReturnType, Signature};

/// The runtime has a type for each count of references, and a tuple for each of arguments, up to these.
const MAX_LENT: usize = 4;
const MAX_TUPLE: usize = 6;

pub(crate) fn body(handler: &Handler, signature: &Signature, callee: &TokenStream) -> TokenStream {
    let hygiene = Span::mixed_site();
    let call = Ident::new("__call", hygiene);
    let (mut hosts, mut lent, mut lent_later) = (Vec::new(), Vec::new(), TokenStream::new());
    let (mut patterns, mut flattened, mut arguments) = (Vec::new(), None, Vec::new());
    for parameter in &handler.parameters {
        let local = Ident::new(&format!("__{}", arguments.len()), hygiene).into_token_stream();
        let mut argument = local.clone();
        match parameter {
            Parameter::Host { ty, optional: true } => argument = quote!(#call.get::<#ty>()),
            Parameter::Host { ty, .. } if hosts.len() < MAX_LENT => {
                hosts.push(ty);
                lent.push(local);
            }
            Parameter::Host { ty, .. } => lent_later.extend(quote! {
                let __sk::Some(#local) = __sk::lend::<#ty>(#call) else { return __sk::fault(#call) };
            }),
            Parameter::Value(value) if value.flatten => flattened = Some(pattern(value, local)),
            Parameter::Value(value) => {
                let slot = patterns.len();
                if value.borrows {
                    argument = match option_of(&value.ty) {
                        Some(_) => quote!(__sk::lend_optional_text(#call, #slot)),
                        None => quote!(__sk::lend_text(#call, #slot)),
                    };
                }
                patterns.push(pattern(value, local));
            }
        }
        arguments.push(argument);
    }
    patterns.extend(flattened);
    let taken = tuple(&patterns);

    // This span puts an unsupported return type, or a future that is not `Send`, on the user's code.
    let returned = match &signature.output {
        ReturnType::Type(_, ty) => ty.span(),
        ReturnType::Default => signature.ident.span(),
    };
    let output = Ident::new("__output", hygiene.located_at(returned));
    let finish = match signature.asyncness {
        Some(_) => quote!(__sk::running(#output)),
        None => quote!(__sk::Started::Done(__sk::IntoReply::into_reply(#output))),
    };
    let variant = if handler.kind == Macro::Command { "Command" } else { "Tool" };
    let [variant, lends] =
        [variant, &format!("Lends{}", hosts.len())].map(|it| Ident::new(it, Span::call_site()));
    let hosts = (!hosts.is_empty()).then(|| quote!(::<#(#hosts,)* _>));
    quote!(#variant(&__sk::#lends #hosts(|#call, #(#lent,)* #taken| {
        #lent_later
        let #output = #callee(#(#arguments),*);
        #finish
    })))
}

/// The option that lists a handler's references, where its adapter's type cannot name them all.
pub(crate) fn needs(handler: &Handler) -> Option<TokenStream> {
    let hosts = handler.parameters.iter().filter_map(|parameter| match parameter {
        Parameter::Host { ty, optional: false } => Some(ty),
        _ => None,
    });
    (hosts.clone().count() > MAX_LENT)
        .then(|| quote!(__sk::Opt::Needs(&[#(__sk::need::<#hosts>),*])))
}

fn pattern(value: &Value, local: TokenStream) -> TokenStream {
    if value.borrows {
        let is_optional = option_of(&value.ty).is_some();
        quote!(__sk::Borrowed::<#is_optional>)
    } else if value.is_listed() {
        quote!(__sk::Listed(#local))
    } else {
        local
    }
}

fn tuple(patterns: &[TokenStream]) -> TokenStream {
    if patterns.len() <= MAX_TUPLE {
        return quote!((#(#patterns,)*));
    }
    let (first, rest) = patterns.split_at(MAX_TUPLE - 1);
    let rest = tuple(rest);
    quote!((#(#first,)* __sk::More(#rest)))
}

pub(crate) fn boxed(blame: Span, body: &TokenStream) -> TokenStream {
    quote_spanned!(Span::call_site().located_at(blame)=> __sk::Box::pin(async move { #body }))
}
