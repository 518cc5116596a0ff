//! The sentences that come translated are the ones that the code says.

use ferrocat_po::parse_po;
use selfknow::{Bot, Permissions, Restriction, Translations};
use std::collections::BTreeSet;
use std::path::Path;

fn sources(path: &Path) -> String {
    match std::fs::read_dir(path) {
        Ok(files) => files.map(|file| sources(&file.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => {
            std::fs::read_to_string(path).unwrap()
        }
        Err(_) => String::new(),
    }
}

fn texts(file: &str, context: &str) -> BTreeSet<String> {
    let items = parse_po(file).unwrap().items.into_iter();
    items.filter(|it| it.msgctxt.as_deref() == Some(context)).map(|it| it.msgid).collect()
}

#[test]
fn the_template_has_each_sentence_of_the_code_and_no_other() {
    let (code, template) = (sources(Path::new("src")), Translations::built_in_template());
    let calls =
        regex_lite::Regex::new(r#"\b(?:say|say_n|voiced)!\(\s*[^",]*,\s*("(?:[^"\\]|\\.)*")"#)
            .unwrap();
    let said = calls.captures_iter(&code).map(|it| serde_json::from_str(&it[1]).unwrap());
    let (said, known): (BTreeSet<String>, _) = (said.collect(), texts(&template, "selfknow"));
    assert!(said.len() > 100);
    assert_eq!(Vec::from_iter(said.difference(&known)), [""; 0]);
    // The adapters and the search look theirs up by other means.
    let code = code.split("\\\n").map(str::trim_start).collect::<String>();
    let others = known.difference(&said).cloned().chain(texts(&template, "search"));
    assert_eq!(Vec::from_iter(others.filter(|it| !code.contains(&format!("{it:?}")))), [""; 0]);

    let named =
        (0..64).map(|bit| Restriction::requires(Permissions::from_bits(1 << bit)).to_string());
    let named = named.map(|it| it.replace("needs the ", "").replace(" permission", ""));
    assert_eq!(
        BTreeSet::from_iter(named.filter(|it| !it.starts_with("bit "))),
        texts(&template, "permission")
    );
}

#[test]
fn each_language_is_whole_and_sound_for_all_that_comes_with_a_bot() {
    let builder = Bot::builder();
    #[cfg(all(feature = "image", feature = "pdf", feature = "text", feature = "video"))]
    let builder = builder.open_images().open_pdfs().open_text().open_videos();
    #[cfg(feature = "office")]
    let builder = builder.open_office_files();
    let bot = builder
        .translations(Translations::load("src/extensions/translations/po").unwrap())
        .build()
        .unwrap();
    bot.check().unwrap();
    assert_eq!(parse_po(&bot.translation_template()).unwrap().items, []);
}
