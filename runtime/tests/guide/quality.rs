//! Floors under the scores in `docs/benchmarks.md`, so that a change to the ranking cannot lower them unseen.

#[path = "../../examples/catalog/mod.rs"]
mod catalog;

use catalog::{Catalog, read_queries};
use pollster::block_on;
use selfknow::{Bot, Builder, Caller, Entry};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(serde::Deserialize)]
struct Query {
    query: String,
    expect: Vec<String>,
}

/// `floors` are in percent: hit@1, hit@5 and, where the set has such queries, correct "no match".
#[track_caller]
fn assert_scores(set: &Path, floors: &[f64]) {
    assert_scores_of(Bot::builder(), set, floors);
}

#[track_caller]
fn assert_scores_of(builder: Builder, set: &Path, floors: &[f64]) {
    let (bot, names) = Catalog::read(&set.join("catalog.json")).unwrap().join(builder).unwrap();
    block_on(bot.warm_up()).unwrap();
    let view = bot.view(&Caller::in_dm("ada"));
    let queries: Vec<Query> = read_queries(&set.join("queries.jsonl")).unwrap();
    let place = |Query { query, expect }: &Query| {
        let found = block_on(view.search_by_meaning(query));
        let is_right = |entry: &Arc<Entry>| expect.iter().any(|name| name == names.of(entry));
        (found.iter().position(is_right), found.is_empty())
    };
    let (unanswerable, answerable): (Vec<_>, Vec<_>) =
        queries.iter().partition(|query| query.expect.is_empty());
    let places: Vec<_> = answerable.into_iter().map(|query| place(query).0).collect();
    let hits = |depth| percent(&places, |place| place.is_some_and(|place| place < depth));
    let scores = [hits(1), hits(5), percent(&unanswerable, |query| place(query).1)];
    println!("{}: {scores:.1?}", set.display());
    assert!(scores.iter().zip(floors).all(|(score, floor)| score >= floor), "{scores:.1?}");
}

fn percent<T>(queries: &[T], is_right: impl Fn(&T) -> bool) -> f64 {
    100.0 * queries.iter().filter(|query| is_right(query)).count() as f64 / queries.len() as f64
}

fn own(set: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/guide/sets").join(set)
}

#[test]
fn community() {
    assert_scores(&own("community"), &[82.0, 85.0, 88.0]);
}

#[test]
fn office() {
    assert_scores(&own("office"), &[84.0, 87.0, 90.0]);
}

#[test]
fn tavern() {
    assert_scores(&own("tavern"), &[82.0, 86.0, 75.0]);
}

#[test]
#[ignore = "needs the ToolE sample, in the folder that SELFKNOW_SHARED names"]
fn toole() {
    let shared = std::env::var_os("SELFKNOW_SHARED").expect("SELFKNOW_SHARED is not set");
    assert_scores(&Path::new(&shared).join("guide-search/toole"), &[45.0, 66.0]);
}

#[cfg(feature = "embeddings")]
#[test]
#[ignore = "downloads all-MiniLM-L6-v2 from Hugging Face"]
fn by_meaning() {
    let embedder = selfknow::LocalEmbedder::from_hub("all-MiniLM-L6-v2").unwrap();
    let floors = [
        ("community", [89.0, 97.0, 70.0]),
        ("home", [88.0, 96.0, 36.0]),
        ("office", [91.0, 95.0, 75.0]),
        ("tavern", [91.0, 93.0, 66.0]),
    ];
    for (set, floors) in floors {
        assert_scores_of(Bot::builder().embedder(embedder.clone()), &own(set), &floors);
    }
}

#[test]
fn a_catalog_that_breaks_our_rules_keeps_its_own_names() {
    let catalog = serde_json::json!({
        "commands": [{"name": "Ask Me", "description": "Pose a riddle. ".repeat(20)}],
        "tools": [
            {"name": "PDF&URL", "description": "Read a riddle.", "group": ""},
            {"name": "PDF_URL", "description": "pdf url", "keywords": ["riddle"]},
            {"name": "3D 模型", "params": [{"name": "riddle-size", "choices": [1, 2]}]},
        ],
    });
    let (bot, names) =
        serde_json::from_value::<Catalog>(catalog).unwrap().join(Bot::builder()).unwrap();
    let found = bot.view(&Caller::in_dm("ada")).search("riddle");
    let mut found: Vec<&str> = found.iter().map(|entry| names.of(entry)).collect();
    found.sort_unstable();
    assert_eq!(found, ["/Ask Me", "3D 模型", "PDF&URL", "PDF_URL"]);
}
