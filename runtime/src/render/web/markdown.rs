//! An author's Markdown as HTML that can run nothing and fetch nothing.

use super::html::leads_out;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

pub(super) fn rendered(text: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut parser = Parser::new_ext(text, options).into_offset_iter().peekable();
    // For each link or picture that is open, whether it became a link. Links do not nest.
    let (mut events, mut open) = (Vec::new(), Vec::new());
    while let Some((event, range)) = parser.next() {
        match event {
            Event::Html(html) | Event::InlineHtml(html) => events.push(Event::Text(html)),
            Event::Start(Tag::HtmlBlock) => events.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => events.push(Event::End(TagEnd::Paragraph)),
            // The page's own headings are its outline.
            Event::Start(Tag::Heading { .. }) => {
                events.extend([Tag::Paragraph, Tag::Strong].map(Event::Start));
            }
            Event::End(TagEnd::Heading(_)) => {
                events.extend([TagEnd::Strong, TagEnd::Paragraph].map(Event::End));
            }
            // A picture would be a request, so it becomes a link to itself.
            Event::Start(
                Tag::Link { link_type, dest_url, title, id }
                | Tag::Image { link_type, dest_url, title, id },
            ) => {
                if link_type != LinkType::Email && !leads_out(&dest_url) {
                    skip_to_end(parser.by_ref().map(|(event, _)| event));
                    events.push(Event::Text(text.get(range).unwrap_or_default().into()));
                    continue;
                }
                let is_empty = matches!(parser.peek(), Some((Event::End(_), _)));
                let name = is_empty.then(|| Event::Text(dest_url.clone()));
                let link = Event::Start(Tag::Link { link_type, dest_url, title, id });
                events.extend(open.is_empty().then_some(link).into_iter().chain(name));
                open.push(open.is_empty());
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                events.extend((open.pop() == Some(true)).then_some(Event::End(TagEnd::Link)));
            }
            other => events.push(other),
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html.trim_end().to_owned()
}

/// Takes the events up to the end of the element that has just started.
fn skip_to_end<'a>(events: impl Iterator<Item = Event<'a>>) {
    let mut depth = 0_usize;
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => return,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
}
