//! Small questions about syntax, which see through the invisible groups of `macro_rules!`.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Expr, GenericArgument, Lit, PathArguments, Type, UnOp};

pub(crate) fn bare_type(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare_type(&group.elem),
        Type::Paren(paren) => bare_type(&paren.elem),
        _ => ty,
    }
}

pub(crate) fn bare_expr(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare_expr(&group.expr),
        _ => expr,
    }
}

/// The last word of a type's path: `String` for `std::string::String`.
pub(crate) fn type_name(ty: &Type) -> Option<String> {
    let Type::Path(path) = bare_type(ty) else { return None };
    Some(path.path.segments.last()?.ident.to_string())
}

/// `T`, if the type is spelled `Option<T>`.
pub(crate) fn option_of(ty: &Type) -> Option<&Type> {
    argument_of(ty, "Option")
}

/// The same for another wrapper.
pub(crate) fn argument_of<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let Type::Path(path) = bare_type(ty) else { return None };
    let last = path.path.segments.last().filter(|last| last.ident == wrapper)?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}

pub(crate) fn string_of(expr: &Expr) -> Option<String> {
    match bare_expr(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}

pub(crate) fn number_of(expr: &Expr) -> Option<f64> {
    match bare_expr(expr) {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Int(number) => number.base10_parse().ok(),
            Lit::Float(number) => number.base10_parse().ok().filter(|it: &f64| it.is_finite()),
            _ => None,
        },
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => Some(-number_of(&unary.expr)?),
        _ => None,
    }
}

/// Removes the attributes that `wanted` picks, and returns them.
pub(crate) fn take_attributes(
    attributes: &mut Vec<Attribute>,
    wanted: impl Fn(&Attribute) -> bool,
) -> Vec<Attribute> {
    attributes.extract_if(.., |attribute| wanted(attribute)).collect()
}

/// The tokens with every group opened.
pub(crate) fn leaves(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) => leaves(group.stream()),
        leaf => vec![leaf],
    };
    tokens.into_iter().flat_map(open).collect()
}

/// Spells out `Self`, for code that is moved out of its `impl` block.
pub(crate) fn replace_self(tokens: TokenStream, self_type: &Type) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(word) if word == "Self" => self_type.to_token_stream(),
        TokenTree::Group(old) => {
            let mut new = Group::new(old.delimiter(), replace_self(old.stream(), self_type));
            new.set_span(old.span());
            new.into_token_stream()
        }
        other => other.into_token_stream(),
    };
    tokens.into_iter().map(replace).collect()
}

/// `MusicPlayer` gives `music_player`, and `HTTPTools` gives `http_tools`.
pub(crate) fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| letters[at]).filter(|c| *c != '_');
        let lower_follows = letters.get(at + 1).is_some_and(|c| c.is_lowercase());
        if letter.is_uppercase() && before.is_some_and(|c| !c.is_uppercase() || lower_follows) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
