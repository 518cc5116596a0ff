//! PDF files: the text of each page, or a picture of a page that has none.
//!
//! hayro unpacks and draws whatever a file asks for, and cannot be interrupted. So the work is
//! measured before it is handed over: the file by [`survey`], each page by [`cost`], and a
//! drawing by [`draw`].

mod cost;
mod damage;
mod decrypt;
mod draw;
mod layout;
mod limit;
mod objects;
mod scan;
mod size;
mod stream;
mod survey;

use std::time::{Duration, Instant};

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::page::Page;
use memchr::memmem;

use self::cost::Cost;
use self::damage::explain;
use self::scan::Scan;
use super::unreadable::Unreadable;
use crate::{Attachment, Builder, Part, Reply};

/// No page is begun after this long.
const TIME_LIMIT: Duration = Duration::from_secs(60);

impl Builder {
    /// Lets the bot open PDF files: the text of the first `attachments.pdf.max_pages` pages (20).
    /// A page with no text, such as a scan, is drawn as an image.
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

/// PDF files (the text of the first {max_pages} pages; a page with no text, as a picture)
#[selfknow::attachment(mime("application/pdf", "application/x-pdf"), extensions("pdf"))]
fn pdf(
    file: &Attachment,
    /// Pages read from the start.
    #[default(20)]
    #[range(min = 1)]
    max_pages: usize,
) -> Result<Reply, Unreadable> {
    let (bytes, start) = (file.bytes(), Instant::now());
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
        if content > limit::DOCUMENT_CONTENT || start.elapsed() > TIME_LIMIT {
            cause = ": the file takes too much work to read";
            break;
        }
        done += 1;
        let heading = format!("Page {done} of {total}");
        reply = match Cost::of(page) {
            Ok(cost) => {
                content += cost.content;
                show(page, &cost, reply.with_note(&heading))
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

fn show<'a>(page: &'a Page<'a>, cost: &Cost<'_>, mut reply: Reply) -> Reply {
    let scan = Scan::of(page);
    if let Some(text) = scan.text() {
        reply = reply.with_part(Part::text(text));
        if !scan.is_stamped_picture() {
            return reply;
        }
    }
    match draw::page(page, cost, &scan) {
        Ok(picture) => reply.with_part(picture),
        Err(fault) => reply.with_note(&format!("The page was not drawn: {fault}")),
    }
}
