//! Catalogs of any size, whose made-up words are spread as a language's are: by Zipf's law.

use crate::catalog::{Catalog, Item};
use fastrand::Rng;

const VOCABULARY: f64 = 30_000.0;
/// A language's commonest words are stop words, which neither engine indexes.
const STOP_WORDS: f64 = 50.0;
const GROUP_SIZE: usize = 20;
const QUERIES: usize = 400;

pub fn catalog(entries: usize) -> Catalog {
    let rng = &mut Rng::with_seed(1);
    let described = |rng: &mut Rng, name: String, length| Item {
        name,
        description: Some(sentence(rng, length)),
        ..Item::default()
    };
    let groups: Vec<Item> = (0..entries / GROUP_SIZE)
        .map(|at| {
            let name = format!("{}{at}", word(rng));
            Item { notes: Some(sentence(rng, 30)), ..described(rng, name, 5) }
        })
        .collect();
    let tools = (0..entries).map(|at| {
        let name = format!("{}_{}_{at}", word(rng), word(rng));
        let params = ["input", "mode"].map(|name| described(rng, name.to_owned(), 4)).into();
        Item {
            group: Some(groups[at / GROUP_SIZE].name.clone()),
            params,
            ..described(rng, name, 9)
        }
    });
    Catalog { tools: tools.collect(), groups, commands: Vec::new() }
}

/// In equal parts: a name, one word, that word with a letter left out, and a question.
pub fn queries(catalog: &Catalog) -> Vec<String> {
    let rng = &mut Rng::with_seed(2);
    let query = |at: usize| {
        let tool = &catalog.tools[rng.usize(..catalog.tools.len())];
        let words: Vec<&str> = tool.description.iter().flat_map(|text| text.split(' ')).collect();
        match at % 4 {
            0 => tool.name.clone(),
            1 => words[0].to_owned(),
            2 => [&words[0][..3], &words[0][4..]].concat(),
            _ => format!("how do I {} the {} for my {}?", words[0], words[3], word(rng)),
        }
    };
    (0..QUERIES).map(query).collect()
}

fn sentence(rng: &mut Rng, length: usize) -> String {
    (0..length).map(|_| word(rng)).collect::<Vec<_>>().join(" ")
}

fn word(rng: &mut Rng) -> String {
    let rank = STOP_WORDS * (VOCABULARY / STOP_WORDS).powf(rng.f64());
    let spelling = &mut Rng::with_seed(rank as u64);
    let letter = |at: usize| {
        let letters: &[u8] = if at.is_multiple_of(2) { b"bcdfghklmnprstvw" } else { b"aeiou" };
        char::from(letters[spelling.usize(..letters.len())])
    };
    (0..5 + rank as usize % 5).map(letter).collect()
}
