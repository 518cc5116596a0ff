//! Ranks a catalog's commands and tools for each of a list of queries, to measure the guide's search.
//!
//! ```text
//! cargo run --release --example rank -- CATALOG.json QUERIES.jsonl
//! cargo run --release --example rank --features embeddings -- CATALOG.json QUERIES.jsonl --model NAME
//! ```
//!
//! Each line of the output is the JSON list of the names found for one query, best first, commands
//! with their slash.
//!
//! The catalog has lists of `groups`, `commands` and `tools`. Each item has a `name` and a
//! `description`. A group may have `notes` and `keywords`, and a command may have `aliases`. A
//! command or a tool may have a `group`, `keywords` and `params`, each with `name`, `description`
//! and `choices`.
//!
//! Each line of the queries is an object with a `query`. For scoring it also has an `expect` list,
//! any of which is a hit.

mod catalog;

use catalog::{Catalog, read_queries};
use selfknow::{Bot, Builder, Caller};
use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments: Vec<String> =
        std::env::args_os().skip(1).map(|it| it.to_string_lossy().into()).collect();
    let flag =
        arguments.iter().position(|it| it == "--model").filter(|at| at + 1 < arguments.len());
    let model = flag.and_then(|at| arguments.drain(at..at + 2).next_back());
    let [catalog, queries] = &arguments[..] else {
        eprintln!("usage: rank CATALOG.json QUERIES.jsonl [--model NAME_OR_FOLDER]");
        return ExitCode::from(2);
    };
    match pollster::block_on(rank(catalog.as_ref(), queries.as_ref(), model)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn rank(catalog: &Path, queries: &Path, model: Option<String>) -> Result<(), Box<dyn Error>> {
    let catalog = Catalog::read(catalog)?;
    let queries: Vec<Query> = read_queries(queries)?;
    let builder = model.map_or_else(|| Ok(Bot::builder()), |model| with_model(&model))?;
    let (bot, names) = catalog.join(builder)?;
    bot.warm_up().await?;
    let view = bot.view(&Caller::in_guild("member", "server"));
    let mut out = io::stdout().lock();
    for Query { query } in queries {
        let found = view.search_by_meaning(&query).await;
        let found: Vec<&str> = found.iter().map(|entry| names.of(entry)).collect();
        writeln!(out, "{}", serde_json::to_string(&found)?)?;
    }
    Ok(())
}

#[cfg(feature = "embeddings")]
fn with_model(model: &str) -> Result<Builder, Box<dyn Error>> {
    use selfknow::LocalEmbedder;
    let is_folder = Path::new(model).is_dir();
    let embedder =
        if is_folder { LocalEmbedder::from_folder(model) } else { LocalEmbedder::from_hub(model) };
    Ok(Bot::builder().embedder(embedder?))
}

#[cfg(not(feature = "embeddings"))]
fn with_model(_: &str) -> Result<Builder, Box<dyn Error>> {
    Err("`--model` needs `--features embeddings`".into())
}

#[derive(serde::Deserialize)]
struct Query {
    query: String,
}
