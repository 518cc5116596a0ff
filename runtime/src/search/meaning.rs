//! Joins nearness in meaning to the ranking by words.

use super::{Fit, Hit, Visible};
use crate::text::order::Order;
use std::sync::Arc;

/// Sentences that have nothing to do with each other. Models differ in the cosine that they give
/// such a pair, and the first six measure it. The rest show whether a model can read a script at
/// all: if it cannot, any two texts in that script look alike to it.
pub(crate) const YARDSTICKS: [&str; 12] = [
    "The train leaves at nine.",
    "She planted tulips by the fence.",
    "Copper conducts electricity well.",
    "How tall is that mountain?",
    "Fry the onions until golden.",
    "Why do cats purr?",
    "昨天的湯太鹹了",
    "河邊有三棵柳樹",
    "窓の外で猫が寝ている",
    "할머니가 김치를 담근다",
    "แมวนอนอยู่บนหลังคา",
    "Кошка спит на крыше",
];
const ENGLISH: usize = 6;

/// The nearness from which a document is a guess, and a match. Unrelated texts have 0.
const GUESS: f32 = 0.29;
const MATCH: f32 = 0.4;
/// The same for a long shot. Only a query that shares no word with any document gets one: a shared
/// word brings two texts this near, whatever they mean.
const LONG_SHOT: f32 = 0.2;
/// The deviation in nearness of unrelated texts for which that holds. With more, chance reaches further.
const USUAL_SPREAD: f32 = 0.075;
/// Below this, a word in common is chance.
const FAR: f32 = 0.28;
/// How many times nearer than the foreign yardsticks a document must be. Any two texts that a model
/// cannot read look alike, and some a little more than others.
const ABOVE_NOISE: f32 = 1.25;
/// Past this many words, a query is a message whose context dilutes it, so less will do for a guess.
const BRIEF_QUERY: f32 = 6.0;

/// The share of a score that comes from a document's nearest description. The rest is from the mean
/// of its texts, which one lucky text sways less.
const NEAREST_TEXT: f32 = 1.0 / 3.0;
/// The weight of being like the other documents that are near the query. They say what it is about
/// in the catalog's own words.
const NEIGHBOURS: f32 = 0.5;

/// What being first by words adds to a nearness, and what it adds if they explain the whole query.
const FIRST_BY_WORDS: f32 = 0.13;
const ALL_THE_WORDS: f32 = 0.55;

/// A guess that scores less than this share of the best is noise.
const TAIL: f32 = 0.35;

/// A direction: its length is 1.
#[derive(Clone)]
pub(crate) struct Vector(Arc<[f32]>);

impl Vector {
    /// `None` if the numbers point nowhere.
    pub(crate) fn new(numbers: &[f32]) -> Option<Self> {
        let length = numbers.iter().map(|number| number * number).sum::<f32>().sqrt();
        length.is_normal().then(|| Self(numbers.iter().map(|number| number / length).collect()))
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.0.len()
    }

    fn cosine(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Empty if nothing has any weight.
fn weighted_mean<'a>(vectors: impl Iterator<Item = (&'a [f32], f32)>) -> Vec<f32> {
    let (mut sums, mut total) = (Vec::new(), 0.0);
    for (vector, weight) in vectors.filter(|(_, weight)| *weight > 0.0) {
        sums.resize(vector.len(), 0.0);
        for (sum, number) in sums.iter_mut().zip(vector) {
            *sum += weight * number;
        }
        total += weight;
    }
    sums.into_iter().map(|sum| sum / total).collect()
}

/// The vectors of one document, which may have none.
pub(crate) struct Meaning {
    /// It is as near as the nearest of these.
    descriptions: Vec<Vector>,
    /// The mean of those and of its name. A name alone is near too many short queries to make a
    /// match, so it only bears on the order.
    mean: Vec<f32>,
}

impl Meaning {
    pub(crate) fn new(name: Option<Vector>, descriptions: Vec<Vector>) -> Self {
        let mean = weighted_mean(name.iter().chain(&descriptions).map(|it| (&*it.0, 1.0)));
        Self { descriptions, mean }
    }
}

/// The vectors of some documents.
#[derive(Clone)]
pub(crate) struct Space {
    documents: Arc<[Meaning]>,
    foreign: Arc<[Vector]>,
    /// The cosine of unrelated texts.
    unrelated: f32,
    long_shot: f32,
}

/// How near one query is to each document, from about 0 to 1.
pub(crate) struct Nearness {
    documents: Vec<f32>,
    /// The same for the mean of each document's texts.
    means: Vec<f32>,
    space: Space,
    /// That of the nearest foreign yardstick.
    noise: f32,
    guess: f32,
}

impl Space {
    /// `yardsticks` are the vectors of [`YARDSTICKS`].
    pub(crate) fn new(documents: Arc<[Meaning]>, yardsticks: &[Vector]) -> Self {
        let (english, foreign) = yardsticks.split_at(ENGLISH.min(yardsticks.len()));
        let pairs = english
            .iter()
            .enumerate()
            .flat_map(|(at, a)| english[..at].iter().map(|b| a.cosine(b)));
        let count = (ENGLISH * (ENGLISH - 1) / 2) as f32;
        let unrelated = pairs.clone().sum::<f32>() / count;
        let variance = pairs.map(|cosine| (cosine - unrelated).powi(2)).sum::<f32>() / count;
        let spread = variance.sqrt() / (1.0 - unrelated).max(0.01);
        let long_shot = LONG_SHOT * (spread / USUAL_SPREAD).max(1.0);
        Self { documents, foreign: foreign.into(), unrelated, long_shot }
    }

    pub(crate) fn nearness(&self, query: &str, vector: &Vector) -> Nearness {
        let nearest = |others: &[Vector]| {
            self.scaled(others.iter().map(|other| vector.cosine(other)).fold(-1.0, f32::max))
        };
        let words = query.split_whitespace().count() as f32;
        Nearness {
            documents: self.documents.iter().map(|it| nearest(&it.descriptions)).collect(),
            means: self.documents.iter().map(|it| self.likeness(&vector.0, &it.mean)).collect(),
            space: self.clone(),
            noise: nearest(&self.foreign),
            guess: GUESS * (BRIEF_QUERY / words).clamp(0.5, 1.0),
        }
    }

    /// The mean nearness of the texts behind one mean to those behind another, or 0 with no texts.
    fn likeness(&self, a: &[f32], b: &[f32]) -> f32 {
        if a.is_empty() || b.is_empty() { 0.0 } else { self.scaled(dot(a, b)) }
    }

    fn scaled(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / (1.0 - self.unrelated).max(0.01)
    }
}

impl Nearness {
    /// That of one document, if it says anything.
    pub(crate) fn of(&self, document: usize) -> Option<f32> {
        self.documents.get(document).copied().filter(|nearness| *nearness > self.floor())
    }

    /// Nothing that is only this near says anything.
    fn floor(&self) -> f32 {
        self.noise * ABOVE_NOISE
    }

    /// Whether the model can read the query, and finds it to be about something else.
    pub(crate) fn rules_out(&self, document: usize) -> bool {
        self.noise < MATCH && self.documents.get(document).is_some_and(|nearness| *nearness < FAR)
    }

    /// That of the nearest visible document.
    pub(crate) fn best(&self, visible: &Visible) -> Option<f32> {
        visible.places().filter_map(|document| self.of(document)).reduce(f32::max)
    }

    /// Ranks the visible documents, given all those that are related by their words, best first.
    pub(crate) fn join(&self, by_words: Vec<Hit>, visible: &Visible) -> Vec<Hit> {
        let Some(nearest) = self.best(visible) else { return by_words };
        let offer = if nearest >= self.guess || by_words.iter().any(|hit| hit.fit >= Fit::Match) {
            Fit::Guess
        } else if nearest >= self.space.long_shot && by_words.is_empty() {
            Fit::LongShot
        } else {
            Fit::Related
        };
        let explained = by_words.iter().map(|hit| hit.coverage).fold(0.0, f32::max);
        let top = by_words.first().map_or(1.0, |hit| hit.score);

        let mut hits = self.hits(visible);
        for (place, words) in by_words.iter().enumerate() {
            let Some(hit) = hits.get_mut(words.document) else { continue };
            // A document with no vector is judged by its words alone.
            hit.score = hit.score.max(0.0)
                + FIRST_BY_WORDS * 3.0 / (3.0 + place as f32)
                + ALL_THE_WORDS * explained.powi(3) * words.score / top;
            if words.fit == Fit::Name {
                hit.score = 2.0 + (by_words.len() - place) as f32;
            }
            (hit.fit, hit.coverage) = (hit.fit.max(words.fit), hit.coverage.max(words.coverage));
        }
        hits.retain(|hit| visible.has(hit.document) && hit.score > 0.0);
        hits.order_by(|a, b| b.score.total_cmp(&a.score));
        let least = hits.first().map_or(0.0, |best| best.score * TAIL);
        for hit in hits.iter_mut().filter(|hit| hit.score >= least) {
            hit.fit = hit.fit.max(offer);
        }
        hits
    }

    /// One for each document, by meaning alone. Its fit depends on no other document.
    fn hits(&self, visible: &Visible) -> Vec<Hit> {
        let mean = |document: usize| &self.space.documents[document].mean[..];
        let neighbours = weighted_mean(visible.places().map(|at| (mean(at), self.means[at])));
        let hit = |(document, &nearness): (usize, &f32)| {
            let score = NEAREST_TEXT * nearness
                + (1.0 - NEAREST_TEXT) * self.means[document]
                + NEIGHBOURS * self.space.likeness(&neighbours, mean(document));
            let fit = if nearness >= MATCH.max(self.floor()) { Fit::Match } else { Fit::Related };
            Hit { document, score, coverage: nearness, fit }
        };
        self.documents.iter().enumerate().map(hit).collect()
    }
}
