// Answers a query as `render/finder.rs` and `render/guide.rs` do, with the IDs of `places.rs`.

/**
 * @typedef {object} Answer
 * @property {string[]} places Best first. "fact" stands for the fact.
 * @property {string} [fact]
 */

/** @type {Lexicon[]} For each language, once it has been searched. */
const lexicons = [];

/** @param {number} language */
const lexiconOf = (language) => (lexicons[language] ??= new Lexicon(data.languages[language]));

/** @param {string} place */
const isAbility = (place) => /^(command|ability)-/.test(place);

/**
 * The guide's answer; none where that is its overview.
 * @param {string} query
 * @param {number} language
 * @returns {Answer | undefined}
 */
function askGuide(query, language) {
  const subject = subjectOf(inEnglish(query)) ?? subjectOf(inTranslation(query, data.languages[language]));
  const fact = subject === undefined ? undefined : factOn(subject, language);
  const hits = findHits(lexiconOf(language), query, subject !== undefined && !!fact && isAllOf(subject, query));
  const isNamed = hits.some((hit) => hit.isName);
  if (subject === SUBJECTS.overview && !isNamed) return undefined;

  // What the bot sees comes first only if that is what was asked.
  const isAside = (/** @type {typeof hits[0]} */ { place, isName }) =>
    place === "senses" || (place === "attachments" && !isName);
  const places = [...hits.filter((hit) => !isAside(hit)), ...hits.filter(isAside)].map((hit) => hit.place);
  if (fact) {
    const at = isNamed && !/^(attachments|limitation)/.test(places[0]) ? 1 : 0;
    // The whole list of files says it better than one line does.
    places.splice(at, 0, subject === SUBJECTS.files ? "senses" : "fact");
  }
  return { places, fact };
}

/**
 * @param {Lexicon} lexicon
 * @param {string} query
 * @param {boolean} isAnswered Whether a fact answers all of the query.
 */
function findHits(lexicon, query, isAnswered) {
  const hits = rank(new Reader(lexicon, data.places.map(() => true)), query);
  // A word that names a kind of file must not drown the tool that makes such files.
  if (hits.length && !isAbility(hits[0].place)) {
    const more = rank(new Reader(lexicon, data.places.map(isAbility)), query);
    hits.push(...more.filter((hit) => isAnswered || hit.coverage >= K.BESIDE_A_TEXT));
  }
  return hits.filter((hit) => !isAnswered || hit.isName || hit.coverage > K.BESIDE_A_FACT || !isAbility(hit.place));
}

/** @type {(subject: number, language: number) => string | undefined} */
function factOn(subject, language) {
  const { places, sentences } = data.facts[language];
  // The first phrase for a format is its extension.
  return sentences[places[subject]]?.join(data.questions.named[subject]?.split(",")[0].toUpperCase());
}

/**
 * The guide's answer. Where it has none, the text may be half typed, or in another of the page's languages.
 * @param {string} typed
 * @param {number} language
 * @returns {Answer | undefined}
 */
function answer(typed, language) {
  const query = head(typed.trimStart(), K.MAX_QUERY_CHARS);
  if (/^\s*\/?\s*$/.test(query)) return undefined;
  const own = askGuide(query, language);
  if (!own || own.places.length) return own;
  const start = squash(query);
  const begun = lexiconOf(language).names.filter((name) => start && !name.isAlias && name.squashed.startsWith(start));
  const places = begun.map((name) => data.places[name.document]).filter((place) => place.startsWith("command-"));
  if (places.length || !/[^ -~]/.test(start)) return { places };
  const known = data.languages.map((_, other) => {
    const reader = new Reader(lexiconOf(other), data.places.map(() => true));
    return reader.terms(query).filter((term) => reader.knows(term.meanings)).length;
  });
  return known[language] ? own : askGuide(query, known.indexOf(Math.max(...known)));
}
