//! Search by meaning, with an embedder whose every meaning the tests choose.

use crate::facts::seeing;
use crate::{assert_has, found};
use pollster::block_on;
use selfknow::{
    Bot, Builder, Caller, Embedder, Entry, Error, GuideKind, Param, ParamKind, Settings, Switch,
    View,
};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

/// The words of each meaning. A text has as much of it as its word's share says.
const MEANINGS: [&[(&str, f32)]; 4] = [
    &[("loudness", 1.0), ("ears", 0.9), ("neighbours", 0.33), ("racket", 0.24)],
    &[("internet", 1.0), ("google", 0.9)],
    &[("hear my voice", 1.0), ("sprachnachricht", 0.9)],
    // A script that the model cannot read. The first is in a yardstick.
    &[("湯", 0.7), ("隨機", 0.8), ("股票", 0.8)],
];

type Fault = fn(&mut Vec<Vec<f32>>) -> Result<(), Error>;

#[derive(Clone, Default)]
struct Toy {
    given: Arc<Mutex<Vec<String>>>,
    fault: Arc<Mutex<Option<Fault>>>,
    /// How much all its vectors have in common, as those of some models do.
    bias: f32,
}

impl Embedder for Toy {
    async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        assert!(texts.len() <= 32 && texts.iter().all(|text| !text.is_empty()));
        self.given.lock().unwrap().extend_from_slice(texts);
        let vector = |text: &String| {
            let share = |words: &[(&str, f32)]| {
                words
                    .iter()
                    .find(|(word, _)| text.to_lowercase().contains(word))
                    .map_or(0.0, |it| it.1)
            };
            let mut vector = [&MEANINGS.map(share)[..], &[self.bias], &[0.0; 4000]].concat();
            let mut hasher = DefaultHasher::new();
            text.hash(&mut hasher);
            let rest = 1.0 - vector[..MEANINGS.len()].iter().map(|it| it * it).sum::<f32>();
            vector[MEANINGS.len() + 1 + hasher.finish() as usize % 4000] = rest.max(0.0).sqrt();
            vector
        };
        let (mut vectors, fault) =
            (texts.iter().map(vector).collect(), *self.fault.lock().unwrap());
        fault.map_or(Ok(()), |fault| fault(&mut vectors)).map(|()| vectors)
    }
}

fn with(toy: &Toy, builder: Builder) -> (Bot, View) {
    let bot = builder.embedder(toy.clone()).build().unwrap();
    let view = bot.view(&Caller::in_guild("ada", "1"));
    (bot, view)
}

fn meant(view: &View, query: &str) -> Vec<String> {
    block_on(view.search_by_meaning(query)).iter().map(|entry| entry.label()).collect()
}

#[test]
fn a_paraphrase_is_found_everywhere_but_in_the_synchronous_methods_whatever_the_models_scale() {
    for bias in [0.0, 1.5] {
        let (_, view) = with(&Toy { bias, ..Toy::default() }, seeing());
        assert_eq!(meant(&view, "my ears hurt"), ["/volume"]);
        assert!(
            found(&view, "my ears hurt").is_empty() && meant(&view, "order a pizza").is_empty()
        );
        assert!(
            block_on(view.run("/help my ears hurt")).unwrap().text().starts_with("## Commands")
        );
        let answer =
            block_on(view.call("get_bot_guide", r#"{"topic": "google it"}"#)).unwrap().text();
        assert!(answer.contains("web_search") && !answer.contains("/play"), "{answer}");
        assert_eq!(block_on(view.tools_by_meaning("google it", 2))[0].name(), "web_search");
        assert_has(&block_on(view.brief("my ears hurt")), "/volume");
        assert_has(&block_on(view.brief("Sprachnachricht")), "You cannot hear sound");
    }
}

#[test]
fn a_name_wins_and_an_unsure_result_is_a_guess() {
    let (_, view) = with(&Toy::default(), seeing().entry(Entry::command("ears", "Show a rabbit.")));
    assert_eq!(meant(&view, "ears")[0], "/ears");
    let (_, view) = with(&Toy::default(), seeing());
    let guide = block_on(view.guide_by_meaning("the neighbours complain"));
    assert_eq!((guide.kind, guide.commands[0].entry.name()), (GuideKind::Guess, "volume"));
    assert!(guide.to_string().starts_with("I am not sure"));
    assert_eq!(block_on(view.guide_by_meaning("order a pizza")).kind, GuideKind::NoMatch);
}

#[test]
fn only_what_changed_is_embedded_and_nothing_hidden() {
    let toy = Toy::default();
    let vault = Entry::command("secret", "Raise the secret loudness.")
        .with_param(Param::new("code", ParamKind::Text, "The secret to give."))
        .with_example("/secret 1234");
    let (bot, view) = with(&toy, seeing().entry(vault.hidden()));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(meant(&view, "ears"), ["/volume"]));
        }
    });
    let taken = || std::mem::take(&mut *toy.given.lock().unwrap());
    let first = taken();
    assert_eq!(first.iter().filter(|text| *text == "Set the loudness.").count(), 1);
    assert!(first.iter().all(|text| !text.contains("secret")));

    bot.reload(Settings::new()).unwrap();
    bot.add([Entry::tool("mute", "Cover your ears.")]).unwrap();
    assert!(meant(&bot.view(&Caller::in_dm("ada")), "loudness").contains(&"mute".to_owned()));
    assert_eq!(taken(), ["Cover your ears.", "mute", "mute: Cover your ears.", "loudness"]);
}

#[test]
fn words_answer_when_the_embedder_fails_and_warming_up_says_why() {
    #[expect(clippy::unit_arg)]
    let faults: [(Fault, &str); 6] = [
        (|_| Err(Error::failed("No credit.")), "No credit."),
        (|_| panic!("on purpose"), "panicked"),
        (|vectors| Ok(vectors.clear()), "gave 0 vectors for 1 text"),
        (|vectors| Ok(vectors[0][0] = f32::NAN), "not finite"),
        (|vectors| Ok(vectors[0].fill(0.0)), "all zeros"),
        (|vectors| Ok(vectors[0].push(1.0)), "4006 dimensions after one of 4005"),
    ];
    let toy = Toy::default();
    let (bot, view) = with(&toy, seeing());
    block_on(bot.warm_up()).unwrap();
    for (fault, message) in faults {
        *toy.fault.lock().unwrap() = Some(fault);
        assert_has(&block_on(bot.warm_up()).unwrap_err().to_string(), message);
        assert_eq!(meant(&view, "stop the song"), found(&view, "stop the song"));
        assert!(meant(&view, "my ears hurt").is_empty());
    }
    *toy.fault.lock().unwrap() = None;
    assert_eq!(meant(&view, "my ears hurt"), ["/volume"]);
}

#[test]
fn words_answer_when_the_embedder_never_does() {
    struct Silent;
    impl Embedder for Silent {
        async fn embed(&self, _: &[String]) -> Result<Vec<Vec<f32>>, Error> {
            std::future::pending().await
        }
    }
    let view = crate::view(seeing().embedder(Silent));
    assert_eq!(meant(&view, "quieter"), ["/volume"]);
}

#[test]
fn warming_up_reports_each_batch_and_ends_at_the_total() {
    let commands = (0..70).map(|n| Entry::command(format!("job{n}"), &format!("Do job {n}.")));
    let (bot, _) = with(&Toy::default(), Bot::builder().entries(commands));
    let (heard, reports) = std::sync::mpsc::channel();
    let progress =
        selfknow::Progress::new(move |done, total, _| heard.send((done, total)).unwrap());
    block_on(bot.warm_up_with(&progress)).unwrap();
    let (done, totals): (Vec<_>, Vec<_>) = reports.try_iter().unzip();
    let total = totals[0].filter(|total| *total > 70).unwrap();
    assert_eq!(done, Vec::from_iter((0..total).step_by(32).chain([total])));
    assert!(totals.iter().all(|it| *it == Some(total)));

    block_on(bot.warm_up_with(&progress)).unwrap();
    assert_eq!(reports.try_iter().count(), 0);
}

#[test]
fn texts_that_the_model_cannot_read_do_not_match_for_that_alone() {
    let (_, view) = with(&Toy::default(), seeing().entry(Entry::command("shuffle", "隨機排序")));
    assert!(meant(&view, "股票").is_empty());
    assert_eq!(meant(&view, "隨機"), ["/shuffle"]);
}

#[test]
fn a_long_shot_is_offered_as_a_guess_and_never_stated() {
    let (_, view) = with(
        &Toy::default(),
        seeing().topic(selfknow::Topic::new("Etiquette", "Mind the loudness.")),
    );
    let guide = block_on(view.guide_by_meaning("what a racket"));
    assert_eq!((guide.kind, guide.commands[0].entry.name()), (GuideKind::Guess, "volume"));
    assert_eq!(guide.topics.len(), 1);
    assert_eq!(block_on(view.brief("what a racket")), "");

    let beside_a_fact = block_on(view.guide_by_meaning("Sprachnachricht racket"));
    assert_has(&beside_a_fact.to_string(), "I cannot hear sound");
    assert!(beside_a_fact.commands.is_empty() && beside_a_fact.topics.is_empty());
}

#[test]
fn a_query_that_shares_a_word_with_a_visible_entry_gets_no_long_shot() {
    let query = "long tennis racket";
    let knot = || Entry::command("knot", "Tie two long ropes together.");
    let (_, view) = with(&Toy::default(), seeing().entry(knot()));
    assert!(meant(&view, query).is_empty());
    let (_, view) = with(&Toy::default(), seeing().entry(knot().hidden()));
    assert_eq!(meant(&view, query), ["/volume"]);
}

#[test]
fn an_entry_is_found_by_the_meaning_of_its_parameters_and_examples() {
    let entry = |name, summary| {
        Entry::command(name, "Change an option.").with_param(Param::new(
            "to",
            ParamKind::Text,
            summary,
        ))
    };
    let entries = [
        entry("tune", "A loudness."),
        entry("source", "A place.").with_example("/source internet"),
    ];
    let (_, view) = with(&Toy::default(), Bot::builder().entries(entries));
    assert_eq!(meant(&view, "my ears hurt"), ["/tune"]);
    assert_eq!(meant(&view, "google it"), ["/source"]);
}

/// Gives each text the start that is listed for it, and a direction of its own for the rest.
struct Table(&'static [(&'static str, [f32; 3])]);

impl Embedder for Table {
    async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let mut vectors = Toy::default().embed(texts).await?;
        for (text, vector) in texts.iter().zip(&mut vectors) {
            if let Some((_, start)) = self.0.iter().find(|(end, _)| text.ends_with(end)) {
                vector[..3].copy_from_slice(start);
            }
        }
        Ok(vectors)
    }
}

#[test]
fn a_name_bears_on_the_order_but_makes_no_match() {
    const NEAR: [f32; 3] = [9.0, 0.0, 0.0];
    let table = Table(&[("query", NEAR), ("Same.", NEAR), ("beta", NEAR), ("gamma", NEAR)]);
    let [alpha, beta] = ["alpha", "beta"].map(|name| Entry::command(name, "Same."));
    let view = crate::view(Bot::builder().entries([alpha, beta]).embedder(Table(table.0)));
    assert_eq!(meant(&view, "query"), ["/beta", "/alpha"]);
    let view = crate::view(Bot::builder().entry(Entry::command("gamma", "Other.")).embedder(table));
    assert!(meant(&view, "query").is_empty());
}

#[test]
fn an_entry_gains_from_its_neighbours_unless_they_are_out_of_sight() {
    let order = |builder: Builder| {
        let table = Table(&[
            ("query", [9.0, 0.0, 0.0]),
            ("Lone.", [6.1, 8.0, 0.0]),
            ("Paired.", [6.0, 0.0, 8.0]),
            ("Neighbour.", [5.0, 0.0, 8.0]),
        ]);
        let entries = [Entry::command("alpha", "Lone."), Entry::command("beta", "Paired.")];
        meant(&crate::view(builder.entries(entries).embedder(table)), "query")
    };
    let neighbour = || Entry::command("gamma", "Neighbour.");
    assert_eq!(order(Bot::builder().entry(neighbour()))[0], "/beta");
    for without in [
        Bot::builder(),
        Bot::builder().entry(neighbour().hidden()),
        Bot::builder().entry(neighbour()).switch_off(Switch::command("gamma")),
    ] {
        assert_eq!(order(without), ["/alpha", "/beta"]);
    }
}

#[test]
fn a_model_that_scatters_unrelated_texts_needs_more_for_a_long_shot() {
    // Of the yardsticks, one pair is alike and one is opposed, so their mean stays 0.
    let scattered = Table(&[
        ("at nine.", [0.0, 9.0, 0.0]),
        ("the fence.", [0.0, 9.0, 0.0]),
        ("mountain?", [0.0, 0.0, 9.0]),
        ("golden.", [0.0, 0.0, -9.0]),
    ]);
    assert_eq!(meant(&crate::view(seeing().embedder(Table(&[]))), "racket"), ["/volume"]);
    assert!(meant(&crate::view(seeing().embedder(scattered)), "racket").is_empty());
}
