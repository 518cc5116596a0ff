//! All that is seen of the page, in one language.

use super::card::Cards;
use super::html::{anchor, element, escaped};
use super::places::{self, SENSES, SENSES_CARD, SKILLS};
use super::{Look, Version};
use crate::access::Scene;
use crate::entry::topic::Topic;
use crate::render::reference::{Chapter, Reference};
use crate::text::language::{Language, say, say_n};

/// A part of the page, with its line in the contents.
struct Section {
    id: String,
    title: String,
    /// How many commands it has.
    count: usize,
    content: String,
}

pub(super) fn body(look: &Look, source: &Reference, version: &Version) -> String {
    let (language, reference) = (&version.scene.catalog.language, Reference::new(&version.scene));
    let cards = Cards::new(&reference);
    let chapters = reference.chapters.iter().map(|it| chapter(language, &cards, it));
    let topics = |is_wanted: fn(&Topic) -> bool| -> String {
        let all = source.topics.iter().zip(&reference.topics);
        all.filter(|(it, _)| is_wanted(it)).map(|(it, local)| cards.topic(it, local)).collect()
    };
    let others = [
        senses(&version.scene, &cards, &reference),
        Section::new(
            "topics".to_owned(),
            &say!(language, "Topics"),
            topics(|it| it.tool.is_none()),
        ),
        skills(language, &topics(|it| it.skill_name().is_some())),
    ];
    let mut sections: Vec<Section> = chapters.chain(others).collect();
    sections.retain(|section| !section.content.is_empty());
    let nothing = say!(language, "I have no commands or abilities here.");
    format!(
        r##"<a class="skip" href="#content">{skip}</a>
{header}<div class="layout">
<div class="search" role="search">
<input type="search" aria-label="{search}" placeholder="{search}" autocomplete="off" autocapitalize="off" spellcheck="false">
<button class="clear" aria-label="{clear}" hidden></button>
<p role="status" data-found="{found}" data-copied="{copied}"></p>
</div>
<nav aria-label="{contents}"><ul>
{lines}</ul></nav>
<main id="content" tabindex="-1">
<div class="results" hidden><h2>{search}</h2><ol></ol><p class="nothing">{no_match}</p></div>
<div class="everything">
{sections}</div>
</main>
</div>
"##,
        skip = escaped(&say!(language, "Skip to the commands")),
        header = header(look, language, sections.iter().map(|it| it.count).sum()),
        search = escaped(&say!(language, "Search")),
        clear = escaped(&say!(language, "Clear the search")),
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

fn chapter(language: &Language, cards: &Cards, chapter: &Chapter) -> Section {
    let Chapter { group, commands, abilities } = chapter;
    let mut content = element("div", "lead", &cards.prose(&group.summary));
    content += &element("div", "notes prose muted", &cards.prose(&group.notes));
    content.extend(commands.iter().map(|listing| cards.command(&listing.entry)));
    let items: String = abilities.iter().map(|it| cards.ability(&it.entry)).collect();
    if !items.is_empty() {
        let heading = element("h3", "", &escaped(&say!(language, "Ask me in chat")));
        content += &element("div", "abilities", &(heading + &element("ul", "", &items)));
    }
    let section = Section::new(anchor("group", &group.name), group.title(), content);
    Section { count: commands.len(), ..section }
}

fn senses(scene: &Scene, cards: &Cards, reference: &Reference) -> Section {
    let limitations = scene.catalog.limitations.iter().enumerate().map(|(at, (text, _))| {
        format!("<li id=\"{}\">{}</li>\n", places::of_limitation(at), cards.prose(text))
    });
    let limitations = element("ul", "", &limitations.collect::<String>());
    // They are the last block, which is written anew so that the search can find each one.
    let blocks = reference.senses.len().saturating_sub(usize::from(!limitations.is_empty()));
    let mut content = cards.prose(&reference.senses[..blocks].join("\n\n")) + &limitations;
    if !content.is_empty() {
        content = format!("<div class=\"card prose\" id=\"{SENSES_CARD}\">{content}</div>\n");
    }
    Section::new(SENSES.to_owned(), &say!(scene.catalog.language, "What I can see"), content)
}

fn skills(language: &Language, cards: &str) -> Section {
    let lead = escaped(&say!(language, "Instructions that I load when a task calls for them."));
    let content =
        if cards.is_empty() { String::new() } else { element("p", "lead", &lead) + cards };
    Section::new(SKILLS.to_owned(), &say!(language, "Skills"), content)
}

impl Section {
    fn new(id: String, title: &str, content: String) -> Self {
        Self { id, title: escaped(title), count: 0, content }
    }

    fn line(&self) -> String {
        let Self { id, title, count, .. } = self;
        let count = if *count == 0 { String::new() } else { format!(" <small>{count}</small>") };
        format!("<li><a href=\"#{id}\"><span>{title}</span>{count}</a></li>\n")
    }

    fn html(&self) -> String {
        let Self { id, title, content, .. } = self;
        format!("<section id=\"{id}\">\n<h2>{title}</h2>\n{content}</section>\n")
    }
}
