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

struct Part<const N: u8>(u8);

/// Take more references than an adapter's type can name.
#[command(tool)]
#[expect(clippy::too_many_arguments)]
async fn sum(
    a: &Part<1>,
    b: &Part<2>,
    /// A number.
    #[default(16)]
    n: u8,
    c: &Part<3>,
    _: &Caller,
    missing: Option<&Part<9>>,
    /// Its unit.
    unit: Option<&str>,
    d: &Part<4>,
) -> String {
    format!("{}{}", a.0 + b.0 + c.0 + d.0 + n + missing.map_or(0, |it| it.0), unit.unwrap_or("!"))
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Place {
    /// How far to the right.
    x: u8,
}

const MOST: u8 = 9;

/// Flatten a struct between parameters.
#[tool]
fn mark(
    /// A word.
    before: &str,
    #[flatten] place: Place,
    /// Some numbers.
    #[length(1, MOST)]
    after: Vec<u8>,
    /// One more.
    #[range(1, MOST)]
    #[default(MOST)]
    last: u8,
) -> String {
    format!("{before} {} {after:?} {last}", place.x)
}

mod other_types {
    type String = Box<str>;

    /// Take a type that only looks like the standard one.
    #[selfknow::tool]
    fn boxed(
        /// Some words.
        text: String,
    ) -> std::string::String {
        text.into()
    }
}

fn builder() -> selfknow::Builder {
    let builder = Bot::builder().include(selfknow::module!()).state(Counter);
    builder.state(Part::<1>(1)).state(Part::<2>(2)).state(Part::<3>(4))
}

fn view() -> View {
    builder().state(Part::<4>(8)).build().unwrap().view(&Caller::in_dm("1"))
}

#[test]
fn the_last_of_many_references_is_needed_like_the_first() {
    let problems = builder().build().unwrap_err().to_string();
    assert!(problems.contains("command `sum` takes `&Part<4>`"), "{problems}");
    let bot = builder().per_call::<Part<4>>().build().unwrap();
    let error = pollster::block_on(bot.view(&Caller::in_dm("1")).run("/sum")).unwrap_err();
    assert!(error.to_string().contains("it needs a `Part<4>`"), "{error}");
}

/// What rustc checks for each handler, besides the few lines of the macro `item!`.
#[test]
fn the_expansion_is_that_of_the_snapshot() {
    mod spy {
        pub mod __private {
            macro_rules! item {
                ($($tokens:tt)*) => { const EXPANSION: &str = stringify!($($tokens)*); };
            }
            pub(crate) use item;
        }
    }

    /// Play a song.
    #[command(crate = spy, tool, guild_only)]
    #[expect(dead_code)]
    async fn play(
        _: &Counter,
        /// What to play.
        _query: String,
        /// For whom.
        _listener: selfknow::User,
        /// How loud.
        #[range(1, 100)]
        #[default(50)]
        _volume: u8,
    ) {
    }

    // The packed text has this file's name and the line after the handler's name.
    let (start, rest) = EXPANSION.split_once("playf").unwrap();
    let expansion = format!("{start}play..{}", &rest[rest.find("d13:").unwrap()..]);
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(bare(&expansion), bare(include_str!("expansion.snap")), "\n{expansion}");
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
        ("/sum", "31!"),
    ] {
        assert_eq!(pollster::block_on(view.run(typed)).unwrap().text(), expected);
    }
    for (tool, arguments, expected) in [
        ("move", r#"{"title": "a", "type": 2, "description": true}"#, "a! 2 Some(true) None"),
        ("alias", "{}", "None"),
        ("sum", r#"{"n": 0, "unit": "kg"}"#, "15kg"),
        ("mark", r#"{"before": "a", "x": 1, "after": [2]}"#, "a 1 [2] 9"),
        ("boxed", r#"{"text": "a"}"#, "a"),
    ] {
        assert_eq!(pollster::block_on(view.call(tool, arguments)).unwrap().text(), expected);
    }
}

/// Say who is asking, if that is known.
#[command]
fn whose(view: Option<&View>, caller: Option<&Caller>) -> String {
    format!("{:?} {:?}", view.map(|it| it.caller().id()), caller.map(Caller::id))
}

#[test]
fn an_optional_reference_gets_what_a_plain_one_would() {
    let reply = pollster::block_on(view().run("/whose")).unwrap();
    assert_eq!(reply.text(), r#"Some("1") Some("1")"#);
}
