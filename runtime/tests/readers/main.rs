//! The built-in attachment kinds, on files from real programs (see `files/make.sh`) and on broken ones.
#![cfg(all(feature = "image", feature = "pdf", feature = "text", feature = "video"))]

mod images;
mod kinds;
#[cfg(feature = "office")]
mod office;
#[cfg(feature = "office")]
mod office_structure;
mod pdf_layout;
mod pdfs;
mod texts;
mod videos;

use selfknow::{Attachment, Bot, Caller, Part, Settings, View};

fn view() -> View {
    view_of(Settings::new())
}

fn view_with(limit: &str, value: impl Into<serde_json::Value>) -> View {
    view_of(Settings::new().with(&format!("attachments.{limit}"), value))
}

fn view_of(settings: Settings) -> View {
    let builder = Bot::builder().open_images().open_pdfs().open_text().open_videos();
    #[cfg(feature = "office")]
    let builder = builder.open_office_files();
    builder.settings(settings).build().unwrap().view(&Caller::in_dm("ada"))
}

fn file(name: &str) -> Attachment {
    let path = format!("{}/tests/readers/files/{name}", env!("CARGO_MANIFEST_DIR"));
    Attachment::new(name, std::fs::read(path).unwrap())
}

fn open(view: &View, file: Attachment) -> Vec<Part> {
    pollster::block_on(view.open(file))
}

fn printed(parts: &[Part]) -> String {
    parts.iter().map(Part::to_string).collect::<Vec<_>>().join("\n")
}

/// Why the file was not opened.
#[track_caller]
fn cause(file: Attachment) -> String {
    let note = printed(&open(&view(), file));
    note.split_once(" was not opened: ").unwrap().1.strip_suffix(']').unwrap().to_owned()
}

fn pictures(parts: &[Part]) -> Vec<image::RgbImage> {
    let decoded = parts.iter().filter_map(|part| match part {
        Part::Image { mime, bytes, .. } => {
            let format = image::ImageFormat::from_mime_type(mime).unwrap();
            Some(image::load_from_memory_with_format(bytes, format).unwrap().to_rgb8())
        }
        _ => None,
    });
    decoded.collect()
}

fn colour(picture: &image::RgbImage, x: u32, y: u32) -> &'static str {
    match picture.get_pixel(x, y).0.map(|channel| channel > 127) {
        [true, false, false] => "red",
        [false, true, false] => "green",
        [false, false, true] => "blue",
        [true, true, true] => "white",
        [false, false, false] => "black",
        _ => "mixed",
    }
}

/// Opens copies with a few bytes changed at random. Each may be refused, but none may crash.
fn survives_damage(view: &View, file: &Attachment, rounds: u64) {
    for seed in 0..rounds {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), file.bytes().to_vec());
        for _ in 0..random.usize(1..8) {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        let first = open(view, file.clone().with_bytes(bytes)).remove(0).to_string();
        assert!(!first.contains("crashed"), "{file:?}, seed {seed}");
    }
}
