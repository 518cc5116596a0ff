//! Splits a reply into messages that a chat platform will take.

/// Splits `text` into pages of at most `limit` characters (Unicode code points).
///
/// Discord takes 2,000 a message and Telegram 4,096. Pages break at line ends; a line longer than
/// a page breaks at a space or, failing that, anywhere. A code block that spans pages is closed on
/// one and opened again, with its language, on the next, unless the limit is too small to hold its
/// fences. Only white space at a break is dropped, and no page is blank, so blank text gives no
/// pages. A limit of 0 counts as 1.
///
/// ```
/// let reply = "Try this:\n```rust\nlet a = 1;\nlet b = 2;\n```";
/// assert_eq!(
///     selfknow::pages(reply, 35),
///     ["Try this:\n```rust\nlet a = 1;\n```", "```rust\nlet b = 2;\n```"],
/// );
/// ```
pub fn pages(text: &str, limit: usize) -> Vec<String> {
    let limit = limit.max(1);
    let mut pager = Pager { limit, ..Pager::default() };
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let Some(fence) = Fence::opened_by(line) else {
            pager.add(line, None);
            continue;
        };
        let mut code = Vec::new();
        let closing = lines.by_ref().find(|&line| {
            let closes = fence.is_closed_by(line);
            code.extend((!closes).then_some(line));
            closes
        });
        pager.add_block(
            Fence { closing: closing.map_or(fence.closing, str::trim_end), ..fence },
            &code,
        );
    }
    pager.turn();
    pager.pages
}

/// The lines around a code block.
#[derive(Clone, Copy)]
struct Fence<'a> {
    opening: &'a str,
    closing: &'a str,
}

impl<'a> Fence<'a> {
    fn opened_by(line: &'a str) -> Option<Self> {
        let marks = line.trim_start();
        let mark = marks.chars().next().filter(|mark| ['`', '~'].contains(mark))?;
        let info = marks.trim_start_matches(mark);
        // More marks on the same line make it inline code.
        (marks.len() - info.len() >= 3 && !info.contains(mark))
            .then(|| Self { opening: line, closing: &line[..line.len() - info.len()] })
    }

    fn is_closed_by(self, line: &str) -> bool {
        let (line, marks) = (line.trim(), self.closing.trim_start());
        line.starts_with(marks) && line.chars().all(|c| marks.starts_with(c))
    }

    /// What the two lines and their line ends take from a page.
    fn overhead(self) -> usize {
        length(self.opening) + length(self.closing) + 2
    }
}

#[derive(Default)]
struct Pager {
    limit: usize,
    pages: Vec<String>,
    /// Every line so far, each with its line end.
    page: String,
    /// The characters in `page`.
    used: usize,
}

impl Pager {
    fn add_block(&mut self, fence: Fence, code: &[&str]) {
        if fence.overhead() >= self.limit {
            for line in [&[fence.opening], code, &[fence.closing]].concat() {
                self.add(line, None);
            }
            return;
        }
        // An opening fence stays with its first line.
        let first = code.first().map_or(0, |line| length(line));
        if self.used + fence.overhead() + first > self.limit {
            self.turn();
        }
        self.push(fence.opening);
        for line in code {
            self.add(line, Some(fence));
        }
        self.push(fence.closing);
    }

    fn add(&mut self, line: &str, fence: Option<Fence>) {
        let width = self.limit - fence.map_or(0, Fence::overhead);
        let reserved = fence.map_or(0, |fence| length(fence.closing) + 1);
        let mut rest = Some(line);
        let mut continued = false;
        while let Some(line) = rest {
            let piece;
            (piece, rest) = split(line, width);
            if continued || self.used + length(piece) + reserved > self.limit {
                fence.inspect(|fence| self.push(fence.closing));
                self.turn();
                fence.inspect(|fence| self.push(fence.opening));
            }
            if self.used > 0 || !piece.trim().is_empty() {
                self.push(piece);
            }
            continued = true;
        }
    }

    fn push(&mut self, line: &str) {
        self.page.extend([line, "\n"]);
        self.used += length(line) + 1;
    }

    fn turn(&mut self) {
        if self.used > 0 {
            self.pages.push(self.page.trim_end().to_owned());
        }
        self.page.clear();
        self.used = 0;
    }
}

/// As much of `line` as fits in `width`, and the rest if there is any.
fn split(line: &str, width: usize) -> (&str, Option<&str>) {
    let Some((end, next)) = line.char_indices().nth(width) else {
        return (line, None);
    };
    // Marks in mid-line must not come to start a line, where they would be a fence.
    let is_safe = |rest: &str| !["```", "~~~"].iter().any(|marks| rest.starts_with(marks));
    let spaces = line[..end + next.len_utf8()].rmatch_indices([' ', '\t']);
    let mut at_spaces = spaces.map(|(at, _)| (&line[..at], &line[at + 1..]));
    let (piece, rest) = at_spaces
        .find(|(piece, rest)| !piece.is_empty() && is_safe(rest))
        .filter(|(piece, _)| !piece.trim().is_empty())
        .unwrap_or(line.split_at(end));
    (piece, Some(rest).filter(|rest| !rest.is_empty()))
}

fn length(text: &str) -> usize {
    text.chars().count()
}

#[cfg(test)]
mod tests {
    use super::{length, pages};

    #[test]
    fn breaks_at_line_ends_then_spaces_then_anywhere() {
        assert_eq!(pages("one two\nthree four", 15), ["one two", "three four"]);
        assert_eq!(pages("one two three", 7), ["one two", "three"]);
        assert_eq!(pages("播放下一首歌曲", 3), ["播放下", "一首歌", "曲"]);
    }

    #[test]
    fn text_that_fits_is_one_page() {
        let text = "Intro\n\n  ```sh\n  ls\n\n  ```\n```inline```\n~~~\n```\n~~~\nEnd";
        for limit in [length(text), usize::MAX] {
            assert_eq!(pages(text, limit), [text]);
            assert_eq!(pages(&text.replace('\n', "\r\n"), limit), [text]);
        }
    }

    #[test]
    fn blank_text_has_no_pages() {
        assert!(pages(" \n\n\t", 2).is_empty());
    }

    #[test]
    fn a_block_is_reopened_with_its_own_fence() {
        let text = "````md\n```\nquoted\n```\n````";
        assert_eq!(pages(text, 22), ["````md\n```\nquoted\n````", "````md\n```\n````"]);
    }

    #[test]
    fn an_unclosed_block_is_closed() {
        assert_eq!(pages("```\nls", 100), ["```\nls\n```"]);
    }

    #[test]
    fn any_text_and_limit_give_sound_pages() {
        let bits = [
            "word",
            "語🎵",
            " ",
            "  ",
            "\n",
            "\n\n",
            "\r\n",
            "\n```\n",
            "\n```c\n",
            "xxxxxxxxxxxxxxxx",
        ];
        let content = |text: &str| text.replace(['`', 'c', ' ', '\n', '\r'], "");
        let mut rng = fastrand::Rng::with_seed(4);
        for _ in 0..3_000 {
            let text =
                String::from_iter((0..rng.usize(..30)).map(|_| bits[rng.usize(..bits.len())]));
            let limit = rng.usize(..40);
            let pages = pages(&text, limit);
            let case = format!("{text:?} in {limit}: {pages:?}");
            assert!(
                pages.iter().all(|page| length(page) <= limit.max(1) && !page.trim().is_empty()),
                "{case}"
            );
            assert_eq!(content(&pages.concat()), content(&text), "{case}");
            if limit >= 15 {
                let step = |open, line: &str| {
                    if open { line != "```" } else { line.starts_with("```") }
                };
                assert!(pages.iter().all(|page| !page.lines().fold(false, step)), "{case}");
            }
        }
    }
}
