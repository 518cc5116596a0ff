//! Searching the text of files, line by line.

use super::page::Page;
use super::read::{next_line, text_reader};
use super::tree::{Glob, visit};
use crate::extensions::workspace::confine::{LastLink, Places};
use crate::extensions::workspace::refusal::Refusal;
use crate::text::counted;
use cap_std::fs::File;
use regex::bytes::{Regex, RegexBuilder};
use std::io::{self, BufRead};
use std::ops::ControlFlow;

const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_SEARCHED_BYTES: u64 = 4 << 30;
/// How much of a long line is shown on each side of the start of its match.
const CONTEXT_BYTES: usize = 150;

pub(crate) struct Query<'a> {
    pub(crate) pattern: &'a str,
    pub(crate) path: &'a str,
    pub(crate) glob: Option<&'a str>,
    pub(crate) literal: bool,
    pub(crate) ignore_case: bool,
    pub(crate) offset: usize,
}

pub(crate) fn search(places: &Places, query: &Query<'_>) -> Result<String, Refusal> {
    let mut search = Search {
        regex: compile(query)?,
        page: Page::new(query.offset),
        searched: 0,
        binary: 0,
        unreadable: 0,
        long_lines: 0,
    };
    let glob = query.glob.filter(|glob| !glob.is_empty()).map(Glob::new).transpose()?;
    let target = places.resolve(query.path, LastLink::Follow)?;
    let mut notes = Vec::new();
    if target.metadata()?.is_dir() {
        notes = visit(places, &target, glob.as_ref(), &mut |leaf| {
            if !leaf.kind.is_file() {
                return ControlFlow::Continue(());
            }
            let opened = leaf.folder.open_file(leaf.name);
            opened.and_then(|file| search.file(file, &places.name(leaf.path))).unwrap_or_else(
                |_| {
                    search.unreadable += 1;
                    ControlFlow::Continue(())
                },
            )
        })?;
    } else {
        let searched = search.file(target.open_file()?, &places.name(&target.path));
        let _ = searched.map_err(|error| target.failure("read", &error))?;
    }
    notes.extend(search.notes());
    Ok(search.page.finish("No line matches.", &notes))
}

fn compile(query: &Query<'_>) -> Result<Regex, Refusal> {
    let pattern =
        if query.literal { regex::escape(query.pattern) } else { query.pattern.to_owned() };
    RegexBuilder::new(&pattern).case_insensitive(query.ignore_case).build().map_err(|error| {
        // The last line is the cause; the others repeat the pattern.
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Refusal::new(format!(
            "The pattern is not a valid regular expression ({cause}). To search for it as it \
             stands, set literal to true."
        ))
    })
}

struct Search {
    regex: Regex,
    page: Page,
    searched: u64,
    binary: usize,
    unreadable: usize,
    long_lines: usize,
}

impl Search {
    fn file(&mut self, file: File, name: &str) -> io::Result<ControlFlow<()>> {
        let Some(mut reader) = text_reader(file)? else {
            self.binary += 1;
            return Ok(ControlFlow::Continue(()));
        };
        let mut line = Vec::new();
        let mut number = 0_u64;
        while let Some(is_whole) = next_line(&mut reader, &mut line, MAX_LINE_BYTES)? {
            number += 1;
            self.searched += line.len() as u64 + 1;
            if !is_whole {
                self.long_lines += 1;
                self.searched += reader.skip_until(b'\n')? as u64;
            }
            let row = |at| format!("{name}:{number}: {}", around(&line, at));
            let is_full = self
                .regex
                .find(&line)
                .is_some_and(|found| self.page.push(|| row(found.start())).is_break());
            if is_full || self.searched > MAX_SEARCHED_BYTES {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.searched > MAX_SEARCHED_BYTES {
            notes.push(format!(
                "Stopped after {} GiB. To go on, narrow path or glob.",
                MAX_SEARCHED_BYTES >> 30
            ));
        }
        if self.long_lines > 0 {
            let lines = counted(self.long_lines, "long line");
            notes.push(format!("Searched only the first {} MiB of {lines}.", MAX_LINE_BYTES >> 20));
        }
        for (count, noun) in [(self.binary, "binary file"), (self.unreadable, "unreadable file")] {
            if count > 0 {
                notes.push(format!("Passed over {}.", counted(count, noun)));
            }
        }
        notes
    }
}

/// The part of `line` near the byte `at`.
fn around(line: &[u8], at: usize) -> String {
    let starts_character = |index: &usize| line.get(*index).is_none_or(|byte| byte & 0xc0 != 0x80);
    let boundary =
        |index: usize| (index..index + 4).find(starts_character).unwrap_or(index).min(line.len());
    let start = if line.len() <= 2 * CONTEXT_BYTES {
        0
    } else {
        boundary(at.saturating_sub(CONTEXT_BYTES))
    };
    let end = boundary(start + 2 * CONTEXT_BYTES);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "{}{}{}",
        ellipsis(start > 0),
        String::from_utf8_lossy(&line[start..end]),
        ellipsis(end < line.len())
    )
}
