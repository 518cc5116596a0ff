//! Times the guide's search against the `bm25` crate, and from 1,000 to 10,000 entries.
//!
//! ```text
//! cargo run --release --manifest-path tests/benchmarks/search/Cargo.toml -- [SET]...
//! ```
//!
//! A set is a folder with `catalog.json` and `queries.jsonl`. Each figure is the least CPU time of
//! several rounds, in which the two engines take turns.

#[expect(dead_code, reason = "only the example prints names")]
#[path = "../../../../runtime/examples/catalog/mod.rs"]
mod catalog;
mod synthetic;

use bm25::{Document, Language, SearchEngine, SearchEngineBuilder};
use catalog::{Catalog, Item, read_queries};
use cpu_time::ThreadTime;
use selfknow::{Caller, View};
use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;

const ROUNDS: usize = 15;
/// A short list of queries is repeated, as the clock cannot time a few hundred microseconds well.
const QUERIES_PER_ROUND: usize = 2_000;
/// As many results as the guide shows. The search is timed finding all of its own.
const BM25_RESULTS: usize = 12;

#[derive(serde::Deserialize)]
struct Query {
    query: String,
}

/// Seconds for each of the two engines.
#[derive(Clone, Copy)]
struct Times {
    index: f64,
    query: f64,
    bm25_index: f64,
    bm25_query: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Catalog | Entries | Index, ms | bm25's | Query, µs | bm25's |");
    println!("|---|---|---|---|---|---|");
    for set in std::env::args_os().skip(1).map(PathBuf::from) {
        let catalog = Catalog::read(&set.join("catalog.json"))?;
        let queries: Vec<Query> = read_queries(&set.join("queries.jsonl"))?;
        let queries: Vec<String> = queries.into_iter().map(|line| line.query).collect();
        measure(&set.file_name().unwrap_or_default().to_string_lossy(), &catalog, &queries)?;
    }
    let [small, large] = [1_000, 10_000].map(|entries| {
        let catalog = synthetic::catalog(entries);
        measure("synthetic", &catalog, &synthetic::queries(&catalog))
    });
    let (small, large) = (small?, large?);
    println!(
        "| Growth | ×10 | ×{:.1} | ×{:.1} | ×{:.1} | ×{:.1} |",
        large.index / small.index,
        large.bm25_index / small.bm25_index,
        large.query / small.query,
        large.bm25_query / small.bm25_query,
    );
    Ok(())
}

fn measure(name: &str, catalog: &Catalog, queries: &[String]) -> Result<Times, Box<dyn Error>> {
    let documents = bm25_documents(catalog);
    let queries = &Vec::from_iter(
        queries
            .iter()
            .cycle()
            .take(queries.len() * QUERIES_PER_ROUND.div_ceil(queries.len().max(1)))
            .cloned(),
    );
    let mut least = [f64::INFINITY; 4];
    for _ in 0..ROUNDS {
        let (bot, _) = catalog.join(selfknow::Bot::builder())?;
        let view = bot.view(&Caller::in_guild("member", "server"));
        let documents = documents.clone();
        // The first search builds the index.
        let (_, index) = timed(|| view.search("first"));
        let ((), query) = timed(|| ask(&view, queries));
        let (engine, bm25_index) =
            timed(|| SearchEngineBuilder::with_documents(Language::English, documents).build());
        let ((), bm25_query) = timed(|| ask_bm25(&engine, queries));
        let count = queries.len() as f64;
        let round = [index, query / count, bm25_index, bm25_query / count];
        least = std::array::from_fn(|at| least[at].min(round[at]));
    }
    let [index, query, bm25_index, bm25_query] = least;
    println!(
        "| {name} | {} | {:.1} | {:.1} | {:.1} | {:.1} |",
        documents.len(),
        index * 1e3,
        bm25_index * 1e3,
        query * 1e6,
        bm25_query * 1e6,
    );
    Ok(Times { index, query, bm25_index, bm25_query })
}

fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    let result = black_box(job());
    (result, start.elapsed().as_secs_f64())
}

#[inline(never)]
fn ask(view: &View, queries: &[String]) {
    for query in queries {
        black_box(view.search(query));
    }
}

#[inline(never)]
fn ask_bm25(engine: &SearchEngine<usize>, queries: &[String]) {
    for query in queries {
        black_box(engine.search(query, BM25_RESULTS));
    }
}

/// For each entry, all the text that the guide searches.
fn bm25_documents(catalog: &Catalog) -> Vec<Document<usize>> {
    let entries = catalog.commands.iter().chain(&catalog.tools);
    let document = |(id, entry): (usize, &Item)| {
        let group = catalog.groups.iter().find(|group| Some(&group.name) == entry.group.as_ref());
        let items = [entry].into_iter().chain(&entry.params).chain(group);
        Document::new(id, items.map(text).collect::<Vec<_>>().join("\n"))
    };
    entries.enumerate().map(document).collect()
}

fn text(item: &Item) -> String {
    let prose = [&item.description, &item.notes].into_iter().flatten();
    let words = prose.chain(&item.aliases).chain(&item.keywords).map(String::as_str);
    let choices = item.choices.iter().filter_map(|choice| choice.as_str());
    words.chain(choices).fold(item.name.replace('_', " "), |text, more| text + " " + more)
}
