//! Arbitrary text for the parsers of commands, arguments, topics and settings.

use crate::{assert_says, builder, outcome, view};
use selfknow::{Attachment, Bot, Entry, ErrorKind, Settings, User};

#[derive(serde::Deserialize, schemars::JsonSchema)]
enum Tree {
    Leaf(f32),
    Fork(Vec<Tree>),
}

impl Tree {
    fn sum(&self) -> f32 {
        match self {
            Self::Leaf(weight) => *weight,
            Self::Fork(branches) => branches.iter().map(Self::sum).sum(),
        }
    }
}

/// Weigh a tree.
#[selfknow::tool]
fn weigh(
    /// What to put on the scales.
    tree: Tree,
) -> String {
    tree.sum().to_string()
}

/// Send a note.
#[selfknow::command(tool, name = "note send")]
fn send(
    /// Its words.
    text: &str,
    /// How many times.
    #[range(1, 9)]
    n: Option<u8>,
    /// Who gets it.
    to: Option<User>,
) -> String {
    assert!(n.is_none_or(|n| (1..=9).contains(&n)));
    format!("{text} {to:?}")
}

const PIECES: &[&str] = &[
    " ",
    " ",
    "\n",
    "\r\n",
    "\t",
    "\0",
    "\u{a0}",
    "\u{feff}",
    "\u{202e}",
    "\"",
    "\"",
    "'",
    "“",
    "”",
    "«",
    "「",
    "」",
    "\\",
    ":",
    "：",
    ",",
    "{",
    "}",
    "[",
    "]",
    "<@",
    ">",
    "/",
    "`",
    "```",
    "#",
    "-",
    ".",
    "0",
    "7",
    "1e999",
    "99999999999999999999",
    "null",
    "true",
    "İ",
    "ß",
    "e\u{301}",
    "播放",
    "🎵",
    "text",
    "text:",
    "n:",
    "to:",
    "\"text\":",
    "\"n\":",
    "\"tree\":",
    "{\"Fork\":[",
    "{\"Leaf\":",
    "note",
    "send",
    "{n}",
];

fn texts() -> impl Iterator<Item = String> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..3000)
        .map(move |_| (0..rng.usize(..12)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect())
}

#[test]
fn dispatch_answers_any_text() {
    let view = view(builder(selfknow::module!()));
    let mut replies = 0;
    for text in texts() {
        let results = pollster::block_on(async {
            [
                view.run(&text).await,
                view.run(&format!("/note {text}")).await,
                view.run(&format!("/note send {text}")).await,
                view.run(&format!("/help {text}")).await,
                view.call(&text, &text).await,
                view.call("note_send", &format!("{{\"text\":\"a\",\"n\":{text}}}")).await,
                view.call("weigh", &format!("{{\"tree\":{text}}}")).await,
            ]
        });
        for result in results {
            match result {
                Ok(_) => replies += 1,
                Err(error) => assert_ne!(error.kind(), ErrorKind::Panicked, "{text:?}"),
            }
        }
        let note = pollster::block_on(view.open(Attachment::new(&*text, "x").with_mime(&text)));
        assert_eq!(note[0].to_string().lines().count(), 1, "{text:?}");
    }
    assert!(replies > 3000);
}

#[test]
fn any_name_description_or_key_is_taken_or_reported() {
    let mut built = 0;
    for text in texts().take(600) {
        for builder in [
            Bot::builder().entry(Entry::command(&*text, "Do a thing.")),
            Bot::builder().entry(Entry::tool("a_tool", &text)),
            Bot::builder().entry(Entry::attachment("kind", &text).with_extensions(["a"])),
            Bot::builder().settings(Settings::new().with(&format!("attachments.{text}"), &*text)),
        ] {
            match builder.build() {
                Ok(bot) => {
                    built += 1;
                    serde_json::from_str::<serde_json::Value>(&bot.manifest()).unwrap();
                    let about = bot.view(&crate::member()).about();
                    assert_eq!(about.lines().filter(|line| line.starts_with('#')).count(), 1);
                }
                Err(problems) => assert!(problems.iter().all(|problem| problem.file().is_some())),
            }
        }
    }
    assert!(built > 600);
}

#[test]
fn input_past_the_limits_is_refused() {
    let view = view(builder(selfknow::module!()));
    let tree = |depth| {
        let (open, close) = ("{\"Fork\":[".repeat(depth), "]}".repeat(depth));
        format!("{{\"tree\":{open}{{\"Leaf\":2}}{close}}}")
    };
    assert_eq!(outcome(view.call("weigh", &tree(15))), "2");
    assert_says(outcome(view.call("weigh", &tree(16))), &["Invalid", "32 levels"]);
    assert_says(outcome(view.call("weigh", &tree(100_000))), &["Invalid"]);
    assert_says(outcome(view.call("weigh", &" ".repeat(5 << 20))), &["4 MiB"]);
    assert_says(outcome(view.run(&format!("/note send {}", "“a ".repeat(20_000)))), &["64 KiB"]);
    assert!(outcome(view.run(&format!("/{}", "a".repeat(5 << 20)))).len() < 300);
}
