// The guide's index in one language: its words, their forms and where they stand.

/** Which typed words can match a word, narrowest first. */
const [WHOLE_WORDS, LOOSE, LABEL] = [0, 1, 2];

/**
 * One word in one document, or in the text that a group's members share.
 * @typedef {object} Posting
 * @property {number[]} documents
 * @property {boolean} isShared
 * @property {number} weight
 * @property {number} evidence
 * @property {number} reach
 * @property {boolean} isWholeLabel
 */

/** @param {string} packed */
const unpack = (packed) => packed.split(" ").map((number) => parseInt(number, 36));

class Lexicon {
  /** @type {Map<string, Posting[]>} */
  postings = new Map();
  /** @type {Map<string, string[]>} The words by their English stems. */
  families = new Map();
  /** @type {Map<string, string[]>} The words by their stems in the second language. */
  localFamilies = new Map();
  /** @type {Map<string, string>} */
  localStems = new Map();

  /** @param {LanguageData} language */
  constructor({ words, names, stopWords, stems }) {
    const [weights, owners] = [data.weights.split(",").map(unpack), data.places.length + data.members.length];
    for (const item of `${data.words},${words}`.split(",").filter(Boolean)) {
      const [alike, packed] = item.split(":");
      const postings = unpack(packed).map((number) => {
        const [weight, evidence, flags] = weights[Math.floor(number / owners)];
        const members = data.members[(number % owners) - data.places.length];
        return {
          documents: members ?? [number % owners],
          isShared: !!members,
          weight: weight / 1000,
          evidence: evidence / 1000,
          reach: flags >> 1,
          isWholeLabel: flags % 2 === 1,
        };
      });
      for (const word of alike.split(" ")) this.postings.set(word, postings);
    }
    this.words = [...this.postings.keys()].map((word) => ({ word, letters: [...word] }));
    for (const [root, ...forms] of stems?.map((family) => family.split(" ")) ?? []) {
      for (const form of forms) this.localStems.set(form, root);
    }
    this.localEndings = new Set([...this.localStems].map(([form, root]) => form.slice(root.length)));
    for (const { word } of this.words) {
      file(this.families, stem(word), word);
      if (stems) file(this.localFamilies, this.localStems.get(word) ?? word, word);
    }
    this.stopWords = new Set([...STOP_WORDS, ...stopWords]);
    this.names = names.flatMap((lists, document) =>
      lists.flatMap((list, isAlias) =>
        list ? list.split("\t").map((written) => ({ document, written, isAlias, squashed: squash(written) })) : [],
      ),
    );
  }

  /**
   * The indexed forms of a word, in both languages.
   * @param {string} word
   */
  forms(word) {
    const local = this.localFamilies.get(this.localStem(word)) ?? [];
    return [...new Set([...(this.families.get(stem(word)) ?? []), ...local])];
  }

  /**
   * The page has no stemmer for the second language. A word that is not indexed is taken for a
   * known stem with an ending that some indexed word has, or with that and one more letter.
   * @param {string} word
   */
  localStem(word) {
    if (this.postings.has(word)) return this.localStems.get(word) ?? word;
    for (let end = word.length; end >= K.MIN_PREFIX_CHARS; end--) {
      const [root, ending] = [word.slice(0, end), word.slice(end)];
      const isEnding = !ending || this.localEndings.has(ending) || this.localEndings.has(ending.slice(0, -1));
      if (isEnding && this.localFamilies.has(root)) return root;
    }
    return word;
  }

  /**
   * The other verbs for the same operation, as "remove" is for "delete".
   * @param {string} word
   */
  synonyms(word) {
    const root = stem(word);
    const verbs = OPERATIONS.findLast((verbs) => verbs.includes(root)) ?? [];
    return verbs.flatMap((verb) => (verb === root ? [] : (this.families.get(verb) ?? [])));
  }
}
