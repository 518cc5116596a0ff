//! PDF files: the text of each page, and its picture where text is not enough.
//!
//! hayro unpacks and draws whatever a file asks for, and cannot be interrupted. So the work is
//! measured before it is handed over: the file by [`survey`], each page by [`cost`], and a
//! drawing by [`draw`].

mod annotations;
mod bidi;
mod columns;
mod cost;
mod damage;
mod decrypt;
mod draw;
mod graphics;
mod layout;
mod limit;
mod objects;
mod page;
mod rows;
mod scan;
mod sections;
mod size;
mod stream;
mod string;
mod survey;
mod words;

use std::time::{Duration, Instant};

use hayro::hayro_syntax::Pdf;
use memchr::memmem;

use self::damage::explain;
use self::page::Measured;
use super::unreadable::Unreadable;
use crate::{Attachment, Builder, Reply};

/// No page is begun after this long.
const TIME_LIMIT: Duration = Duration::from_secs(60);

impl Builder {
    /// Lets the bot open PDF files: the text of the first `attachments.pdf.max_pages` pages (20),
    /// with the columns of tables and the values of forms in their places. A page that text cannot
    /// carry, such as a scan or a chart, is drawn as an image too.
    ///
    /// Right-to-left text is in reading order. A file whose password guards only against editing is
    /// opened.
    ///
    /// A file is refused if one stream unpacks to over 128 MiB or all to over 2 GiB, or if it has
    /// over 32 MiB of structure or over 500,000 objects. No page is begun after 60 seconds, or
    /// after 64 MiB of instructions. A page that has been begun cannot be interrupted.
    ///
    /// A page is refused if it has over 8 MiB of instructions or a million of them, 100,000 bytes
    /// of text, 64 MiB of fonts, or 32 levels of nesting. It is not drawn if it has over 160 MiB of
    /// images, or lines that are over 10 million pixels long in all. The other pages are still
    /// read.
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().open_pdfs().build()?;
    /// assert!(bot.view(&selfknow::Caller::in_dm("ada")).about().contains("the first 20 pages"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn open_pdfs(self) -> Self {
        super::with_reader(self, crate::module!())
    }
}

/// PDF files (the text of the first {max_pages} pages; where text is not enough, a picture of the
/// page)
#[selfknow::attachment(mime("application/pdf", "application/x-pdf"), extensions("pdf"))]
fn pdf(
    file: &Attachment,
    /// Pages read from the start.
    #[default(20)]
    #[range(min = 1)]
    max_pages: usize,
) -> Result<Reply, Unreadable> {
    let start = Instant::now();
    read(file.bytes(), max_pages, || start.elapsed())
}

fn read(
    bytes: &[u8],
    max_pages: usize,
    mut elapsed: impl FnMut() -> Duration,
) -> Result<Reply, Unreadable> {
    if memmem::find(bytes.get(..1024).unwrap_or(bytes), b"%PDF-").is_none() {
        return Err(Unreadable::not_a("a PDF", bytes));
    }
    survey::check(bytes)?;
    let pdf = Pdf::new(bytes.to_vec()).map_err(explain)?;
    let pages = pdf.pages();
    let total = pages.len();
    if total == 0 {
        return Err(Unreadable::new("the PDF has no pages that can be read"));
    }

    let mut reply = Reply::default();
    let (mut content, mut done, mut cause) = (0, 0, "");
    for page in pages.iter().take(max_pages) {
        if content > limit::DOCUMENT_CONTENT || elapsed() > TIME_LIMIT {
            cause = ": the file takes too much work to read";
            break;
        }
        done += 1;
        let heading = format!("Page {done} of {total}");
        reply = match Measured::new(page) {
            Ok(page) => {
                content += page.cost.content;
                page.add_to(reply.with_note(&heading))
            }
            Err(fault) => reply.with_note(&format!("{heading} was not read: {fault}")),
        };
    }
    if done < total {
        reply = reply.with_note(&format!("Stopped after page {done} of {total}{cause}."));
    }
    if memmem::rfind(bytes, b"%%EOF") < memmem::rfind(bytes, b"obj") {
        reply = reply.with_note("The PDF is cut short: pages or parts of them may be missing.");
    }
    Ok(reply)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_page_is_begun_after_a_minute() {
        let mut clock = [0, 60, 61].map(Duration::from_secs).into_iter();
        let three_pages = include_bytes!("../../../../tests/readers/files/minutes.pdf");
        let reply = read(three_pages, 20, || clock.next().unwrap()).unwrap().to_string();
        assert!(reply.contains("tulips") && !reply.contains("roses"), "{reply}");
        assert!(reply.ends_with("page 2 of 3: the file takes too much work to read.]"), "{reply}");
    }
}
