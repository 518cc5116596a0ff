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
