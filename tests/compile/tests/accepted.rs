//! Unusual ways of writing a handler, all of which must work.
#![deny(warnings)]

use selfknow::{Bot, Caller, View, command, tool};

/** Written in a block.
 *
 * With a column of stars.
 */
#[command]
fn block(
    /** Some words. */
    _text: String,
) {
}

#[doc = include_str!("described.md")]
#[command]
fn included() {}

#[doc = concat!("Joined from ", 2, " parts.")]
#[command]
fn joined() {}

const SUMMARY: &str = "Kept in a constant.";

#[doc = SUMMARY]
#[command]
fn constant(#[doc = SUMMARY] _text: String) {}

#[tool(description = SUMMARY)]
fn given() {}

/// Add a todo to your list.
#[command]
fn todo() {}

/// 播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌播放一首歌
#[command(name = "播放")]
fn hundred_characters() {}

type Maybe<T> = Option<T>;

/// Take awkward names.
#[command(tool)]
fn r#move(
    /// The heading.
    mut title: String,
    /// The sort.
    r#type: u8,
    /// The small print.
    description: std::option::Option<bool>,
    /// One more.
    aliased: Maybe<i32>,
) -> String {
    title.push('!');
    format!("{title} {type} {description:?} {aliased:?}")
}

/// Take an alias.
#[tool]
fn alias(
    /// Some numbers.
    numbers: Maybe<Vec<u8>>,
) -> String {
    format!("{numbers:?}")
}

/// Never compiled.
#[command]
#[cfg(any())]
fn below() -> Missing {}

/// Never compiled.
#[cfg(any())]
#[command]
fn above() -> Missing {}

struct Counter;

#[selfknow::handlers]
impl Counter {
    /// Never compiled.
    #[cfg(any())]
    #[command]
    fn method(&self) -> Missing {}

    /// Count from a number.
    #[tracing::instrument(skip(self))]
    #[command]
    async fn count(
        &self,
        /// Where to start.
        from: u8,
    ) -> String {
        from.to_string()
    }
}

/// Be traced from outside.
#[tracing::instrument]
#[command]
async fn outer(
    /// Some words.
    text: &str,
    /// A number.
    #[default(1)]
    n: u8,
) -> String {
    format!("{text} {n}")
}

/// Be traced from inside.
#[command]
#[tracing::instrument(err)]
async fn inner(
    /// Some words.
    text: &str,
) -> Result<String, std::fmt::Error> {
    Ok(text.to_owned())
}

macro_rules! echo {
    ($(#[$doc:meta])* $name:ident, $about:literal, $type:ty, $default:expr) => {
        $(#[$doc])*
        #[command(tool)]
        fn $name(#[doc = $about] #[default($default)] value: $type) -> String {
            value.to_string()
        }
    };
}

echo!(
    /// Repeat a number.
    number, "Any will do.", i64, -4
);
echo!(
    /// Repeat a word.
    word, "Any will do.", &str, "hi"
);

macro_rules! wide {
    ($($name:ident)*) => {
        /// Add up to 25 numbers.
        #[command]
        #[expect(clippy::too_many_arguments)]
        fn wide($(#[doc = "A number."] $name: Option<u32>),*) -> String {
            [$($name),*].into_iter().flatten().sum::<u32>().to_string()
        }
    };
}

wide!(a b c d e f g h i j k l m n o p q r s t u v w x y);

fn view() -> View {
    let bot = Bot::builder().include(selfknow::module!()).state(Counter).build().unwrap();
    bot.view(&Caller::in_dm("1"))
}

#[test]
fn every_form_of_description_is_read() {
    let guide = view().guide_data("");
    let description = |name: &str| {
        let mut listings = guide.commands.iter().chain(&guide.abilities);
        listings.find(|listing| listing.entry.name() == name).map(|found| found.entry.description())
    };
    for (name, expected) in [
        ("block", "Written in a block.\n\nWith a column of stars."),
        ("included", "Read from a file.\n\nWith some detail."),
        ("joined", "Joined from 2 parts."),
        ("constant", SUMMARY),
        ("given", SUMMARY),
        ("todo", "Add a todo to your list."),
        ("number", "Repeat a number."),
    ] {
        assert_eq!(description(name).unwrap(), expected);
    }
    assert_eq!(description("播放").unwrap().chars().count(), 100);
    assert_eq!(["above", "below", "method"].map(description), [None, None, None]);
}

#[test]
fn every_form_of_handler_runs() {
    let view = view();
    for (typed, expected) in [
        ("/move title:a type:2 aliased:3", "a! 2 None Some(3)"),
        ("/count 3", "3"),
        ("/outer a", "a 1"),
        ("/inner a", "a"),
        ("/number", "-4"),
        ("/word", "hi"),
        ("/wide 1 2 y:30", "33"),
    ] {
        assert_eq!(pollster::block_on(view.run(typed)).unwrap().text(), expected);
    }
    for (tool, arguments, expected) in [
        ("move", r#"{"title": "a", "type": 2, "description": true}"#, "a! 2 Some(true) None"),
        ("alias", "{}", "None"),
    ] {
        assert_eq!(pollster::block_on(view.call(tool, arguments)).unwrap().text(), expected);
    }
}
