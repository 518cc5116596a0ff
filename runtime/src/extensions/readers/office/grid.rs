//! A sheet as a table with its column letters and row numbers. Empty rows and columns are left out.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::excerpt::{Excerpt, MAX_SECTIONS};
use super::marks::{self, AS_ABOVE, AS_LEFT, hidden, link, row};
use crate::extensions::readers::unreadable::Unreadable;
use crate::text::{counted, quoted};

/// Sheets that are named in the note on those not read.
const MAX_NAMED: usize = 20;

/// Of a link that is set on a range, this many rows and columns get the address.
const MAX_LINKED: usize = 32;

/// A row and a column, counted from zero.
pub(super) type Coordinates = (u32, u32);

/// Hidden rows or columns: the last of each stretch, by its first.
#[derive(Default)]
pub(super) struct Hidden(BTreeMap<u32, u32>);

impl Hidden {
    pub(super) fn add(&mut self, first: u32, last: u32) {
        match self.0.last_entry().filter(|it| it.get().checked_add(1) == Some(first)) {
            Some(mut stretch) => drop(stretch.insert(last)),
            None => drop(self.0.insert(first, last)),
        }
    }

    fn mark(&self, index: u32, name: String) -> String {
        let is_hidden = self.0.range(..=index).next_back().is_some_and(|(_, last)| index <= *last);
        if is_hidden { name + " (hidden)" } else { name }
    }
}

#[derive(Default)]
pub(super) struct Grid {
    rows: BTreeMap<u32, BTreeMap<u32, String>>,
    max_rows: usize,
    /// `None` once there is more than the excerpt can take.
    room: Option<usize>,
    goes_on: bool,
    /// They can change what any cell shows.
    pub(super) has_conditional_formats: bool,
    pub(super) hidden_rows: Hidden,
    pub(super) hidden_columns: Hidden,
    /// The last cell of each merged range, by its first.
    merges: HashMap<Coordinates, Coordinates>,
    /// The first and the last cell of the latest text that is centred across cells.
    centred: Option<(Coordinates, Coordinates)>,
    links: HashMap<Coordinates, Rc<str>>,
    /// Comments and drawings, which follow the table.
    asides: Vec<String>,
    aside_room: usize,
}

impl Grid {
    /// Takes a cell. Answers whether later cells are still wanted.
    pub(super) fn put(&mut self, (row, column): Coordinates, text: &str) -> bool {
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
    fn is_past(&self, row: u32) -> bool {
        let is_full = self.goes_on || self.room.is_none();
        is_full && self.rows.last_key_value().is_none_or(|(last, _)| row > *last)
    }

    /// Comes after the first cell is put.
    pub(super) fn merge(&mut self, first: Coordinates, last: Coordinates) {
        if self.is_filled(first) {
            self.merges.insert(first, last);
        }
    }

    /// Comes after the cell is put, for each cell of that style from left to right.
    pub(super) fn centre_across(&mut self, place: Coordinates) {
        let is_next = |(_, last): &(Coordinates, Coordinates)| {
            last.0 == place.0 && last.1.checked_add(1) == Some(place.1)
        };
        match self.centred.filter(is_next).filter(|_| !self.is_filled(place)) {
            Some((first, _)) => {
                self.merge(first, place);
                self.centred = Some((first, place));
            }
            None => self.centred = Some((place, place)),
        }
    }

    fn is_filled(&self, (row, column): Coordinates) -> bool {
        self.rows.get(&row).is_some_and(|it| it.contains_key(&column))
    }

    /// Comes after the cells are put.
    pub(super) fn link(&mut self, first: Coordinates, last: Coordinates, address: &str) {
        let address: Rc<str> = marks::address(address).into();
        for (row, cells) in self.rows.range(first.0..=last.0.max(first.0)).take(MAX_LINKED) {
            let columns = cells.range(first.1..=last.1.max(first.1)).take(MAX_LINKED);
            self.links.extend(columns.map(|(column, _)| ((*row, *column), address.clone())));
        }
    }

    pub(super) fn comment(&mut self, place: Coordinates, author: Option<&str>, text: &str) {
        self.aside(marks::aside(&format!("comment on {}", name(place)), author, text));
    }

    /// What lies over the cells: a text box's text, or the mark of something else.
    pub(super) fn drawing(&mut self, place: Option<Coordinates>, text: &str) {
        let label = place.map_or("drawn".into(), |it| format!("drawn at {}", name(it)));
        self.aside(marks::aside(&label, None, text));
    }

    pub(super) fn aside(&mut self, line: String) {
        // One more than fits is kept, so that the excerpt says where it stops.
        if !line.is_empty() && self.aside_room > 0 {
            self.aside_room = self.aside_room.saturating_sub(line.chars().count());
            self.asides.push(line);
        }
    }

    fn write(&self, excerpt: &mut Excerpt) {
        let columns: BTreeSet<u32> = self.rows.values().flat_map(|it| it.keys().copied()).collect();
        let heads = columns.iter().map(|it| self.hidden_columns.mark(*it, letters(*it)));
        excerpt.line(&row([String::new()].into_iter().chain(heads)));
        // The merged ranges that reach this row: the first row and the last cell, by the first column.
        let mut open = BTreeMap::<u32, (u32, Coordinates)>::new();
        for (&index, cells) in &self.rows {
            if excerpt.is_cut() {
                return;
            }
            open.retain(|_, (_, last)| index <= last.0);
            let texts = columns.iter().map(|&column| {
                let text = cells.get(&column).map_or("", String::as_str);
                let text = link(text, self.links.get(&(index, column)).map_or("", |it| it));
                match open.range(..=column).next_back().filter(|(_, (_, last))| column <= last.1) {
                    Some((_, (top, _))) => format!(
                        "{} {}",
                        if *top < index { AS_ABOVE } else { AS_LEFT },
                        hidden(&text)
                    ),
                    None => {
                        open.extend(
                            self.merges.get(&(index, column)).map(|last| (column, (index, *last))),
                        );
                        text
                    }
                }
            });
            let number = self.hidden_rows.mark(index, (u64::from(index) + 1).to_string());
            excerpt.line(&row([number].into_iter().chain(texts)));
        }
        if self.goes_on && !excerpt.is_cut() {
            let read = counted(self.rows.len(), "row");
            excerpt.note(&format!("Stopped after {read}; the sheet goes on."));
        }
    }
}

fn name((row, column): Coordinates) -> String {
    format!("{}{}", letters(column), u64::from(row) + 1)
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
        fill: impl FnOnce(&mut Grid) -> Result<(), Unreadable>,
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
        let mut grid = Grid {
            max_rows,
            room: Some(room),
            aside_room: room.saturating_add(1),
            ..Grid::default()
        };
        // If the work runs out, what was read until then is kept.
        let filled = fill(&mut grid);
        if filled.is_err() && grid.rows.is_empty() {
            return filled;
        }
        if grid.has_conditional_formats {
            grid.aside(marks::left_out("conditional formats", ""));
        }
        let hidden = if is_hidden { ", hidden" } else { "" };
        let empty = if grid.rows.is_empty() { ", has no filled cells" } else { "" };
        self.excerpt.note(&format!("Sheet {}, {}{hidden}{empty}", self.count, quoted(name)));
        if !grid.rows.is_empty() {
            grid.write(self.excerpt);
        }
        self.excerpt.gap();
        grid.asides.iter().for_each(|line| self.excerpt.line(line));
        filled
    }

    pub(super) fn finish(self) {
        if !self.unread.is_empty() {
            self.excerpt.note(&format!("Sheets not read: {}.", self.unread.join(", ")));
        }
    }
}
