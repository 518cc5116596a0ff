//! A chat answers those whom it says that it does, and reads back what it says that it does.

use crate::bounds::number_after;
use crate::rules::{Asker, Need, Traits as Needs};
use fastrand::Rng;
use pollster::block_on;
use selfknow::{
    Audience, Bot, Budget, Caller, Chat, Embed, Entry, Error, Incoming, Message, Per, Reply,
    Restriction, Room, Script, Settings, Traits,
};
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

#[derive(Clone, Copy)]
struct Drawn(Traits);

impl Room for Drawn {
    fn key(&self) -> String {
        "drawn".to_owned()
    }

    fn traits(&self) -> Traits {
        self.0
    }

    async fn post(&self, _: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        Ok(Vec::new())
    }
}

#[test]
fn whoever_is_refused_meets_a_restriction_that_the_guide_states() {
    let mut seen = HashSet::new();
    for seed in crate::bots() {
        let rng = &mut Rng::with_seed(seed);
        let (place, times) = (if rng.bool() { Need::Guild } else { Need::Dm }, rng.u32(2..5));
        let (needs, (asker, caller)) = (Needs::draw(rng, place).needs, Asker::draw(rng));
        let script = (0..9).fold(Script::new(), |script, _| script.says("Yes."));
        let chat = needs
            .iter()
            .map(|it| it.restriction())
            .fold(Chat::new(script.clone()), Chat::with_restriction);
        let chat = chat.with_restriction(Restriction::cooldown(
            times,
            Duration::from_secs(3600),
            Per::Person,
        ));
        let view = Bot::builder().chat(chat.clone()).build().unwrap().view(&caller);

        let answers = [(); 6].map(|()| block_on(chat.answer(&view, "Hello")).unwrap().text());
        let guide = view.guide("");
        let stated =
            guide.lines().find_map(|line| line.strip_prefix("Talking with the bot: ")).unwrap();
        assert!(
            view.about().contains(stated)
                && needs.iter().all(|it| stated.contains(&it.restriction().to_string()))
        );
        let is_allowed = needs.iter().all(|need| asker.has.contains(need));
        assert_eq!(
            script.requests().len(),
            if is_allowed { times as usize } else { 0 },
            "seed {seed}"
        );
        assert!(stated.contains(&format!("{times} times every hour")));
        if !is_allowed {
            let reasons = answers[0].strip_prefix("I cannot talk with you here: ").unwrap();
            assert!(
                reasons.trim_end_matches('.').split("; ").all(|it| stated.contains(it)),
                "seed {seed}"
            );
        }
        seen.insert(is_allowed);
    }
    assert_eq!(seen.len(), 2);
}

#[test]
fn the_model_reads_the_messages_their_parts_and_the_tokens_that_are_stated() {
    let mut seen = HashSet::new();
    for seed in crate::bots() {
        let rng = &mut Rng::with_seed(seed);
        let settings = Settings::new().with("history.reactions", rng.bool());
        let settings =
            if rng.bool() { settings.with("short_term_limit", rng.u8(..30)) } else { settings };
        let additions = [Traits::with_reactions, Traits::with_embeds, Traits::with_replies];
        let room = Drawn(
            additions.into_iter().filter(|_| rng.bool()).fold(Traits::new(), |it, add| add(it)),
        );
        let script = Script::new().says("Yes.");
        // Each message counts as 100 tokens.
        let budget = Budget::tokens(rng.usize(1..40) * 100)
            .with_counter(|text| 100 * text.matches("> line").count());
        let chat = Chat::new(script.clone())
            .with_memory_budget(budget)
            .with_memory_time(Duration::from_secs(rng.u64(2..9) * 86_400));
        let chat = if rng.u8(..6) == 0 { chat.without_memory() } else { chat };
        let view = Bot::builder().settings(settings).build().unwrap().view(&Caller::in_dm("ada"));

        let line = |number: u32| Message::new("Ada", format!("line{number}"));
        for number in 0..40 {
            block_on(chat.handle(&view, room, Incoming::overheard(line(number)))).unwrap();
        }
        let full = line(40).with_reaction("heart", 1).with_embed(Embed::new().with_title("card"));
        let full = full.with_reply_to(Message::new("Bob", "original"));
        block_on(chat.handle(&view, room, Incoming::addressed(full))).unwrap();

        let request = script.requests().remove(0);
        let (about, chat) = request.split_once("\nuser: ").unwrap();
        let (limit, tokens) =
            (stated_range(about).map(|it| *it.end()), number_after(about, "Past "));
        let room = limit.zip(tokens).map_or(1, |(limit, tokens)| limit.min(tokens / 100 + 1));
        let (read, is_cut) = (chat.matches("> line").count(), limit.is_some_and(|it| room < it));
        let fewest = if is_cut { room / 2 } else { room };
        assert!((fewest..=room).contains(&read), "seed {seed}: {request}");
        assert_eq!(about.contains("are remembered for up to"), limit.is_some(), "seed {seed}");
        if let Some((_, parts)) = about.split_once(" of the chat: ") {
            let parts = parts.split('.').next().unwrap();
            for (part, mark) in
                [("reactions", "heart"), ("embeds", "card"), ("replies", "original")]
            {
                assert_eq!(parts.contains(part), chat.contains(mark), "seed {seed}: {request}");
                seen.insert((part, parts.contains(part)));
            }
        }
        seen.insert(("cut by tokens", is_cut));
    }
    assert_eq!(seen.len(), 8);
}

fn stated_range(about: &str) -> Option<RangeInclusive<usize>> {
    let fewest = number_after(about, "You read the last ")?;
    Some(fewest..=number_after(about, &format!("You read the last {fewest} to ")).unwrap_or(fewest))
}

#[test]
fn a_long_conversation_is_read_to_both_ends_of_the_stated_range_and_never_past_them() {
    for limit in 2..30 {
        let script = (0..60).fold(Script::new(), |script, _| script.says("line"));
        let bot = Bot::builder().settings(Settings::new().with("short_term_limit", limit));
        let (view, chat) =
            (bot.build().unwrap().view(&Caller::in_dm("ada")), Chat::new(script.clone()));
        let rng = &mut Rng::with_seed(limit);
        for _ in 0..60 {
            let overheard = rng.bool().then_some(Incoming::overheard as fn(_) -> _);
            for sort in overheard.into_iter().chain([Incoming::addressed as fn(_) -> _]) {
                let incoming = sort(Message::new("Ada", "line"));
                block_on(chat.handle(&view, Drawn(Traits::new()), incoming)).unwrap();
            }
        }
        let requests = script.requests();
        let count = |request: &String| {
            request.matches("> line").count() + request.matches("assistant: line").count()
        };
        let read = requests[15..].iter().map(count);
        let (fewest, most) = (read.clone().min().unwrap(), read.max().unwrap());
        // A step ends at a person's message, as the bot's own have no IDs here.
        let stated = stated_range(&requests[0]).unwrap();
        assert!([fewest, fewest - 1].contains(stated.start()), "limit {limit}: {fewest}");
        assert!([most, most + 1].contains(stated.end()), "limit {limit}: {most}");
    }
}

#[test]
fn the_guide_speaks_of_receipts_just_if_a_tool_gives_one() {
    let mut seen = HashSet::new();
    for seed in crate::bots() {
        let rng = &mut Rng::with_seed(seed);
        let marks: [fn(Entry) -> Entry; 4] =
            [Entry::read_only, Entry::without_receipt, Entry::hidden, |it| {
                it.with_restriction(Restriction::owner_only())
            }];
        let tool = Entry::tool("ring", "Sound the bell.").with_handler(async |_| ());
        let tool = marks.into_iter().filter(|_| rng.u8(..4) == 0).fold(tool, |it, mark| mark(it));
        let chat = Chat::new(Script::new().calls("ring", "{}").says("Rung."));
        let bot = Bot::builder().entry(tool).chat(chat.clone()).build().unwrap();
        let view = bot.view(&Caller::in_dm("ada"));
        let has_receipt = block_on(chat.answer(&view, "Ring.")).unwrap().receipt().is_some();
        assert_eq!(view.guide("").contains('✓'), has_receipt, "seed {seed}");
        seen.insert(has_receipt);
    }
    assert_eq!(seen.len(), 2);
}

#[test]
fn a_chat_answers_until_the_tokens_that_it_states_are_spent() {
    struct Costly;

    impl selfknow::ChatModel for Costly {
        fn provider(&self) -> selfknow::Provider {
            selfknow::Provider::OpenAiChat
        }

        async fn send(&self, _: serde_json::Value) -> Result<serde_json::Value, Error> {
            Ok(serde_json::json!({ "content": "Yes.", "usage": { "prompt_tokens": 100 } }))
        }
    }

    for seed in crate::bots() {
        let rng = &mut Rng::with_seed(seed);
        let per = rng.choice([Per::Person, Per::Server, Per::Everyone]).unwrap();
        let chat =
            Chat::new(Costly).with_allowance(rng.u64(1..400), Duration::from_secs(3600), per);
        let bot = Bot::builder().chat(chat.clone()).build().unwrap();
        let callers = [("ada", "club"), ("bob", "club"), ("eve", "hall")];
        let views = callers.map(|(who, server)| bot.view(&Caller::in_guild(who, server)));
        let guide = views[0].guide("");
        let stated = guide.lines().find(|line| line.starts_with("Talking with the bot: ")).unwrap();
        assert!(views[0].about().contains(stated));

        let each = number_after(stated, "bot: ").unwrap().div_ceil(100);
        let is_answered = |view| block_on(chat.answer(view, "Hi")).unwrap().text() == "Yes.";
        let counts = views.each_ref().map(|view| (0..5).filter(|_| is_answered(view)).count());
        let has_own = [true, stated.contains("each person"), stated.contains("for each")];
        assert_eq!(counts, has_own.map(|it| if it { each } else { 0 }), "seed {seed}");
    }
}
