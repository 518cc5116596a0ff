//! Prints a checked handler or group: one static, and one thin adapter.

use crate::description::Description;
use crate::example::Example;
use crate::guards::{Button, Cooldown};
use crate::handler::Handler;
use crate::options::{Check, Macro, Options};
use crate::parameter::{Bounds, Parameter, Value};
use crate::syntax::{leaves, number_of, option_of, string_of};
use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, ReturnType, Signature};

/// What groups and handlers both register.
pub(crate) struct Item<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) name: TokenStream,
    pub(crate) description: &'a Description,
    pub(crate) options: &'a Options,
    /// The option that leads to the schema of a tool's result.
    pub(crate) output: Option<TokenStream>,
    pub(crate) body: TokenStream,
    /// Assertions and impls that go beside the static.
    pub(crate) beside: &'a TokenStream,
}

impl Item<'_> {
    pub(crate) fn register(self) -> TokenStream {
        let Self { ident, name, description, options, output, body, beside } = self;
        let runtime = options.runtime();
        let line = quote_spanned!(ident.span()=> ::core::line!());
        let options = option_list(options).into_iter().chain(output);
        quote! {
            const _: () = {
                use #runtime as __sk;
                #beside
                #[__sk::linkme::distributed_slice(__sk::ITEMS)]
                #[linkme(crate = __sk::linkme)]
                static __SELFKNOW_ITEM: __sk::Item = __sk::Item {
                    name: #name,
                    docs: #description,
                    module: ::core::module_path!(),
                    file: ::core::file!(),
                    line: #line,
                    options: &[#(#options),*],
                    body: #body,
                };
            };
        }
    }
}

/// `callee` is the path by which the adapter calls the function.
pub(crate) fn handler(
    handler: &Handler,
    signature: &Signature,
    callee: &TokenStream,
) -> TokenStream {
    let is_command = handler.kind == Macro::Command;
    let kind = match (&handler.tool_name, handler.kind) {
        (Some(tool), _) => quote!(CommandAndTool(#tool)),
        (None, Macro::Command) => quote!(Command),
        (None, Macro::Tool) => quote!(Tool),
        (None, _) => quote!(Attachment),
    };
    let params = handler.values().map(|value| param(value, is_command));
    let needs = handler.parameters.iter().filter_map(|parameter| match parameter {
        Parameter::Host { ty, optional: false } => Some(quote!(__sk::need::<#ty>)),
        _ => None,
    });
    let adapter = adapter(handler, signature, callee);
    let name = &handler.name;
    let body = quote! {
        __sk::Body::Handler {
            kind: __sk::Kind::#kind,
            params: &[#(#params),*],
            needs: &[#(#needs),*],
            adapter: #adapter,
        }
    };
    let Handler { description, options, assertions, .. } = handler;
    Item {
        ident: &signature.ident,
        name: quote!(#name),
        description,
        options,
        output: output(handler, signature, callee),
        body,
        beside: assertions,
    }
    .register()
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

fn arg_trait(is_command: bool) -> TokenStream {
    if is_command { quote!(__sk::CommandArg) } else { quote!(__sk::ToolArg) }
}

fn param(value: &Value, is_command: bool) -> TokenStream {
    let Value { name, ty, description, .. } = value;
    let arg = arg_trait(is_command);
    let mut rules = Vec::new();
    if value.flatten {
        rules.push(quote!(Flatten));
    }
    rules.extend(value.rest.iter().map(|_| quote!(Rest)));
    rules.extend(value.autocomplete.iter().map(|function| {
        let [context, typed] =
            ["__context", "__typed"].map(|name| Ident::new(name, Span::mixed_site()));
        let values = quote_spanned!(function.span()=> (#function)(&#context, &#typed).await);
        let future = boxed(function.span(), &quote!(__sk::suggestions(#values)));
        quote!(Autocomplete(|#context, #typed| #future))
    }));
    rules.extend(value.default.iter().map(|default| match string_of(default) {
        Some(text) => quote!(DefaultText(#text)),
        None if is_command => quote!(Default(|| <#ty as #arg>::to_json(#default))),
        None => quote!(Default(|| __sk::to_json::<#ty>(#default))),
    }));
    rules.extend(value.range.iter().flat_map(|range| ends(range, [quote!(Min), quote!(Max)])));
    rules.extend(
        value.length.iter().flat_map(|length| ends(length, [quote!(MinLength), quote!(MaxLength)])),
    );
    for (choice, label) in value.choices.iter().zip(&value.labels) {
        rules.push(match string_of(choice) {
            Some(text) => quote!(TextChoice(#text)),
            None => {
                let number = float(choice);
                quote!(NumberChoice(#number))
            }
        });
        rules.extend(label.iter().map(|label| quote!(Label(#label))));
    }
    let ty = match (&value.parse, option_of(ty)) {
        (None, _) => quote!(<#ty as #arg>::TYPE),
        (Some(_), None) => quote!(<#ty as __sk::ParsedArg>::TYPE),
        (Some(_), Some(inner)) => quote!(<#inner as __sk::ParsedArg>::OPTIONAL),
    };
    quote! {
        __sk::Param {
            name: #name,
            docs: #description,
            ty: #ty,
            rules: &[#(__sk::Rule::#rules),*],
        }
    }
}

fn ends(bounds: &Bounds, rules: [TokenStream; 2]) -> impl Iterator<Item = TokenStream> {
    [&bounds.min, &bounds.max].into_iter().zip(rules).filter_map(|(end, rule)| {
        let end = float(end.as_ref()?);
        Some(quote!(#rule(#end)))
    })
}

fn float(number: &Expr) -> TokenStream {
    match number_of(number).filter(|number| number.is_finite()).map(Literal::f64_suffixed) {
        Some(literal) => quote!(#literal),
        None => quote!((#number) as f64),
    }
}

/// See `entry/adapter.rs` in the runtime for why it has this shape.
fn adapter(handler: &Handler, signature: &Signature, callee: &TokenStream) -> TokenStream {
    let arg = arg_trait(handler.kind == Macro::Command);
    let call = Ident::new("__call", Span::mixed_site());
    // A flattened struct takes the slots after all the plain parameters.
    let plain = handler.values().filter(|value| !value.flatten).count();
    let (mut taken, mut lent, mut arguments, mut slots) = (vec![], vec![], vec![], 0_usize..);
    for parameter in &handler.parameters {
        let local = format_ident!("__{}", arguments.len(), span = Span::mixed_site());
        let mut get = |borrows: bool, getter: TokenStream| {
            if borrows { &mut lent } else { &mut taken }.push((local.clone(), getter));
            quote!(#local)
        };
        arguments.push(match parameter {
            Parameter::Host { ty, optional: false } => get(true, quote!(__sk::lend::<#ty>(#call))),
            Parameter::Host { ty, optional: true } => quote!(#call.get::<#ty>()),
            Parameter::Value(value) => {
                let ty = &value.ty;
                let slot = if value.flatten { None } else { slots.next() };
                match (slot, value.borrows, option_of(ty)) {
                    (None, ..) => get(false, quote!(<#ty as #arg>::take_rest(#call, #plain))),
                    (.., Some(inner)) if value.parse.is_some() => {
                        get(false, quote!(<#inner as __sk::ParsedArg>::take_optional(#call, #slot)))
                    }
                    _ if value.parse.is_some() => {
                        get(false, quote!(<#ty as __sk::ParsedArg>::take(#call, #slot)))
                    }
                    (_, false, _) => get(false, quote!(<#ty as #arg>::take(#call, #slot))),
                    (_, true, None) => get(true, quote!(__sk::lend_text(#call, #slot))),
                    (_, true, Some(_)) => quote!(__sk::lend_optional_text(#call, #slot)),
                }
            }
        });
    }
    // What borrows from the call comes last, when nothing more is moved out of it.
    let (locals, getters): (Vec<_>, Vec<_>) = taken.into_iter().chain(lent).unzip();
    let get = (!locals.is_empty()).then(|| {
        quote!(let (#(__sk::Some(#locals),)*) = (#(#getters,)*) else { return __sk::fault(#call) };)
    });

    // This span puts an unsupported return type, or a future that is not `Send`, on the user's code.
    let returned = match &signature.output {
        ReturnType::Type(_, ty) => ty.span(),
        ReturnType::Default => signature.ident.span(),
    };
    let output = Ident::new("__output", Span::mixed_site().located_at(returned));
    let (variant, finish) = match signature.asyncness {
        Some(_) => (quote!(Async), quote!(running)),
        None => (quote!(Sync), quote!(IntoReply::into_reply)),
    };
    quote!(__sk::Adapter::#variant(|#call| {
        #get
        let #output = #callee(#(#arguments),*);
        __sk::#finish(#output)
    }))
}

fn boxed(blame: Span, body: &TokenStream) -> TokenStream {
    quote_spanned!(Span::call_site().located_at(blame)=> __sk::Box::pin(async move { #body }))
}

fn option_list(options: &Options) -> Vec<TokenStream> {
    let flags = [
        ("guild_only", "GuildOnly"),
        ("dm_only", "DmOnly"),
        ("owner_only", "OwnerOnly"),
        ("confirm", "Confirm"),
        ("hidden", "Hidden"),
        ("read_only", "ReadOnly"),
        ("destructive", "Destructive"),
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
