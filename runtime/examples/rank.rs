//! Ranks a catalog's commands and tools for each of a list of queries, to measure the guide's search.
//!
//! ```text
//! cargo run --release --example rank -- CATALOG.json QUERIES.jsonl
//! ```
//!
//! Each line of the output is the JSON list of the names found for one query, best first, commands
//! with their slash. `docs/guide.md` describes the two files.

mod catalog;

use catalog::{Catalog, read_queries};
use selfknow::Caller;
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [catalog, queries] = &paths[..] else {
        eprintln!("usage: rank CATALOG.json QUERIES.jsonl");
        return ExitCode::from(2);
    };
    match rank(catalog, queries) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn rank(catalog: &Path, queries: &Path) -> Result<(), Box<dyn Error>> {
    let catalog = Catalog::read(catalog)?;
    let queries: Vec<Query> = read_queries(queries)?;
    let (bot, names) = catalog.bot()?;
    let view = bot.view(&Caller::in_guild("member", "server"));
    let mut out = io::stdout().lock();
    for Query { query } in queries {
        let found: Vec<&str> = view.search(&query).iter().map(|entry| names.of(entry)).collect();
        writeln!(out, "{}", serde_json::to_string(&found)?)?;
    }
    Ok(())
}

#[derive(serde::Deserialize)]
struct Query {
    query: String,
}
