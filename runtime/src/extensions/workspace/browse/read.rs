//! Reading part of a file.

use crate::extensions::workspace::confine::{LastLink, Places};
use crate::extensions::workspace::encoding::{Custom, text_reader};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::seen::Seen;
use crate::extensions::workspace::text::RESULT_BYTES;
use crate::text::counted;
use crate::value::caller::Caller;
use std::io::{self, BufRead, Read};

const MAX_LINES: u64 = 2000;

/// Lines count from 1, and both ends are included.
pub(crate) struct Range {
    pub(crate) first: u64,
    pub(crate) last: u64,
    /// Bytes of the first line to pass over.
    pub(crate) skip: u64,
}

/// Reads one line into `line`, without its ending. If it has more than `most` bytes, reads those
/// and answers `Some(false)`. Answers `None` at the end of the file.
pub(super) fn next_line(
    reader: &mut impl BufRead,
    line: &mut Vec<u8>,
    most: usize,
) -> io::Result<Option<bool>> {
    line.clear();
    if reader.by_ref().take(most as u64).read_until(b'\n', line)? == 0 {
        return Ok(None);
    }
    if line.pop_if(|byte| *byte == b'\n').is_some() {
        line.pop_if(|byte| *byte == b'\r');
        return Ok(Some(true));
    }
    Ok(Some(reader.fill_buf()?.is_empty()))
}

pub(crate) fn read(
    places: &Places,
    custom: Custom,
    path: &str,
    range: &Range,
    (seen, caller): (&Seen, &Caller),
) -> Result<String, Refusal> {
    if range.last < range.first {
        refuse!("end_line ({}) comes before start_line ({}).", range.last, range.first);
    }
    let target = places.resolve(path, LastLink::Follow)?;
    let failed = |error| target.failure("read", &error);
    // Taken first, so that a change during the read counts as one after it.
    let fingerprint = Seen::fingerprint(target.open_file()?).map_err(failed)?;
    let Some((mut reader, charset)) = text_reader(target.open_file()?, custom).map_err(failed)?
    else {
        return Err(Refusal::binary(&target.name, target.metadata()?.len()));
    };

    let mut passed = 0;
    while passed + 1 < range.first && reader.skip_until(b'\n').map_err(failed)? > 0 {
        passed += 1;
    }
    if reader.fill_buf().map_err(failed)?.is_empty() {
        if passed == 0 {
            seen.set(caller, &target.path, fingerprint);
            return Ok("[The file is empty.]".to_owned());
        }
        refuse!("`{}` has only {}.", target.name, counted(passed as usize, "line"));
    }
    if !skip_within_line(&mut reader, range.skip).map_err(failed)? {
        refuse!(
            "Line {} of `{}` ends before skip_bytes ({}).",
            range.first,
            target.name,
            range.skip
        );
    }
    let nearer = target.nearer_instructions().into_iter().filter(|_| range.first == 1);
    let notes = nearer.map(|file| format!("[`{file}` has instructions for this folder.]"));
    let (text, unread) =
        numbered_lines(&mut reader, range, charset.note().into_iter().chain(notes))
            .map_err(failed)?;
    seen.read(caller, &target.path, fingerprint, (range.first, unread));
    Ok(text)
}

/// Whether the line was long enough.
fn skip_within_line(reader: &mut impl BufRead, mut bytes: u64) -> io::Result<bool> {
    while bytes > 0 {
        let buffer = reader.fill_buf()?;
        let step = buffer.len().min(usize::try_from(bytes).unwrap_or(usize::MAX));
        if step == 0 || buffer[..step].contains(&b'\n') {
            return Ok(false);
        }
        reader.consume(step);
        bytes -= step as u64;
    }
    Ok(true)
}

/// With the first line that is not shown whole, if there is one.
fn numbered_lines(
    reader: &mut impl BufRead,
    range: &Range,
    notes: impl Iterator<Item = String>,
) -> io::Result<(String, Option<u64>)> {
    let mut rows = Vec::new();
    let mut bytes = 0;
    let mut line = Vec::new();
    let (mut onward, mut next) = (None, range.first);
    for number in range.first..=range.last {
        let Some(is_whole) = next_line(reader, &mut line, RESULT_BYTES)? else {
            break;
        };
        if !is_whole {
            drop_split_character(&mut line);
        }
        let row = format!("{number}\t{}", String::from_utf8_lossy(&line));
        bytes += row.len() + 1;
        if !rows.is_empty() && (bytes > RESULT_BYTES || number - range.first == MAX_LINES) {
            onward =
                Some(format!("[There is more. To go on, call again with start_line {number}.]"));
            break;
        }
        rows.push(row);
        if !is_whole {
            let skip = range.skip + line.len() as u64;
            onward = Some(format!(
                "[This line is longer. To go on, call again with start_line {number} and \
                 skip_bytes {skip}.]"
            ));
            break;
        }
        next = number.saturating_add(1);
    }
    let goes_on = onward.is_some() || !reader.fill_buf()?.is_empty();
    rows.extend(notes);
    rows.extend(onward);
    Ok((rows.join("\n"), goes_on.then_some(next)))
}

fn drop_split_character(line: &mut Vec<u8>) {
    if let Err(error) = str::from_utf8(line)
        && error.error_len().is_none()
    {
        line.truncate(error.valid_up_to());
    }
}
