use super::*;

fn document(name: &str, summary: &str) -> Document {
    Document { names: vec![name.into()], summary: summary.into(), ..Document::default() }
}

fn shared(label: &str, notes: &str) -> Rc<Shared> {
    Rc::new(Shared { labels: vec![label.into()], notes: notes.into(), ..Shared::default() })
}

fn all(documents: usize) -> Visible {
    std::iter::repeat_n(true, documents).collect()
}

fn found(hits: Vec<Hit>) -> Vec<usize> {
    hits.into_iter().map(|hit| hit.document).collect()
}

#[test]
fn fields_rank_by_weight() {
    let word = || String::from("otter");
    let index = Index::new([
        Document { shared: shared("", "otter"), ..document("a", "") },
        Document { shared: shared("otter", ""), ..document("b", "") },
        Document { parameters: word(), ..document("c", "") },
        document("d", "otter"),
        Document { keywords: vec![word()], ..document("e", "") },
        Document { names: vec!["f".into(), word()], ..Document::default() },
        document("otter", ""),
    ]);
    for query in ["otter", "any otters?"] {
        assert_eq!(found(index.related(query, &all(7))), [6, 5, 4, 3, 2, 1, 0], "{query}");
    }
}

#[test]
fn ties_keep_document_order() {
    let index = Index::new((0..50).map(|n| document(&format!("n{n}"), "Feed the otter")));
    assert_eq!(found(index.search("otter", &all(50))), Vec::from_iter(0..50));
}

#[test]
fn shared_notes_are_indexed_once() {
    let group = shared("", "Otters float.");
    let member = |_| Document { shared: group.clone(), ..Document::default() };
    let index = Index::new((0..100).map(member));
    assert_eq!(index.postings.iter().map(|postings| postings.groups.len()).sum::<usize>(), 2);
    assert_eq!(index.search("otter", &all(100)).len(), 100);
}

#[test]
fn text_past_the_limits_is_not_read() {
    let notes = format!("first{}last", " ".repeat(MAX_FIELD_CHARS));
    let index = Index::new([Document { shared: shared("", &notes), ..document("otter", "") }]);
    assert_eq!(found(index.search("first", &all(1))), [0]);
    assert_eq!(index.search("last", &all(1)), []);
    assert_eq!(index.search(&format!("{}otter", "。".repeat(MAX_QUERY_CHARS)), &all(1)), []);
}

#[test]
fn completion_starts_at_the_first_letter() {
    let index = Index::new([
        document("skip", "Play the next"),
        document("play", ""),
        document("queue purge", ""),
    ]);
    assert_eq!(found(index.complete("", &all(3))), [0, 1, 2]);
    assert_eq!(found(index.complete("/p", &all(3))), [1, 2]);
    assert_eq!(found(index.complete("queue p", &all(3)))[0], 2);
    assert_eq!(index.complete("z", &all(3)), []);
}

/// Words that start, misspell, inflect and compound one another, so that every path is taken.
const WORDS: &[&str] = &[
    "play",
    "plays",
    "player",
    "paly",
    "display",
    "playList",
    "playlist",
    "list",
    "shown",
    "view",
    "remind",
    "reminder",
    "remnder",
    "reminders",
    "remainder",
    "the",
    "it's",
    "播放",
    "播",
    "放送",
    "おみくじ",
    "café",
    "🎵",
    "42",
    "/",
    "_",
    "'",
    "\u{301}",
    "İ",
    "ß",
    "",
];

fn phrase(rng: &mut fastrand::Rng, most: usize) -> String {
    let words = Vec::from_iter((0..rng.usize(..=most)).map(|_| WORDS[rng.usize(..WORDS.len())]));
    words.join([" ", " ", ""][rng.usize(..3)])
}

fn random_document(seed: u64, groups: &[Rc<Shared>; 3]) -> Document {
    let rng = &mut fastrand::Rng::with_seed(seed);
    Document {
        names: vec![phrase(rng, 2), phrase(rng, 1)],
        keywords: vec![phrase(rng, 1)],
        summary: phrase(rng, 3),
        parameters: phrase(rng, 1),
        shared: groups[rng.usize(..3)].clone(),
        ..Document::default()
    }
}

#[test]
fn an_invisible_document_might_as_well_not_exist() {
    let rng = &mut fastrand::Rng::with_seed(4);
    let mut answered = 0;
    for _ in 0..150 {
        let groups = std::array::from_fn(|_| shared(&phrase(rng, 1), &phrase(rng, 3)));
        let seeds = Vec::from_iter((0..8).map(|_| rng.u64(..)));
        let shown = Vec::from_iter((0..8).filter(|_| rng.bool()));
        let whole = Index::new(seeds.iter().map(|&seed| random_document(seed, &groups)));
        let visible = (0..8).map(|at| shown.contains(&at)).collect();
        let only = Index::new(shown.iter().map(|&at| random_document(seeds[at], &groups)));
        for _ in 0..10 {
            let query = phrase(rng, 3);
            for rank in [Index::search, Index::complete, Index::related] {
                let mut expected = rank(&only, &query, &all(shown.len()));
                expected.iter_mut().for_each(|hit| hit.document = shown[hit.document]);
                assert_eq!(rank(&whole, &query, &visible), expected, "{query:?}");
                assert!(expected.iter().all(|hit| hit.score.is_finite() && hit.score > 0.0));
                answered += usize::from(!expected.is_empty());
            }
        }
    }
    assert!(answered > 1_000, "only {answered} queries found anything");
}
