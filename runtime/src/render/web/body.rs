//! All that is seen of the page, in one language.

use super::card::{self, keywords};
use super::html::{anchor, element, escaped};
use super::markdown::rendered;
use super::{Look, Version};
use crate::render::reference::{Chapter, Reference};
use crate::text::language::{Language, say, say_n};

/// A part of the page, with its line in the contents.
struct Section {
    id: String,
    title: String,
    /// How many commands it has.
    count: usize,
    keywords: String,
    content: String,
}

pub(super) fn body(look: &Look, source: &Reference, version: &Version) -> String {
    let Version { language, reference, .. } = version;
    let chapters = reference.chapters.iter().map(|it| chapter(language, it));
    let others = [senses(language, reference), topics(language, source, reference)];
    let mut sections: Vec<Section> = chapters.chain(others).collect();
    sections.retain(|section| !section.content.is_empty());
    let nothing = say!(language, "I have no commands or abilities here.");
    format!(
        r##"<a class="skip" href="#content">{skip}</a>
{header}<div class="layout">
<div class="search scripted" role="search">
<input type="search" aria-label="{search}" placeholder="{search}" autocomplete="off" autocapitalize="off" spellcheck="false">
<p role="status" data-found="{found}" data-copied="{copied}"></p>
</div>
<nav aria-label="{contents}"><ul>
{lines}</ul></nav>
<main id="content" tabindex="-1">
{sections}<p class="nothing" hidden>{no_match}</p>
</main>
</div>
"##,
        skip = escaped(&say!(language, "Skip to the commands")),
        header = header(look, language, sections.iter().map(|it| it.count).sum()),
        search = escaped(&say!(language, "Search")),
        // The script fills this in.
        found = escaped(&say!(language, "Results: {count}", count = "{count}")),
        copied = escaped(&say!(language, "Copied")),
        contents = escaped(&say!(language, "Contents")),
        lines = sections.iter().map(Section::line).collect::<String>(),
        sections = match sections.is_empty() {
            true => element("p", "nothing", &escaped(&nothing)),
            false => sections.iter().map(Section::html).collect(),
        },
        no_match = escaped(&say!(language, "Nothing matches. Try fewer words, or other ones.")),
    )
}

fn header(look: &Look, language: &Language, commands: usize) -> String {
    let invite = look.invite.iter().map(|link| {
        let words = escaped(&say!(language, "Invite the bot"));
        format!("<a class=\"invite\" href=\"{}\">{words}</a>\n", escaped(link))
    });
    let count = (commands > 0).then(|| say_n!(language, "{n} command", "{n} commands", commands));
    format!(
        r#"<header><div class="banner">
<span class="mark" aria-hidden="true">/</span>
<div class="name"><h1>{title}</h1>
{count}</div>
<div class="actions">
<select aria-label="{switch}" hidden></select>
{invite}</div>
</div></header>
"#,
        title = escaped(&look.title(language)),
        count = element("p", "muted", &escaped(&count.unwrap_or_default())),
        switch = escaped(&say!(language, "Language")),
        invite = invite.collect::<String>(),
    )
}

fn chapter(language: &Language, Chapter { group, commands, abilities }: &Chapter) -> Section {
    let mut content = element("div", "lead", &rendered(&group.summary));
    content += &element("div", "prose muted", &rendered(&group.notes));
    content.extend(commands.iter().map(|listing| card::command(&listing.entry)));
    if !abilities.is_empty() {
        let heading = element("h3", "", &escaped(&say!(language, "Ask me in chat")));
        let items: String = abilities.iter().map(|it| card::ability(&it.entry)).collect();
        content += &element("div", "abilities", &(heading + &element("ul", "", &items)));
    }
    Section {
        count: commands.len(),
        keywords: keywords(&group.keywords),
        ..Section::new(anchor("group", &group.name), group.title(), content)
    }
}

fn senses(language: &Language, reference: &Reference) -> Section {
    let content = element("div", "card item prose", &rendered(&reference.senses.join("\n\n")));
    Section::new("senses".to_owned(), &say!(language, "What I can see"), content)
}

fn topics(language: &Language, source: &Reference, reference: &Reference) -> Section {
    let cards = source.topics.iter().zip(&reference.topics).map(|(source, topic)| {
        format!(
            "<article class=\"card item\" id=\"{id}\"{}>\n<h3><a href=\"#{id}\">{}</a></h3>\n{}</article>\n",
            keywords(&topic.keywords),
            escaped(&topic.title),
            element("div", "about prose", &rendered(&topic.text)),
            id = anchor("topic", &source.title),
        )
    });
    Section::new("topics".to_owned(), &say!(language, "Topics"), cards.collect())
}

impl Section {
    fn new(id: String, title: &str, content: String) -> Self {
        Self { id, title: escaped(title), count: 0, keywords: String::new(), content }
    }

    fn line(&self) -> String {
        let Self { id, title, count, .. } = self;
        let count = if *count == 0 { String::new() } else { format!(" <small>{count}</small>") };
        format!("<li><a href=\"#{id}\"><span>{title}</span>{count}</a></li>\n")
    }

    fn html(&self) -> String {
        let Self { id, title, keywords, content, .. } = self;
        format!("<section id=\"{id}\"{keywords}>\n<h2>{title}</h2>\n{content}</section>\n")
    }
}
