//! Commands that people type.

use crate::{assert_omits, assert_says, builder, outcome, view};
use selfknow::{Attachment, Channel, Choice, Role, User, command};

/// Play a song.
#[command(aliases("p"))]
async fn play(
    /// A link, or words to search for.
    query: String,
    /// Put it at the front.
    #[default(false)]
    next: bool,
) -> String {
    format!("{query}|{next}")
}

/// Save a fact.
#[command(name = "memory save")]
fn save(
    /// What to file it under.
    #[length(2, 12)]
    key: &str,
    /// The fact itself.
    fact: &str,
) -> String {
    format!("{key}|{fact}")
}

#[derive(Choice, Debug)]
enum Shape {
    Square,
    #[choice(name = "round")]
    Circle,
    RightTriangle,
    #[choice(name = "right square")]
    Rectangle,
}

/// Draw a figure.
#[command]
fn draw(
    /// Its outline.
    shape: Shape,
    /// How wide it is.
    #[range(1, 500)]
    #[default(10)]
    width: u32,
    /// How far it is turned.
    angle: Option<f64>,
) -> String {
    format!("{shape:?}|{width}|{angle:?}")
}

/// Let someone into a channel.
#[command]
fn admit(
    /// Who is let in.
    user: User,
    /// Where they may go.
    channel: Channel,
    /// What they become.
    role: Option<Role>,
) -> String {
    format!("{}|{}|{:?}", user.id(), channel.id(), role.as_ref().map(Role::id))
}

/// Store a file.
#[command]
fn upload(
    /// What to store.
    file: Attachment,
    /// A few words about it.
    caption: Option<&str>,
) -> String {
    format!("{}|{caption:?}", file.name())
}

/// Wipe the logs.
#[command(owner_only)]
fn purge() {}

fn run(text: &str) -> String {
    outcome(view(builder(selfknow::module!())).run(text))
}

#[test]
fn arguments_go_by_position_or_by_name() {
    for (typed, expected) in [
        ("/play blue train", "blue train|false"),
        ("  /PLAY   blue train ", "blue train|false"),
        ("/p blue train next:true", "blue train|true"),
        ("/play next:yes blue train", "blue train|true"),
        ("/play query:blue train Next:TRUE", "blue train|true"),
        ("/play query: blue train next: true", "blue train|true"),
        ("/play \"blue train\" true", "blue train|true"),
        ("/play “blue train” true", "blue train|true"),
        ("/play ‘don’t stop’ true", "don’t stop|true"),
        ("/play don't stop", "don't stop|false"),
        ("/play https://example.com/a?b=c", "https://example.com/a?b=c|false"),
        ("/play 007", "007|false"),
        ("/play \"next:true\"", "next:true|false"),
        ("/Memory  Save tea green,\n  no \"sugar\"", "tea|green,\n  no \"sugar\""),
        ("/memory save «my tea» green", "my tea|green"),
        ("/play blue train next: true", "blue train next: true|false"),
        ("/play what comes next: no idea", "what comes next: no idea|false"),
        ("/play what comes next:", "what comes next:|false"),
        ("/play query: what comes next: no idea", "what comes next: no idea|false"),
        ("/memory save cats fun fact: they purr", "cats|fun fact: they purr"),
        ("/memory save door the key: lost", "door|the key: lost"),
        ("/memory save cats fact: they purr", "cats|they purr"),
        ("/memory save they purr key:cats", "cats|they purr"),
        ("/draw Right Square 3", "Rectangle|3|None"),
        ("/draw ROUND", "Circle|10|None"),
        ("/draw right_triangle angle:-1.5", "RightTriangle|10|Some(-1.5)"),
        ("/draw square 500 90", "Square|500|Some(90.0)"),
        ("/admit <@!12> <#34> <@&56>", "12|34|Some(\"56\")"),
        ("/admit @ada #general", "ada|general|None"),
    ] {
        assert_eq!(run(typed), expected, "{typed}");
    }
}

#[test]
fn a_bad_argument_names_the_field_and_what_was_expected() {
    for (typed, phrases) in [
        ("/play", &["`query` is missing", "Usage: `/play <query> [next]`"][..]),
        ("/play x next:maybe", &["`next`", "true or false", "maybe"]),
        ("/draw oval", &["`shape`", "square", "round", "oval"]),
        ("/draw square 501", &["`width`", "1 to 500"]),
        ("/draw square 1.5", &["`width`", "whole number"]),
        ("/draw square 1 NaN", &["`angle`", "number"]),
        ("/draw square 1 2 3", &["one argument too many"]),
        ("/draw square 1 2 widht:3", &["did you mean `width`?"]),
        ("/draw square widht:3", &["did you mean `width`?"]),
        ("/draw square width:1 width:2", &["given twice"]),
        ("/memory save x y", &["`key`", "2 to 12"]),
        ("/memory save \"my tea green", &["never closed"]),
        ("/admit <#34> <#34>", &["`user`", "a user"]),
        ("/upload", &["`file` is missing"]),
    ] {
        assert_says(run(typed), &[&["Invalid: "], phrases].concat());
    }
}

#[test]
fn an_unknown_name_suggests_only_what_this_caller_may_use() {
    assert_says(run("/plya x"), &["Unknown: ", "did you mean `/play`?"]);
    assert_says(run("/memory svae a b"), &["did you mean `/memory save`?"]);
    assert_says(run("/memory"), &["needs a subcommand: `/memory save`"]);
    assert_omits(run("/purg"), &["/purge"]);
    assert_says(run("/purge"), &["Refused: ", "the bot's owner only"]);
}

/// Wait a while.
#[command]
fn wait(
    /// How long.
    #[range(1, 300)]
    _seconds: u8,
) -> Result<(), String> {
    Err(String::new())
}

#[test]
fn no_more_is_promised_than_the_type_holds() {
    assert_says(run("/help wait"), &["1 to 255"]);
    assert_says(run("/wait 280"), &["1 to 255"]);
}

#[test]
fn a_failure_with_no_words_is_still_told() {
    assert_eq!(run("/wait 1"), "Failed: That did not work.");
}

#[test]
fn conversation_is_not_a_command() {
    for text in ["", "play something", "/", "and/or"] {
        assert_says(run(text), &["NotACommand"]);
    }
}

#[test]
fn files_fill_file_parameters() {
    let view = view(builder(selfknow::module!()));
    let files = vec![Attachment::new("cat.png", "x")];
    assert_eq!(outcome(view.run_with("/upload my cat", files)), "cat.png|Some(\"my cat\")");
}

#[test]
fn help_is_the_guide() {
    let view = view(builder(selfknow::module!()));
    assert_eq!(run("/Help"), view.guide(""));
    assert_eq!(run("/help /Memory save"), view.guide("memory save"));
    assert_eq!(outcome(view.call("get_bot_guide", r#"{"topic": "draw"}"#)), view.guide("draw"));
}

#[test]
fn a_handler_stays_an_ordinary_function() {
    assert_eq!(save("a", "b"), "a|b");
    assert_eq!(pollster::block_on(play("a".into(), true)), "a|true");
}
