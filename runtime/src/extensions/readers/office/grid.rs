//! A sheet as a table with its column letters and row numbers. Empty rows and columns are left out.

use std::collections::{BTreeMap, BTreeSet};

use super::excerpt::{Excerpt, MAX_SECTIONS, row};
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::{counted, quoted};

/// Sheets that are named in the note on those not read.
const MAX_NAMED: usize = 20;

pub(super) struct Grid {
    rows: BTreeMap<u32, BTreeMap<u32, String>>,
    max_rows: usize,
    /// `None` once there is more than the excerpt can take.
    room: Option<usize>,
    goes_on: bool,
}

impl Grid {
    /// Takes a cell, counted from zero. Answers whether later cells are still wanted.
    pub(super) fn put(&mut self, (row, column): (u32, u32), text: &str) -> bool {
        let Some(room) = self.room else { return false };
        if self.is_past(row) {
            return false;
        }
        let text: String = text.trim().chars().take(room.saturating_add(1)).collect();
        if text.is_empty() {
            return true;
        }
        let cost = text.chars().count() + "| ".len();
        self.rows.entry(row).or_default().insert(column, text);
        if self.rows.len() > self.max_rows {
            self.rows.pop_last();
            self.goes_on = true;
        }
        if !self.is_past(row) {
            self.room = room.checked_sub(cost);
        }
        !self.is_past(row)
    }

    /// Whether the row is below the last one that can be shown.
    pub(super) fn is_past(&self, row: u32) -> bool {
        let is_full = self.goes_on || self.room.is_none();
        is_full && self.rows.last_key_value().is_none_or(|(last, _)| row > *last)
    }

    /// Lets the rows that are in take further cells, after the room has run out below them.
    pub(super) fn reopen(&mut self, room: usize) {
        self.goes_on |= self.room.is_none();
        self.room = Some(room);
    }

    fn write(&self, excerpt: &mut Excerpt) {
        let columns: BTreeSet<u32> = self.rows.values().flat_map(|it| it.keys().copied()).collect();
        excerpt
            .line(&row([String::new()].into_iter().chain(columns.iter().map(|it| letters(*it)))));
        for (index, cells) in &self.rows {
            if excerpt.is_cut() {
                return;
            }
            let number = (u64::from(*index) + 1).to_string();
            let cells = columns.iter().map(|it| cells.get(it).map_or("", String::as_str));
            excerpt.line(&row([number.as_str()].into_iter().chain(cells)));
        }
        if self.goes_on && !excerpt.is_cut() {
            let read = counted(self.rows.len(), "row");
            excerpt.note(&format!("Stopped after {read}; the sheet goes on."));
        }
    }
}

fn letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    (column / 26).checked_sub(1).map(letters).unwrap_or_default() + &last.to_string()
}

/// Writes sheet after sheet, and names those for which there is no room.
pub(super) struct Sheets<'a> {
    excerpt: &'a mut Excerpt,
    count: usize,
    unread: Vec<String>,
}

impl<'a> Sheets<'a> {
    pub(super) fn new(excerpt: &'a mut Excerpt) -> Self {
        Self { excerpt, count: 0, unread: Vec::new() }
    }

    pub(super) fn add(
        &mut self,
        name: &str,
        is_hidden: bool,
        fill: impl FnOnce(&mut Grid, usize) -> Result<(), Unreadable>,
    ) -> Result<(), Unreadable> {
        self.count += 1;
        if self.excerpt.is_cut() || self.count > MAX_SECTIONS {
            match self.unread.len() {
                MAX_NAMED => self.unread.push("more".into()),
                named if named < MAX_NAMED => self.unread.push(quoted(name)),
                _ => {}
            }
            return Ok(());
        }
        let (max_rows, room) = (self.excerpt.max_rows, self.excerpt.room());
        let mut grid = Grid { rows: BTreeMap::new(), max_rows, room: Some(room), goes_on: false };
        fill(&mut grid, room)?;
        let hidden = if is_hidden { ", hidden" } else { "" };
        let empty = if grid.rows.is_empty() { ", has no filled cells" } else { "" };
        self.excerpt.note(&format!("Sheet {}, {}{hidden}{empty}", self.count, quoted(name)));
        if !grid.rows.is_empty() {
            grid.write(self.excerpt);
        }
        Ok(())
    }

    pub(super) fn finish(self) {
        if !self.unread.is_empty() {
            self.excerpt.note(&format!("Sheets not read: {}.", self.unread.join(", ")));
        }
    }
}
