//! POT files.

use super::built_in;
use super::po::placeholders;
use super::text::Form;
use super::translate::each_text;
use crate::access::Scene;
use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions, parse_po, stringify_po};
use selfknow_common::rules::MAX_SUMMARY;

/// As `xgettext` leaves them for `msginit` to fill in, but with no date, so that the bytes hold.
const HEADERS: [(&str, &str); 9] = [
    ("Project-Id-Version", "PACKAGE VERSION"),
    ("PO-Revision-Date", "YEAR-MO-DA HO:MI+ZONE"),
    ("Last-Translator", ""),
    ("Language-Team", ""),
    ("Language", ""),
    ("MIME-Version", "1.0"),
    ("Content-Type", "text/plain; charset=UTF-8"),
    ("Content-Transfer-Encoding", "8bit"),
    ("Plural-Forms", "nplurals=INTEGER; plural=EXPRESSION;"),
];

pub(super) fn of_bot(scene: &Scene, with_names: bool) -> String {
    let mut items = Vec::new();
    each_text(scene, &mut |text| {
        let is_wanted = !text.is_foreign && (with_names || !text.is_name());
        let advice = match text.form {
            Form::MenuLine => Some(format!("At most {MAX_SUMMARY} characters.")),
            Form::Keywords => {
                Some("Words that people search for, with commas between them.".into())
            }
            Form::Name => Some("Optional. One word in lower case, which people type.".into()),
            Form::MenuTitle => Some("Optional.".into()),
            Form::Line | Form::Paragraphs => None,
        };
        items.extend((is_wanted && !built_in::has(&text.context, text.source)).then(|| PoItem {
            msgctxt: Some(text.context.clone()).filter(|context| !context.is_empty()),
            msgid: text.source.to_owned(),
            extracted_comments: advice.into_iter().collect(),
            ..PoItem::new(2)
        }));
        None
    });
    write(items)
}

pub(super) fn built_in() -> String {
    write(parse_po(built_in::FILES[0].1).unwrap_or_default().items)
}

fn write(mut items: Vec<PoItem>) -> String {
    for item in &mut items {
        item.msgstr = MsgStr::None;
        // With this flag, translators' tools guard the placeholders. They refuse a stray brace.
        let text = item.msgid_plural.as_ref().unwrap_or(&item.msgid);
        let names = placeholders(text);
        let rest =
            names.iter().fold(text.clone(), |rest, it| rest.replace(&format!("{{{it}}}"), ""));
        let is_format = !names.is_empty() && !rest.contains(['{', '}']);
        item.flags = is_format.then(|| "python-brace-format".to_owned()).into_iter().collect();
    }
    let headers = HEADERS.map(|(key, value)| Header { key: key.into(), value: value.into() });
    let file = PoFile { headers: headers.into(), items, ..PoFile::default() };
    stringify_po(&file, &SerializeOptions::default())
}
