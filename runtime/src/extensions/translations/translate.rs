//! The walk over all that people read of a catalog.

use super::books::Book;
use super::names;
use super::text::{Ask, Form, Rivals, Text, rivals};
use crate::access::Scene;
use crate::catalog::edition::Catalogs;
use crate::catalog::telegram::spelling;
use crate::catalog::{Catalog, typed_form};
use crate::entry::group::Group;
use crate::entry::invocation::Invocation;
use crate::entry::local::{Local, context};
use crate::entry::param::{Param, plain};
use crate::entry::restriction::{CONDITION, Restriction};
use crate::entry::topic::Topic;
use crate::entry::{Entry, EntryKind};
use crate::text::language::{Language, say};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub(super) fn catalogs(source: &Catalog, book: &Arc<Book>) -> Catalogs {
    let language = Language(Some(book.clone()));
    let for_people = Walk { ask: &mut |text| book.translation(text), language, source }.catalog();
    let ask = &mut |text: &Text| text.is_name().then(|| book.translation(text))?;
    let for_model = Walk { ask, language: Language::default(), source }.catalog();
    Catalogs { for_model: Arc::new(for_model), for_people: Arc::new(for_people) }
}

/// Visits each text once. A name's rivals are the translations that `visit` has given so far.
pub(super) fn each_text(scene: &Scene, visit: &mut Ask) {
    let mut known = std::collections::HashMap::new();
    let ask = &mut |text: &Text| {
        let key = (text.context.clone(), text.source.to_owned());
        known.entry(key).or_insert_with(|| visit(text)).clone()
    };
    Walk { ask, language: Language::default(), source: &scene.catalog }.catalog();
    // These are looked up as they are said.
    let reasons = scene.statuses.iter().filter_map(|it| it.explaining_switch()?.reason.as_ref());
    for source in BTreeSet::from_iter(reasons.chain(&scene.settings.history.account)) {
        ask(&Text::new("", source, Form::Line));
    }
    let on_talking = scene.talk.iter().flat_map(|talk| &talk.terms().restrictions);
    for words in on_talking.filter_map(Restriction::own_words) {
        ask(&Text::new(CONDITION, words, Form::Line));
    }
}

struct Walk<'a, 'b> {
    ask: &'a mut Ask<'b>,
    language: Language,
    source: &'a Catalog,
}

impl Walk<'_, '_> {
    fn catalog(&mut self) -> Catalog {
        let source = self.source;
        let mut catalog = source.clone();
        catalog.language = self.language.clone();
        let shown =
            source.entries.iter().filter(|it| !it.hidden && it.kind != EntryKind::Attachment);
        let shown: HashSet<&str> = shown.map(|entry| entry.group()).collect();
        for group in catalog.groups.values_mut().filter(|group| shown.contains(group.name())) {
            self.group(Arc::make_mut(group));
        }

        let mut names = names::of_commands(source, self.ask).into_iter();
        let ways = source.entries.iter().flat_map(|entry| &entry.invocations);
        let mut titles = rivals(ways.filter_map(|way| match way {
            Invocation::UserMenu(title) | Invocation::MessageMenu(title) => Some(&**title),
            _ => None,
        }));
        for (at, source) in source.entries.iter().enumerate() {
            let name = names.next().unwrap_or_else(|| source.name.clone());
            let group = catalog.groups.get(source.group());
            let group_title = group.map_or(source.group(), |it| it.title()).to_owned();
            let local = Local {
                source: source.clone(),
                language: self.language.clone(),
                name,
                group_title,
            };
            let entry = Entry { local: Some(Arc::new(local)), ..self.entry(source, &mut titles) };
            for way in entry.invocations.iter().filter(|way| way.prefix().is_some()) {
                catalog.commands.entry(typed_form(&entry.form(way))).or_insert(at);
            }
            catalog.entries[at] = Arc::new(entry);
        }

        for topic in catalog.topics.iter_mut().map(Arc::make_mut) {
            match topic.tool {
                None => self.topic(topic),
                Some(_) => self.skill_topic(topic),
            }
        }
        for (limitation, _) in &mut catalog.limitations {
            self.text("limitation", limitation, Form::Line);
        }
        catalog
    }

    fn text(&mut self, context: impl Into<String>, text: &mut String, form: Form) {
        // One file serves the bot with an umbrella and without.
        let plain = self.source.umbrella.as_ref().map(|prefix| text.replace(prefix, "/"));
        if !text.is_empty()
            && let Some(translation) =
                (self.ask)(&Text::new(context, plain.as_ref().unwrap_or(text), form))
        {
            *text = self.source.respelled(&translation);
        }
    }

    fn keywords(&mut self, owner: &str, keywords: &mut Vec<String>) {
        let mut list = keywords.join(", ");
        self.text(context(owner, None, "keywords"), &mut list, Form::Keywords);
        if list != keywords.join(", ") {
            let words = list.split([',', '，', '、']).map(str::trim).filter(|it| !it.is_empty());
            *keywords = words.map(str::to_owned).collect();
        }
    }

    fn group(&mut self, group: &mut Group) {
        let owner = format!("group {}", group.name);
        group.title =
            (self.ask)(&Text::new(context(&owner, None, "title"), &group.name, Form::Line));
        self.text(context(&owner, None, "summary"), &mut group.summary, Form::Line);
        self.text(context(&owner, None, "notes"), &mut group.notes, Form::Paragraphs);
        self.keywords(&owner, &mut group.keywords);
    }

    fn topic(&mut self, topic: &mut Topic) {
        let owner = format!("topic {}", topic.title);
        self.text(context(&owner, None, "title"), &mut topic.title, Form::Line);
        self.text(context(&owner, None, "text"), &mut topic.text, Form::Paragraphs);
        self.keywords(&owner, &mut topic.keywords);
    }

    /// A skill's words are not the author's, so only ours around them are translated.
    fn skill_topic(&self, topic: &mut Topic) {
        let language = &self.language;
        if let Some(name) = topic.skill_name() {
            topic.title = say!(language, "{name} (skill)", name);
        } else if let Some((_, list)) = topic.text.split_once("\n\n") {
            let lead = say!(language, "Instructions that I load when a task calls for them.");
            (topic.title, topic.text) = (say!(language, "Skills"), format!("{lead}\n\n{list}"));
        }
    }

    fn entry(&mut self, source: &Entry, titles: &mut Rivals) -> Entry {
        let mut entry = source.clone();
        for restriction in &mut entry.restrictions {
            restriction.language = self.language.clone();
            if let Some(words) = restriction.own_words() {
                (self.ask)(&Text::new(CONDITION, words, Form::Line));
            }
        }
        for button in &mut entry.buttons {
            self.text("button", &mut button.label, Form::Line);
        }
        if entry.hidden {
            return entry;
        }
        // The two halves of a `#[command(tool)]` have one description.
        let owner = match (entry.kind, &entry.twin) {
            (EntryKind::Tool, Some(command)) => format!("command {command}"),
            (EntryKind::Attachment, _) => format!("attachment {}", entry.name),
            (kind, _) => format!("{} {}", kind.noun(), entry.name),
        };
        let line =
            if entry.is_slash() || entry.twin.is_some() { Form::MenuLine } else { Form::Line };
        self.text(context(&owner, None, "summary"), &mut entry.summary, line);
        self.keywords(&owner, &mut entry.keywords);
        // The rest of a tool's description is for the model, and a kind's parameters are settings.
        if entry.kind != EntryKind::Tool {
            self.text(context(&owner, None, "detail"), &mut entry.detail, Form::Paragraphs);
        }
        if entry.kind == EntryKind::Attachment {
            return entry;
        }

        let is_foreign = entry.handler.is_none() && !entry.is_guide;
        for way in entry.invocations.iter_mut().filter(|_| !is_foreign) {
            if let Invocation::UserMenu(title) | Invocation::MessageMenu(title) = way {
                let text = Text::new(context(&owner, None, "menu title"), title, Form::MenuTitle);
                *title = text.among(titles, self.ask).unwrap_or_else(|| title.clone());
            }
        }
        let mut params = source.params().to_vec();
        let mut names = rivals(source.params().iter().map(Param::name));
        for param in &mut params {
            let context = |field: &str| context(&owner, Some(&param.name), field);
            if entry.kind == EntryKind::Command && (!is_foreign || entry.is_adopted()) {
                let text =
                    Text { is_foreign, ..Text::new(context("name"), &param.name, Form::Name) };
                param.label = text.among(&mut names, self.ask);
            }
            self.text(context("summary"), &mut param.summary, line);
            self.text(context("detail"), &mut param.detail, Form::Paragraphs);
            self.choices(&owner, param, line);
        }
        Entry { signature: Arc::new(source.signature.translated(params)), ..entry }
    }

    fn choices(&mut self, owner: &str, param: &mut Param, line: Form) {
        let mut labels = Rivals::new();
        for choice in &param.choices {
            let shown = choice.label.clone().unwrap_or_else(|| plain(&choice.value));
            labels.extend([&plain(&choice.value), &shown].map(|it| (spelling(it), shown.clone())));
        }
        for choice in &mut param.choices {
            let context = |field: &str| context(owner, Some(&param.name), field);
            // A number needs no translation.
            let shown = choice.label.as_deref().or(choice.value.as_str());
            let label = shown
                .and_then(|it| Text::new(context("choice"), it, line).among(&mut labels, self.ask));
            if let Some(label) = label.filter(|label| Some(&**label) != shown) {
                choice.source_label = choice.label.replace(label);
            }
            let field = format!("meaning of {}", plain(&choice.value));
            self.text(context(&field), &mut choice.summary, Form::Line);
        }
    }
}
