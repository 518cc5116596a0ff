//! Checks one described parameter: its name, its description and its helper attributes.

use crate::description::Subject;
use crate::errors::Errors;
use crate::parameter::{Bounds, Value};
use crate::syntax::{bare_expr, number_of, option_of, string_of, type_name};
use proc_macro2::TokenStream;
use selfknow_common::rules;
use syn::{Expr, Lit, Type};

/// The types that the macro can recognise by name. The runtime checks all the others.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scalar {
    Text,
    Number,
    Boolean,
}

impl Scalar {
    pub(crate) fn of(ty: &Type) -> Option<Self> {
        match type_name(ty)?.as_str() {
            "String" => Some(Self::Text),
            "bool" => Some(Self::Boolean),
            "u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" | "isize"
            | "f32" | "f64" => Some(Self::Number),
            _ => None,
        }
    }

    /// A truth value or a whole number as JSON, if it is a literal that rustc would take for a `ty`.
    pub(crate) fn json_of(ty: &Type, value: &Expr) -> Option<String> {
        let Expr::Lit(literal) = bare_expr(value) else { return None };
        let most = match (type_name(ty)?.as_str(), &literal.lit) {
            ("bool", Lit::Bool(truth)) => return Some(truth.value.to_string()),
            ("i8", _) => i8::MAX as u32,
            ("u8", _) => u8::MAX.into(),
            ("i16", _) => i16::MAX as u32,
            ("u16", _) => u16::MAX.into(),
            ("i32" | "u32" | "i64" | "u64" | "isize" | "usize", _) => i32::MAX as u32,
            _ => return None,
        };
        let Lit::Int(whole) = &literal.lit else { return None };
        let whole = whole.base10_parse::<u32>().ok().filter(|_| whole.suffix().is_empty())?;
        (whole <= most).then(|| whole.to_string())
    }
}

/// Who fills the parameter in. A command that is also a tool has both of the first two.
#[derive(Clone, Copy)]
pub(crate) struct Audience {
    pub(crate) people: bool,
    pub(crate) models: bool,
}

/// Returns const assertions for what only the compiler can evaluate.
pub(crate) fn check(value: &Value, audience: Audience, errors: &mut Errors) -> TokenStream {
    let Value { ident, name, .. } = value;
    if value.flatten {
        if value.borrows {
            errors.add(&value.ty, "only a struct can be flattened; remove `#[flatten]`");
        } else if audience.people || !audience.models {
            errors.add(
                ident,
                "only a `#[tool]` can `#[flatten]` a struct; list the parameters one by one",
            );
        } else if value.default.is_some()
            || value.range.is_some()
            || value.length.is_some()
            || !value.choices.is_empty()
            || value.parse.is_some()
        {
            errors.add(
                ident,
                "a flattened struct sets its own defaults and bounds; move these attributes to \
                 its fields",
            );
        }
        return TokenStream::new();
    }

    if let (Some(ty @ ("Caller" | "View")), true) =
        (type_name(&value.ty).as_deref(), value.description.is_absent())
    {
        errors.add(&value.ty, format!("this is supplied by the host; take `&{ty}`"));
        return TokenStream::new();
    }

    let is_limit = !audience.people && !audience.models;
    let name_fault = (rules::discord_word_fault(name).filter(|_| audience.people))
        .or_else(|| rules::tool_parameter_fault(name).filter(|_| audience.models))
        .or_else(|| rules::settings_key_fault(name).filter(|_| is_limit));
    errors.check(ident, name_fault);

    let inner = option_of(&value.ty);
    let scalar =
        value.parse.as_ref().map(|_| Scalar::Text).or(Scalar::of(inner.unwrap_or(&value.ty)));
    let is_file = type_name(inner.unwrap_or(&value.ty)).as_deref() == Some("Attachment");
    if is_file && is_limit {
        errors.add(&value.ty, "the file is supplied by the host; take `&Attachment`");
        return TokenStream::new();
    } else if is_file && audience.people && audience.models {
        errors.add(
            &value.ty,
            "a model cannot attach a file; remove the `tool` option, or write a separate `#[tool]`",
        );
    }
    if is_limit && value.default.is_none() && !value.damaged {
        errors.add(
            ident,
            format!(
                "limit `{name}` needs a value for when the settings give none; add `#[default(..)]`"
            ),
        );
    }
    if let (Some(default), Some(_)) = (&value.default, inner) {
        errors.add(
            default,
            "with a default, this is never `None`; remove the `Option` or the default",
        );
    }

    if let Some(parse) = &value.parse {
        if is_limit || value.borrows {
            errors.add(
                parse,
                "`#[parse]` reads a type of your own from what a caller gives; remove it here",
            );
        } else if let Some(default) = value.default.as_ref().filter(|it| string_of(it).is_none()) {
            errors.add(default, "the default is parsed too; write it as text, in quotes");
        }
    }
    let is_text =
        scalar.is_none_or(|scalar| scalar == Scalar::Text) && !is_file && value.choices.is_empty();
    if let Some(rest) = value.rest.as_ref().filter(|_| !(audience.people && is_text)) {
        errors.add(rest, rules::REST_IS_FOR_TEXT);
    }
    let is_open = scalar != Some(Scalar::Boolean) && !is_file && value.choices.is_empty();
    if let Some(function) = value.autocomplete.as_ref().filter(|_| !(audience.people && is_open)) {
        errors.add(function, rules::AUTOCOMPLETE_IS_FOR_COMMANDS);
    }
    if let Some(range) = &value.range {
        let misfit = scalar.is_some_and(|scalar| scalar != Scalar::Number);
        let fault = misfit.then(|| "`range` is for numbers; for text, use `length`".to_owned());
        if errors.check(&range.source, fault) {
            check_bounds(range, value.default.as_ref(), false, audience, errors);
        }
    }
    if let Some(length) = &value.length {
        let misfit = scalar.is_some_and(|scalar| scalar != Scalar::Text);
        let fault =
            misfit.then(|| "`length` is for text and lists; for numbers, use `range`".to_owned());
        if errors.check(&length.source, fault) {
            check_bounds(length, value.default.as_ref(), true, audience, errors);
        }
    }
    check_choices(value, scalar, audience, errors);

    let subject =
        Subject { label: format!("parameter `{name}`"), names: &[name], short: audience.people };
    if value.damaged && value.description.is_absent() {
        return TokenStream::new();
    }
    value.description.check(&subject, ident, errors)
}

fn check_bounds(
    bounds: &Bounds,
    default: Option<&Expr>,
    length: bool,
    audience: Audience,
    errors: &mut Errors,
) {
    let [min, max] = [&bounds.min, &bounds.max].map(|end| end.as_ref().and_then(number_of));
    if !errors.check(&bounds.source, rules::bounds_fault(min, max, length, audience.people)) {
        return;
    }
    let measure = |default| match length {
        true => string_of(default).map(|text| text.chars().count() as f64),
        false => number_of(default),
    };
    if let Some(size) = default.and_then(measure)
        && (min.is_some_and(|min| size < min) || max.is_some_and(|max| size > max))
    {
        let bounds = if length { "length" } else { "range" };
        errors.add(
            default,
            format!("the default is outside the parameter's `{bounds}`; change one of them"),
        );
    }
}

fn check_choices(value: &Value, scalar: Option<Scalar>, audience: Audience, errors: &mut Errors) {
    let choices = &value.choices;
    let same = |a: &Expr, b: &Expr| {
        (string_of(a).map(|text| text.to_lowercase()), number_of(a))
            == (string_of(b).map(|text| text.to_lowercase()), number_of(b))
    };
    for (at, choice) in choices.iter().enumerate() {
        let fault = match (string_of(choice), number_of(choice), scalar) {
            (None, None, _) => Some(
                "a choice is a string or number literal; for an enum, derive `Choice`".to_owned(),
            ),
            (Some(_), _, Some(Scalar::Number | Scalar::Boolean))
            | (_, Some(_), Some(Scalar::Text | Scalar::Boolean)) => {
                Some("this choice is not of the parameter's type; change one of them".to_owned())
            }
            _ if choices[..at].iter().any(|earlier| same(earlier, choice)) => {
                Some("this choice is given twice; keep one".to_owned())
            }
            (Some(text), ..) if audience.people => rules::choice_fault(&text),
            _ => None,
        };
        errors.check(choice, fault);
    }
    let spell = |expr: &Expr| {
        string_of(expr).or(number_of(expr).map(|it| it.to_string())).unwrap_or_default()
    };
    let labels: Vec<_> =
        value.labels.iter().map(|label| label.as_ref().and_then(string_of)).collect();
    let spelled: Vec<_> = choices.iter().map(spell).zip(labels).collect();
    for (at, label) in value.labels.iter().enumerate().filter(|(_, label)| label.is_some()) {
        let misfit =
            spelled[at].1.is_none().then(|| "write a label as `\"value\" = \"Label\"`".to_owned());
        errors.check(label, misfit.or_else(|| rules::label_fault(&spelled, at)));
    }
    if let (Some(extra), true) = (choices.get(rules::MAX_OPTIONS), audience.people) {
        errors.check(
            extra,
            rules::count_fault(&format!("parameter `{}`", value.name), choices.len(), "choices"),
        );
    }
    if let Some(default) = &value.default
        && (string_of(default).is_some() || number_of(default).is_some())
        && !choices.is_empty()
        && !choices.iter().any(|choice| same(choice, default))
    {
        errors.add(default, "the default is not one of the `choices`; change one of them");
    }
}
