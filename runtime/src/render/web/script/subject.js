// Tells when a question is about the bot itself, as `search/subject.rs` does.

const { lists: LISTS, places: SUBJECTS } = data.questions;
const FILE_WORDS = [...data.questions.named, LISTS.FILLER_OF_FILES].join();

/**
 * A question, to be held against lists of phrases with commas between them.
 * @typedef {object} Wording
 * @property {(list: string) => boolean} has
 * @property {(list: string) => boolean} endsWith
 * @property {(...lists: string[]) => boolean} areAll Whether it has nothing but these and stop words.
 */

/** @type {Map<string, string[]>} */
const stemmedLists = new Map();

/** @param {string} list */
function stemmed(list) {
  const phrases = stemmedLists.get(list) ?? list.split(",").map((it) => ` ${it.split(" ").map(stem).join(" ")} `);
  stemmedLists.set(list, phrases);
  return phrases;
}

/** @param {string} question */
const wordRuns = (question) => runs(normalize(question)).filter((run) => run.kind !== "symbol");

/** @type {(question: string) => Wording} */
function inEnglish(question) {
  const words = wordRuns(question).map((run) => fold(run.text));
  // The stemmer leaves a word with no vowel, such as "pdfs", as it is.
  const stems = words.map((word) => stem(word.replace(/^([^aeiou]*)s$/, "$1")));
  const line = ` ${stems.join(" ")} `;
  return {
    has: (list) => stemmed(list).some((phrase) => line.includes(phrase)),
    endsWith: (list) => stemmed(list).some((phrase) => line.endsWith(phrase)),
    areAll: (...lists) =>
      words.every((word, at) => STOP_WORDS.has(word) || lists.flatMap(stemmed).join().includes(` ${stems[at]} `)),
  };
}

/** @type {(question: string, language: LanguageData) => Wording} */
function inTranslation(question, { phrases }) {
  const line = wordRuns(question).map((run) => (run.kind === "word" ? " " : "") + fold(run.text)).join("");
  /** @param {string} text */
  const size = (text) => new TextEncoder().encode(text).length;
  /** @param {string} list */
  const found = (list) =>
    phrases[data.questions.translated.indexOf(list)]?.split(",").filter((it) => it && line.includes(it)) ?? [];
  return {
    has: (list) => found(list).length > 0,
    endsWith: () => false,
    areAll: (...lists) => lists.flatMap(found).some((phrase) => size(phrase) >= Math.floor((size(line) * 3) / 5)),
  };
}

/**
 * The number of the subject that is asked about, if there is one.
 * @param {Wording} wording
 */
function subjectOf({ has, endsWith, areAll }) {
  const [first, ...others] = data.questions.named.flatMap((phrases, at) => (has(phrases) ? [at] : []));
  const isNamed = first !== undefined;
  const isOfSize = has(LISTS.SIZE) || (has("size") && has(LISTS.AT_MOST));
  if (has(LISTS.FILE_SIZE) || (isOfSize && (isNamed || has(LISTS.SIZED) || areAll(LISTS.FILLER_OF_SIZE)))) {
    return SUBJECTS.fileSize;
  }
  if (isNamed) {
    const isAsked = has(LISTS.PERCEIVING) && (has(LISTS.THE_BOT) || !has("i") || has(LISTS.ATTACHING));
    const isBare = !has(LISTS.NOT_BARE) && areAll(FILE_WORDS);
    if (!(isAsked || isBare) || has(LISTS.NOT_ATTACHED)) return undefined;
    const isOne = data.questions.exclusive.includes(first) || others.every((other) => other === SUBJECTS.files);
    return isOne ? first : SUBJECTS.files;
  }
  const isOfPast = has(LISTS.THE_BOT) && (has("far back") || (has(LISTS.RECALLING) && has(LISTS.THE_PAST)));
  if (has(LISTS.HISTORY) || isOfPast || (has(LISTS.BARE_HISTORY) && areAll(LISTS.FILLER_OF_HISTORY))) {
    return SUBJECTS.history;
  }
  const asks = has(LISTS.OFFERINGS) || (has("what,how") && has(LISTS.THE_BOT) && endsWith(LISTS.ENDS_OF_OVERVIEW));
  return asks && areAll(LISTS.OFFERINGS, LISTS.FILLER_OF_OVERVIEW, "work") ? SUBJECTS.overview : undefined;
}

/**
 * Whether the question asks for nothing else, as "remind me to watch the video" does.
 * @param {number} subject
 * @param {string} question
 */
const isAllOf = (subject, question) =>
  subject >= data.questions.named.length || inEnglish(question).areAll(FILE_WORDS, LISTS.PERCEIVING);
