//! Search, topics, limitations, budgets and pages, through the public API.

mod briefing;
mod budgets;
mod examples;
mod facts;
#[cfg(feature = "embeddings")]
mod local_model;
mod meaning;
mod pages;
mod quality;
mod ranking;
mod topics;
mod visibility;

use selfknow::{Bot, Builder, Caller, Entry, Group, Param, ParamKind, View};

fn bot() -> Builder {
    let command = |name, summary, group| Entry::command(name, summary).with_group(group);
    let tool = |name, summary, group| Entry::tool(name, summary).with_group(group);
    let units = Param::new("units", ParamKind::Text, "Which scale.").with_choices(["celsius"]);
    Bot::builder()
        .group(Group::new("music", "Listen together.\n\nThe buttons rewind by ten seconds."))
        .group(Group::new("planning", "Dates to keep.").with_keywords(["agenda"]))
        .entries([
            command("play", "Play a song (播放歌曲).", "music").with_aliases(["p"]),
            command("stop", "Stop the song and leave.", "music"),
            command("volume", "Set the loudness.", "music").with_keywords(["quieter"]),
            command("remind cancel", "Drop a reminder.", "planning"),
            command("remind add", "Set a reminder.", "planning"),
            command("remind list", "See each reminder.", "planning"),
            command("screen", "Display the scoreboard.", "other"),
            command("menu", "Read what the café sells.", "other"),
            command("omikuji", "おみくじを引いて運勢を占います", "other"),
            command("weather", "Get the forecast (พยากรณ์อากาศ, погода).", "other")
                .with_param(units),
            tool("web_search", "Look on the internet.", "other"),
            tool("getStockQuote", "Fetch the price of a share.", "other"),
        ])
}

fn view(builder: Builder) -> View {
    builder.build().unwrap().view(&Caller::in_guild("ada", "1"))
}

fn found(view: &View, query: &str) -> Vec<String> {
    view.search(query).iter().map(|entry| entry.label()).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
