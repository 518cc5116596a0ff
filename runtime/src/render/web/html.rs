//! Keeps text from being read as HTML.

use crate::text::inert;

/// For an element's content, or an attribute in double quotes.
pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// One line, in which only backticks have a meaning. A value such as `*` must not be Markdown.
pub(super) fn phrase(text: &str) -> String {
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => escaped(piece),
        _ => format!("<code>{}</code>", escaped(piece)),
    };
    inert(text).split('`').enumerate().map(piece).collect()
}

/// Nothing, where there is no content.
pub(super) fn element(tag: &str, class: &str, content: &str) -> String {
    match (content, class) {
        ("", _) => String::new(),
        (_, "") => format!("<{tag}>{content}</{tag}>\n"),
        _ => format!("<{tag} class=\"{class}\">{content}</{tag}>\n"),
    }
}

/// An ID that can stand in a link as it is. No two names have the same one.
pub(super) fn anchor(kind: &str, name: &str) -> String {
    let spelled = |c: char| match c {
        ' ' => ".".to_owned(),
        _ if c.is_alphanumeric() || matches!(c, '-' | '_') => c.to_string(),
        _ => format!("~{:x}~", u32::from(c)),
    };
    format!("{kind}-{}", name.chars().map(spelled).collect::<String>())
}

/// Whether a link leads to another site or to an app. Any other could run code or name a local file.
pub(crate) fn leads_out(link: &str) -> bool {
    let lower = link.to_ascii_lowercase();
    let schemes = ["https://", "http://", "mailto:", "tg://"];
    let rest = schemes.into_iter().find_map(|scheme| lower.strip_prefix(scheme));
    rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_alphanumeric() || c == '['))
        && !link.contains(|c: char| c.is_whitespace() || c.is_control())
}
