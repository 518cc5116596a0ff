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
    let [krate] =
        options::<Path, 1>(&item.attrs, ["crate"], "crate = path::to::selfknow", &mut errors);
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
    let mut labels = Vec::new();
    for variant in &variants {
        if !matches!(variant.fields, Fields::Unit) {
            errors.add(&variant.fields, "a choice cannot carry data; remove these fields");
        }
        let [given, label] = options::<LitStr, 2>(
            &variant.attrs,
            ["name", "label"],
            "name = \"..\", label = \"..\"",
            &mut errors,
        );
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
        labels.push(label);
        descriptions.push(description);
    }
    let spelled: Vec<_> =
        names.iter().cloned().zip(labels.iter().map(|it| it.as_ref().map(LitStr::value))).collect();
    for (at, label) in labels.iter().enumerate() {
        errors.check(label, rules::label_fault(&spelled, at));
    }
    let labels = spelled.iter().map(|(_, label)| label.as_deref().unwrap_or_default());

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
                const TYPE: __sk::ArgType = __sk::ArgType::choice(&[#((#names, #labels, #descriptions)),*]);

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

/// The values of `#[choice(key = ..)]`, for each key.
fn options<T: Parse, const N: usize>(
    attributes: &[Attribute],
    keys: [&str; N],
    usage: &str,
    errors: &mut Errors,
) -> [Option<T>; N] {
    let mut values = keys.map(|_| None);
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("choice")) {
        let parsed = attribute.parse_nested_meta(|option| {
            let at = keys.iter().position(|key| option.path.is_ident(key));
            values[at.ok_or_else(|| option.error(""))?] = Some(option.value()?.parse()?);
            Ok(())
        });
        if parsed.is_err() {
            errors.add(attribute, format!("write this as `#[choice({usage})]`"));
        }
    }
    values
}
