//! A reply as Block Kit. Its words go as rich text, which Slack does not parse, so nothing in them
//! can notify anyone.

use super::markdown::{self, Kind};
use super::message::mention;
use linkify::{LinkFinder, LinkKind};
use serde_json::{Value, json};
use std::collections::HashMap;

/// How the people that a reply mentions are shown.
pub(super) enum Mentions {
    /// By their names, as plain text.
    Named(HashMap<String, String>),
    Notified,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Style<'a> {
    bold: bool,
    italic: bool,
    strike: bool,
    code: bool,
    link: Option<&'a str>,
    frame: Frame,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Frame {
    #[default]
    Section,
    Quote,
    Code,
}

/// For notifications and for the history. Slack reads it as mrkdwn, where only `<` starts a mention.
pub(super) fn fallback(page: &str) -> String {
    page.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn small_print(line: &str) -> Value {
    json!({ "type": "context", "elements": [{ "type": "mrkdwn", "text": fallback(line), "verbatim": true }] })
}

/// `None` if the page is blank.
pub(super) fn rich_text(page: &str, mentions: &Mentions) -> Option<Value> {
    let (text, spans) = markdown::read(page);
    let mut styles = vec![Style::default(); text.len()];
    for (range, kind) in &spans {
        for style in &mut styles[range.clone()] {
            match kind {
                Kind::Bold => style.bold = true,
                Kind::Italic => style.italic = true,
                Kind::Strike => style.strike = true,
                Kind::Code => style.code = true,
                Kind::Link(url) => style.link = Some(url.as_str()),
                Kind::Quote => style.frame = Frame::Quote,
                Kind::Block(_) => style.frame = Frame::Code,
            }
        }
    }
    let frames = runs(&text, &styles, |a, b| a.frame == b.frame).filter_map(|(text, styles)| {
        // A frame stands on lines of its own already.
        let start = text.len() - text.trim_start_matches(['\r', '\n']).len();
        let text = Some(text[start..].trim_end()).filter(|it| !it.is_empty())?;
        let styles = &styles[start..start + text.len()];
        let inline = || {
            let runs = runs(text, styles, |a, b| a == b);
            Vec::from_iter(runs.flat_map(|(text, styles)| elements(text, styles[0], mentions)))
        };
        Some(match styles[0].frame {
            Frame::Section => json!({ "type": "rich_text_section", "elements": inline() }),
            Frame::Quote => json!({ "type": "rich_text_quote", "elements": inline() }),
            Frame::Code => json!({ "type": "rich_text_preformatted", "elements": [words(text)] }),
        })
    });
    let frames = Vec::from_iter(frames);
    (!frames.is_empty()).then(|| json!({ "type": "rich_text", "elements": frames }))
}

/// The stretches of a text whose bytes have styles that are alike.
fn runs<'a, 's>(
    mut text: &'a str,
    styles: &'a [Style<'s>],
    are_alike: fn(&Style, &Style) -> bool,
) -> impl Iterator<Item = (&'a str, &'a [Style<'s>])> {
    styles.chunk_by(move |a, b| are_alike(a, b)).filter_map(move |styles| {
        let run;
        (run, text) = text.split_at_checked(styles.len())?;
        Some((run, styles))
    })
}

fn elements(text: &str, style: Style, mentions: &Mentions) -> Vec<Value> {
    let mut elements = match style.link {
        Some(url) => vec![json!({ "type": "link", "url": url, "text": text })],
        None if style.code => vec![words(text)],
        None => with_mentions(text, mentions),
    };
    let marks = [
        ("bold", style.bold),
        ("italic", style.italic),
        ("strike", style.strike),
        ("code", style.code),
    ];
    for (mark, _) in marks.into_iter().filter(|(_, is_set)| *is_set) {
        elements.iter_mut().for_each(|element| element["style"][mark] = true.into());
    }
    elements
}

fn with_mentions(text: &str, mentions: &Mentions) -> Vec<Value> {
    let (mut elements, mut start) = (Vec::new(), 0);
    for (at, _) in text.match_indices('<') {
        let Some((sign, id, rest)) = mention(&text[at..]) else { continue };
        elements.extend(with_links(&text[start..at]));
        elements.push(match (sign, mentions) {
            ("#", _) => json!({ "type": "channel", "channel_id": id }),
            (_, Mentions::Notified) => json!({ "type": "user", "user_id": id }),
            (_, Mentions::Named(names)) => {
                words(&format!("@{}", names.get(id).map_or(id, String::as_str)))
            }
        });
        start = text.len() - rest.len();
    }
    elements.extend(with_links(&text[start..]));
    elements
}

fn with_links(text: &str) -> Vec<Value> {
    let element = |span: linkify::Span| match (span.kind(), span.as_str()) {
        (Some(_), url) if markdown::is_web(url) => json!({ "type": "link", "url": url }),
        (_, text) => words(&with_emoji(text)),
    };
    LinkFinder::new().kinds(&[LinkKind::Url]).spans(text).map(element).collect()
}

/// What people write comes with `:rocket:` for each emoji, and rich text would show that as it is.
fn with_emoji(text: &str) -> String {
    let is_joined = |c: char| c.is_alphanumeric() || c == ':';
    let (mut written, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(':') {
        written += before;
        let code = after.split_once(':').filter(|_| !written.ends_with(is_joined));
        let emoji =
            code.and_then(|(code, end)| Some((emojis::get_by_shortcode(code)?.as_str(), end)));
        let next;
        (next, rest) = emoji.unwrap_or((":", after));
        written += next;
    }
    written + rest
}

fn words(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}
