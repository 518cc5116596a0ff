//! The model of one annotated function, and the checks on it as a whole.

use crate::description::{Description, Subject};
use crate::errors::Errors;
use crate::example;
use crate::function::Function;
use crate::options::{Macro, Options, TOOL_OPTIONS};
use crate::parameter::{Parameter, Value};
use crate::syntax::{option_of, take_attributes};
use crate::value_check::{self, Audience, Scalar};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use selfknow_common::rules;
use syn::ext::IdentExt;
use syn::{Attribute, FnArg, GenericParam, Receiver, ReceiverKind, Safety, Signature};

pub(crate) struct Handler {
    pub(crate) kind: Macro,
    pub(crate) name: String,
    /// The name for models, on a command that is also a tool.
    pub(crate) tool_name: Option<String>,
    pub(crate) options: Options,
    pub(crate) description: Description,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) assertions: TokenStream,
}

/// Which of our three handler attributes this is, if any.
pub(crate) fn handler_attribute(attribute: &Attribute) -> Option<Macro> {
    let path = &attribute.path().segments;
    let foreign = path
        .iter()
        .any(|segment| ["poise", "rmcp", "rig"].iter().any(|peer| segment.ident == peer));
    let last = &path.last().filter(|_| !foreign)?.ident;
    [Macro::Command, Macro::Tool, Macro::Attachment].into_iter().find(|kind| last == kind.name())
}

impl Handler {
    /// Reads and checks `function`, and leaves it as rustc will accept it, whatever is wrong.
    pub(crate) fn read(
        kind: Macro,
        options: TokenStream,
        function: &mut Function,
        in_impl: bool,
        errors: &mut Errors,
    ) -> Self {
        let mut options = Options::parse(options, kind, errors);
        options.examples = example::take(&mut function.attributes, errors);
        for second in take_attributes(&mut function.attributes, |a| handler_attribute(a).is_some())
        {
            errors.add(
                second,
                "a function takes one selfknow attribute; to make it a command and a tool, write \
                 `#[command(tool)]`",
            );
        }
        let description =
            Description::of_item(&mut function.attributes, options.description.as_ref());
        let mut parameters = Vec::new();
        for input in &mut function.signature.inputs {
            parameters.extend(match input {
                FnArg::Typed(typed) => Parameter::read(typed, errors),
                FnArg::Receiver(receiver) => read_receiver(receiver, in_impl, errors),
            });
        }
        let signature = &function.signature;
        let name = options
            .name
            .as_ref()
            .map_or_else(|| signature.ident.unraw().to_string(), syn::LitStr::value);
        let tool_name = options.flag("tool").map(|_| match &options.tool_name {
            Some(given) => given.value(),
            None => name.replace([' ', '-'], "_"),
        });
        let mut handler = Self {
            kind,
            name,
            tool_name,
            options,
            description,
            parameters,
            assertions: TokenStream::new(),
        };
        check_signature(signature, errors);
        if let (Some(blocking), Some(_)) = (handler.options.flag("blocking"), signature.asyncness) {
            errors.add(
                blocking,
                "`blocking` moves a plain function off the executor; remove it, or remove `async`",
            );
        }
        if let (Some(timeout), None) = (handler.options.flag("timeout"), signature.asyncness) {
            errors.add(timeout, rules::TIMEOUT_NEEDS_ASYNC);
        }
        handler.check_names(signature, errors);
        handler.check_descriptions(signature, errors);
        match kind {
            Macro::Command => handler.check_command(errors),
            Macro::Attachment => handler.check_attachment(signature, errors),
            _ => {}
        }
        handler
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &Value> + Clone {
        self.parameters.iter().filter_map(|parameter| match parameter {
            Parameter::Value(value) => Some(&**value),
            Parameter::Host { .. } => None,
        })
    }

    /// The same in the runtime's order, where a flattened struct comes after all the rest.
    pub(crate) fn slots(&self) -> impl Iterator<Item = &Value> {
        self.values().filter(|it| !it.flatten).chain(self.values().filter(|it| it.flatten))
    }

    fn label(&self) -> String {
        let kind =
            if self.kind == Macro::Attachment { "attachment kind" } else { self.kind.name() };
        format!("{kind} `{}`", self.name)
    }

    fn check_names(&self, signature: &Signature, errors: &mut Errors) {
        let fault = match self.kind {
            Macro::Command => rules::command_name_fault(&self.name),
            Macro::Tool => rules::tool_name_fault(&self.name),
            _ => rules::settings_key_fault(&self.name),
        };
        let valid = match &self.options.name {
            Some(given) => errors.check(given, fault),
            None => errors.check(
                &signature.ident,
                fault.map(|fault| fault + " (`name = \"..\"` sets another name)"),
            ),
        };
        let fault = self.tool_name.as_deref().and_then(rules::tool_name_fault);
        if let Some(given) = &self.options.tool_name {
            errors.check(given, fault);
        } else if valid {
            errors.check(
                self.options.flag("tool"),
                fault.map(|fault| fault + " (`tool = \"..\"` sets another name)"),
            );
        }
        let mut taken = vec![self.name.clone()];
        for alias in self.options.list("aliases") {
            let text = alias.value();
            let repeated = taken
                .contains(&text)
                .then(|| format!("the command already has the name {text:?}; remove this alias"));
            errors.check(alias, rules::command_name_fault(&text).or(repeated));
            taken.push(text);
        }
        for second in self.values().filter(|value| value.flatten).skip(1) {
            errors.add(
                &second.ident,
                "a tool can flatten one struct; join them with `#[serde(flatten)]`",
            );
        }
    }

    fn check_descriptions(&mut self, signature: &Signature, errors: &mut Errors) {
        let audience = Audience {
            people: self.kind == Macro::Command,
            models: self.kind == Macro::Tool || self.tool_name.is_some(),
        };
        let function = signature.ident.unraw().to_string();
        let names = [&*self.name, &function, self.tool_name.as_deref().unwrap_or(&self.name)];
        let subject = Subject { label: self.label(), names: &names, short: audience.people };
        let mut assertions = self.description.check(&subject, &signature.ident, errors);
        assertions.extend(self.values().map(|value| value_check::check(value, audience, errors)));
        self.assertions = assertions;
    }

    fn check_command(&mut self, errors: &mut Errors) {
        if self.tool_name.is_none() && !self.options.damaged {
            for option in TOOL_OPTIONS.iter().filter_map(|option| self.options.flag(option)) {
                errors.add(
                    option,
                    format!(
                        "`{option}` describes a tool; add the `tool` option, or remove this one"
                    ),
                );
            }
        }
        if let Some(extra) = self.values().nth(rules::MAX_OPTIONS) {
            errors.check(
                &extra.ident,
                rules::count_fault(&self.label(), self.values().count(), "parameters"),
            );
        }

        let taking_rest: Vec<_> = self.values().filter(|value| value.rest.is_some()).collect();
        if let [first, second, ..] = taking_rest[..] {
            errors.add(&second.rest, rules::second_rest_fault(&first.name, &second.name));
        }

        let mut assertions = TokenStream::new();
        let mut last_optional: Option<&Value> = None;
        let mut before: Option<&Value> = None;
        for value in self.values().filter(|value| !value.damaged && !value.flatten) {
            match (is_optional(value), last_optional, before) {
                (Some(true), ..) => last_optional = Some(value),
                (Some(false), Some(optional), _) => {
                    errors.add(&value.ident, rules::order_fault(&value.name, &optional.name))
                }
                // An alias may stand for an `Option`, and only the compiler knows.
                (_, _, Some(before)) if is_optional(before) != Some(false) => {
                    let message = rules::order_fault(&value.name, &before.name);
                    let fail = quote_spanned!(value.ident.span()=> ::core::panic!("{}", #message));
                    let (first, second) = (optionality(before), optionality(value));
                    assertions.extend(
                        quote!(const _: () = if let (true, false) = (#first, #second) { #fail };),
                    );
                }
                _ => {}
            }
            before = Some(value);
        }
        self.assertions.extend(assertions);
    }

    fn check_attachment(&self, signature: &Signature, errors: &mut Errors) {
        let (mime, extensions) = (self.options.list("mime"), self.options.list("extensions"));
        if mime.is_empty() && extensions.is_empty() && !self.options.damaged {
            errors.add(
                &signature.ident,
                "say which files this opens: add `mime(\"type/subtype\")`, `extensions(\"ext\")` \
                 or both",
            );
        }
        for pattern in mime {
            errors.check(pattern, rules::mime_fault(&pattern.value()));
        }
        for extension in extensions {
            errors.check(extension, rules::extension_fault(&extension.value()));
        }
        let limits: Vec<&str> = self.values().map(|value| value.name.as_str()).collect();
        for fault in rules::placeholder_faults(self.description.text().unwrap_or_default(), &limits)
        {
            errors.add(self.description.source(), fault);
        }
    }
}

/// `None` where the spelling of the type does not tell.
fn is_optional(value: &Value) -> Option<bool> {
    if value.default.is_some() || option_of(&value.ty).is_some() {
        Some(true)
    } else {
        (value.parse.is_some() || Scalar::of(&value.ty).is_some()).then_some(false)
    }
}

fn optionality(value: &Value) -> TokenStream {
    let ty = &value.ty;
    is_optional(value).map_or_else(
        || quote!(<#ty as __sk::CommandArg>::TYPE.optional),
        |known| known.to_token_stream(),
    )
}

fn read_receiver(receiver: &Receiver, in_impl: bool, errors: &mut Errors) -> Option<Parameter> {
    if !in_impl {
        errors.add(receiver, "this is a method; put `#[selfknow::handlers]` on its `impl` block");
    } else if !matches!(receiver.kind, ReceiverKind::Reference(_, _, None)) {
        errors.add(
            receiver,
            "handlers share their state; take `&self`, and keep what changes in a `Mutex`",
        );
    }
    in_impl.then(|| Parameter::Host { ty: quote!(Self), optional: false })
}

fn check_signature(signature: &Signature, errors: &mut Errors) {
    let mut generics = signature.generics.params.iter();
    if let Some(generic) = generics.find(|generic| !matches!(generic, GenericParam::Lifetime(_))) {
        errors.add(
            generic,
            "a handler cannot be generic; name a concrete type, or `&dyn Trait` for state",
        );
    }
    if let Safety::Unsafe(keyword) = &signature.safety {
        errors.add(
            keyword,
            "a handler runs on whatever a caller sends, so it cannot be `unsafe`; remove this",
        );
    }
}
