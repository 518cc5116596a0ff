//! Declares the runtime's slice, and the macro `item!` that puts a static in it.
//!
//! linkme's attribute would cost each handler more to check than all our own code, and the macro behind
//! it is private. So the attribute is applied once, to a sample, and `item!` repeats the attributes
//! that linkme was seen to put on that. If a later linkme places statics in some other way, `item!`
//! uses the public attribute.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, ItemStatic};

/// The linker knows a slice by its bare name, so the real one must differ from any that a user
/// declares, and from that of another version of the runtime.
pub(crate) fn slice() -> TokenStream {
    let version = std::env::var("CARGO_PKG_VERSION").unwrap_or_default();
    let version = version.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let name = format_ident!("SELFKNOW_{version}");
    quote! {
        #[linkme::distributed_slice]
        pub static #name: [Item];
        pub use #name as ITEMS;

        #[linkme::distributed_slice(#name)]
        #[selfknow_macros::__declare_item_macro]
        static SAMPLE: Item = loop {};
    }
}

/// Takes the sample's place.
pub(crate) fn item_macro(sample: TokenStream) -> TokenStream {
    let placement = placement(&syn::parse2::<ItemStatic>(sample).map_or(Vec::new(), |it| it.attrs));
    quote! {
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __item {
            ($text:tt $options:tt { $($beside:tt)* } $variant:tt $body:tt) => {
                const _: () = {
                    use $crate::__private as __sk;
                    $($beside)*
                    #placement
                    static __SELFKNOW_ITEM: __sk::Item = __sk::Item {
                        text: $text,
                        module: ::core::module_path!(),
                        options: &$options,
                        body: __sk::Body::$variant $body,
                    };
                };
            };
        }
        pub use __item as item;
    }
}

fn placement(seen: &[Attribute]) -> TokenStream {
    if seen.iter().any(|it| it.to_token_stream().to_string().contains("link_section")) {
        return quote!(#(#seen)*);
    }
    quote! {
        #[__sk::linkme::distributed_slice(__sk::ITEMS)]
        #[linkme(crate = __sk::linkme)]
    }
}

#[test]
fn a_sample_with_no_section_leaves_it_to_the_public_attribute() {
    let placed = |sample| item_macro(sample).to_string();
    let known = placed(quote!(
        #[used]
        #[unsafe(link_section = "a")]
        static S: u8 = 0;
    ));
    assert!(known.contains("link_section") && !known.contains("distributed_slice"), "{known}");
    for unknown in [
        quote!(
            #[used]
            static S: u8 = 0;
        ),
        quote!(
            fn register() {}
        ),
    ] {
        assert!(placed(unknown).contains("distributed_slice"));
    }
}
