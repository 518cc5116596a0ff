//! `#[derive(Choice)]`.

use crate::description::{Description, Subject};
use crate::errors::Errors;
use crate::syntax::snake_case;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use selfknow_common::rules;
use syn::ext::IdentExt;
use syn::parse::Parse;
use syn::{Attribute, Data, DeriveInput, Fields, LitStr, Path, Variant};

pub(crate) fn expand(item: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let ident = &item.ident;
    let krate = option::<Path>(&item.attrs, "crate", "crate = path::to::selfknow", &mut errors);
    let krate = krate.map_or_else(|| quote!(::selfknow), ToTokens::into_token_stream);
    let variants: Vec<&Variant> = match &item.data {
        Data::Enum(data) => data.variants.iter().collect(),
        _ => Vec::new(),
    };
    if variants.is_empty() {
        errors.add(ident, "`Choice` is for an enum with one variant for each choice");
    }
    if let Some(extra) = variants.get(rules::MAX_OPTIONS) {
        errors.check(
            &extra.ident,
            rules::count_fault(&format!("`{ident}`"), variants.len(), "choices"),
        );
    }

    let (mut names, mut descriptions, mut assertions) =
        (Vec::<String>::new(), Vec::new(), TokenStream::new());
    for variant in &variants {
        if !matches!(variant.fields, Fields::Unit) {
            errors.add(&variant.fields, "a choice cannot carry data; remove these fields");
        }
        let given = option::<LitStr>(&variant.attrs, "name", "name = \"..\"", &mut errors);
        let name = given
            .as_ref()
            .map_or_else(|| snake_case(&variant.ident.unraw().to_string()), LitStr::value);
        let culprit =
            given.map_or_else(|| variant.ident.to_token_stream(), ToTokens::into_token_stream);
        let repeated = names.iter().any(|earlier| earlier.to_lowercase() == name.to_lowercase());
        let repeated = repeated.then(|| format!("two choices are named {name:?}; rename one"));
        errors.check(culprit, rules::choice_fault(&name).or(repeated));

        // A choice's name often says it all, so its description may be left out.
        let description = Description::read(&variant.attrs);
        if !description.is_absent() {
            let subject = Subject { label: format!("choice `{name}`"), names: &[], short: true };
            assertions.extend(description.check(&subject, &variant.ident, &mut errors));
        }
        names.push(name);
        descriptions.push(description);
    }

    // After a mistake the impl is still there, with no variants, so that handlers raise no second
    // error.
    let idents: Vec<_> =
        variants.iter().map(|variant| &variant.ident).filter(|_| errors.is_empty()).collect();
    let to_name = match errors.is_empty() {
        true => quote!(match __value { #(Self::#idents => #names,)* }),
        false => quote!(""),
    };
    let assertions = errors.or_else(|| assertions);
    let (generics, arguments, bounds) = item.generics.split_for_impl();
    quote! {
        const _: () = {
            use #krate::__private as __sk;
            #assertions
            #[automatically_derived]
            impl #generics __sk::CommandArg for #ident #arguments #bounds {
                const TYPE: __sk::ArgType = __sk::ArgType::choice(&[#((#names, #descriptions)),*]);

                fn take(__call: &mut __sk::Call, __slot: ::core::primitive::usize) -> __sk::Taken<Self> {
                    __sk::take_choice(__call, __slot, [#((#names, Self::#idents)),*])
                }

                fn to_json(__value: Self) -> __sk::Value {
                    __sk::to_json::<&::core::primitive::str>(#to_name)
                }
            }
        };
    }
}

/// The value of `#[choice(key = ..)]`.
fn option<T: Parse>(
    attributes: &[Attribute],
    key: &str,
    usage: &str,
    errors: &mut Errors,
) -> Option<T> {
    let mut value = None;
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("choice")) {
        let parsed = attribute.parse_nested_meta(|option| {
            if !option.path.is_ident(key) {
                return Err(option.error(""));
            }
            value = Some(option.value()?.parse()?);
            Ok(())
        });
        if parsed.is_err() {
            errors.add(attribute, format!("write this as `#[choice({usage})]`"));
        }
    }
    value
}
