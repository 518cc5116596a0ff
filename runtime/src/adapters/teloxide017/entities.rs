//! Markdown as Telegram's entities.

use super::markdown;
use super::mentions::mentions;
use std::ops::Range;
use teloxide::types::{MessageEntity, MessageEntityKind as Kind};

type Span = (Range<usize>, Kind);

/// The text of one message, with its entities. Unless it `may_ping`, each `@username` is code.
pub(super) fn formatted(source: &str, may_ping: bool) -> (String, Vec<MessageEntity>) {
    let (text, spans) = markdown::read(source);
    let mut spans = Vec::from_iter(spans.into_iter().flat_map(|span| as_entities(&text, span)));
    if !may_ping {
        let overlaps = |it: &Range<usize>, (code, kind): &Span| {
            is_code(kind) && code.start < it.end && it.start < code.end
        };
        let bare = Vec::from_iter(
            mentions(&text).filter(|it| !spans.iter().any(|span| overlaps(it, span))),
        );
        spans.extend(bare.into_iter().map(|range| (range, Kind::Code)));
    }
    let units = |text: &str| text.encode_utf16().count();
    let entity = |(range, kind): Span| {
        MessageEntity::new(kind, units(&text[..range.start]), units(&text[range]))
    };
    let entities = untangled(spans).into_iter().map(entity).collect();
    (text, entities)
}

/// A command at the start of code stays outside it, where people can tap it.
fn as_entities(text: &str, (range, kind): markdown::Span) -> Vec<Span> {
    let word = text[range.clone()].split(' ').next().unwrap_or_default();
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let is_command =
        word.strip_prefix('/').is_some_and(|it| !it.is_empty() && it.bytes().all(in_name));
    let kind = match kind {
        markdown::Kind::Code if is_command => {
            let end = range.start + word.len();
            let spans = [(range.start..end, Kind::BotCommand), (end + 1..range.end, Kind::Code)];
            return spans.into_iter().filter(|(range, _)| !range.is_empty()).collect();
        }
        markdown::Kind::Code => Kind::Code,
        markdown::Kind::Bold => Kind::Bold,
        markdown::Kind::Italic => Kind::Italic,
        markdown::Kind::Strike => Kind::Strikethrough,
        markdown::Kind::Block(language) => Kind::Pre { language },
        markdown::Kind::Quote => Kind::Blockquote,
        markdown::Kind::Link(url) => Kind::TextLink { url },
    };
    vec![(range, kind)]
}

fn is_code(kind: &Kind) -> bool {
    matches!(kind, Kind::Code | Kind::Pre { .. })
}

/// Code holds no other entity, and stands in none but a quote.
fn untangled(spans: Vec<Span>) -> Vec<Span> {
    let (mut code, others): (Vec<Span>, Vec<Span>) =
        spans.into_iter().partition(|(_, kind)| is_code(kind));
    code.sort_by_key(|(range, _)| (range.start, usize::MAX - range.end));
    code.dedup_by(|(inner, _), (outer, _)| inner.start < outer.end);
    let mut all = code.clone();
    for (range, kind) in others {
        let mut start = range.start;
        for (hole, _) in code.iter().filter(|(it, _)| {
            kind != Kind::Blockquote && it.end > range.start && it.start < range.end
        }) {
            all.push((start..hole.start, kind.clone()));
            start = hole.end;
        }
        all.push((start..range.end, kind));
    }
    all.retain(|(range, _)| !range.is_empty());
    all.sort_by_key(|(range, kind)| {
        (range.start, usize::MAX - range.end, *kind != Kind::Blockquote)
    });
    all
}
