use crate::{assert_has, bot, found, view};
use selfknow::{Bot, Caller, Entry, GuideKind, Topic};

#[track_caller]
fn assert_first(cases: &[(&str, &str)]) {
    let view = view(bot());
    for (query, best) in cases {
        let found = found(&view, query);
        assert_eq!(found.first().map(String::as_str), Some(*best), "{query:?} gave {found:?}");
    }
}

#[test]
fn names_and_aliases_however_they_are_typed() {
    assert_first(&[
        ("/play", "/play"),
        ("p", "/play"),
        ("  Remind   LIST\r\n", "/remind list"),
        ("\u{feff}ＳＴＯＰ", "/stop"),
        ("webSearch", "web_search"),
        ("get_stock_quote", "getStockQuote"),
    ]);
}

#[test]
fn an_exact_name_outranks_any_number_of_mentions() {
    let noisy = Entry::command("ban list", "Ban a ban from the ban list.").with_keywords(["ban"]);
    let exile = Entry::command("exile", "Send away for good.").with_aliases(["ban"]);
    let view = view(Bot::builder().entries([noisy, exile]));
    assert_eq!(found(&view, "ban"), ["/exile", "/ban list"]);
}

#[test]
fn every_field_is_searched() {
    assert_first(&[
        ("quieter", "/volume"),
        ("loudness", "/volume"),
        ("scale", "/weather"),
        ("celsius", "/weather"),
        ("stock", "getStockQuote"),
    ]);
    let view = view(bot());
    for query in ["music", "listen", "rewind"] {
        assert_eq!(found(&view, query), ["/play", "/stop", "/volume"], "{query}");
    }
    assert_eq!(found(&view, "where did the agenda go this month").len(), 3);
}

#[test]
fn forms_prefixes_and_typos() {
    assert_first(&[
        ("stopping", "/stop"),
        ("sold", "/menu"),
        ("forec", "/weather"),
        ("/paly", "/play"),
        ("wether", "/weather"),
        ("websearch", "web_search"),
        ("score board", "/screen"),
    ]);
    assert_eq!(found(&view(bot()), "remnders").len(), 3);
}

#[test]
fn whole_questions() {
    assert_first(&[
        ("how do I stop the songs", "/stop"),
        ("What's the weather like in Oslo?", "/weather"),
        ("can you look this up on the internet for me", "web_search"),
    ]);
}

#[test]
fn another_verb_for_the_operation_breaks_a_tie_but_makes_no_match() {
    assert_first(&[("delete my reminder", "/remind cancel"), ("show reminders", "/remind list")]);
    assert!(found(&view(bot()), "delete").is_empty());
}

#[test]
fn accents_and_scripts() {
    assert_first(&[
        ("cafe", "/menu"),
        ("CAFÉ", "/menu"),
        ("播放", "/play"),
        ("怎麼播放音樂？", "/play"),
        ("volume怎麼用", "/volume"),
        ("今日の運勢を教えて", "/omikuji"),
        ("อากาศ", "/weather"),
        ("Погоду", "/weather"),
    ]);
}

#[test]
fn a_word_never_matches_the_inside_of_another() {
    let view = view(bot());
    assert_eq!(found(&view, "play"), ["/play"]);
    assert_eq!(found(&view, "display"), ["/screen"]);
}

#[test]
fn notes_match_whole_words_only() {
    let view = view(bot());
    assert_has(&view.guide("buttons"), "Notes: The buttons rewind");
    for query in ["rewi", "wind", "rewnid"] {
        assert!(found(&view, query).is_empty(), "{query}");
    }
}

#[test]
fn when_nothing_fits_the_guide_says_so() {
    let view = view(bot());
    for query in ["chess", "how do I", "set up a minecraft server", "叫計程車", "???"] {
        assert_eq!(found(&view, query), [""; 0], "{query}");
        assert_eq!(view.guide_data(query).kind, GuideKind::NoMatch);
        assert!(view.guide(query).starts_with(&format!("Nothing matches \"{query}\".")));
    }
}

#[test]
fn a_query_is_read_up_to_a_thousand_characters() {
    let view = view(bot());
    assert_eq!(found(&view, &format!("{}volume", "。".repeat(994))), ["/volume"]);
    assert!(found(&view, &format!("{}volume", "。".repeat(1_000))).is_empty());
    assert!(view.guide(&"zq ".repeat(1_000_000)).len() < 2_000);
}

#[test]
fn entries_added_later_are_found_by_later_views() {
    let (bot, caller) = (bot().build().unwrap(), Caller::in_dm("ada"));
    let before = bot.view(&caller);
    assert!(found(&before, "chess").is_empty());
    bot.add([Entry::command("chess", "Start a game.")]).unwrap();
    assert_eq!(found(&bot.view(&caller), "chess"), ["/chess"]);
    assert!(found(&before, "chess").is_empty());
}

#[test]
fn completion_lists_commands_and_topics() {
    let view = view(bot().topic(Topic::new("Privacy", "Nothing is kept.")));
    assert_eq!(view.complete("/rem")[..3], ["remind add", "remind cancel", "remind list"]);
    assert_eq!(view.complete("remind l")[0], "remind list");
    assert_eq!(view.complete("pri"), ["Privacy"]);
    assert_eq!(view.complete("qui"), ["volume"]);
    assert!(view.complete("web_s").iter().all(|name| name != "web_search"));
    for blank in ["", " ", "/"] {
        assert_eq!(view.complete(blank).len(), 12, "{blank:?}");
    }
}

#[test]
fn the_best_tools_are_picked_for_a_message() {
    let filler = (0..200).map(|n| Entry::tool(format!("job_{n}"), "Run a nightly batch."));
    let toolbox = (0..3).map(|n| Entry::tool(format!("kit_{n}"), "Manage the kit.").toolbox());
    let view = view(bot().entries(filler).entries(toolbox));
    let picked = |message, limit| -> Vec<String> {
        view.tools_for(message, limit).iter().map(|tool| tool.label()).collect()
    };
    let message = "hey, what's the share price of ACME today?";
    assert!(picked(message, 0).is_empty());
    assert_eq!(picked(message, 1), ["getStockQuote"]);
    assert_eq!(picked(message, 128), ["getStockQuote", "kit_0", "kit_1", "kit_2", "get_bot_guide"]);
    assert_eq!(picked("nightly", 4), ["job_0", "job_1", "kit_0", "kit_1"]);
    assert_eq!(picked("kit_1", 3), ["kit_1", "kit_0", "kit_2"]);
    let all: Vec<String> = view.tools().iter().map(|tool| tool.label()).collect();
    assert_eq!(picked(message, all.len()), all);
}

#[test]
fn any_text_gets_an_answer_that_agrees_with_the_ranking() {
    let view = view(bot());
    let bits =
        ["play", "remnd", "播", "'", "_", "/", " ", "\n", "\0", "é", "\u{301}", "İ", "🎵", "9"];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..2_000 {
        let mut query =
            String::from_iter((0..rng.usize(..6)).map(|_| bits[rng.usize(..bits.len())]));
        query.extend(rng.bool().then(|| rng.char(..)));
        let guide = view.guide_data(&query);
        let shown = guide.commands.len() + guide.more_commands + guide.abilities.len();
        let expected = if guide.kind == GuideKind::Matches { shown } else { 0 };
        assert_eq!(view.search(&query).len(), expected, "{query:?}");
        assert!(view.complete(&query).len() <= 11 && view.tools_for(&query, 2).len() <= 2);
    }
}
