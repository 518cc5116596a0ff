// What the search knows of English. The guide's stemmer is Porter2, and these are its rules.

const STOP_WORDS = new Set(data.english.STOP_WORDS.split(" "));

/**
 * Reads `to from from,to from` as a map from each `from` to its `to`.
 * @param {string} lists
 */
const mapOf = (lists) =>
  new Map(
    lists.split(",").flatMap((list) => {
      const [to, ...others] = list.split(" ");
      return others.map((from) => [from, to]);
    }),
  );

const PLAIN = mapOf(`${data.english.IRREGULAR},${data.english.MEDIA}`);
const ODD_STEMS = mapOf(
  "ski skis,sky skies sky,die dying,lie lying,tie tying,idl idly,gentl gently,ugli ugly,earli early,onli only," +
    "singl singly,news news,howe howe,atlas atlas,cosmos cosmos,bias bias,andes andes",
);
const ENDINGS = [
  mapOf(
    "tion tional,ence enci,ance anci,able abli,ent entli,ize izer ization,ate ational ation ator,al alism aliti alli," +
      "ful fulness fulli,ous ousli ousness,ive iveness iviti,ble biliti bli,og ogi,less lessli, li",
  ),
  mapOf("tion tional,ate ational,al alize,ic icate iciti ical, ful ness ative"),
  mapOf(" al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize ion"),
];
/** What must stand before an ending. */
const BEFORE = new Map(Object.entries({ ogi: /l$/, li: /[cdeghkmnrt]$/, ion: /[st]$/ }));
const SHORT_SYLLABLE = /[^aeiouy][aeiouy][^aeiouywxY]$|^[aeiouy][^aeiouy]$/;

/** @param {string} typed */
function stem(typed) {
  let word = PLAIN.get(typed) ?? typed;
  if (/[^ -~]/.test(word) || word.length < 3 || ODD_STEMS.has(word)) return ODD_STEMS.get(word) ?? word;
  // `Y` is a consonant. An ending goes only if it lies in the first region, or in the second.
  word = word.replace(/(^|[aeiouy])y/g, "$1Y");
  const regions = word.match(/^(gener|commun|arsen|.*?[aeiouy][^aeiouy])(.*?[aeiouy][^aeiouy])?/);
  const first = regions ? regions[1].length : word.length;
  const second = regions?.[2] ? regions[0].length : word.length;

  if (/(sses|ie[ds])$/.test(word)) word = word.replace(/(ss|..i)e[sd]$|(ie)[sd]$/, "$1$2");
  else word = word.replace(/([aeiouy].*[^us])s$/, "$1");
  if (/^((inn|out|cann|herr|earr)ing|(proc|exc|succ)eed)$/.test(word)) return word;

  const [, start, tense] = word.match(/^(.*?)(eed|ed|ing)(?:ly)?$/) ?? [];
  if (tense === "eed") {
    if (start.length >= first) word = `${start}ee`;
  } else if (tense && /[aeiouy]/.test(start)) {
    const lostE = /(at|bl|iz)$/.test(start) || (start.length === first && SHORT_SYLLABLE.test(start));
    word = lostE ? `${start}e` : start.replace(/([bdfgmnprt])\1$/, "$1");
  }
  word = word.replace(/(.[^aeiouy])[yY]$/, "$1i");

  for (const endings of ENDINGS) {
    const at = [...word].findIndex((_, at) => endings.has(word.slice(at)));
    const [kept, ending] = [word.slice(0, at), word.slice(at)];
    const region = endings === ENDINGS[2] || ending === "ative" ? second : first;
    if (at >= region && (BEFORE.get(ending)?.test(kept) ?? true)) word = kept + endings.get(ending);
  }

  const kept = word.slice(0, -1);
  const isSilent = word.endsWith("e") && kept.length >= first && !SHORT_SYLLABLE.test(kept);
  return (isSilent || (/(e|ll)$/.test(word) && kept.length >= second) ? kept : word).toLowerCase();
}

const COMMON_STEMS = new Set(data.english.COMMON_WORDS.split(" ").map(stem));
const OPERATIONS = data.operations.map((verbs) => verbs.split(" ").map(stem));
