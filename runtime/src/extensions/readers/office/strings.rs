//! The texts of an XLSX workbook's cells.

use super::fault::damaged;
use super::look::{Look, Runs};
use super::work::Work;
use super::xml::{Element, Stream, starts_of};
use crate::extensions::readers::unreadable::Unreadable;

/// Bytes of a text that count as one tag, since any number of cells can name a long one.
const BYTES_FOR_A_TAG: usize = 64;

/// The texts that cells share. Each is read when a cell names it.
#[derive(Default)]
pub(super) struct Strings {
    part: Vec<u8>,
    starts: Vec<u32>,
}

impl Strings {
    pub(super) fn new(part: Vec<u8>) -> Result<Self, Unreadable> {
        // Positions are counted from after a byte order mark.
        let part = part.strip_prefix("\u{feff}".as_bytes()).map(Vec::from).unwrap_or(part);
        Ok(Self { starts: starts_of(&part, "si")?, part })
    }

    pub(super) fn get(&self, index: &str, work: &Work) -> Result<Element, Unreadable> {
        let index: usize = index.trim().parse().map_err(damaged)?;
        let start = *self.starts.get(index).ok_or_else(|| damaged(()))? as usize;
        let end = self.starts.get(index + 1).map_or(self.part.len(), |it| *it as usize);
        work.spend_many((end - start) / BYTES_FOR_A_TAG)?;
        let item =
            Stream::new(self.part[start..end].to_vec(), Work::unbounded()).next_of(&["si"])?;
        Ok(item.unwrap_or_default())
    }
}

/// A text that may be in runs. One with no font of its own has the cell's.
pub(super) fn text(item: &Element, of_cell: &Look) -> String {
    let mut runs = Runs::default();
    for run in [item].into_iter().chain(item.all("r")) {
        let look =
            run.at(&["rPr"]).map_or_else(|| of_cell.clone(), |it| Look::default().with(Some(it)));
        run.all("t").for_each(|it| runs.push(&look.letters(&unescaped(&it.own_text())), &look));
    }
    runs.finish()
}

/// Excel writes a character that XML does not allow as `_x000D_`.
pub(super) fn unescaped(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, rest)) = text.split_once("_x") {
        let code = rest.get(..5).and_then(|it| u32::from_str_radix(it.strip_suffix('_')?, 16).ok());
        plain += before;
        text = match code.and_then(char::from_u32) {
            Some(letter) => {
                plain.push(letter);
                &rest[5..]
            }
            None => {
                plain += "_x";
                rest
            }
        };
    }
    plain + text
}
