//! One command or ability on the page.

use super::html::{anchor, element, escaped, phrase};
use super::markdown::rendered;
use crate::access::each_reason;
use crate::entry::param::Param;
use crate::entry::{Entry, Origin};
use crate::render::entry_text::{buttons, examples, order_note, other_forms, summary};
use crate::render::param_text::ParamText;
use crate::text::inert;
use crate::text::language::say;

pub(super) fn command(entry: &Entry) -> String {
    let (id, label, usage) = (anchor("command", &entry.name), entry.label(), entry.usage());
    let arguments = escaped(usage.strip_prefix(&label).unwrap_or_default());
    let (label, copy) = (escaped(&label), escaped(&say!(entry.language(), "Copy")));
    let detail = match entry.origin {
        Origin::Imported(_) => rendered(&inert(&entry.detail)),
        _ => rendered(&entry.detail),
    };
    let params: String = entry.params().iter().map(|it| param(entry, it)).collect();
    let remarks = other_forms(entry).into_iter().chain(order_note(entry)).chain(buttons(entry));
    let remarks = remarks.chain(examples(entry)).map(|it| element("li", "", &phrase(&it)));
    let about = [
        rendered(&inert(summary(entry))),
        element("div", "prose muted", &detail),
        element("dl", "params", &params),
        element("ul", "remarks", &remarks.collect::<String>()),
        restrictions(entry),
    ];
    format!(
        "<article class=\"card item\" id=\"{id}\"{keywords}>\n\
         <h3><a href=\"#{id}\"><code><b>{label}</b>{arguments}</code></a></h3>\n\
         <button class=\"copy scripted\" type=\"button\" aria-label=\"{copy} {label}\">{copy}</button>\n\
         <div class=\"about\">{about}</div></article>\n",
        keywords = entry_keywords(entry),
        about = about.concat(),
    )
}

/// People ask for these in their own words. The parameters and the detail are for the model.
pub(super) fn ability(entry: &Entry) -> String {
    format!(
        "<li class=\"item\"{}>{}\n<code>{}</code>\n{}</li>\n",
        entry_keywords(entry),
        rendered(&inert(summary(entry))),
        escaped(&entry.name),
        restrictions(entry)
    )
}

/// The attribute with the words by which the search finds an item, besides those that it shows.
pub(super) fn keywords<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| escaped(word)).collect();
    if words.is_empty() { String::new() } else { format!(" data-words=\"{}\"", words.join(" ")) }
}

fn entry_keywords(entry: &Entry) -> String {
    let source_name = (entry.typed_name() != entry.name).then_some(&entry.name);
    keywords(entry.keywords.iter().chain(source_name))
}

fn restrictions(entry: &Entry) -> String {
    let reasons = each_reason(entry.restrictions.iter());
    let items = reasons.iter().map(|reason| element("li", "", &phrase(reason)));
    element("ul", "badges", &items.collect::<String>())
}

fn param(entry: &Entry, param: &Param) -> String {
    let ParamText { facts, description, choices } = ParamText::new(entry, param);
    let choice = |(value, meaning): &(String, Option<String>)| {
        let meaning = meaning.iter().map(|it| format!(" {}", phrase(it))).collect::<String>();
        element("li", "", &format!("<code>{}</code>{meaning}", escaped(value)))
    };
    let facts: Vec<String> = facts.iter().map(|fact| phrase(fact)).collect();
    format!(
        "<dt><code>{}</code></dt>\n<dd>{}\n{}{}</dd>\n",
        escaped(param.label()),
        rendered(&description),
        element("small", "", &facts.join(" · ")),
        element("ul", "choices", &choices.iter().map(choice).collect::<String>()),
    )
}
