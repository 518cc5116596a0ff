use crate::view;
use selfknow::{Bot, Entry, Topic, pages};

#[test]
fn a_long_overview_breaks_at_line_ends_and_loses_nothing() {
    let commands = (0..400).map(|n| Entry::command(format!("song{n}"), "播放一首歌 🎵"));
    let text = view(Bot::builder().entries(commands)).guide("");
    let lines = |text: &str| -> Vec<String> {
        text.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()
    };
    for limit in [2_000, 4_096] {
        let pages = pages(&text, limit);
        let (last, full) = pages.split_last().unwrap();
        assert!(!full.is_empty() && last.chars().count() <= limit);
        assert!(full.iter().all(|page| (limit - 40..=limit).contains(&page.chars().count())));
        assert_eq!(lines(&pages.join("\n")), lines(&text));
    }
}

#[test]
fn code_is_fenced_on_every_page() {
    let code = "let answer = 42;\n".repeat(300);
    let topic = Topic::new("Scripts", &format!("Start so:\n```rust\n{code}```\nThen run it."));
    let pages = pages(&view(Bot::builder().topic(topic)).guide("scripts"), 2_000);
    assert_eq!(pages.len(), 3);
    for page in &pages {
        let fences: Vec<&str> = page.lines().filter(|line| line.starts_with("```")).collect();
        assert_eq!(fences, ["```rust", "```"]);
        assert!(page.chars().count() <= 2_000);
    }
    assert_eq!(pages.concat().matches("let answer = 42;\n").count(), 300);
}

fn length(text: &str) -> usize {
    text.chars().count()
}

#[test]
fn text_breaks_at_line_ends_then_spaces_then_anywhere() {
    assert_eq!(pages("one two\nthree four", 15), ["one two", "three four"]);
    assert_eq!(pages("one two three", 7), ["one two", "three"]);
    assert_eq!(pages("播放下一首歌曲", 3), ["播放下", "一首歌", "曲"]);
    assert_eq!(pages("run `a b c` now", 9), ["run", "`a b c`", "now"]);
    assert!(pages(" \n\n\t", 2).is_empty() && pages(" ", 2).is_empty());
}

#[test]
fn fences_are_read_as_discord_reads_them() {
    assert_eq!(pages("```js\ngo()```\nDone. And more.", 20), ["```js\ngo()```", "Done. And more."]);
    assert_eq!(pages("~~~~~~~~\nOne line.\nAnother.", 20), ["~~~~~~~~\nOne line.", "Another."]);
    assert_eq!(pages("```\nnever closed\nso prose", 20), ["```\nnever closed", "so prose"]);
    assert_eq!(
        pages("See ```py\nab = 1\n  cd = 2``` ok", 22),
        ["See ```py\nab = 1\n```", "```py\n  cd = 2``` ok"]
    );
}

#[test]
fn a_long_fence_line_is_not_repeated() {
    let text = format!("```{}\n{}```", "x".repeat(1991), "y\n".repeat(30_000));
    assert!(pages(&text, 2000).concat().len() < text.len() + 500);
}

#[test]
fn any_text_and_limit_give_sound_pages() {
    let bits = [
        "word",
        "語🎵",
        " ",
        "  ",
        "\n",
        "\n\n",
        "\r\n",
        "\t",
        "xxxxxxxxxxxxxxxx",
        "~~~",
        "\n```\n",
        "\n```c\n",
        "w```語",
        "`",
        "\\",
    ];
    let content = |text: &str| text.replace(|c: char| c.is_whitespace() || "`c".contains(c), "");
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..20_000 {
        let bits = &bits[..[10, 13, 15][round % 3]];
        let text = String::from_iter((0..rng.usize(..30)).map(|_| *rng.choice(bits).unwrap()));
        let limit = rng.usize(..60);
        let pages = pages(&text, limit);
        let case = || format!("{text:?} in {limit}: {pages:?}");
        assert!(
            pages.iter().all(|page| length(page) <= limit.max(1) && !page.trim().is_empty()),
            "{}",
            case()
        );
        assert!(
            length(&text) > limit || text.trim().is_empty() || pages == [text.as_str()],
            "{}",
            case()
        );
        assert_eq!(content(&pages.concat()), content(&text), "{}", case());
        assert!(length(&pages.concat()) <= 5 * length(&text), "{}", case());
        if !text.contains('`') {
            assert_eq!(pages.concat().replace(char::is_whitespace, ""), content(&text));
        } else if bits.len() == 13 && limit >= 15 && text.matches("```").count() % 2 == 0 {
            let code =
                |text: &str| content(&text.split("```").skip(1).step_by(2).collect::<String>());
            assert!(pages.iter().all(|page| page.matches("```").count() % 2 == 0), "{}", case());
            assert_eq!(
                pages.iter().map(|page| code(page)).collect::<String>(),
                code(&text),
                "{}",
                case()
            );
        }
    }
}
