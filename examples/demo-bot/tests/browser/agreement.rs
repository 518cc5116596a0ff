//! The page's script takes the guide's steps over again, and this holds the two together.

#[path = "../../../../runtime/examples/catalog/mod.rs"]
#[allow(dead_code, reason = "the page has our names for the entries, not the catalog's")]
mod catalog;

use crate::{Site, demo};
use catalog::{Catalog, read_queries};
use selfknow::{Bot, Caller, GuideKind, Topic, Translations, View};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// Queries, with the first thing that the guide gives for each.
#[derive(Serialize)]
struct Asked {
    file: String,
    locale: String,
    queries: Vec<String>,
    #[serde(skip)]
    expected: Vec<String>,
}

#[derive(Deserialize)]
struct Line {
    query: String,
}

impl Asked {
    fn new(site: &Site, name: &str, bot: &Bot, locale: &str, queries: Vec<String>) -> Self {
        let file = format!("{name}.html");
        site.write(&file, &bot.web_page().to_string());
        let view = bot.view(&Caller::in_guild("ada", "1").with_locale(locale));
        let expected = queries.iter().map(|query| first_result(&view, query)).collect();
        Self { file, locale: locale.to_owned(), queries, expected }
    }
}

fn first_result(view: &View, query: &str) -> String {
    let guide = view.guide_data(query);
    match guide.kind {
        GuideKind::Overview => return "everything".to_owned(),
        GuideKind::NoMatch => return "nothing".to_owned(),
        _ => {}
    }
    let text = guide.to_string();
    let (heading, line) = (text.lines().next().unwrap(), text.lines().nth(1).unwrap());
    if guide.senses.first().is_some_and(|first| first == line) {
        return line.trim_start_matches("- ").to_owned();
    }
    if let Some(topic) = guide.topics.first().filter(|it| heading[3..] == *it.title()) {
        return topic.title().to_owned();
    }
    // The guide prints commands above abilities, whichever ranks higher.
    let ranked = view.search(query);
    let firsts = guide.commands.first().into_iter().chain(guide.abilities.first());
    let best = firsts.min_by_key(|it| {
        ranked.iter().take_while(|other| other.label() != it.entry.label()).count()
    });
    // One card stands for a command and its tool.
    let best = &best.unwrap().entry;
    let command = view.entries().find(|(it, _)| {
        it.twin() == Some(best.name())
            && !it.invocations().is_empty()
            && best.invocations().is_empty()
    });
    command.map_or_else(|| best.label(), |(command, _)| command.label())
}

fn german_bot() -> Bot {
    let file = include_str!("../../../../runtime/tests/translations/de.po");
    let translations = Translations::new().with_file("de.po", file).unwrap();
    let privacy = Topic::new("Privacy", "Nothing is stored.");
    Bot::builder().topic(privacy).translations(translations).build().unwrap()
}

#[test]
#[ignore = "needs node, npm and Chromium, and installs Playwright, axe-core and TypeScript"]
fn the_web_page_finds_what_the_guide_finds() {
    let (site, mut all) = (Site::new(), Vec::new());
    for name in ["community", "home", "office", "tavern"] {
        let set = Path::new("../../runtime/tests/guide/sets").join(name);
        let catalog = Catalog::read(&set.join("catalog.json")).unwrap();
        let (bot, _) = catalog.join(Bot::builder()).unwrap();
        let lines: Vec<Line> = read_queries(&set.join("queries.jsonl")).unwrap();
        all.push(Asked::new(
            &site,
            name,
            &bot,
            "en",
            lines.into_iter().map(|it| it.query).collect(),
        ));
    }
    let bot = demo::bot::builder(demo::ENTRIES).build().unwrap();
    for section in include_str!("queries.txt").split("\n[").skip(1) {
        let (locale, queries) = section.split_once(']').unwrap();
        let queries = queries.lines().filter(|it| !it.is_empty()).map(str::to_owned).collect();
        all.push(Asked::new(&site, "demo", &bot, locale, queries));
    }
    // A topic's text is found only by whole words, so these need the language's stems.
    let queries = ["Haus", "Häusern", "Mitglied", "Hausaufgabe"].map(str::to_owned);
    all.push(Asked::new(&site, "german", &german_bot(), "de", queries.into()));

    site.write("asked.json", &serde_json::to_string(&all).unwrap());
    let found: Vec<Vec<String>> =
        serde_json::from_str(&site.run("node", &["first_results.mjs"])).unwrap();
    assert_eq!(found.len(), all.len());
    let mut differences = Vec::new();
    for (Asked { file, locale, queries, expected }, found) in all.iter().zip(&found) {
        let before = differences.len();
        for (at, query) in queries.iter().enumerate().filter(|(at, _)| expected[*at] != found[*at])
        {
            differences.push(format!("{file}, {query}: {}, not {}", found[at], expected[at]));
        }
        let same = queries.len() - (differences.len() - before);
        println!("{file} in {locale}: {same} of {}", queries.len());
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
