//! Markdown as a text with spans, for chats that take formatting apart from the words. Only the marks
//! that become a span are taken out, so lists, HTML, backslashes and all else stay as they were written.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use std::ops::Range;
use url::Url;

pub(super) type Span = (Range<usize>, Kind);

#[derive(Clone)]
#[cfg_attr(not(feature = "teloxide017"), allow(dead_code, reason = "Slack's code has no language"))]
pub(super) enum Kind {
    Bold,
    Italic,
    Strike,
    Code,
    /// A code block with its language, or a table.
    Block(Option<String>),
    Quote,
    Link(Url),
}

/// The text without its marks, and the spans in that text. A quote comes before what it holds.
pub(super) fn read(source: &str) -> (String, Vec<Span>) {
    let mut marks = Marks { source, is_cut: vec![false; source.len()], spans: Vec::new() };
    marks.read();
    marks.apply()
}

pub(super) fn is_web(address: &str) -> bool {
    address.starts_with("https://") || address.starts_with("http://")
}

struct Marks<'a> {
    source: &'a str,
    /// For each byte.
    is_cut: Vec<bool>,
    spans: Vec<Span>,
}

impl Marks<'_> {
    fn read(&mut self) {
        let parser =
            Parser::new_ext(self.source, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES);
        let (mut link, mut quotes, mut last_end, mut table_end) = (None, 0, 0, 0);
        for (event, range) in parser.into_offset_iter() {
            match event {
                Event::Start(Tag::Strong) => self.emphasis(&range, &["**"], Kind::Bold),
                Event::Start(Tag::Emphasis) => self.emphasis(&range, &["*", "_"], Kind::Italic),
                Event::Start(Tag::Strikethrough) => self.emphasis(&range, &["~~"], Kind::Strike),
                Event::Start(Tag::Heading { .. }) => self.heading(&range),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    self.block(&range, &info)
                }
                Event::Start(Tag::Table(_)) => {
                    table_end = range.end;
                    self.spans.push((range.clone(), Kind::Block(None)));
                }
                Event::Start(Tag::BlockQuote(_)) => {
                    quotes += 1;
                    // A chat's quotes do not nest.
                    if quotes == 1 {
                        self.quote(&range);
                    }
                }
                Event::End(TagEnd::BlockQuote(_)) => quotes -= 1,
                Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) => {
                    link = Some(dest_url)
                }
                Event::End(TagEnd::Link) => {
                    // A table becomes code, which can hold no link.
                    if let Some(address) = link.take().filter(|_| range.end > table_end) {
                        self.link(&range, last_end, &address);
                    }
                }
                Event::Code(_) => self.code(&range, link.is_some()),
                _ => {}
            }
            last_end = range.end;
        }
    }

    /// Takes out what lies in `whole` around `inside`.
    fn strip(&mut self, whole: &Range<usize>, inside: &Range<usize>) {
        self.is_cut[whole.start..inside.start].fill(true);
        self.is_cut[inside.end..whole.end].fill(true);
    }

    fn mark(&mut self, whole: &Range<usize>, inside: Range<usize>, kind: Kind) {
        if self.source.get(inside.clone()).is_some_and(|text| !text.trim().is_empty()) {
            self.strip(whole, &inside);
            self.spans.push((inside, kind));
        }
    }

    /// `2*3*4` and `__init__` are more often meant as they stand.
    fn emphasis(&mut self, range: &Range<usize>, marks: &[&str], kind: Kind) {
        let in_word = |c: char| c.is_ascii_alphanumeric();
        let is_in_word = self.source[..range.start].ends_with(in_word)
            && self.source[range.end..].starts_with(in_word);
        let mark = marks.iter().find(|mark| self.source[range.clone()].starts_with(*mark));
        if let Some(mark) = mark.filter(|_| !is_in_word) {
            self.mark(range, range.start + mark.len()..range.end - mark.len(), kind);
        }
    }

    fn heading(&mut self, range: &Range<usize>) {
        let line = self.source[range.clone()].trim_end();
        let (end, title) = (range.start + line.len(), line.trim_start_matches('#'));
        if title.len() < line.len() && title.starts_with([' ', '\t']) {
            self.mark(&(range.start..end), end - title.trim_start().len()..end, Kind::Bold);
        }
    }

    fn block(&mut self, range: &Range<usize>, info: &str) {
        let whole = self.source[range.clone()].trim_end();
        let Some((opening, rest)) = whole.split_once('\n') else { return };
        let fence = opening.trim_start().split(|c| c != '`' && c != '~').next().unwrap_or_default();
        let (before, last) = rest.rsplit_once('\n').unwrap_or(("", rest));
        let is_closed =
            last.trim_start_matches([' ', '\t', '>']).starts_with(fence) && last.ends_with(fence);
        let (start, body) = (
            range.start + opening.len() + 1,
            if is_closed { before.trim_end_matches('\r') } else { rest },
        );
        // Some write the first line of code where the language belongs.
        if info.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#._-".contains(&byte))
            && !info.starts_with(|c: char| !c.is_ascii_alphabetic())
        {
            let language = Some(info.to_owned()).filter(|it| !it.is_empty());
            self.mark(
                &(range.start..range.start + whole.len()),
                start..start + body.len(),
                Kind::Block(language),
            );
        }
    }

    fn quote(&mut self, range: &Range<usize>) {
        let text = self.source[range.clone()].trim_end();
        if !text.starts_with("> ") {
            return;
        }
        let mut start = range.start;
        for line in text.split_inclusive('\n') {
            if let Some(rest) = line.trim_start_matches(' ').strip_prefix('>') {
                let rest = rest.strip_prefix(' ').unwrap_or(rest);
                self.is_cut[start..start + line.len() - rest.len()].fill(true);
            }
            start += line.len();
        }
        self.spans.push((range.start..start, Kind::Quote));
    }

    /// Only a web address becomes a link, as `tg://user` would notify. A name in its words must stay
    /// free to become code.
    fn link(&mut self, range: &Range<usize>, words_end: usize, address: &str) {
        let words = range.start + 1..words_end;
        let is_plain = self.source.get(words.clone()).is_some_and(|it| !it.contains('@'));
        if let Ok(url) = address.parse()
            && is_web(address)
            && is_plain
            && self.source.get(words_end..range.end).is_some_and(|it| it.starts_with("]("))
        {
            self.mark(range, words, Kind::Link(url));
        }
    }

    /// Code can hold no link, so in a link's words it only loses its marks.
    fn code(&mut self, range: &Range<usize>, is_linked: bool) {
        let whole = &self.source[range.clone()];
        let marks = whole.len() - whole.trim_start_matches('`').len();
        let inside = range.start + marks..range.end - marks;
        if self.source.get(inside.clone()).is_some() {
            self.strip(range, &inside);
            self.spans.extend((!is_linked).then_some((inside, Kind::Code)));
        }
    }

    fn apply(self) -> (String, Vec<Span>) {
        let text = self.source.char_indices().filter(|(at, _)| !self.is_cut[*at]).map(|(_, c)| c);
        let mut places = vec![0];
        for is_cut in &self.is_cut {
            places.push(places[places.len() - 1] + usize::from(!is_cut));
        }
        let moved = |(range, kind): Span| (places[range.start]..places[range.end], kind);
        let spans = self.spans.iter().cloned().map(moved).filter(|(range, _)| !range.is_empty());
        (text.collect(), spans.collect())
    }
}
