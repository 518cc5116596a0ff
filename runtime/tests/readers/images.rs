use crate::{cause, colour, file, open, pictures, printed, survives_damage, view, view_with};
use image::{ImageFormat, Rgba, RgbaImage};
use selfknow::{Attachment, Part};

const HALVES: [&str; 8] = [
    "halves.png",
    "halves.jpg",
    "halves.gif",
    "halves.webp",
    "halves.bmp",
    "halves.tif",
    "palette.tif",
    "cmyk-progressive.jpg",
];

fn png(picture: &RgbaImage) -> Attachment {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    Attachment::new("made.png", bytes.into_inner())
}

fn patched(name: &str, marker: &[u8], offset: usize, with: &[u8]) -> Attachment {
    let mut bytes = file(name).bytes().to_vec();
    let at = memchr::memmem::find(&bytes, marker).unwrap() + offset;
    bytes[at..at + with.len()].copy_from_slice(with);
    Attachment::new(name, bytes)
}

#[test]
fn max_dimension_changes_the_words_and_the_size() {
    for (max, size) in [(100, (100, 50)), (1000, (600, 300))] {
        let view = view_with("image.max_dimension", max);
        assert!(view.guide("").contains(&format!("at most {max} pixels")));
        for name in HALVES {
            let picture = &pictures(&open(&view, file(name)))[0];
            assert_eq!(picture.dimensions(), size, "{name}");
            assert_eq!([colour(picture, 5, 5), colour(picture, size.0 - 5, 5)], ["red", "blue"]);
        }
    }
}

#[test]
fn exif_rotation_is_applied_and_the_metadata_dropped() {
    let parts = open(&view_with("image.max_dimension", 100), file("upright.jpg"));
    let picture = &pictures(&parts)[0];
    assert_eq!(picture.dimensions(), (50, 100));
    assert_eq!([colour(picture, 25, 5), colour(picture, 25, 95)], ["red", "blue"]);
    let Part::Image { bytes, .. } = &parts[1] else { panic!("{parts:?}") };
    assert_eq!(memchr::memmem::find(bytes, b"Exif"), None);
}

#[test]
fn an_animation_gives_its_first_frame() {
    assert_eq!(colour(&pictures(&open(&view(), file("animated.gif")))[0], 5, 5), "red");
}

#[test]
fn transparency_gets_a_backdrop_that_keeps_the_picture_visible() {
    assert_eq!(colour(&pictures(&open(&view(), file("clear.png")))[0], 5, 5), "white");
    let white_dot = RgbaImage::from_fn(2, 1, |x, _| Rgba([255, 255, 255, [255, 0][x as usize]]));
    let picture = &pictures(&open(&view(), png(&white_dot)))[0];
    assert_eq!([colour(picture, 0, 0), colour(picture, 1, 0)], ["white", "black"]);
}

#[test]
fn a_thin_image_keeps_a_pixel() {
    let parts = open(&view_with("image.max_dimension", 10), png(&RgbaImage::new(5000, 1)));
    assert_eq!(pictures(&parts)[0].dimensions(), (10, 1));
}

#[test]
fn pale_and_dark_marks_on_one_clear_ground_are_both_visible() {
    let marks = [[255, 255, 255, 255], [0; 4], [0, 0, 0, 255], [0; 4]];
    let parts = open(&view(), png(&RgbaImage::from_fn(4, 1, |x, _| Rgba(marks[x as usize]))));
    assert_eq!(
        pictures(&parts)[0].pixels().map(|it| it[0]).collect::<Vec<_>>(),
        [255, 128, 0, 128]
    );
}

#[test]
fn a_long_image_is_cut_into_as_many_pieces_as_the_bot_says() {
    let shade = |_, y| Rgba(if y < 600 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    let long = png(&RgbaImage::from_fn(100, 1200, shade));
    for (max, count, width) in [(20, 8, 100), (4, 4, 52), (1, 1, 14)] {
        let settings = selfknow::Settings::new()
            .with("attachments.image.max_dimension", 160)
            .with("attachments.image.max_tiles", max);
        let view = crate::view_of(settings);
        assert!(view.guide("").contains(&format!("up to {max} pieces")));
        let pieces = pictures(&open(&view, long.clone()));
        assert_eq!((pieces.len(), pieces[0].width()), (count, width));
        let last = &pieces[count - 1];
        assert_eq!([colour(&pieces[0], 0, 0), colour(last, 0, last.height() - 1)], ["red", "blue"]);
    }
}

#[test]
fn the_further_pages_of_a_fax_are_not_left_out_in_silence() {
    assert!(printed(&open(&view(), file("fax.tif"))).contains("more pages, which are not shown"));
    assert!(!printed(&open(&view(), file("halves.tif"))).contains("more pages"));
}

#[test]
fn a_phones_own_format_gets_advice_under_any_name() {
    let heic = b"\0\0\0\x18ftypheic\0\0\0\0mif1heic\0\0\0\0";
    for name in ["IMG_1.HEIC", "a.avif", "IMG_1.jpg"] {
        let cause = cause(Attachment::new(name, *heic));
        assert!(cause.ends_with("send it as JPEG or PNG, or send a screenshot of it."), "{cause}");
    }
}

#[test]
fn the_content_decides_the_format() {
    let file = Attachment::new("a.png", file("halves.webp").bytes()).with_mime("image/png");
    assert_eq!(pictures(&open(&view(), file))[0].dimensions(), (600, 300));
}

#[test]
fn a_truncated_image_is_refused() {
    for name in HALVES {
        let whole = file(name);
        for tenths in [5, 8] {
            let start = &whole.bytes()[..whole.bytes().len() * tenths / 10];
            let cause = cause(Attachment::new(name, start));
            assert_eq!(cause, "the image is damaged or cut short.", "{name}, {tenths}");
        }
    }
}

#[test]
fn a_huge_size_is_refused_from_the_header() {
    let side = 16_000_u16;
    let big = [side.to_be_bytes(), side.to_be_bytes()].concat();
    let little = [side.to_le_bytes(), side.to_le_bytes()].concat();
    let files = [
        patched("halves.jpg", b"\xFF\xC0", 5, &big),
        patched("halves.gif", b"GIF", 6, &little),
        patched("halves.webp", b"\x9D\x01\x2A", 3, &little),
        file("huge.png"),
    ];
    for file in files {
        assert!(cause(file).starts_with("at 16000x16000 pixels the image is too large"));
    }
}

#[test]
fn a_decoders_own_copies_count_towards_the_limit() {
    let progressive = patched("cmyk-progressive.jpg", b"\xFF\xC2", 5, &[0x18, 0, 0x18, 0]);
    let webp = patched("halves.webp", b"\x9D\x01\x2A", 3, &[0, 0x18, 0, 0x18]);
    for file in [progressive, webp] {
        assert!(cause(file).starts_with("at 6144x6144 pixels the image is too large"));
    }
}

#[test]
fn a_frame_larger_than_its_canvas_is_refused() {
    let huge = [0xFF, 0x3F, 0xFF, 0x3F];
    let gif = patched("halves.gif", b",\0\0\0\0", 5, &huge);
    assert!(cause(gif).contains("too large"));

    let frame = patched("halves.webp", b"\x9D\x01\x2A", 3, &huge);
    let body = [b"WEBPVP8X\x0A\0\0\0".as_slice(), &[0; 10], &frame.bytes()[12..]].concat();
    let webp = [b"RIFF".as_slice(), &(body.len() as u32).to_le_bytes(), &body].concat();
    assert!(cause(Attachment::new("a.webp", webp)).contains("damaged"));
}

#[test]
fn damage_never_crashes() {
    let view = view_with("image.max_dimension", 20);
    for name in
        ["animated.gif", "clear.png", "halves.webp", "halves.bmp", "palette.tif", "upright.jpg"]
    {
        survives_damage(&view, &file(name), 10);
    }
}
