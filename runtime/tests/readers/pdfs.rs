use crate::{cause, colour, file, open, pictures, printed, survives_damage, view, view_with};
use flate2::{Compress, Compression, FlushCompress};
use selfknow::Attachment;

const MINUTES: &str = "[Page 1 of 3]
```
Minutes of the garden club
The café opens at nine, and the office at five.
```
[Page 2 of 3]
```
Second page: tulips
```
[Page 3 of 3]
```
Third page: roses
```";

pub fn read(file: Attachment) -> String {
    printed(&open(&view(), file)[1..])
}

pub fn stream(entries: &str, data: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("<<{entries}/Length {}>>stream\n", data.as_ref().len());
    [head.as_bytes(), data.as_ref(), b"\nendstream"].concat()
}

/// A one-page file. The page's content is object 4, and `/X` is object 5.
fn one_page(objects: &[Vec<u8>]) -> Attachment {
    let frame: [&[u8]; 3] = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/MediaBox[0 0 600 60]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
    ];
    numbered(frame.into_iter().chain(objects.iter().map(Vec::as_slice)))
}

/// A file of these objects, of which the first is the catalog.
pub fn numbered<'a>(objects: impl IntoIterator<Item = &'a [u8]>) -> Attachment {
    let mut bytes = b"%PDF-1.7\n".to_vec();
    for (number, body) in (1..).zip(objects) {
        bytes.extend([format!("{number} 0 obj\n").as_bytes(), body, b"\nendobj\n"].concat());
    }
    bytes.extend(b"trailer\n<</Root 1 0 R>>\n%%EOF\n");
    Attachment::new("made.pdf", bytes)
}

/// Data that unpacks to so many MiB of spaces.
fn packed_spaces(mebibytes: usize) -> Vec<u8> {
    let mut block = Vec::with_capacity(1 << 16);
    let mut packer = Compress::new(Compression::default(), false);
    packer.compress_vec(&vec![b' '; 1 << 20], &mut block, FlushCompress::Full).unwrap();
    [b"\x78\x9C".as_slice(), &block.repeat(mebibytes), b"\x03\0"].concat()
}

#[test]
fn gives_the_text_of_each_page() {
    assert_eq!(read(file("minutes.pdf")), MINUTES);
}

#[test]
fn max_pages_changes_the_words_and_the_pages() {
    let two = view_with("pdf.max_pages", 2);
    assert!(two.about().contains("the first 2 pages"));
    let text = printed(&open(&two, file("minutes.pdf")));
    assert!(text.ends_with("tulips\n```\n[Stopped after page 2 of 3.]"), "{text}");

    let three = view_with("pdf.max_pages", 3);
    assert!(three.about().contains("the first 3 pages"));
    assert!(printed(&open(&three, file("minutes.pdf"))).ends_with(MINUTES));
}

#[test]
fn words_and_lines_come_from_positions() {
    assert_eq!(
        read(file("placed.pdf")),
        "[Page 1 of 1]\n```\nApples cost  4.50\nPears\n\nOn end\n```"
    );
}

#[test]
fn a_page_with_no_text_is_drawn() {
    let parts = open(&view(), file("scanned.pdf"));
    assert!(printed(&parts).contains("five.\n```\n[Page 2 of 2]\n[image/png"));
    let [page] = &pictures(&parts)[..] else { panic!("{}", printed(&parts)) };
    assert_eq!(page.height(), 1568);
    assert_eq!([colour(page, 100, 800), colour(page, 1000, 800)], ["red", "white"]);
}

#[test]
fn only_a_password_to_open_keeps_it_shut() {
    assert_eq!(read(file("read-only.pdf")), MINUTES);
    assert!(cause(file("password.pdf")).starts_with("the PDF is encrypted with a password"));
}

#[test]
fn a_truncated_file_says_so() {
    let whole = file("minutes.pdf");
    for tenths in 1..10 {
        let start = &whole.bytes()[..whole.bytes().len() * tenths / 10];
        let text = printed(&open(&view(), Attachment::new("a.pdf", start)));
        assert!(text.contains("cut short"), "{tenths}: {text}");
    }
}

#[test]
fn data_that_unpacks_to_too_much_is_refused() {
    let flate =
        |entries, size| stream(&format!("{entries}/Filter/FlateDecode"), packed_spaces(size));
    assert_eq!(
        cause(one_page(&[flate("", 4000)])),
        "it unpacks to over 128 MiB of data in one piece."
    );
    assert_eq!(
        cause(one_page(&[flate("/Type/ObjStm/N 1/First 4", 40)])),
        "it unpacks to over 32 MiB of structure."
    );
    assert_eq!(
        read(one_page(&[flate("", 9)])),
        "[Page 1 of 1 was not read: it unpacks to over 8 MiB of instructions.]"
    );
    let twice = stream("/Filter[/FlateDecode/FlateDecode]", packed_spaces(1));
    assert_eq!(cause(one_page(&[twice])), "it holds data that is packed several times over.");
}

#[test]
fn a_page_that_asks_too_much_gets_a_note() {
    let image = "/Subtype/Image/Width 50000/Height 50000/BitsPerComponent 8/ColorSpace/DeviceRGB";
    let jpeg = "/Subtype/Image/Width 6000/Height 6000/Filter/DCTDecode";
    let progressive = stream(jpeg, file("cmyk-progressive.jpg").bytes());
    let cases = [
        (vec![stream("", "/X Do"), progressive], "over 160 MiB of images"),
        (vec![stream("", "/X Do"), stream(image, "x")], "over 160 MiB of images"),
        (
            vec![stream("", "/X Do"), stream("/Subtype/Form/BBox[0 0 9 9]", "/X Do /X Do")],
            "levels of nesting",
        ),
        (vec![stream("", "q ".repeat(20_000))], "nested graphics states"),
        (vec![stream("", "[0.00001] 0 d 0 0 m 600 60 l S")], "length of lines"),
    ];
    for (objects, expected) in cases {
        let text = read(one_page(&objects));
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for opening in ["[", "<</A"] {
        let nested = opening.repeat(100_000);
        let objects = [stream("", &nested), format!("<</A {nested}>>").into()];
        assert!(read(one_page(&objects)).starts_with("[Page 1 of 1]"));
    }
}

#[test]
fn damage_never_crashes() {
    survives_damage(&view_with("pdf.max_pages", 1), &file("minutes.pdf"), 8);
}
