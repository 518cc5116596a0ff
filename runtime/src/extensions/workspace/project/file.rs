//! Reading a project's own small files.

use crate::extensions::workspace::encoding::{Custom, text_reader};
use crate::extensions::workspace::text::shown;
use crate::value::problem::{Code, Location, Problem};
use roxmltree::Document;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MAX_BYTES: u64 = 4 << 20;

pub(super) fn fault(file: &Path, line: Option<u32>, message: impl Into<String>) -> Problem {
    Location { file: shown(file).into(), line }.problem(Code::Workspace, message)
}

/// Fails for what would be slow to read, or never end.
pub(super) fn require_small(file: &Path) -> Result<(), Problem> {
    let why = match file.metadata() {
        Ok(found) if !found.is_file() => "it is not a regular file".to_owned(),
        Ok(found) if found.len() > MAX_BYTES => format!("it is over {} MiB", MAX_BYTES >> 20),
        Ok(_) => return Ok(()),
        Err(error) => error.to_string(),
    };
    Err(fault(file, None, format!("cannot be read: {why}; check the path")))
}

/// The text, in whichever encoding it was saved.
pub(super) fn read_text(file: &Path) -> Result<String, Problem> {
    require_small(file)?;
    let read = || {
        let found = text_reader(File::open(file)?.take(MAX_BYTES), Custom::default())?;
        let (mut reader, _) = found.ok_or_else(|| io::Error::other("it is a binary file"))?;
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    };
    read().map_err(|error| fault(file, None, format!("cannot be read: {error}; check the path")))
}

pub(super) fn parse_xml<'a>(file: &Path, text: &'a str) -> Result<Document<'a>, Problem> {
    // XML allows nothing before its declaration, not even a blank line.
    let xml = text.trim_start();
    Document::parse(xml).map_err(|error| {
        let blank_lines = text[..text.len() - xml.len()].matches('\n').count() as u32;
        let message =
            format!("this is not valid XML ({error}); mend it, or save it again from the IDE");
        fault(file, Some(error.pos().row + blank_lines), message)
    })
}
