//! The text of a page, from its words and the fields of its form.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hayro::kurbo::Rect;

use super::annotations::Field;
use super::words::{Role, Word, turn};
use super::{columns, rows, sections};

/// More columns of prose than this are a magazine's page, or a table.
const MAX_SECTIONS: usize = 4;
/// More lines than this in another direction are labels, and belong beside something.
const MAX_TURNED_LINES: usize = 2;
/// Spaces that one page may be padded with.
const MAX_PADDING: usize = 50_000;

pub(super) struct Layout {
    pub(super) text: String,
    /// The page is arranged in a way that lines of text may not keep.
    pub(super) is_doubtful: bool,
}

impl Layout {
    pub(super) fn of(words: Vec<Word>, fields: &[Field]) -> Self {
        let mut by_angle: BTreeMap<i16, Vec<Word>> = BTreeMap::new();
        for word in words {
            by_angle.entry(word.angle).or_default().push(word);
        }
        let mut directions: Vec<_> = by_angle.into_iter().collect();
        directions.sort_by_cached_key(|(_, words)| {
            Reverse(words.iter().map(|it| it.text.len()).sum::<usize>())
        });
        let mut directions = directions.into_iter();
        let (angle, main) = directions.next().unwrap_or_default();

        let mut sections = sections::split(main);
        for (section, word) in
            fields.iter().map(|it| place(it, angle, &sections)).collect::<Vec<_>>()
        {
            sections[section].push(word);
        }
        let mut blocks: Vec<_> = sections.into_iter().map(rows::of).collect();
        let turned: Vec<_> = directions.map(|(_, words)| rows::of(words)).collect();
        let is_doubtful = blocks.len() > MAX_SECTIONS
            || turned.iter().map(Vec::len).sum::<usize>() > MAX_TURNED_LINES
            || blocks.iter().flatten().any(|row| row.is_tangled);
        blocks.extend(turned);

        let (mut text, mut spaces) = (String::new(), MAX_PADDING);
        for block in &mut blocks {
            columns::write(block, &mut text, &mut spaces);
            text.push('\n');
        }
        text.truncate(text.trim_end().len());
        Self { text, is_doubtful: is_doubtful || spaces == 0 }
    }
}

/// The field as a word on the line of its label, and the section that this is in.
fn place(field: &Field, angle: i16, sections: &[Vec<Word>]) -> (usize, Word) {
    let Rect { x0: left, y0: top, x1: right, y1: bottom } =
        turn(angle).transform_rect_bbox(field.area);
    let words =
        sections.iter().enumerate().flat_map(|(at, words)| words.iter().map(move |it| (at, it)));
    let along = |word: &Word| (word.left - right).max(left - word.right).max(0.0);
    let across = |word: &Word| {
        let middle = word.y - 0.3 * word.em;
        (top - middle).max(middle - bottom).max(0.0)
    };
    let nearest = |distance: &dyn Fn(&Word) -> f64| {
        let measured = words.clone().map(|(at, word)| (distance(word), at, word));
        measured.filter(|it| it.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let beside = nearest(&|word| match across(word) < 0.2 * word.em {
        true => along(word) + (word.y - top).abs(),
        false => f64::INFINITY,
    });
    let (section, y, em, has_label) = match beside.or_else(|| nearest(&|it| along(it) + across(it)))
    {
        Some((_, at, word)) if beside.is_some() => (at, word.y, word.em, true),
        Some((distance, at, word)) => {
            (at, (top + word.em).min(bottom), word.em, distance < 2.0 * word.em)
        }
        None => (0, bottom, (bottom - top).clamp(1.0, 20.0), false),
    };
    let text = match has_label || field.name.is_empty() {
        true => format!("[{}]", field.value),
        false => format!("{}: [{}]", field.name, field.value),
    };
    let role = if field.is_box { Role::Tick } else { Role::Field };
    (section, Word { text, angle, left, right, y, em, role, after_space: true })
}
