//! Prints a checked handler or group as one static: its literals packed in one string, and a table of
//! whatever only the compiler can work out.

use crate::adapter::{self, boxed};
use crate::description::Description;
use crate::example::Example;
use crate::guards::{Button, Cooldown};
use crate::handler::Handler;
use crate::options::{Check, Macro, Options};
use crate::parameter::{Parameter, Value};
use crate::syntax::{leaves, number_of, option_of, string_of};
use crate::value_check::Scalar;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use selfknow_common::packed::{self, Field};
use syn::spanned::Spanned;
use syn::{Ident, Signature};

/// What groups and handlers both register.
pub(crate) struct Item<'a> {
    options: &'a Options,
    text: String,
    table: Vec<TokenStream>,
}

impl<'a> Item<'a> {
    pub(crate) fn new(ident: &Ident, name: &str, options: &'a Options) -> Self {
        let mut item = Self { options, text: String::new(), table: option_list(options) };
        let place = ident.span().unwrap();
        item.put(Field::Name, name);
        item.put(Field::File, &place.file());
        item.put(Field::Line, &place.line().to_string());
        item
    }

    pub(crate) fn describe(&mut self, description: &Description) {
        match description.text() {
            Some(text) => self.put(Field::Docs, text),
            None => self.table.push(quote!(__sk::Opt::Docs(#description))),
        }
    }

    /// `beside` holds the assertions that go beside the static.
    pub(crate) fn register(self, body: TokenStream, beside: &TokenStream) -> TokenStream {
        let Self { options, text, table } = self;
        let mut call = options.runtime();
        call.extend(quote!(::item! { #text [#(#table),*] { #beside } #body }));
        call
    }

    fn put(&mut self, field: Field, text: &str) {
        packed::put(&mut self.text, field, text);
    }

    fn rule(&mut self, slot: usize, rule: TokenStream) {
        self.table.push(quote!(__sk::Opt::Rule(#slot, __sk::Rule::#rule)));
    }

    fn parameter(&mut self, slot: usize, value: &Value, is_command: bool) {
        self.put(Field::Param, &value.name);
        let description = &value.description;
        match description.text() {
            Some(text) => self.put(Field::Docs, text),
            None => self.rule(slot, quote!(Docs(#description))),
        }
        if value.flatten {
            self.put(Field::Flatten, "");
        }
        if value.rest.is_some() {
            self.put(Field::Rest, "");
        }
        if value.is_listed() {
            self.table.push(listing(value, is_command));
        }
        if let Some(function) = &value.autocomplete {
            let [context, typed] =
                ["__context", "__typed"].map(|name| Ident::new(name, Span::mixed_site()));
            let values = quote_spanned!(function.span()=> (#function)(&#context, &#typed).await);
            let future = boxed(function.span(), &quote!(__sk::suggestions(#values)));
            self.rule(slot, quote!(Autocomplete(|#context, #typed| #future)));
        }
        self.default(slot, value, is_command);
        self.bounds(slot, value);
        for (choice, label) in value.choices.iter().zip(&value.labels) {
            match number_of(choice) {
                Some(number) => self.put(Field::NumberChoice, &number.to_string()),
                None => self.put(Field::TextChoice, &string_of(choice).unwrap_or_default()),
            }
            label.iter().filter_map(string_of).for_each(|label| self.put(Field::Label, &label));
        }
    }

    fn default(&mut self, slot: usize, value: &Value, is_command: bool) {
        let (Some(default), ty) = (&value.default, &value.ty) else { return };
        if let Some(text) = string_of(default) {
            self.put(Field::DefaultText, &text);
        } else if let Some(json) = Scalar::json_of(ty, default).filter(|_| !value.is_listed()) {
            self.put(Field::DefaultJson, &json);
        } else if is_command {
            self.rule(slot, quote!(Default(|| <#ty as __sk::CommandArg>::to_json(#default))));
        } else {
            self.rule(slot, quote!(Default(|| __sk::to_json::<#ty>(#default))));
        }
    }

    fn bounds(&mut self, slot: usize, value: &Value) {
        let range = value.range.as_ref().map(|it| (it, [Field::Min, Field::Max]));
        let length = value.length.as_ref().map(|it| (it, [Field::MinLength, Field::MaxLength]));
        for (bounds, fields) in range.into_iter().chain(length) {
            for (end, field) in [&bounds.min, &bounds.max].into_iter().zip(fields) {
                let Some(end) = end else { continue };
                match number_of(end) {
                    Some(number) => self.put(field, &number.to_string()),
                    None => {
                        let rule = Ident::new(&format!("{field:?}"), Span::call_site());
                        self.rule(slot, quote!(#rule((#end) as f64)));
                    }
                }
            }
        }
    }
}

/// `callee` is the path by which the adapter calls the function.
pub(crate) fn handler(
    handler: &Handler,
    signature: &Signature,
    callee: &TokenStream,
) -> TokenStream {
    let mut item = Item::new(&signature.ident, &handler.name, &handler.options);
    item.describe(&handler.description);
    if signature.asyncness.is_some() {
        item.put(Field::Async, "");
    }
    if handler.parameters.iter().any(|it| matches!(it, Parameter::Host { optional: true, .. })) {
        item.put(Field::Asks, "");
    }
    if handler.kind == Macro::Attachment {
        item.put(Field::Attachment, "");
    }
    if let Some(name) = &handler.tool_name {
        item.put(Field::AlsoTool, name);
    }
    for (slot, value) in handler.slots().enumerate() {
        item.parameter(slot, value, handler.kind == Macro::Command);
    }
    item.table.extend(output(handler, signature, callee));
    item.table.extend(adapter::needs(handler));
    item.register(adapter::body(handler, signature, callee), &handler.assertions)
}

fn listing(value: &Value, is_command: bool) -> TokenStream {
    let ty = &value.ty;
    let listing = match (&value.parse, option_of(ty)) {
        (Some(_), None) => quote!(<#ty as __sk::ParsedArg>::LISTING),
        (Some(_), Some(inner)) => quote!(<#inner as __sk::ParsedArg>::OPTIONAL),
        _ if value.flatten => quote!(<#ty as __sk::ToolArg>::FLATTENED),
        _ if is_command => quote!(<#ty as __sk::CommandArg>::LISTING),
        _ => quote!(<#ty as __sk::ToolArg>::LISTING),
    };
    quote!(__sk::Opt::Type(#listing))
}

/// See `entry/output.rs` in the runtime. Only a tool that names `Json` pays for it.
fn output(handler: &Handler, signature: &Signature, callee: &TokenStream) -> Option<TokenStream> {
    let is_json = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "Json");
    let is_tool = handler.kind == Macro::Tool || handler.tool_name.is_some();
    if !is_tool || !leaves(signature.output.to_token_stream()).iter().any(is_json) {
        return None;
    }
    let never = Ident::new("__never", Span::mixed_site());
    let arguments = handler.parameters.iter().map(|_| quote!(__sk::absurd(#never)));
    let probe = if signature.asyncness.is_some() { quote!(resolves_to) } else { quote!(returns) };
    Some(quote!(__sk::Opt::Output(|| {
        use __sk::{HasSchema as _, LacksSchema as _};
        (&__sk::#probe(|#never| #callee(#(#arguments),*))).schema()
    })))
}

fn option_list(options: &Options) -> Vec<TokenStream> {
    if options.is_empty() {
        return Vec::new();
    }
    let flags = [
        ("guild_only", "GuildOnly"),
        ("dm_only", "DmOnly"),
        ("owner_only", "OwnerOnly"),
        ("confirm", "Confirm"),
        ("hidden", "Hidden"),
        ("read_only", "ReadOnly"),
        ("destructive", "Destructive"),
        ("no_receipt", "NoReceipt"),
        ("toolbox", "Toolbox"),
        ("blocking", "Blocking"),
        ("passes_on", "PassesOn"),
    ];
    let lists = [
        ("aliases", "Aliases"),
        ("keywords", "Keywords"),
        ("roles", "Roles"),
        ("agents", "Agents"),
        ("mime", "Mime"),
        ("extensions", "Extensions"),
    ];
    let mut list = Vec::new();
    for (_, variant) in flags.iter().filter(|(flag, _)| options.flag(flag).is_some()) {
        let variant = Ident::new(variant, Span::call_site());
        list.push(quote!(__sk::Opt::#variant));
    }
    for (name, variant) in lists.iter().filter(|(name, _)| options.flag(name).is_some()) {
        let (variant, words) = (Ident::new(variant, Span::call_site()), options.list(name));
        list.push(quote!(__sk::Opt::#variant(&[#(#words),*])));
    }
    list.extend(options.cooldowns.iter().map(|Cooldown { times, period, per }| {
        let per = Ident::new(per, Span::call_site());
        quote!(__sk::Opt::Cooldown(#times, #period, __sk::Per::#per))
    }));
    list.extend(options.timeout.map(|limit| quote!(__sk::Opt::Timeout(#limit))));
    if !options.buttons.is_empty() {
        let buttons =
            options.buttons.iter().map(|Button { label, command }| quote!((#label, #command)));
        list.push(quote!(__sk::Opt::Buttons(&[#(#buttons),*])));
    }
    list.extend(options.examples.iter().map(|Example { text, span }| {
        let line = quote_spanned!(*span=> ::core::line!());
        quote!(__sk::Opt::Example(#text, ::core::file!(), #line))
    }));
    if options.permissions != 0 {
        let bits = options.permissions;
        list.push(quote!(__sk::Opt::Requires(#bits)));
    }
    list.extend(
        options.group.iter().map(|group| quote!(__sk::Opt::Group(<#group as __sk::IsGroup>::ID))),
    );
    list.extend(options.checks.iter().map(|Check { function, description, is_async }| {
        if *is_async {
            let context = Ident::new("__context", Span::mixed_site());
            let future = boxed(function.span(), &quote!((#function)(&#context).await));
            quote!(__sk::Opt::AsyncCheck(|#context| #future, #description))
        } else {
            quote!(__sk::Opt::Check(#function, #description))
        }
    }));
    list
}
