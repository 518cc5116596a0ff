//! Typed text arrives as it was typed, unless it plainly holds more than one argument.

use crate::{assert_says, builder, outcome, view};
use selfknow::{
    Attachment, Bot, Channel, Choice, Entry, Param, ParamKind, Restriction, Role, User, View,
    command,
};

/// Run some code.
#[command]
fn eval(
    /// What to run.
    code: String,
    /// Seconds to allow.
    timeout: Option<u32>,
    /// Show nothing but errors.
    quiet: Option<bool>,
) -> String {
    format!("{code}|{timeout:?}|{quiet:?}")
}

/// Say it back.
#[command]
fn echo(
    /// What to say.
    text: &str,
) -> &str {
    text
}

/// Keep a saying.
#[command(tool)]
fn save(
    /// The saying.
    #[rest]
    content: String,
    /// What to file it under.
    #[default("general")]
    category: String,
    /// How good it is.
    stars: Option<u8>,
) -> String {
    format!("{content}|{category}|{stars:?}")
}

/// Show or set a tag.
#[command]
fn tag(
    /// What it is called.
    name: String,
    /// What it says.
    text: Option<String>,
) -> String {
    format!("{name}|{text:?}")
}

#[derive(Choice, Debug)]
enum Shelf {
    Books,
    Films,
}

/// Look something up.
#[command]
fn search(
    /// Where to look.
    kind: Option<Shelf>,
    /// How many to show.
    #[range(1, 10)]
    limit: Option<u8>,
    /// What to look for.
    query: Option<String>,
) -> String {
    format!("{kind:?}|{limit:?}|{query:?}")
}

/// Move a member.
#[command(name = "letʼs-go")]
fn go(
    /// Who goes.
    user: User,
    /// What they become.
    role: Option<Role>,
    /// Where they go.
    channel: Option<Channel>,
) -> String {
    format!(
        "{}|{:?}|{:?}",
        user.id(),
        role.as_ref().map(Role::id),
        channel.as_ref().map(Channel::id)
    )
}

/// Remove a member.
#[command]
fn ban(
    /// Who goes.
    user: User,
    /// For how long.
    days: Option<u8>,
    /// Why.
    reason: Option<String>,
) -> String {
    format!("{}|{days:?}|{}", user.id(), reason.unwrap_or_default())
}

/// Ask everyone.
#[command]
fn poll(
    /// What to ask.
    question: String,
    /// One answer.
    a: String,
    /// Another.
    b: String,
) -> String {
    [question, a, b].join("|")
}

fn bot() -> View {
    view(builder(selfknow::module!()))
}

#[track_caller]
fn assert_runs(cases: &[(&str, &str)]) {
    let view = bot();
    for (typed, expected) in cases {
        assert_eq!(outcome(view.run(typed)), *expected, "{typed}");
    }
}

#[test]
fn rest_says_which_text_takes_the_prose() {
    assert_runs(&[
        ("/save be kind to all", "be kind to all|general|None"),
        ("/save be kind category:life stars:5", "be kind|life|Some(5)"),
        ("/save category:\"good life\" be kind", "be kind|good life|None"),
        ("/save \"be kind\" life 5", "be kind|life|Some(5)"),
        ("/save \"Be kind\" is what she said", "\"Be kind\" is what she said|general|None"),
        (
            "/save give stars:5 by category:name only",
            "give stars:5 by category:name only|general|None",
        ),
        ("/tag hello there you are", "hello|Some(\"there you are\")"),
        ("/tag my tag text:hello", "my tag|Some(\"hello\")"),
    ]);
    assert_says(bot().guide("/save"), &["`content` (text, the rest of the line)"]);

    let param = |name, kind| Param::new(name, kind, "Anything at all.").rest();
    let twice = Entry::command("a", "Do a thing.")
        .with_param(param("b", ParamKind::Text))
        .with_param(param("c", ParamKind::Integer));
    assert_says(
        Bot::builder().entry(twice).build().unwrap_err(),
        &["`b` already takes", "only a command's text"],
    );
}

#[test]
fn an_optional_parameter_that_the_word_is_not_for_is_passed_over() {
    assert_runs(&[
        ("/search rust book", "None|None|Some(\"rust book\")"),
        ("/search films 3 old rust", "Some(Films)|Some(3)|Some(\"old rust\")"),
        ("/search 3 rust", "None|Some(3)|Some(\"rust\")"),
        ("/search https://example.com", "None|None|Some(\"https://example.com\")"),
        ("/let's-go @ada #hall", "ada|None|Some(\"hall\")"),
    ]);
    assert_says(outcome(bot().run("/search books 99 rust")), &["`limit`", "1 to 10"]);
    assert_says(outcome(bot().run("/search limt:3 rust")), &["did you mean `limit`?"]);
}

#[test]
fn what_only_looks_like_a_name_or_a_quotation_stays_text() {
    assert_runs(&[
        ("/eval ```js\nget({ timeout:5 })\n```", "```js\nget({ timeout:5 })\n```|None|None"),
        ("/eval```py\ngo()\n``` timeout:5", "```py\ngo()\n```|Some(5)|None"),
        ("/eval `a timeout:5` quiet:on", "`a timeout:5`|None|Some(true)"),
        ("/eval get({ timeout:5 })", "get({ timeout:5 })|None|None"),
        ("/eval a\n  timeout:5\nb", "a\n  timeout:5\nb|None|None"),
        ("/eval go timeout:5 now", "go timeout:5 now|None|None"),
        ("/eval quiet: the film", "quiet: the film|None|None"),
        ("/eval code::run()", "code::run()|None|None"),
        ("/eval 'tis the dogs' bowl", "'tis the dogs' bowl|None|None"),
        ("/eval 'a' is short", "'a' is short|None|None"),
        ("/eval 'a' 5", "a|Some(5)|None"),
        ("/echo \"a\",\"b\"", "\"a\",\"b\""),
        ("/echo \"say \"hi\"\"", "say \"hi\""),
        ("/echo 'twas the dogs'", "'twas the dogs'"),
        ("/eval server:\n  timeout: 30", "server:\n  timeout: 30|None|None"),
        ("/eval timeout: 30\nretries: 3", "timeout: 30\nretries: 3|None|None"),
        ("/eval Quiet: On the front", "Quiet: On the front|None|None"),
        ("/echo \"Stay hungry\" text: Jobs", "\"Stay hungry\" text: Jobs"),
        ("/echo the text:here", "the text:here"),
        ("/tag help use name:value pairs", "help|Some(\"use name:value pairs\")"),
    ]);
    assert_says(
        outcome(bot().run("/tag use name:value pairs")),
        &["Invalid: ", "unclear whether \"name:value\""],
    );
}

#[test]
fn names_count_in_any_order_and_as_discord_copies_them() {
    assert_runs(&[
        ("/ban <@42> spam days:7", "42|Some(7)|spam"),
        ("/ban reason: spam in general user: <@42> days: 3", "42|Some(3)|spam in general"),
        ("/ban user: <@42> reason: spam in general days: 7", "42|Some(7)|spam in general"),
        ("/ban too loud user:<@42>", "42|None|too loud"),
        ("/ban <@42> called user:<@43> names", "42|None|called user:<@43> names"),
        ("/search kind: books rust", "Some(Books)|None|Some(\"rust\")"),
        ("/tag text: hello there name: help", "help|Some(\"hello there\")"),
        (
            "/poll question:The best pet of all? a:big cat b:small dog",
            "The best pet of all?|big cat|small dog",
        ),
        ("/eval go\ntimeout:5", "go|Some(5)|None"),
    ]);
    assert_says(outcome(bot().run("/ban <@42> insulted user:<@43>")), &["Invalid: ", "unclear"]);
}

#[test]
fn the_longest_runs_of_marks_are_read() {
    for marks in ["`", "\\`", "` ``", "(", "\" ", "'a ", "a: ", "a:\n"] {
        let text = format!("so {}.", marks.repeat(60_000 / marks.len()));
        assert_eq!(outcome(bot().run(&format!("/echo {text}"))), text);
        assert!(selfknow::pages(&text, 2000).len() < 100);
    }
}

#[test]
fn any_prose_or_code_arrives_byte_for_byte() {
    let words = [
        "word",
        "don't",
        "'tis",
        "dogs'",
        "\"",
        "\"a",
        "b\"",
        "'",
        "“x”",
        "«",
        "」",
        "5",
        "true",
        "next:",
        "a:b",
        "：",
        "https://a.b/c?d=e:f",
        "timeout:",
        "code:",
        "text:",
        "(",
        ")",
        "{",
        "}",
        "[",
        "\\",
        "`",
        "``",
        "```",
        "<@1>",
        "語🎵",
        "\u{200b}",
    ];
    let code = ["timeout:5", "quiet: true", "code:x", "text:\"a", "\"", "'", "{", ")", "word"];
    let gaps = [" ", " ", " ", "", "  ", "\t", "\n", "\r\n", "\n\n    ", "\u{3000}"];
    let (view, rng) = (bot(), &mut fastrand::Rng::with_seed(13));
    let join = |rng: &mut fastrand::Rng, bits: &[&str], gaps: &[&str]| -> String {
        (0..rng.usize(1..12))
            .flat_map(|_| [*rng.choice(bits).unwrap(), *rng.choice(gaps).unwrap()])
            .collect()
    };
    for _ in 0..20_000 {
        let text = match rng.u8(..5) {
            0 => format!("```js\n{}\n```", join(rng, &code, &gaps)),
            1 => format!("see `{}` here", join(rng, &code, &[" ", "  "])),
            2 => format!("get({})", join(rng, &code[..6], &gaps)),
            // With a plain word at each end, it is neither a quotation nor a named argument.
            3 => format!("so {} ends", join(rng, &words, &gaps[..3])),
            _ => format!("{} it ends", join(rng, &[&words[..17], &words[20..]].concat(), &gaps)),
        };
        assert_eq!(outcome(view.run(&format!("/echo {text}"))), text);
        assert_eq!(outcome(view.run(&format!("/eval {text}"))), format!("{text}|None|None"));
    }
}

#[test]
fn other_keyboards_type_the_same_commands() {
    assert_runs(&[
        ("／ｅｖａｌ　ｘ　ｔｉｍｅｏｕｔ：５０　quiet：ＯＮ", "ｘ|Some(50)|Some(true)"),
        ("\u{200f}/eval x timeout:٥٠", "x|Some(50)|None"),
        ("/search ＢＯＯＫＳ ३", "Some(Books)|Some(3)|None"),
        ("/echo「こんにちは」", "こんにちは"),
        ("/let’s-go<@1> ＠crew", "1|Some(\"crew\")|None"),
    ]);
    assert_says(outcome(bot().run("？なに")), &["NotACommand"]);
}

#[test]
fn a_mention_of_another_sort_is_refused() {
    for (typed, sort) in [
        ("@&42", "role"),
        ("<@&42>", "role"),
        ("@everyone", "role"),
        ("#hall", "channel"),
        ("@a role:@!4", "user"),
    ] {
        assert_says(
            outcome(bot().run(&format!("/let's-go {typed}"))),
            &["Invalid: ", &format!("which is a {sort}")],
        );
    }
    assert_runs(&[("/let's-go @!42 @&7", "42|Some(\"7\")|None")]);
}

#[test]
fn the_arguments_of_a_command_with_no_handler_are_the_hosts_to_read() {
    let view = view(Bot::builder().entry(Entry::command("dice", "Throw a die.")));
    assert_says(outcome(view.run("/dice 5")), &["HandledElsewhere: "]);
}

#[test]
fn no_file_is_fetched_for_a_call_that_is_refused() {
    let store = |name, passes| {
        Entry::command(name, "Keep a file.")
            .with_param(Param::new("file", ParamKind::File, "What to keep."))
            .with_restriction(Restriction::async_check(
                move |_| std::future::ready(passes),
                "needs credit",
            ))
            .with_handler(async |_| "Kept.")
    };
    let view = view(Bot::builder().entries([store("open", true), store("shut", false)]));
    for (typed, expected, downloads) in
        [("/open", "Kept.", 1), ("/shut", "Refused: ", 0), ("/open extra", "Invalid: ", 0)]
    {
        let count = std::cell::Cell::new(0);
        let download = |_| {
            count.set(count.get() + 1);
            std::future::ready(Ok::<_, String>(vec![1]))
        };
        let files = vec![Attachment::remote("a", 1, "a"); 2];
        assert_says(outcome(view.run_downloading(typed, files, download)), &[expected]);
        assert_eq!(count.get(), downloads, "{typed}");
    }
}
