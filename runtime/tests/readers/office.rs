use crate::{cause, file, open, printed, survives_damage, view, view_with};
use selfknow::Attachment;
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;

const BUDGETS: [&str; 3] = ["budget.xlsx", "budget.xls", "budget.ods"];
const SHEET: &str = "xl/worksheets/sheet1.xml";
const DOCUMENT: &str = "word/document.xml";

pub fn read(file: Attachment) -> String {
    printed(&open(&view(), file)[1..])
}

/// A copy in which one part is changed.
pub fn edited(name: &str, part: &str, edit: impl Fn(String) -> String) -> Attachment {
    with_part(&file(name), part, edit)
}

fn with_part(file: &Attachment, part: &str, edit: impl Fn(String) -> String) -> Attachment {
    let mut source = zip::ZipArchive::new(Cursor::new(file.bytes().to_vec())).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..source.len() {
        let mut entry = source.by_index(index).unwrap();
        if entry.name().unwrap() != part {
            copy.raw_copy_file(entry).unwrap();
            continue;
        }
        let mut text = String::new();
        entry.read_to_string(&mut text).unwrap();
        copy.start_file(part, SimpleFileOptions::default()).unwrap();
        copy.write_all(edit(text).as_bytes()).unwrap();
    }
    Attachment::new(file.name(), copy.finish().unwrap().into_inner())
}

pub fn document(body: &str) -> Attachment {
    edited("lease.docx", DOCUMENT, |_| format!("<w:document><w:body>{body}</w:body></w:document>"))
}

#[test]
fn a_document_keeps_its_numbers_tables_changes_and_notes() {
    let expected = r"```
# Lease of the café
The room has 40 m^(2) & a yard.[footnote 1]
1. Rent is [struck out: 800] 900.
2. Pets are [deleted: not ]allowed:
  (a) cats
  (b) dogs[comment 1]

| Item | Debit | Credit |
| Rent | 900 |  |
| (as above) |  | 50 |
| Left \| over | (as left) | 850 |

See the rules <https://example.com/rules>.

[footnote 1] Shared.

[comment 1, by Clerk] Small ones?

[header] Draft
```";
    assert_eq!(read(file("lease.docx")), expected);
    let windows =
        edited("lease.docx", DOCUMENT, |xml| format!("\u{feff}{}", xml.replace('\n', "\r\n")));
    assert_eq!(read(windows), expected);
}

#[test]
fn ticks_formulas_and_text_boxes_are_read_once() {
    let text = read(document(
        "<w:p><w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>\
         </w:ffData></w:fldChar><w:instrText>FORMCHECKBOX</w:instrText><w:t> Yes</w:t></w:r></w:p>\
         <w:p><m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f></w:p>\
         <w:p><mc:Choice><w:drawing><w:p><w:t>Boxed</w:t></w:p></w:drawing></mc:Choice>\
         <mc:Fallback><w:pict><w:p><w:t>Boxed</w:t></w:p></w:pict></mc:Fallback></w:p>",
    ));
    assert!(text.starts_with("```\n[x] Yes\n(1)/(2)\n\nBoxed\n\n[footnote"), "{text}");
}

#[test]
fn slides_come_with_their_titles_first_and_their_notes() {
    let expected = "[Slide 1 of 2]\n```\n# The garden\nTulips\nRoses\n[speaker's notes] Speak slowly.\n```\n\
        [Slide 2 of 2, hidden]\n```\n| Bed | Cost |\n|  | 12 |\n[picture, not shown: A plan]\n```";
    assert_eq!(read(file("talk.pptx")), expected);
}

#[test]
fn each_format_of_a_workbook_gives_the_same_tables() {
    let expected = r#"[Sheet 1, "März"]
```
|  | A | B | C | E |
| 1 | Item | Debit | Credit | Due |
| 2 | Rent | 900.1 |  | 2026-03-01 |
| 3 | Refund<br>家賃 |  | 900.3 | 2026-03-31 14:30:00 |
| 9 | 8% [exactly 7.5%] | 01234 | #DIV/0! | 36:05:00 |
```
[Sheet 2, "Old", hidden]
```
|  | AB | AC |
| 1 | 7 | 7 |
```"#;
    for name in BUDGETS {
        assert_eq!(read(file(name)), expected, "{name}");
        assert_eq!(read(Attachment::new("renamed.docx", file(name).bytes())), expected, "{name}");
    }
}

#[test]
fn a_formula_that_was_never_worked_out_is_shown() {
    let text = read(edited("budget.xlsx", SHEET, |xml| xml.replace("<v>900.3</v>", "")));
    assert!(text.contains("|  | =B2+0.2 |"), "{text}");
}

#[test]
fn max_rows_changes_the_words_and_the_rows() {
    for name in BUDGETS {
        let two = view_with("office.max_rows", 2);
        assert!(two.guide("").contains("2 rows a sheet"));
        let text = printed(&open(&two, file(name)));
        assert!(
            text.contains(
                "2026-03-01 |\n```\n[Stopped after 2 rows; the sheet goes on.]\n[Sheet 2"
            ),
            "{text}"
        );
        assert!(!printed(&open(&view_with("office.max_rows", 4), file(name))).contains("Stopped"));
    }
}

#[test]
fn max_chars_changes_the_words_and_no_cut_is_silent() {
    for name in BUDGETS.into_iter().chain(["lease.docx", "talk.pptx"]) {
        let whole = read(file(name));
        for max in (1..330).step_by(13) {
            let view = view_with("office.max_chars", max);
            assert!(view.guide("").contains(&format!("the first {max} characters, and")));
            let text = printed(&open(&view, file(name))[1..]);
            let is_cut = text.contains(&format!("…\n```\n[Stopped after {max} character"));
            assert_eq!(is_cut, text != whole, "{name}, {max}: {text}");
        }
    }
    let text = printed(&open(&view_with("office.max_chars", 30), file("budget.ods")));
    assert!(text.ends_with("[Sheets not read: \"Old\".]"), "{text}");
}

#[test]
fn a_locked_or_broken_file_gets_its_cause() {
    for name in ["password.xlsx", "password.xls", "password.ods"] {
        assert_eq!(
            cause(file(name)),
            "the file is protected by a password; send a copy without one."
        );
    }
    for name in BUDGETS.into_iter().chain(["lease.docx", "talk.pptx"]) {
        let whole = file(name);
        let start = Attachment::new(name, &whole.bytes()[..whole.bytes().len() / 2]);
        assert!(cause(start).starts_with("the file is damaged or cut short"), "{name}");
    }
    assert!(
        cause(edited("lease.docx", DOCUMENT, |xml| xml.replace("</w:body>", "")))
            .contains("damaged")
    );
    let picture = Attachment::new("a.docx", file("halves.png").bytes());
    assert_eq!(cause(picture), "its content is image/png, not DOCX, PPTX, XLSX, XLS or ODS.");
}

#[test]
fn a_part_is_held_to_its_limit_and_to_its_stated_size() {
    let stating = |size: u32| {
        let mut bytes = file("lease.docx").bytes().to_vec();
        let listed = memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap();
        bytes[listed + 24..listed + 28].copy_from_slice(&size.to_le_bytes());
        cause(Attachment::new("a.docx", bytes))
    };
    assert!(stating(1 << 30).starts_with("it unpacks to more than 100 MiB"));
    assert!(stating(10).starts_with("the file is damaged"));
}

#[test]
fn what_would_multiply_in_memory_is_refused_or_never_expanded() {
    assert!(cause(document(&"<w:p>".repeat(100_000))).starts_with("it nests more than 128 levels"));

    let long = format!("<w:p><w:t>{}</w:t></w:p>", "a".repeat(9 << 20));
    assert!(cause(document(&long)).starts_with("one paragraph, row or slide of it is too large"));

    let long = format!("<si><t>{}</t></si>", " ".repeat(4 << 20));
    let strings = edited("budget.xlsx", "xl/sharedStrings.xml", |_| format!("<sst>{long}</sst>"));
    let cells = format!(
        "<worksheet><sheetData><row>{}</row></sheetData></worksheet>",
        "<c t='s'><v>0</v></c>".repeat(100_000)
    );
    assert!(
        cause(with_part(&strings, SHEET, |_| cells.clone())).starts_with("it has too much markup")
    );

    let far = edited("budget.xlsx", SHEET, |xml| xml.replace("r=\"E9\"", "r=\"XFD1048576\""));
    assert!(read(far).contains("| 1048576 |  |  |  |  | 36:05:00 |"));

    let repeated = edited("budget.ods", "content.xml", |xml| {
        xml.replace(
            "<table:table-row ",
            "<table:table-row table:number-rows-repeated='4000000000' ",
        )
    });
    assert!(
        read(repeated)
            .contains("| 200 | Item | Debit | Credit | Due |\n```\n[Stopped after 200 rows")
    );
}

#[test]
fn an_old_workbook_is_surveyed_before_it_is_loaded() {
    let record = |kind: u16, data: &[u8]| {
        [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
    };
    let book = |sheet: Vec<u8>| {
        let (begin, end) = (record(0x0809, &[0, 6, 5, 0]), record(0x000A, &[]));
        let long_string =
            [[0; 8].as_slice(), &8000_u16.to_le_bytes(), &[0], &[b'a'; 8000]].concat();
        let strings = record(0x00FC, &long_string);
        let start = (begin.len() + strings.len() + 13 + end.len()) as u32;
        let listing =
            record(0x0085, &[start.to_le_bytes().as_slice(), &[0, 0, 1, 0, b'A']].concat());
        let records = [&begin, &strings, &listing, &end, &begin, &sheet, &end].map(Vec::as_slice);
        let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
        file.create_stream("Workbook").unwrap().write_all(&records.concat()).unwrap();
        Attachment::new("a.xls", file.into_inner().into_inner())
    };
    let cell = record(0x00FD, &[0; 10]);
    assert!(read(book(cell.clone())).contains("| 1 | aaaa"));
    assert!(cause(book(cell.repeat(50_000))).starts_with("it has too many cells"));
    assert!(cause(book(record(0x00E5, &[9, 0]))).starts_with("the file is damaged"));
}

#[test]
fn damage_never_crashes() {
    for name in BUDGETS.into_iter().chain(["lease.docx", "talk.pptx", "rota.xls"]) {
        survives_damage(&view(), &file(name), if name.ends_with(".xls") { 300 } else { 20 });
    }
}

#[test]
fn markup_that_holds_no_text_is_bounded_too() {
    let (view, empty) = (view_with("office.max_chars", 10), "<w:p/>".repeat(600_000));
    let text = printed(&open(&view, document(&format!("<w:p><w:t>Hi</w:t></w:p>{empty}"))));
    assert!(
        text.ends_with("Hi\n```\n[Stopped here: the rest takes too much work to read.]"),
        "{text}"
    );
    assert!(printed(&open(&view, document(&empty))).contains("too much markup"));
}
