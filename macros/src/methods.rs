//! `#[handlers]`: registers the annotated methods of an `impl` block.

use crate::errors::Errors;
use crate::expand;
use crate::function::Function;
use crate::handler::{Handler, handler_attribute};
use crate::options::{Macro, Options};
use crate::syntax::replace_self;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Generics, ImplItem, Meta, Token, Type, token};

pub(crate) struct ImplBlock {
    attributes: Vec<Attribute>,
    keyword: Token![impl],
    generics: Generics,
    implemented: Option<(Type, Token![for])>,
    self_type: Type,
    braces: token::Brace,
    inner_attributes: Vec<Attribute>,
    members: Vec<Member>,
}

enum Member {
    Function(Box<Function>),
    Other(TokenStream),
}

impl Parse for ImplBlock {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let keyword = input.parse()?;
        let mut generics: Generics = input.parse()?;
        let first = input.parse()?;
        let (implemented, self_type) = match input.parse()? {
            Some(keyword) => (Some((first, keyword)), input.parse()?),
            None => (None, first),
        };
        generics.where_clause = input.parse()?;
        let content;
        let braces = syn::braced!(content in input);
        let inner_attributes = content.call(Attribute::parse_inner)?;
        let mut members = Vec::new();
        while !content.is_empty() {
            members.push(match content.fork().parse::<Function>() {
                Ok(_) => Member::Function(content.parse()?),
                Err(_) => Member::Other(content.parse::<ImplItem>()?.into_token_stream()),
            });
        }
        Ok(Self {
            attributes,
            keyword,
            generics,
            implemented,
            self_type,
            braces,
            inner_attributes,
            members,
        })
    }
}

pub(crate) fn expand(options: TokenStream, block: ImplBlock) -> TokenStream {
    let ImplBlock {
        attributes,
        keyword,
        generics,
        implemented,
        self_type,
        braces,
        inner_attributes,
        members,
    } = block;
    let mut errors = Errors::default();
    let options = Options::parse(options, Macro::Handlers, &mut errors);
    if !generics.params.is_empty() {
        errors.add(&generics, "handlers cannot be generic; implement them for a concrete type");
    }
    let owner = match &implemented {
        Some((implemented, _)) => quote!(<#self_type as #implemented>),
        None => quote!(<#self_type>),
    };

    let mut kept = quote!(#(#inner_attributes)*);
    let mut registrations = Vec::new();
    for member in members {
        match member {
            Member::Other(tokens) => kept.extend(tokens),
            Member::Function(mut method) => {
                if let Some(mut handler) = read_method(&mut method, &mut errors) {
                    handler.options.krate = handler.options.krate.or_else(|| options.krate.clone());
                    let conditions = method
                        .attributes
                        .iter()
                        .filter(|attribute| attribute.path().is_ident("cfg"));
                    let ident = &method.signature.ident;
                    let item =
                        expand::handler(&handler, &method.signature, &quote!(#owner::#ident));
                    let item = replace_self(item, &self_type);
                    registrations.push(quote!(#(#conditions)* #item));
                }
                method.to_tokens(&mut kept);
            }
        }
    }
    if registrations.is_empty() {
        errors.add(
            &self_type,
            "this block has no handlers; mark a method `#[command]`, `#[tool]` or `#[attachment]`",
        );
    }

    let implemented = implemented.map(|(implemented, keyword)| quote!(#implemented #keyword));
    let bounds = &generics.where_clause;
    let mut output = quote!(#(#attributes)* #keyword #generics #implemented #self_type #bounds);
    braces.surround(&mut output, |inside| inside.extend(kept));
    output.extend(errors.or_else(|| quote!(#(#registrations)*)));
    output
}

fn read_method(method: &mut Function, errors: &mut Errors) -> Option<Handler> {
    let mut attributes = method.attributes.iter().enumerate();
    let (at, kind) =
        attributes.find_map(|(at, attribute)| Some((at, handler_attribute(attribute)?)))?;
    let options = match method.attributes.remove(at).meta {
        Meta::Path(_) => TokenStream::new(),
        Meta::List(list) => list.tokens,
        Meta::NameValue(pair) => pair.value.into_token_stream(),
    };
    Some(Handler::read(kind, options, method, true, errors))
}
