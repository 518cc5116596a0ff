//! Files that are not UTF-8.

use crate::support::{Disk, Model, assert_has, assert_refused, saved};
use encoding_rs::*;
use selfknow::Bot;

const SAMPLES: [(&Encoding, &str); 9] = [
    (&WINDOWS_1252_INIT, "Jürgen grüßt die Bäckerei: süße Brötchen für 5 €, schön groß"),
    (&WINDOWS_1250_INIT, "Příliš žluťoučký kůň úpěl ďábelské ódy"),
    (&WINDOWS_1251_INIT, "Не удалось открыть файл заказа"),
    (&SHIFT_JIS_INIT, "注文の一覧を表示できませんでした"),
    (&GBK_INIT, "无法打开订单文件，请稍后再试"),
    (&BIG5_INIT, "無法開啟訂單檔案，請稍後再試"),
    (&EUC_KR_INIT, "주문 파일을 열 수 없습니다"),
    (&UTF_16LE_INIT, "Jürgen 字 🦀"),
    (&UTF_16BE_INIT, "Jürgen 字 🦀"),
];

#[test]
fn a_file_is_read_searched_and_edited_in_its_own_encoding() {
    let disk = Disk::new();
    let model = disk.model();
    for (encoding, words) in SAMPLES {
        let (name, text) = (encoding.name(), format!("unit A;\r\n// {words}\r\nend.\r\n"));
        disk.put("app/a.pas", saved(&text, encoding).unwrap());
        let note = format!("[The file is in {name}, and edits keep that.]");
        let lines = format!("1\tunit A;\n2\t// {words}\n3\tend.\n{note}");
        assert_eq!(model.read("a.pas").unwrap(), lines);
        assert_eq!(model.search(words, ".").unwrap(), format!("a.pas:2: // {words}"));

        let diff = model.edit("a.pas", "end.", &format!("// {words}!\nend.")).unwrap();
        assert_has(&diff, &format!("\n+// {words}!\r\n"));
        let text = text.replace("end.", &format!("// {words}!\r\nend."));
        assert_eq!(disk.bytes("app/a.pas"), saved(&text, encoding).unwrap(), "{name}");

        model.write("a.pas", &format!("{words}\n")).unwrap();
        assert_eq!(disk.bytes("app/a.pas"), saved(&format!("{words}\r\n"), encoding).unwrap());
        assert_has(&model.delete("a.pas").unwrap(), &format!("{words}\r\n"));
    }
}

#[test]
fn a_character_that_the_encoding_lacks_is_refused() {
    let disk = Disk::new();
    // Shift_JIS would write the yen sign as a backslash.
    for ((encoding, words), new, code) in [(SAMPLES[0], "→", "U+2192"), (SAMPLES[3], "¥", "U+00A5")]
    {
        let bytes = saved(&format!("x {words}"), encoding).unwrap();
        disk.put("app/a.pas", &bytes);
        let reason = format!("is in {}, which has no \"{new}\" ({code})", encoding.name());
        assert_refused(disk.model().edit("a.pas", "x ", new), &reason);
        assert_refused(disk.model().write("a.pas", new), &reason);
        assert_eq!(disk.bytes("app/a.pas"), bytes);
    }
}

#[test]
fn an_unsure_encoding_takes_only_what_cannot_come_out_wrong() {
    let disk = Disk::new();
    disk.put("app/a.pas", b"// J\xfcrgen\r\nx := 1;\r\n");
    let model = disk.model();
    assert_has(&model.read("a.pas").unwrap(), "shown as windows-1252, which is unsure");
    assert_eq!(model.search("Jürgen", ".").unwrap(), "a.pas:1: // Jürgen");
    model.edit("a.pas", "Jürgen", "Jürgen Möller").unwrap();
    assert_refused(model.edit("a.pas", "Möller", "Muñoz"), "is unsure (perhaps windows-1252)");
    assert_eq!(disk.bytes("app/a.pas"), b"// J\xfcrgen M\xf6ller\r\nx := 1;\r\n");

    let told = Model::of(disk.workspace().with_encoding("1252"));
    told.edit("a.pas", "Möller", "Muñoz").unwrap();
    assert_eq!(disk.bytes("app/a.pas"), b"// J\xfcrgen Mu\xf1oz\r\nx := 1;\r\n");
}

#[test]
fn a_named_encoding_leaves_unicode_alone_and_the_about_block_gives_it() {
    let disk = Disk::new();
    disk.put("app/old.txt", b"\xc4\xe0\n");
    disk.put("app/new.txt", "Да\n");
    let model = Model::of(disk.workspace().with_encoding(" CP1251 "));
    assert_has(&model.view().about(), "not Unicode are in windows-1251");
    assert!(!disk.model().view().about().contains("Unicode"));
    assert_eq!(model.search("Да", ".").unwrap(), "new.txt:1: Да\nold.txt:1: Да");
    model.edit("new.txt", "Да", "→").unwrap();
    assert_refused(model.edit("old.txt", "Да", "→"), "which has no");

    for label in ["klingon", "utf-16", ""] {
        let problems = Bot::builder().workspace(disk.workspace().with_encoding(label)).build();
        assert_has(&problems.unwrap_err().to_string(), "is no legacy encoding");
    }
}

#[test]
fn a_late_letter_counts_and_one_stray_byte_spoils_no_utf8() {
    let disk = Disk::new();
    let words = SAMPLES[2].1;
    let late = format!("{}{words}", "x := 1;\n".repeat(10_000));
    disk.put("app/late.pas", saved(&late, WINDOWS_1251).unwrap());
    disk.put("app/mixed.txt", [words.as_bytes(), b"\n\xe9\n"].concat());
    let model = disk.model();
    let expected = format!("late.pas:10001: {words}\nmixed.txt:1: {words}");
    assert_eq!(model.search(words, ".").unwrap(), expected);
    assert_has(&model.read("mixed.txt").unwrap(), "cannot be edited");
}
