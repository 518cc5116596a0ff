//! Builds the inverted index: for each word, where it stands and how prominently.

use std::rc::Rc;
use std::slice::from_ref;

use rustc_hash::FxHashMap;

use super::lexicon::Lexicon;
use super::names::Names;
use super::text::{self, Run};
use super::{Document, MAX_FIELD_CHARS, Shared, Subject, Vernacular, english};

/// How much a word in one field says about the document.
#[derive(Clone, Copy)]
struct Field {
    /// Toward its rank.
    weight: f32,
    /// Toward its fitting at all. Notes rank low, as many share them, yet they do answer questions.
    evidence: f32,
    /// The usual number of words. It is fixed, as an average would depend on hidden documents.
    usual_length: f32,
    reach: Reach,
}

/// Which typed words can match a word, narrowest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Reach {
    /// The word and its forms.
    WholeWords,
    /// Its prefixes and misspellings too.
    Loose,
    /// It is a name or a keyword, so even a stop word counts.
    Label,
}

const NAME: Field = Field::new(2.5, 2.5, 1.5, Reach::Label);
const ALIAS: Field = Field::new(2.2, 2.5, 1.5, Reach::Label);
const KEYWORD: Field = Field::new(2.0, 2.5, 1.5, Reach::Label);
const SUMMARY: Field = Field::new(1.0, 1.0, 10.0, Reach::Loose);
const DETAIL: Field = Field::new(0.5, 0.8, 25.0, Reach::Loose);
const PARAMETERS: Field = Field::new(0.4, 0.4, 8.0, Reach::Loose);
const CHOICES: Field = Field::new(0.4, 1.0, 8.0, Reach::Loose);
const GROUP: Field = Field::new(0.5, 2.0, 1.5, Reach::Loose);
const GROUP_SUMMARY: Field = Field::new(0.25, 0.4, 8.0, Reach::Loose);
const NOTES: Field = Field::new(0.25, 1.0, 40.0, Reach::WholeWords);

/// BM25's `b`: how far a long field dilutes its words.
const DILUTION: f32 = 0.5;

impl Field {
    const fn new(weight: f32, evidence: f32, usual_length: f32, reach: Reach) -> Self {
        Self { weight, evidence, usual_length, reach }
    }
}

/// One word in one document, or in the text that a group's members share.
pub(super) struct Posting {
    pub owner: usize,
    /// The weights of its occurrences, summed.
    pub weight: f32,
    /// The evidence of the fields that hold it, summed.
    pub evidence: f32,
    pub reach: Reach,
    /// The word is by itself a name, an alias or a keyword.
    pub is_whole_label: bool,
}

#[derive(Default)]
pub(super) struct Postings {
    pub documents: Vec<Posting>,
    pub groups: Vec<Posting>,
}

/// Documents made ready to search.
pub(crate) struct Index {
    pub(super) names: Names,
    pub(super) lexicon: Lexicon,
    /// In the lexicon's order.
    pub(super) postings: Vec<Postings>,
    /// Each group's documents.
    pub(super) members: Vec<Vec<usize>>,
    pub(super) vernacular: Vernacular,
}

impl Index {
    pub(crate) fn new(documents: impl IntoIterator<Item = Document>) -> Self {
        let alone = documents.into_iter().map(|it| (it, Document::default()));
        Self::bilingual(alone, Vernacular::default())
    }

    /// Takes each document with its translation.
    pub(crate) fn bilingual(
        documents: impl IntoIterator<Item = (Document, Document)>,
        vernacular: Vernacular,
    ) -> Self {
        let mut words = Indexer(FxHashMap::default(), &vernacular);
        let mut groups = FxHashMap::default();
        let mut members: Vec<Vec<usize>> = Vec::new();
        let mut names = Vec::new();
        for (id, (mut document, translation)) in documents.into_iter().enumerate() {
            words.add_document(id, &document, &translation);
            let shared = document.shared;
            // The map keeps each one alive, so that no other can come to have its address.
            let (group, _) = *groups.entry(Rc::as_ptr(&shared)).or_insert_with(|| {
                words.add_group(members.len(), &shared, &translation.shared);
                members.push(Vec::new());
                (members.len() - 1, shared)
            });
            members[group].push(id);
            document.names.extend(translation.names.into_iter().take(1));
            document.names.dedup();
            names.push(document.names);
        }
        let mut words: Vec<_> = words.0.into_iter().collect();
        words.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let (words, postings) = words.into_iter().unzip();
        let lexicon = Lexicon::new(words, &vernacular);
        Self { names: Names::new(names), lexicon, postings, members, vernacular }
    }

    /// What a question asks of the bot itself, if anything.
    pub(crate) fn subject(&self, question: &str) -> Option<Subject> {
        Subject::of(question, &self.vernacular.phrases)
    }
}

/// The source's texts, and those of the translation that differ.
fn both<'a>(source: &'a [String], translation: &'a [String]) -> impl Iterator<Item = &'a String> {
    source.iter().chain(translation.iter().filter(|it| !it.is_empty() && !source.contains(it)))
}

struct Indexer<'a>(FxHashMap<Box<str>, Postings>, &'a Vernacular);

impl Indexer<'_> {
    fn add_document(&mut self, id: usize, source: &Document, translation: &Document) {
        type Texts = fn(&Document) -> &[String];
        let fields: [(Texts, Field); 7] = [
            (|it| it.names.get(..1).unwrap_or_default(), NAME),
            (|it| it.names.get(1..).unwrap_or_default(), ALIAS),
            (|it| &it.keywords, KEYWORD),
            (|it| from_ref(&it.summary), SUMMARY),
            (|it| from_ref(&it.detail), DETAIL),
            (|it| from_ref(&it.parameters), PARAMETERS),
            (|it| from_ref(&it.choices), CHOICES),
        ];
        for (texts, field) in fields {
            for text in both(texts(source), texts(translation)) {
                self.add(text, field, id, |all| &mut all.documents);
            }
        }
    }

    fn add_group(&mut self, id: usize, source: &Shared, translation: &Shared) {
        let mut add = |text: &str, field| self.add(text, field, id, |all| &mut all.groups);
        for label in both(&source.labels, &translation.labels) {
            add(label, GROUP);
            // The type `YTMusic` names the group `yt_music`.
            if label.contains(['_', '-']) {
                add(&label.replace(['_', '-'], ""), GROUP);
            }
        }
        both(from_ref(&source.summary), from_ref(&translation.summary))
            .for_each(|text| add(text, GROUP_SUMMARY));
        both(from_ref(&source.notes), from_ref(&translation.notes))
            .for_each(|text| add(text, NOTES));
    }

    fn add(
        &mut self,
        text: &str,
        field: Field,
        owner: usize,
        list: fn(&mut Postings) -> &mut Vec<Posting>,
    ) {
        let text = text::normalize(text::head(text, MAX_FIELD_CHARS));
        let mut words = Vec::new();
        let mut length = 0.0;
        for run in text::runs(&text) {
            match run {
                Run::Word(word) => {
                    let before = words.len();
                    words.push(text::fold(word));
                    if field.reach > Reach::WholeWords {
                        words.extend(text::parts(word).into_iter().map(text::fold));
                    }
                    if field.reach < Reach::Label {
                        words
                            .extract_if(before.., |word| {
                                english::is_stop_word(word) || self.1.is_stop_word(word)
                            })
                            .for_each(drop);
                    }
                    length += (words.len() - before) as f32;
                    length -= f32::from(words.len() - before > 1);
                }
                Run::Unspaced(run) => {
                    words.extend(text::grams(run).map(text::fold));
                    length += run.chars().count() as f32 / 2.0;
                }
                Run::Symbol(symbol) => words.push(symbol.into()),
            }
        }
        let weight = field.weight / (1.0 - DILUTION + DILUTION * length / field.usual_length);
        let is_whole_label = field.reach == Reach::Label && words.len() == 1;
        words.sort_unstable();
        for same in words.chunk_by(|a, b| a == b) {
            let weight = weight * same.len() as f32;
            let postings = list(match self.0.get_mut(&*same[0]) {
                Some(postings) => postings,
                None => self.0.entry((*same[0]).into()).or_default(),
            });
            match postings.last_mut() {
                // Fields arrive most prominent first, so the reach stands.
                Some(last) if last.owner == owner => {
                    last.weight += weight;
                    last.evidence += field.evidence;
                    last.is_whole_label |= is_whole_label;
                }
                _ => postings.push(Posting {
                    owner,
                    weight,
                    evidence: field.evidence,
                    reach: field.reach,
                    is_whole_label,
                }),
            }
        }
    }
}
