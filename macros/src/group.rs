//! `#[group]`.

use crate::description::{Description, Subject};
use crate::errors::Errors;
use crate::expand::Item;
use crate::options::{Macro, Options};
use crate::syntax::snake_case;
use proc_macro2::TokenStream;
use quote::quote;
use selfknow_common::rules;
use syn::ext::IdentExt;
use syn::{DeriveInput, LitStr};

pub(crate) fn expand(options: TokenStream, mut item: DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let options = Options::parse(options, Macro::Group, &mut errors);
    let description = Description::of_item(&mut item.attrs, options.description.as_ref());
    let ident = &item.ident;
    let name =
        options.name.as_ref().map_or_else(|| snake_case(&ident.unraw().to_string()), LitStr::value);
    errors.check(&options.name, rules::group_name_fault(&name));
    if !item.generics.params.is_empty() {
        errors.add(&item.generics, "a group cannot be generic; declare it on a unit struct");
    }
    let subject = Subject { label: format!("group `{name}`"), names: &[&name], short: false };
    let assertions = description.check(&subject, ident, &mut errors);

    // The impl is there even after a mistake, so that `group = ..` elsewhere raises no second
    // error.
    let runtime = options.runtime();
    let (generics, arguments, bounds) = item.generics.split_for_impl();
    let registration = errors.or_else(|| {
        let mut registered = Item::new(ident, &name, &options);
        registered.describe(&description);
        registered.register(quote!(Group(<#ident as __sk::IsGroup>::ID)), &assertions)
    });
    quote! {
        #item
        #[automatically_derived]
        impl #generics #runtime::IsGroup for #ident #arguments #bounds {
            const ID: #runtime::GroupId = #runtime::GroupId { module: ::core::module_path!(), name: #name };
        }
        #registration
    }
}
