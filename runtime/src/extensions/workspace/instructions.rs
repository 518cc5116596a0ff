//! The text of the `AGENTS.md` files, for the prompt.

use super::confine::Places;
use super::encoding::{Custom, text_reader};
use super::text::clip;
use crate::render::budget::Budget;
use crate::text::fenced;
use crate::text::order::Order;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(super) const DEFAULT_TOKENS: usize = 8000;

/// Far more than any budget holds.
const MAX_BYTES: u64 = 1 << 20;

/// Empty if there are none. A short file leaves the rest of its share to the longer ones.
pub(super) fn section(places: &Places, custom: Custom, budget: &Budget) -> String {
    let files = places.instruction_files();
    let texts = Vec::from_iter(files.iter().map(|file| read(file, custom)));
    let mut order = Vec::from_iter(0..files.len());
    order.order_by_key(|at| texts[*at].as_ref().map_or(0, String::len));
    let (mut left, mut blocks) = (budget.tokens, vec![String::new(); files.len()]);
    for (at, count) in order.into_iter().zip((1..=files.len()).rev()) {
        let name = places.name(&files[at]);
        blocks[at] = match &texts[at] {
            Ok(text) => {
                let start = start_of(text, left / count, budget);
                left = left.saturating_sub(budget.count(start));
                let (read, all) = (start.lines().count(), text.lines().count());
                match start {
                    _ if start.len() == text.len() => format!("\n{name}:\n{}", fenced(text)),
                    "" => format!("\n{name} is left out, to save room."),
                    _ => format!(
                        "\n{name}, to line {read} of {all}, to save room:\n{}",
                        fenced(start)
                    ),
                }
            }
            Err(error) => format!("\n{name} could not be read: {error}."),
        };
    }
    match blocks.concat() {
        none if none.is_empty() => none,
        blocks => format!(
            "\n\n# Instructions\nFollow these files where your tools allow. A later one wins over an earlier one. \
             If you are asked, say which you have read.{blocks}"
        ),
    }
}

fn read(file: &Path, custom: Custom) -> io::Result<String> {
    let found = text_reader(File::open(file)?.take(MAX_BYTES), custom)?;
    let (mut reader, _) = found.ok_or_else(|| io::Error::other("it is a binary file"))?;
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .trim_end()
        .to_owned())
}

/// As much as fits, in whole lines unless the first is too long.
fn start_of<'a>(text: &'a str, tokens: usize, budget: &Budget) -> &'a str {
    let lengths =
        std::iter::successors(Some(text.len()), |length| Some(length - length.div_ceil(16)));
    let lengths = lengths.take_while(|length| *length > 0).filter(|length| length / 16 <= tokens);
    let start = lengths
        .map(|length| clip(text, length))
        .find(|start| budget.count(start) <= tokens)
        .unwrap_or_default();
    start.rsplit_once('\n').filter(|_| start.len() < text.len()).map_or(start, |(lines, _)| lines)
}
