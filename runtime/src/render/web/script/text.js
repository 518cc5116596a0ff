// Turns text into the words that the index has, as `search/text.rs` does.

/** @param {number[][]} ranges */
const classOf = (ranges) => ranges.map((ends) => ends.map((end) => `\\u{${end.toString(16)}}`).join("-")).join("");
const OPTIONAL = RegExp(`[${classOf(data.spelling.optional)}]`, "gu");
const IDEOGRAPH = RegExp(`[${classOf(data.spelling.ideograph)}]`, "u");
const HIRAGANA = RegExp(`[${classOf(data.spelling.hiragana)}]`, "u");
const LETTER = "[\\p{Alpha}\\p{N}\\p{M}]";
const UNSPACED = `(?:${IDEOGRAPH.source}|(?=${LETTER})[${classOf(data.spelling.unspaced)}])`;
const SPACED = `(?:(?!${UNSPACED})${LETTER})`;
const RUN = RegExp(`(${SPACED}+(?:'${SPACED}+)*)|(${UNSPACED}+)|\\p{So}`, "gu");
const FOLDS = new Map(data.spelling.folds.split(" ").map((pair) => [pair[0], pair.slice(1)]));

/** @param {string} text */
const lengthOf = (text) => [...text].length;

/** @type {(text: string, limit: number) => string} */
const head = (text, limit) => [...text].slice(0, limit).join("");

/** @param {string} text */
const normalize = (text) => text.normalize("NFKD").replace(OPTIONAL, "").replaceAll("’", "'").normalize();

/** @param {string} normalized */
const runs = (normalized) =>
  [...normalized.matchAll(RUN)].map(([text, word, unspaced]) =>
    word ? { kind: "word", text: head(text, K.MAX_WORD_CHARS) } : { kind: unspaced ? "unspaced" : "symbol", text },
  );

/** @param {string} word */
const fold = (word) =>
  [...word.replace(/'s$|'/gi, "").toLowerCase()].map((letter) => FOLDS.get(letter) ?? letter).join("");

/**
 * The parts of a word such as `getURLInfo`, `l'heure` or `top10`; none if it has only one.
 * @param {string} word
 */
function parts(word) {
  if (/^[ -~][a-z]*$/.test(word)) return [];
  const hump = "(?<=\\p{Lower})(?=\\p{Upper})|(?=\\p{Upper}(?!s$)\\p{Lower})";
  const digits = "(?<=\\p{N})(?=[^\\p{N}'])|(?<=[^\\p{N}'])(?=\\p{N})";
  const all = word.split(RegExp(`${hump}|(?<=')(?=...|.[^ -~])|${digits}`, "u"));
  return all.length > 1 ? all : [];
}

/**
 * Each ideograph of an unspaced run, and each pair of neighbours.
 * @param {string} run
 */
const grams = (run) =>
  [...run].flatMap((letter, at, all) => [
    ...(IDEOGRAPH.test(letter) || letter === run ? [letter] : []),
    ...(all[at + 1] ? [letter + all[at + 1]] : []),
  ]);

/**
 * A name with its separators taken out.
 * @param {string} text
 */
const squash = (text) => runs(normalize(text)).map((run) => fold(run.text)).join("");
