//! Sorts a function's parameters into what the host supplies and what must be described.

use crate::description::{Description, doc_value};
use crate::errors::Errors;
use crate::syntax::{bare_type, leaves, option_of, take_attributes, type_name};
use crate::value_check::Scalar;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    Attribute, Expr, Ident, Meta, Pat, PatType, Token, Type, TypeReference, parse_quote_spanned,
};

pub(crate) enum Parameter {
    /// `&T` or `Option<&T>`.
    Host {
        ty: TokenStream,
        optional: bool,
    },
    Value(Box<Value>),
}

pub(crate) struct Value {
    pub(crate) ident: Ident,
    pub(crate) name: String,
    /// The owned type: `String` where the function takes `&str`.
    pub(crate) ty: Type,
    pub(crate) borrows: bool,
    pub(crate) description: Description,
    pub(crate) default: Option<Expr>,
    pub(crate) range: Option<Bounds>,
    pub(crate) length: Option<Bounds>,
    pub(crate) choices: Vec<Expr>,
    /// One for each choice.
    pub(crate) labels: Vec<Option<Expr>>,
    pub(crate) parse: Option<Attribute>,
    pub(crate) autocomplete: Option<Expr>,
    pub(crate) flatten: bool,
    pub(crate) rest: Option<Attribute>,
    /// Whether a helper attribute was not understood, so that its absence proves nothing.
    pub(crate) damaged: bool,
}

pub(crate) struct Bounds {
    pub(crate) min: Option<Expr>,
    pub(crate) max: Option<Expr>,
    pub(crate) source: TokenStream,
}

const HELPERS: [&str; 8] =
    ["default", "range", "length", "choices", "autocomplete", "rest", "parse", "flatten"];
const LINTS: [&str; 6] = ["allow", "expect", "warn", "deny", "forbid", "cfg_attr"];

impl Parameter {
    /// Reads one parameter, and takes our attributes off it, as rustc would refuse them.
    pub(crate) fn read(input: &mut PatType, errors: &mut Errors) -> Option<Self> {
        let ours = |a: &Attribute| {
            a.path().get_ident().is_some_and(|name| !LINTS.contains(&&*name.to_string()))
        };
        let attributes = take_attributes(&mut input.attrs, ours);
        let written = &*input.ty;
        let inner = option_of(written);
        let Type::Reference(reference) = bare_type(inner.unwrap_or(written)) else {
            errors.check(written, borrow_fault(written));
            return Value::read(input, written.clone(), false, &attributes, errors);
        };
        if !errors.check(written, reference_fault(reference)) {
            return None;
        }
        if type_name(&reference.elem).as_deref() == Some("str") {
            let mut owned: Type = parse_quote_spanned!(written.span()=> ::std::string::String);
            if inner.is_some() {
                owned = parse_quote_spanned!(written.span()=> ::core::option::Option<#owned>);
            }
            return Value::read(input, owned, true, &attributes, errors);
        }
        let name = type_name(&reference.elem).unwrap_or_default();
        if !attributes.is_empty() && ["User", "Channel", "Role"].contains(&&*name) {
            errors.add(
                written,
                format!(
                    "a reference is supplied by the host, and this one is described for the \
                     caller; take `{name}` by value, or remove the description"
                ),
            );
            return None;
        }
        for attribute in attributes.iter().filter(|attribute| doc_value(attribute).is_none()) {
            errors.add(
                attribute,
                "a parameter taken by reference is supplied by the host; remove this attribute, \
                 or take it by value",
            );
        }
        Some(Self::Host {
            ty: bare_type(&reference.elem).to_token_stream(),
            optional: inner.is_some(),
        })
    }
}

impl Value {
    /// Whether its type is named in the item's table, where rustc reports one that is unfit. A type
    /// that any handler can take is left to inference, which is quicker.
    pub(crate) fn is_listed(&self) -> bool {
        let is_plain = |ty| {
            matches!(bare_type(ty), Type::Path(it) if it.qself.is_none() && it.path.get_ident().is_some())
                && Scalar::of(ty).is_some()
        };
        let is_known = self.borrows || is_plain(option_of(&self.ty).unwrap_or(&self.ty));
        !is_known || self.parse.is_some() || self.flatten
    }

    fn read(
        input: &PatType,
        ty: Type,
        borrows: bool,
        attributes: &[Attribute],
        errors: &mut Errors,
    ) -> Option<Parameter> {
        let Pat::Ident(pattern) = &*input.pat else {
            errors.add(&input.pat, "callers need a name for this parameter; write `name: Type`");
            return None;
        };
        let name = pattern.ident.unraw().to_string();
        let mut value = Self {
            ident: pattern.ident.clone(),
            // The underscore that marks a parameter as unused is no part of its name.
            name: name.strip_prefix('_').unwrap_or(&name).to_owned(),
            ty,
            borrows,
            description: Description::read(attributes),
            default: None,
            range: None,
            length: None,
            choices: Vec::new(),
            labels: Vec::new(),
            parse: None,
            autocomplete: None,
            flatten: false,
            rest: None,
            damaged: false,
        };
        for attribute in attributes.iter().filter(|attribute| doc_value(attribute).is_none()) {
            let read = value.read_helper(attribute);
            value.damaged |= errors.keep(read).is_none();
        }
        Some(Parameter::Value(Box::new(value)))
    }

    fn read_helper(&mut self, attribute: &Attribute) -> syn::Result<()> {
        let fail = |message: &str| syn::Error::new_spanned(attribute, message);
        let name = attribute.path().to_token_stream().to_string();
        let repeated = match name.as_str() {
            "default" => {
                let default = attribute
                    .parse_args()
                    .map_err(|_| fail("write the default as `#[default(value)]`"))?;
                self.default.replace(default).is_some()
            }
            "autocomplete" => {
                let function = attribute
                    .parse_args()
                    .map_err(|_| fail("write this as `#[autocomplete(function)]`"))?;
                self.autocomplete.replace(function).is_some()
            }
            "range" => self.range.replace(Bounds::read(attribute, &name)?).is_some(),
            "length" => self.length.replace(Bounds::read(attribute, &name)?).is_some(),
            "choices" => {
                let choices =
                    attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated);
                let choices = choices.ok().filter(|choices| !choices.is_empty());
                let choices = choices.ok_or_else(|| {
                    fail("write the choices as `#[choices(\"one\", \"another\")]`")
                })?;
                let repeated = !self.choices.is_empty();
                let split = |choice| match choice {
                    Expr::Assign(labelled) => (*labelled.left, Some(*labelled.right)),
                    plain => (plain, None),
                };
                (self.choices, self.labels) = choices.into_iter().map(split).unzip();
                repeated
            }
            "rest" | "parse" if !matches!(attribute.meta, Meta::Path(_)) => {
                return Err(fail(&format!("write this as `#[{name}]`, with no value")));
            }
            "rest" => self.rest.replace(attribute.clone()).is_some(),
            "parse" => self.parse.replace(attribute.clone()).is_some(),
            "flatten" => std::mem::replace(&mut self.flatten, true),
            "cfg" => {
                return Err(fail(
                    "a parameter cannot be conditional; put `#[cfg]` on the whole function",
                ));
            }
            "description" => {
                return Err(fail("describe the parameter with a `///` comment instead"));
            }
            _ => {
                let mend = match selfknow_common::rules::nearest(&name, HELPERS) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => format!("the attributes are `{}`", HELPERS.join("`, `")),
                };
                return Err(fail(&format!("a parameter has no attribute `{name}`; {mend}")));
            }
        };
        if repeated { Err(fail(&format!("`{name}` is given twice; keep one"))) } else { Ok(()) }
    }
}

impl Bounds {
    fn read(attribute: &Attribute, name: &str) -> syn::Result<Self> {
        let ends = |input: ParseStream| {
            let mut ends = [None, None];
            let mut unnamed = 0;
            while !input.is_empty() {
                let end = if input.peek(Ident) && input.peek2(Token![=]) {
                    let key: Ident = input.parse()?;
                    input.parse::<Token![=]>()?;
                    ["min", "max"].iter().position(|end| key == end)
                } else {
                    unnamed += 1;
                    Some(unnamed - 1)
                };
                let slot = end.and_then(|end| ends.get_mut(end)).filter(|slot| slot.is_none());
                *slot.ok_or_else(|| input.error(""))? = Some(input.parse()?);
                input.parse::<Option<Token![,]>>()?;
            }
            if unnamed == 1 || ends.iter().all(Option::is_none) {
                Err(input.error(""))
            } else {
                Ok(ends)
            }
        };
        let [min, max] = attribute.parse_args_with(ends).map_err(|_| {
            let forms =
                format!("`#[{name}(1, 10)]`, `#[{name}(min = 1)]` or `#[{name}(max = 10)]`");
            syn::Error::new_spanned(attribute, format!("write this as {forms}"))
        })?;
        Ok(Self { min, max, source: attribute.to_token_stream() })
    }
}

fn reference_fault(reference: &TypeReference) -> Option<String> {
    let owned = match (bare_type(&reference.elem), type_name(&reference.elem).as_deref()) {
        (Type::Slice(slice), _) if matches!(bare_type(&slice.elem), Type::Reference(_)) => {
            Some("Vec<String>".to_owned())
        }
        (Type::Slice(slice), _) => Some(format!("Vec<{}>", spelled(&slice.elem))),
        (_, Some("Path")) => Some("PathBuf".to_owned()),
        (_, Some("OsStr")) => Some("String".to_owned()),
        (ty, Some("String" | "PathBuf" | "Vec" | "Option")) => Some(spelled(ty)),
        (ty, Some(_)) if Scalar::of(ty).is_some() => Some(spelled(ty)),
        _ => None,
    };
    let is_str = type_name(&reference.elem).as_deref() == Some("str");
    if reference.mutability.is_some() {
        Some(
            "handlers run at the same time, so none can take `&mut`; take `&T`, and keep what \
             changes in a `Mutex`"
                .to_owned(),
        )
    } else if reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static") {
        Some("this is lent for the call only; remove `'static`".to_owned())
    } else if let (Some(owned), false) = (owned, is_str) {
        Some(format!(
            "a reference is supplied by the host, and this looks like the caller's data; take \
             `{owned}` instead"
        ))
    } else {
        borrow_fault(&reference.elem)
    }
}

/// Refuses a type that borrows, or that makes the function generic.
fn borrow_fault(ty: &Type) -> Option<String> {
    if matches!(ty, Type::Path(path) if path.path.get_ident().is_some()) {
        return None;
    }
    let tokens = leaves(ty.to_token_stream());
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.to_string() == text);
    let borrows = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Punct(mark) if mark.as_char() == '&' => !is(at + 1, "'"),
        TokenTree::Punct(mark) if mark.as_char() == '\'' => !is(at + 1, "static"),
        _ => false,
    };
    if (0..tokens.len()).any(|at| is(at, "impl")) {
        Some(
            "`impl Trait` makes the handler generic; name a concrete type, or `&dyn Trait` for \
             state"
                .to_owned(),
        )
    } else if tokens.iter().enumerate().any(borrows) {
        let owned = match type_name(ty).as_deref() {
            Some("Cow") => "`String`".to_owned(),
            Some("Vec") => "`Vec<String>`".to_owned(),
            Some(name) => format!(
                "`struct {name} {{ text: String }}` in place of `{name}<'a> {{ text: &'a str }}`"
            ),
            None => "`String` in place of `&str`".to_owned(),
        };
        Some(format!(
            "this type borrows, but what a handler is given must own its data; use an owned form, \
             such as {owned}"
        ))
    } else {
        None
    }
}

fn spelled(ty: &Type) -> String {
    quote!(#ty).to_string().replace(' ', "").replace(',', ", ")
}
