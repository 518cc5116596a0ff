//! Pages whose meaning lies in where things stand.

use crate::pdfs::{numbered, read, stream};
use crate::{open, pictures, printed, view};
use selfknow::Attachment;

/// A page with words at (x, y, size), further instructions, and annotations.
fn page(words: &[(u32, u32, u32, &str)], more: &str, annotations: &str) -> Attachment {
    let show =
        |(x, y, size, text): &(_, _, _, _)| format!("BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n");
    let page = format!(
        "<</Type/Page/MediaBox[0 0 400 400]/Contents 4 0 R/Annots[{annotations}]/Resources\
         <</XObject<</X 5 0 R>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>"
    );
    let picture = "/Subtype/Image/Width 64/Height 64/ColorSpace/DeviceGray/BitsPerComponent 8";
    numbered([
        b"<</Type/Catalog/Pages 2 0 R>>".as_slice(),
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        page.as_bytes(),
        &stream("", words.iter().map(show).collect::<String>() + more),
        &stream(picture, [b'A'; 64 * 64]),
    ])
}

/// The page's lines, without the empty ones.
fn lines(file: Attachment) -> Vec<String> {
    let text = read(file);
    text.lines()
        .skip(2)
        .take_while(|it| *it != "```")
        .filter(|it| !it.is_empty())
        .map(Into::into)
        .collect()
}

#[test]
fn a_table_keeps_its_columns_in_any_order_of_drawing() {
    let mut words = [
        (20, 300, 10, "Item"),
        (120, 300, 10, "Debit"),
        (220, 300, 10, "Credit"),
        (20, 288, 10, "Rent"),
        (120, 288, 10, "900.00"),
        (20, 276, 10, "Refund"),
        (220, 276, 10, "900.00"),
    ];
    for seed in 0..8 {
        fastrand::Rng::with_seed(seed).shuffle(&mut words);
        let expected = ["Item    Debit   Credit", "Rent    900.00", "Refund          900.00"];
        assert_eq!(lines(page(&words, "", "")), expected, "{words:?}");
    }
}

#[test]
fn a_raised_mark_does_not_join_a_number() {
    let words = [(20, 300, 10, "83,190,556"), (80, 304, 6, "2")];
    assert_eq!(lines(page(&words, "", "")), ["83,190,556^2"]);
}

#[test]
fn a_forms_values_and_ticks_stand_by_their_labels() {
    let labels = [
        (20, 300, 10, "Spouse:"),
        (20, 270, 10, "Child:"),
        (40, 240, 10, "Smoker"),
        (40, 210, 10, "Diabetic"),
    ];
    let fields = "<</Subtype/Widget/FT/Tx/T(b)/V(Alex)/Rect[100 266 200 282]>>\
                  <</Subtype/Widget/FT/Tx/T(a)/Rect[100 296 200 312]>>\
                  <</Subtype/Widget/FT/Btn/T(c)/V/Off/AS/Off/Rect[20 238 32 250]>>\
                  <</Subtype/Widget/FT/Btn/T(d)/V/Yes/AS/Yes/Rect[20 208 32 220]>>";
    let lines = lines(page(&labels, "", fields));
    let lines: Vec<_> =
        lines.iter().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(lines, ["Spouse: [ ]", "Child: [Alex]", "[ ] Smoker", "[x] Diabetic"]);
}

#[test]
fn a_large_picture_is_drawn_and_a_small_one_is_named() {
    let words = [(20, 380, 10, "The minutes of the garden club, as they were agreed in March")];
    let large = open(&view(), page(&words, "360 0 0 340 20 20 cm /X Do", ""));
    assert!(printed(&large).contains("garden club") && pictures(&large).len() == 1);
    let small = open(&view(), page(&words, "40 0 0 40 20 20 cm /X Do", ""));
    assert!(printed(&small).ends_with("[1 small picture, not shown]"), "{}", printed(&small));
}

#[test]
fn right_to_left_text_is_in_the_order_in_which_it_is_read() {
    let text = read(crate::file("right-to-left.pdf"));
    for line in ["שלום עולם 2026", "مرحبا بالعالم (123)", "The word سلام means peace."]
    {
        assert!(text.contains(line), "{text}");
    }
}

#[test]
#[ignore = "reads the attachment cases in SELFKNOW_SHARED"]
fn the_shared_cases_keep_their_meaning() {
    let cases = [
        ("BidiSample.pdf", "A line with an Arabic العربية word embedded."),
        ("form.pdf", "Spouse: [ ] Child: [Alex] [ ] Smoker [x] Diabetic"),
        ("google-doc-document.pdf", "83,190,556^2"),
        ("libreoffice-form.pdf", "First Name [Alice] Last Name [ ]"),
        ("pasted-scan.pdf", "[image/png"),
    ];
    for (name, expected) in cases {
        let path = format!("{}/attachment-cases/{name}", std::env::var("SELFKNOW_SHARED").unwrap());
        let text = read(Attachment::new(name, std::fs::read(path).unwrap()));
        assert!(text.split_whitespace().collect::<Vec<_>>().join(" ").contains(expected), "{text}");
    }
}
