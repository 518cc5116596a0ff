//! Searching the text of files, line by line.

use super::Scope;
use super::context::Rows;
use super::page::Page;
use super::read::next_line;
use super::tree::{Glob, Leaf, Visitor};
use crate::extensions::workspace::confine::{LastLink, Places};
use crate::extensions::workspace::encoding::{Custom, text_reader};
use crate::extensions::workspace::refusal::Refusal;
use crate::text::counted;
use cap_std::fs::File;
use regex::bytes::{Regex, RegexBuilder};
use std::io::{self, BufRead};
use std::ops::ControlFlow;

const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_SEARCHED_BYTES: u64 = 4 << 30;

pub(crate) struct Query<'a> {
    pub(crate) pattern: &'a str,
    pub(crate) scope: Scope<'a>,
    pub(crate) glob: Option<&'a str>,
    pub(crate) literal: bool,
    pub(crate) ignore_case: bool,
    /// Lines to show on each side of a match.
    pub(crate) context: usize,
    pub(crate) offset: usize,
}

pub(crate) fn search(
    places: &Places,
    custom: Custom,
    query: &Query<'_>,
) -> Result<String, Refusal> {
    let mut search = Search {
        places,
        custom,
        context: query.context,
        regex: compile(query)?,
        page: Page::new(query.offset),
        searched: 0,
        binary: 0,
        secret: 0,
        unreadable: 0,
        long_lines: 0,
    };
    let glob = query.glob.filter(|glob| !glob.is_empty()).map(Glob::new).transpose()?;
    let mut notes = Vec::new();
    match places.resolve(query.scope.path, LastLink::Follow) {
        Ok(target) if !target.metadata()?.is_dir() => {
            let searched = search.file(target.open_file()?, &places.name(&target.path));
            let _ = searched.map_err(|error| target.failure("read", &error))?;
        }
        _ => notes = query.scope.visit(places, glob.as_ref(), &mut search)?,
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

struct Search<'a> {
    places: &'a Places,
    custom: Custom,
    context: usize,
    regex: Regex,
    page: Page,
    searched: u64,
    binary: usize,
    secret: usize,
    unreadable: usize,
    long_lines: usize,
}

impl Visitor for Search<'_> {
    fn leaf(&mut self, leaf: Leaf<'_>) -> ControlFlow<()> {
        if !leaf.kind.is_file() {
            return ControlFlow::Continue(());
        } else if self.places.is_secret(leaf.path) {
            self.secret += 1;
            return ControlFlow::Continue(());
        }
        let opened = leaf.folder.open_file(leaf.name);
        opened.and_then(|file| self.file(file, &self.places.name(leaf.path))).unwrap_or_else(|_| {
            self.unreadable += 1;
            ControlFlow::Continue(())
        })
    }

    fn page(&self) -> &Page {
        &self.page
    }
}

impl Search<'_> {
    fn file(&mut self, file: File, name: &str) -> io::Result<ControlFlow<()>> {
        let Some((mut reader, _)) = text_reader(file, self.custom)? else {
            self.binary += 1;
            return Ok(ControlFlow::Continue(()));
        };
        let mut rows = Rows::new(name, self.context);
        let mut line = Vec::new();
        let mut number = 0_u64;
        while let Some(is_whole) = next_line(&mut reader, &mut line, MAX_LINE_BYTES)? {
            number += 1;
            self.searched += line.len() as u64 + 1;
            if !is_whole {
                self.long_lines += 1;
                self.searched += reader.skip_until(b'\n')? as u64;
            }
            let found = self.regex.find(&line).map(|found| found.start());
            let is_full = rows.take(&mut self.page, number, &line, found).is_break();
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
        for (count, noun) in [
            (self.binary, "binary file"),
            (self.unreadable, "unreadable file"),
            (self.secret, "secret file"),
        ] {
            if count > 0 {
                notes.push(format!("Passed over {}.", counted(count, noun)));
            }
        }
        notes
    }
}
