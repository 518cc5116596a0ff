//! Where a chat's Markdown has code. It is read as Discord reads it: three backticks open and close
//! a block anywhere in a line, tildes do neither, and marks that are never closed are plain text.

use std::ops::Range;

pub(crate) const FENCE: &str = "```";

/// The code blocks and the inline code, marks included, in order.
pub(crate) fn code_spans(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut from) = (Vec::new(), 0);
    // For one mark and for two: the end of the last line that had none to close them.
    let mut unclosed = [0, 0];
    while let Some(marks) = next_marks(text, from) {
        let slashes = text[from..marks.start].bytes().rev().take_while(|byte| *byte == b'\\');
        if slashes.count() % 2 == 1 {
            from = marks.start + 1;
            continue;
        }
        let end = if marks.len() >= FENCE.len() {
            block_end(text, marks.start)
        } else if marks.start < unclosed[marks.len() - 1] {
            None
        } else {
            inline_end(text, &marks).map_err(|line_end| unclosed[marks.len() - 1] = line_end).ok()
        };
        spans.extend(end.map(|end| marks.start..end));
        from = end.unwrap_or(marks.end);
    }
    spans
}

/// The span that holds this place, not counting its two ends.
pub(crate) fn span_around(spans: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    spans.get(spans.partition_point(|span| span.end <= at)).filter(|span| span.start < at)
}

/// A longer run counts as a fence, and what follows that is read again.
fn next_marks(text: &str, from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].find('`')?;
    Some(
        start
            ..start
                + text[start..].bytes().take(FENCE.len()).take_while(|byte| *byte == b'`').count(),
    )
}

fn block_end(text: &str, start: usize) -> Option<usize> {
    let inside = start + FENCE.len();
    // A block holds at least one character.
    let from = inside + text[inside..].chars().next()?.len_utf8();
    Some(from + text[from..].find(FENCE)? + FENCE.len())
}

/// Inline code ends in its own line, at as many marks as opened it. The error is where that line ends.
fn inline_end(text: &str, opening: &Range<usize>) -> Result<usize, usize> {
    let mut from = opening.end;
    loop {
        let at = from + text[from..].find(['`', '\n']).ok_or(text.len())?;
        from = text.len() - text[at..].trim_start_matches('`').len();
        match from - at {
            0 => return Err(at),
            marks if marks == opening.len() => return Ok(from),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn code_is_found_as_discord_finds_it() {
        for (text, expected) in [
            ("a ```js\ngo()``` b `c`", &["```js\ngo()```", "`c`"][..]),
            ("` ``` ` and ``a`b``", &["` ``` `", "``a`b``"]),
            ("`` a ```b```` c\n``d`` `e`", &["```b```", "``d``", "`e`"]),
            ("~~~\nno\n~~~ ```open", &[]),
            ("it`s\n\\`not` ```é```", &["```é```"]),
        ] {
            let spans = super::code_spans(text).into_iter().map(|span| &text[span]);
            assert_eq!(spans.collect::<Vec<_>>(), expected);
        }
    }
}
