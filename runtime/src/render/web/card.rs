//! One command, ability or topic on the page.

use super::html::{anchor, element, escaped, phrase};
use super::markdown::rendered;
use super::mentions::Mentions;
use super::places;
use crate::access::each_reason;
use crate::entry::param::Param;
use crate::entry::topic::Topic;
use crate::entry::{Entry, Origin};
use crate::render::entry_text::{buttons, examples, order_note, other_forms, summary};
use crate::render::param_text::ParamText;
use crate::render::reference::Reference;
use crate::search::spelled_out;
use crate::text::inert;
use crate::text::language::say;
use std::collections::HashSet;

/// Writes the cards of one reference.
pub(super) struct Cards<'a> {
    mentions: Mentions,
    twins: HashSet<&'a str>,
}

impl<'a> Cards<'a> {
    pub(super) fn new(reference: &'a Reference) -> Self {
        Self { mentions: Mentions::new(reference), twins: places::twins(reference) }
    }

    /// An author's Markdown.
    pub(super) fn prose(&self, text: &str) -> String {
        rendered(&self.mentions.renamed(text))
    }

    pub(super) fn command(&self, entry: &Entry) -> String {
        let (id, label, usage) = (places::of_entry(entry), entry.label(), entry.usage());
        let arguments = escaped(usage.strip_prefix(&label).unwrap_or_default());
        let (label, language) = (escaped(&label), entry.language());
        let detail = match entry.origin {
            Origin::Imported(_) => self.prose(&inert(&entry.detail)),
            _ => self.prose(&entry.detail),
        };
        let params: String = entry.params().iter().map(|it| self.param(entry, it)).collect();
        let remarks = other_forms(entry).into_iter().chain(order_note(entry)).chain(buttons(entry));
        let remarks = remarks.chain(examples(entry)).map(|it| element("li", "", &phrase(&it)));
        let mut lead = self.prose(&inert(summary(entry)));
        if entry.twin().is_some_and(|tool| self.twins.contains(tool)) {
            lead += &element("small", "", &escaped(&say!(language, "(or just ask me)")));
            lead = element("div", "summary", &lead);
        }
        let about = [
            lead,
            element("div", "prose muted", &detail),
            element("dl", "params", &params),
            element("ul", "remarks", &remarks.collect::<String>()),
            self.restrictions(entry),
        ];
        // An item of a menu is never typed.
        let is_typed = entry.invocations.first().is_none_or(|way| way.prefix().is_some());
        let copy = escaped(&say!(language, "Copy"));
        let button = is_typed.then(|| {
            format!("<button class=\"copy\" aria-label=\"{copy} {label}\">{copy}</button>")
        });
        format!(
            "<article class=\"card\" id=\"{id}\">\n\
             <h3><a href=\"#{id}\"><code><b>{label}</b>{arguments}</code></a></h3>\n\
             {button}\n<div class=\"about\">{about}</div></article>\n",
            button = button.unwrap_or_default(),
            about = about.concat(),
        )
    }

    /// People ask for these in their own words. The name, the parameters and the detail are for the
    /// model. One that a command's card stands for gives nothing.
    pub(super) fn ability(&self, entry: &Entry) -> String {
        if self.twins.contains(entry.name()) {
            return String::new();
        }
        let about = match summary(entry) {
            "" => element("p", "", &escaped(&spelled_out(&entry.name))),
            summary => self.prose(&inert(summary)),
        };
        format!(
            "<li id=\"{}\">{about}\n{}</li>\n",
            places::of_entry(entry),
            self.restrictions(entry)
        )
    }

    /// `source` is the same topic before it was translated.
    pub(super) fn topic(&self, source: &Topic, topic: &Topic) -> String {
        format!(
            "<article class=\"card\" id=\"{id}\">\n<h3><a href=\"#{id}\">{}</a></h3>\n{}</article>\n",
            escaped(source.skill_name().unwrap_or(&topic.title)),
            element("div", "about prose", &self.prose(&topic.text)),
            id = anchor("topic", &source.title),
        )
    }

    fn param(&self, entry: &Entry, param: &Param) -> String {
        let ParamText { facts, description, choices } = ParamText::new(entry, param);
        let choice = |(value, meaning): &(String, Option<String>)| {
            let meaning =
                meaning.iter().map(|it| format!(" {}", phrase(&self.mentions.renamed(it))));
            let meaning: String = meaning.collect();
            element("li", "", &format!("<code>{}</code>{meaning}", escaped(value)))
        };
        let facts: Vec<String> = facts.iter().map(|fact| phrase(fact)).collect();
        format!(
            "<dt><code>{}</code></dt>\n<dd>{}\n{}{}</dd>\n",
            escaped(param.label()),
            self.prose(&description),
            element("small", "", &facts.join(" · ")),
            element("ul", "choices", &choices.iter().map(choice).collect::<String>()),
        )
    }

    fn restrictions(&self, entry: &Entry) -> String {
        let reasons = each_reason(entry.restrictions.iter());
        let items = reasons.iter().map(|it| element("li", "", &phrase(&self.mentions.renamed(it))));
        element("ul", "badges", &items.collect::<String>())
    }
}
