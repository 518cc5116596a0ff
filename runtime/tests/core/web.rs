//! The web page's bytes. The demo's tests open it in a browser.

use crate::{assert_omits, assert_says};
use selfknow::{Bot, Builder, Entry, Group, Param, ParamKind, Per, Restriction, Switch, Topic};
use std::time::Duration;

fn page(builder: Builder) -> String {
    builder.build().unwrap().web_page().to_string()
}

/// The HTML that a topic's text becomes.
fn rendered(markdown: &str) -> String {
    let page = page(Bot::builder().topic(Topic::new("Sample", markdown)));
    let (_, rest) = page.split_once("<div class=\"about prose\">").unwrap();
    rest.split_once("</div>").unwrap().0.to_owned()
}

fn entries() -> [Entry; 5] {
    let mode = Param::new("mode", ParamKind::Text, "What to repeat.");
    [
        Entry::command("queue repeat", "Play it again.\n\nIt lasts until **morning**.")
            .with_group("music")
            .with_param(mode.with_choices(["song", "*all*"]).with_default("*all*"))
            .with_restriction(Restriction::cooldown(1, Duration::from_secs(60), Per::Person))
            .with_example("/queue repeat song"),
        Entry::command("queue-repeat", "Another one."),
        Entry::tool("forecast", "Tell the weather.\n\nAlways answer in Celsius."),
        Entry::command("xyzzy", "A secret.").with_group("cave").hidden(),
        Entry::command("retired", "Gone for now."),
    ]
}

fn builder(entries: impl IntoIterator<Item = Entry>) -> Builder {
    let music = Group::new("music", "Listen together.\n\nThe first song is playing.");
    Bot::builder()
        .group(music.with_restriction(Restriction::guild_only()))
        .group(Group::new("cave", "Twisty passages."))
        .entries(entries)
        .limitation("Cannot sing.")
}

#[test]
fn it_tells_what_is_offered_and_nothing_else() {
    let bot = builder(entries()).build().unwrap();
    bot.switch_off(Switch::command("retired").because("It is being mended.")).unwrap();
    let page = bot.web_page().to_string();
    assert_says(
        &page,
        &[
            "The first song is playing.",
            "id=\"command-queue.repeat\"",
            "id=\"command-queue-repeat\"",
            "<b>/queue repeat</b> [mode]",
            "until <strong>morning</strong>",
            "default *all*",
            "<code>*all*</code>",
            "<code>/queue repeat song</code>",
            "<li>servers only</li>",
            "every minute for each person",
            "Tell the weather.",
            "Cannot sing.",
        ],
    );
    assert_omits(&page, &["in Celsius", ">forecast<", file!(), "<template", "\r"]);
    // The search's words are in lower case.
    assert_omits(page.to_lowercase(), &["xyzzy", "twisty", "retired", "mended"]);
}

#[test]
fn a_hidden_entry_leaves_no_trace_in_the_search() {
    let hidden = |name| Entry::command(name, "Play the otter's song.").hidden();
    let more = [hidden("a").with_group("music"), hidden("b").with_group("cave"), hidden("c")];
    assert_eq!(page(builder(entries()).entries(more)), page(builder(entries())));
}

#[test]
fn only_what_is_typed_can_be_copied() {
    let report = Entry::command("report", "Tell the moderators.");
    assert_says(page(builder([report.clone()])), &["Copy /report"]);
    let menu = selfknow::Invocation::MessageMenu("Report".into());
    let page = page(builder([report.with_invocations([menu])]));
    assert_eq!(page.matches("class=\"copy\"").count(), 1, "only `/help` is typed");
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_entries() {
    assert_eq!(page(builder(entries())), page(builder(entries().into_iter().rev())));
}

#[test]
fn markdown_can_run_nothing_and_fetch_nothing() {
    for (markdown, html) in [
        ("a <b onclick=\"x()\">b</b>", "a &lt;b onclick=\"x()\"&gt;b&lt;/b&gt;"),
        ("<script>x()</script>", "&lt;script&gt;x()&lt;/script&gt;"),
        ("[a *b*](javascript:x()) c", "[a *b*](javascript:x()) c"),
        ("[a](JAVA&#83;CRIPT:x)", "[a](JAVA&amp;#83;CRIPT:x)"),
        ("<javascript:x()>", "&lt;javascript:x()&gt;"),
        ("[a][b]\n\n[b]: data:text/html,x", "[a][b]"),
        ("![a](cat.png) [b](//x.test)", "![a](cat.png) [b](//x.test)"),
        ("[a](https://x.test/?a&b)", "<a href=\"https://x.test/?a&amp;b\">a</a>"),
        ("<a@x.test>", "<a href=\"mailto:a@x.test\">a@x.test</a>"),
        ("![cat](https://x.test/c)", "<a href=\"https://x.test/c\">cat</a>"),
        ("![](https://x.test/c)", "<a href=\"https://x.test/c\">https://x.test/c</a>"),
        ("[![a](https://x.test/c) b](https://x.test)", "<a href=\"https://x.test\">a b</a>"),
        ("# Big", "<strong>Big</strong>"),
    ] {
        assert_eq!(rendered(markdown), format!("<p>{html}</p>"), "{markdown}");
    }
}

#[test]
fn no_text_becomes_a_tag_or_an_attribute() {
    let (name, text) = ("\"><img src=name>", "\"></script><img src=x> is only text.");
    let choice = Param::new("kind", ParamKind::Text, text).with_choices([text]).with_default(text);
    let command = Entry::command("show", &format!("{text}\n\n{text}"))
        .with_group(name)
        .with_param(choice)
        .with_keywords([text])
        .with_restriction(Restriction::described(text));
    let bot = Bot::builder()
        .group(Group::new(name, text).with_keywords([text]))
        .entries([command, Entry::tool("tell", text)])
        .topic(Topic::new(name, text).with_keywords([text]))
        .limitation(text);
    let page = bot.build().unwrap().web_page().with_title(text);
    let page = page.with_invite("https://x.test/\"><img").unwrap().to_string();
    assert!(page.matches("&lt;img").count() > 15);
    assert_eq!(page.matches("</script>").count(), 2);
    assert_omits(page, &["<img"]);
}

#[test]
fn a_bad_colour_or_link_is_refused() {
    let page = Bot::builder().build().unwrap().web_page();
    for colour in ["", "red", "#12345", "#+1+2+3", "#ééé", "#fff; color: red"] {
        assert_says(page.clone().with_accent(colour).unwrap_err(), &["not an accent colour"]);
    }
    for link in ["", "t.me/bot", "javascript:x()", "https://", "https:///a", "https://a b"] {
        assert_says(page.clone().with_invite(link).unwrap_err(), &["not an invite link"]);
    }
    assert_says(page.with_accent(" F80 ").unwrap(), &["--accent: #ff8800"]);
}

#[cfg(feature = "cli")]
#[test]
fn a_hosts_own_web_subcommand_keeps_its_name() {
    use clap::{Args, Command, FromArgMatches};
    use selfknow::cli::Cli;

    let own = || Command::new("web").arg(clap::arg!(--port <PORT>));
    let before = Cli::augment_args(Command::new("host").subcommand(own()));
    let after = Cli::augment_args(Command::new("host")).subcommand(own());
    for parser in [before, after] {
        let matches = parser.clone().try_get_matches_from(["host", "web", "--port", "1"]).unwrap();
        assert_eq!(matches.subcommand_name(), Some("web"));
        assert_says(format!("{:?}", Cli::from_arg_matches(&matches).unwrap()), &["chosen: None"]);
        parser.try_get_matches_from(["host", "web-page", "--title", "Ours"]).unwrap();
    }
}
