//! Rows as lines of text, padded so that cells which stand under each other still do.

use std::collections::HashMap;

use super::bidi;
use super::rows::{Cell, Row};

/// Spaces between two columns.
const GUTTER: usize = 2;
/// Characters. A cell that is longer pushes only its own row along.
const MAX_CELL_WIDTH: usize = 100;
const MAX_INDENT: usize = 40;
/// In ems. A wider step from one row to the next is an empty line.
const PARAGRAPH_GAP: f64 = 2.0;
/// In ems. After a wider step, the columns are found afresh.
const TABLE_GAP: f64 = 5.0;

/// Adds the rows to `text`, and takes the padding out of `spaces`. Without any left, cells are
/// only set apart.
pub(super) fn write(rows: &mut [Row], text: &mut String, spaces: &mut usize) {
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let left = cells().map(|cell| cell.left).fold(f64::MAX, f64::min);
    let right = cells().map(|cell| cell.right).fold(f64::MIN, f64::max);
    let spans_page = |row: &Row| matches!(&row.cells[..], [cell] if cell.right - cell.left > 0.7 * (right - left));
    let in_one_table =
        |a: &Row, b: &Row| !spans_page(a) && !spans_page(b) && b.y - a.y < TABLE_GAP * a.em;

    let mut last_y = None;
    for table in rows.chunk_by_mut(in_one_table) {
        let cells = table.iter().flat_map(|row| &row.cells);
        let from_right = cells.map(|cell| bidi::lean(&cell.text)).sum::<i64>() > 0;
        table.iter_mut().for_each(|row| row.orient(from_right));
        let starts = starts(table, if from_right { -right } else { left });
        for (row, starts) in table.iter().zip(starts) {
            if last_y.replace(row.y).is_some_and(|y| row.y - y > PARAGRAPH_GAP * row.em) {
                text.push('\n');
            }
            let mut end = 0;
            for (cell, start) in row.cells.iter().zip(starts) {
                let least = if end == 0 { 0 } else { GUTTER };
                let padding = start.saturating_sub(end).min(*spaces).max(least);
                *spaces = spaces.saturating_sub(padding);
                text.extend(std::iter::repeat_n(' ', padding));
                text.push_str(&cell.text);
                end += padding + cell.text.chars().count();
            }
            text.push('\n');
        }
    }
}

/// For each cell, the character at which it starts: past every cell that ends to its left.
fn starts(rows: &[Row], margin: f64) -> Vec<Vec<usize>> {
    let mut starts: Vec<Vec<usize>> = rows.iter().map(|row| vec![0; row.cells.len()]).collect();
    let places =
        rows.iter().enumerate().flat_map(|(y, row)| (0..row.cells.len()).map(move |x| (y, x)));
    let cell = |&(y, x): &(usize, usize)| -> &Cell { &rows[y].cells[x] };
    let mut by_left: Vec<_> = places.collect();
    by_left.sort_by(|a, b| cell(a).left.total_cmp(&cell(b).left));
    // A row of one cell may be a heading across the columns.
    let mut by_right: Vec<_> = by_left.iter().filter(|(y, _)| rows[*y].cells.len() > 1).collect();
    by_right.sort_by(|a, b| cell(a).right.total_cmp(&cell(b).right));

    let (mut ended, mut floor) = (by_right.into_iter().peekable(), 0);
    // Numbers are set flush right, so cells that end at one place are one column.
    let mut flush_right: HashMap<i64, usize> = HashMap::new();
    for place @ &(y, x) in &by_left {
        let Cell { left, right, .. } = *cell(place);
        while let Some(done) = ended.next_if(|it| cell(it).right < left) {
            let width = cell(done).text.chars().count().min(MAX_CELL_WIDTH);
            floor = floor.max(starts[done.0][done.1] + width + GUTTER);
        }
        let edge = right.round() as i64;
        let column = [0, -1, 1].iter().find_map(|by| flush_right.get(&edge.saturating_add(*by)));
        starts[y][x] = match column {
            _ if floor == 0 => {
                (((left - margin) / (0.6 * rows[y].em)).round() as usize).min(MAX_INDENT)
            }
            Some(&start) => start,
            None => floor,
        };
        if x > 0 {
            flush_right.entry(edge).or_insert(starts[y][x]);
        }
    }
    starts
}
