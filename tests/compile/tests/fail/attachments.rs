/// PDF files (the first {max_page} pages)
#[selfknow::attachment(mime("pdf"), extensions(".pdf"))]
fn pdf(
    /// Pages read.
    #[default(20)]
    _max_pages: u32,
) {
}

/// Spreadsheets
#[selfknow::attachment]
fn sheet(
    _file: selfknow::Attachment,
    /// Rows read.
    _max_rows: u32,
) {
}

fn main() {}
