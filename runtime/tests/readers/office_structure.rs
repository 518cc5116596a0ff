//! What an office file shows by other means than its words.

use crate::file;
use crate::office::{document, edited, read};
use selfknow::Attachment;
use std::path::Path;
use std::process::Command;

const CASES: [(&str, &str); 22] = [
    ("cell-link.xlsx", "| 1 | Sign-up form <https://example.org/form> |"),
    ("comment.xlsx", "[comment on B1, by Mira] 950 from May"),
    (
        "hidden-rows.xlsx",
        "C (hidden) |\n| 1 | Item | Price | Our cost |\n| 2 | Tea | 4 | 1 |\n| 3 (hidden) |",
    ),
    ("merged.xlsx", "| 2 | Mon | Mira |\n| 3 | Tue | (as above) |\n| 4 | Wed |  |"),
    ("struck.xlsx", "| 2 | Mira |\n| 3 | [struck out: Olek] |"),
    ("text-box.xlsx", "[drawn at D1] Prices exclude tax"),
    (
        "units.xlsx",
        "5 kg |\n| 2 | 5 lb |\n| 3 | CHF 120.00 |\n| 4 | 120.00 zł |\n| 5 | R$ 120.00 |\n| 6 | HK$120.00 |\n| 7 | 02134-0017",
    ),
    ("cjk-numbering.docx", "甲、 房東\n乙、 房客"),
    ("drop-cap.docx", "\nOnce upon a time.\n"),
    ("equations.docx", "([[1, 2], [3, 4]])\n(5 choose 2)\nx-bar(x)\nx+y=3; 2x=4"),
    ("field-link.docx", "Fill in the form <https://example.org/form>"),
    ("legal-numbering.docx", "Article I. Terms\n  Section 1.01 Rent"),
    ("level-override.docx", "a) Pay\nb) Leave"),
    ("raised.docx", "x^(n+1)+2\n1011_(2) is eleven"),
    ("skipped-level.docx", "1.1 Scope\n2. Rent\n  2.1 Due date"),
    ("symbol-font.docx", "Dose: ≤ 5 μg"),
    ("tick-list.docx", "☒ Rent paid\n☐ Keys returned"),
    ("slide-comment.pptx", "- Pro: 20 €\n[comment, by Mira] This price is wrong"),
    ("slide-link.pptx", "Sign up here <https://example.org/form>"),
    ("slide-numbers.pptx", "4. Drain\n5. Serve"),
    ("slide-order.pptx", "Basic\n5 €\nPro\n20 €"),
    ("slide-symbol.pptx", "Draft → Final"),
];

fn case(name: &str) -> String {
    read(file(&format!("structure/{name}")))
}

#[test]
fn each_small_case_reads_as_it_shows() {
    for (name, expected) in CASES {
        assert!(case(name).contains(expected), "{name}: {}", case(name));
    }
}

#[test]
fn each_format_of_a_workbook_has_the_same_marks() {
    let table = "|  | A | B (hidden) | C |
| 1 | Mira | (as left) | [struck out: Olek] Ines |
| 2 | (as above) | (as above) | CO_(2) |
| 3 | [struck out: 12] | ✓ | Form <https://example.org/form#top> |
| 4 (hidden) | 2.3 kg [exactly 2.345] | Monday [exactly 2026-03-02] | [hidden: 7] |
| 5 | On call | (as left) | Swap <https://example.org/swap> |
| 6 | 2026-03-01 09:00:00 | Off [exactly 0] | [hidden: Spare] |\n";
    for name in ["rota.xlsx", "rota.xls", "rota.ods"] {
        let text = read(file(name));
        for part in [
            table,
            "[comment on A3] Was 10",
            "] Hours are local",
            "] [chart, not shown",
            "] [picture, not shown",
            "[form control",
            "[header] Draft\n",
            "[conditional formats, not shown]",
        ] {
            assert_eq!(text.matches(part).count(), 1, "{name} lacks {part}: {text}");
        }
    }
}

#[test]
fn an_unknown_element_is_named_if_it_holds_something() {
    let text = read(document(
        "<w:p><w:bookmarkStart w:id='0'/><x:wrap><w:r><w:t>Kept</w:t></w:r></x:wrap><x:note>Odd</x:note></w:p>\
         <x:model r:id='rId9'/><m:oMath><m:r><m:t>y=1</m:t></m:r></m:oMath>\
         <w:p><w:r><w:drawing><a:graphicData><x:map/></a:graphicData></w:drawing></w:r></w:p>",
    ));
    let expected = "```\nKept[note, not shown]\n[model, not shown]\ny=1\n[object, not shown]\n";
    assert!(text.starts_with(expected), "{text}");
    let sheet = edited("structure/cell-link.xlsx", "xl/worksheets/sheet1.xml", |it| {
        it.replace("<hyperlink ", "<odd ")
    });
    assert!(read(sheet).contains("[odd, not shown]"));
}

#[test]
fn each_picture_of_a_group_is_named() {
    let picture = |name| {
        format!(
            "<pic:pic><pic:nvPicPr><pic:cNvPr descr='{name}'/></pic:nvPicPr><a:blip/></pic:pic>"
        )
    };
    let text = read(document(&format!(
        "<w:p><w:drawing><wpg:wgp>{}{}</wpg:wgp></w:drawing></w:p>",
        picture("Cat"),
        picture("Dog")
    )));
    assert!(text.contains("[picture, not shown: Cat]\n[picture, not shown: Dog]\n"), "{text}");
}

#[test]
fn a_power_of_a_fraction_keeps_its_base_whole() {
    let half = "<m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f>";
    let text = read(document(&format!(
        "<w:p><m:sSup><m:e>{half}</m:e><m:sup><m:t>3</m:t></m:sup></m:sSup></w:p>"
    )));
    assert!(text.contains("\n((1)/(2))^(3)\n"), "{text}");
}

#[test]
fn runs_that_look_alike_share_a_mark() {
    let raised = |text| {
        format!("<w:r><w:rPr><w:vertAlign w:val='superscript'/></w:rPr><w:t>{text}</w:t></w:r>")
    };
    let text = read(document(&format!(
        "<w:p><w:r><w:t>2</w:t></w:r>{}<w:proofErr/>{}</w:p>",
        raised("1"),
        raised("0")
    )));
    assert!(text.starts_with("```\n2^(10)\n"), "{text}");
}

#[test]
fn a_short_run_that_is_moved_up_or_down_is_raised_or_lowered() {
    let moved =
        |by, text| format!("<w:r><w:rPr><w:position w:val='{by}'/></w:rPr><w:t>{text}</w:t></w:r>");
    let runs = [(0, "10"), (6, "6"), (1, " and 11"), (-4, "2"), (6, " are only lined up")];
    let text =
        read(document(&format!("<w:p>{}</w:p>", runs.map(|(by, text)| moved(by, text)).concat())));
    assert!(text.starts_with("```\n10^(6) and 11_(2) are only lined up\n"), "{text}");
}

#[test]
fn a_deleted_clause_takes_no_number() {
    let text = read(edited("lease.docx", "word/document.xml", |it| {
        it.replacen("</w:numPr>", "</w:numPr><w:rPr><w:del/></w:rPr>", 1)
    }));
    assert!(text.contains("\nRent is [struck out: 800] 900.\n1. Pets are"), "{text}");
}

#[test]
fn a_header_that_is_switched_off_is_marked() {
    for (switch, expected) in [("", "[header] [hidden: Draft]"), ("<w:titlePg/>", "[header] Draft")]
    {
        let text = read(edited("lease.docx", "word/document.xml", |it| {
            it.replace(r#"w:type="default""#, r#"w:type="first""#)
                .replace("</w:sectPr>", &format!("{switch}</w:sectPr>"))
        }));
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_slide_names_its_arrows_and_drawings_and_marks_what_lies_beside_it() {
    let shape = |x: i32, more: &str| {
        format!(
            "<p:sp><p:spPr><a:xfrm><a:off x='{x}' y='0'/><a:ext cx='9' cy='9'/></a:xfrm></p:spPr>{more}</p:sp>"
        )
    };
    let shapes = [
        shape(-10, "<p:txBody><a:p><a:r><a:t>Old</a:t></a:r></a:p></p:txBody>"),
        shape(1, "<a:ln><a:tailEnd type='triangle'/></a:ln>"),
        shape(2, "<a:prstGeom prst='leftArrow'/>"),
        shape(3, "<a:ln><a:tailEnd type='none'/></a:ln>"),
        format!(
            "<p:grpSp><p:nvGrpSpPr><p:cNvPr descr='Map'/></p:nvGrpSpPr>{}</p:grpSp>",
            shape(4, "")
        ),
    ];
    let text = read(edited("talk.pptx", "ppt/slides/slide1.xml", |_| {
        format!("<p:sld><p:cSld><p:spTree>{}</p:spTree></p:cSld></p:sld>", shapes.concat())
    }));
    assert!(
        text.contains("```\n[hidden: Old]\n[arrow, not shown]\n[drawing, not shown: Map]\n"),
        "{text}"
    );
}

#[test]
fn what_a_master_draws_is_read_once() {
    let text = read(edited("talk.pptx", "ppt/slideMasters/slideMaster1.xml", |it| {
        let shape = "<p:sp><p:txBody><a:p><a:r><a:t>Internal</a:t></a:r></a:p></p:txBody></p:sp>";
        it.replace("</p:spTree>", &format!("{shape}</p:spTree>"))
    }));
    assert!(text.contains("Roses\n[on this slide and those like it] Internal\n"), "{text}");
    assert_eq!(text.matches("Internal").count(), 1, "{text}");
}

#[test]
fn empty_cells_do_not_use_up_the_work_and_rows_outlive_its_end() {
    let ending_in = |cell: &str| {
        let sheet = edited("budget.xlsx", "xl/worksheets/sheet1.xml", |it| {
            it.replace(
                "</sheetData>",
                &format!("<row>{}</row></sheetData>", cell.repeat(1_100_000)),
            )
        });
        crate::printed(&crate::open(&crate::view_with("office.max_chars", 1000), sheet))
    };
    assert!(ending_in("<c/>").contains("[Sheet 2"));
    let stopped = ending_in("<c> </c>");
    assert!(stopped.contains("| Rent |") && stopped.contains("[Stopped here"), "{stopped}");
}

#[test]
fn a_sheet_that_is_cut_keeps_its_merged_cells() {
    let three = crate::view_with("office.max_rows", 3);
    let text = crate::printed(&crate::open(&three, file("structure/merged.xlsx")));
    assert!(text.contains("| 3 | Tue | (as above) |\n```\n[Stopped after 3 rows"), "{text}");
}

/// Converts all the cases of one kind, and gives each one's name and new content.
fn converted(kind: &str, filter: &str) -> Vec<(&'static str, Vec<u8>)> {
    let (temp, folder) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/readers/files/structure"),
    );
    let names = CASES.iter().map(|(name, _)| *name).filter(|name| name.ends_with(kind));
    let output = Command::new("soffice")
        .arg(format!("-env:UserInstallation=file://{}/profile", temp.path().display()))
        .args(["--headless", "--convert-to", filter, "--outdir"])
        .arg(temp.path())
        .args(names.clone().map(|name| folder.join(name)))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let result = |name| temp.path().join(name).with_extension(filter.split(':').next().unwrap());
    names.map(|name| (name, std::fs::read(result(name)).unwrap())).collect()
}

#[test]
#[ignore = "needs LibreOffice"]
fn libreoffice_shows_what_we_read() {
    // Its text of these has no equations and no own bullets, and some versions do not know `isLgl`.
    let poorer = ["equations.docx", "tick-list.docx", "symbol-font.docx", "legal-numbering.docx"];
    let texts = [
        converted("docx", "txt:Text (encoded):UTF8"),
        converted("xlsx", "csv:Text - txt - csv (StarCalc):9,34,76"),
    ];
    for (name, text) in texts.concat().into_iter().filter(|(name, _)| !poorer.contains(name)) {
        let mut ours = &*case(name).replace(['^', '_', '(', ')'], "");
        let theirs = String::from_utf8(text).unwrap().replace(['\u{feff}', ')'], "");
        assert!(!theirs.trim().is_empty(), "{name}");
        for piece in theirs.split(['\n', '\t']).map(str::trim) {
            ours = ours.split_once(piece).unwrap_or_else(|| panic!("{name} lacks {piece}")).1;
        }
    }
    // It keeps no author of a comment in a sheet, and an XLS names no cell for a drawing.
    let bare = |text: String| text.replace(", by Mira", "").replace(" at D1", "");
    for (kind, format) in
        [("xlsx", "xls"), ("xlsx", "ods"), ("xlsx", "xlsx"), ("pptx", "pptx"), ("docx", "docx")]
    {
        for (name, bytes) in converted(kind, format)
            .into_iter()
            .filter(|(name, _)| !["equations.docx", "legal-numbering.docx"].contains(name))
        {
            assert_eq!(
                bare(read(Attachment::new(name, bytes))),
                bare(case(name)),
                "{name} as {format}"
            );
        }
    }
}
