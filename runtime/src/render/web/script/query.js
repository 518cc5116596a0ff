// Reads a query as terms, as `search/query.rs` does: for each typed word, the words that it may mean.

/** @typedef {{word: string, confidence: number, reach: number}} Meaning */
/** @typedef {{meanings: Meaning[], worth: number, demand: number, synonyms?: string[]}} Term */

/** The index, as far as some documents go. */
class Reader {
  /**
   * @param {Lexicon} lexicon
   * @param {boolean[]} visible
   */
  constructor(lexicon, visible) {
    this.lexicon = lexicon;
    this.visible = visible;
  }

  /** @param {string} query */
  terms(query) {
    /** @type {Term[]} */
    const terms = [];
    const words = [];
    const pieces = new Map();
    for (const { kind, text } of runs(normalize(query))) {
      if (kind === "word") {
        const isWhole = !parts(text).length || this.knows(this.forms(fold(text)));
        words.push(...(isWhole ? [text] : parts(text)).map(fold));
      } else if (kind === "unspaced") {
        for (const gram of grams(text)) pieces.set(`${gram} ${gram === text}`, this.gram(gram, gram === text));
      } else {
        terms.push({ meanings: this.exactly(text, LOOSE), worth: K.SYMBOL, demand: 0 });
      }
    }
    for (const [at, word] of words.entries()) {
      if (words.indexOf(word) < at) continue;
      const term = this.word(word);
      term.worth *= 1 + K.REPEATED * Math.floor(Math.log2(words.filter((other) => other === word).length));
      // "slow mode" means `slowmode`: each half then matches the compound.
      for (const pair of [[words[at - 1], word], [word, words[at + 1]]]) {
        if (pair.every(Boolean)) term.meanings.push(...this.exactly(pair.join(""), LOOSE, K.OTHER_FORM));
      }
      terms.push(...((term.demand > 0 && !this.knows(term.meanings) && this.halves(word)) || [term]));
    }
    return [...terms, ...pieces.values()];
  }

  /** @type {(word: string) => Term} */
  word(word) {
    if (this.lexicon.stopWords.has(word)) return { meanings: this.exactly(word, LABEL), worth: K.STOP_WORD, demand: 0 };
    const forms = this.forms(word);
    if (/^.$|^\p{N}/u.test(word)) return { meanings: forms, worth: K.ARGUMENT, demand: K.ARGUMENT_DEMAND };
    const longer = this.prefixes(word).filter((it) => forms.every((form) => form.word !== it.word));
    const all = [...forms, ...longer, ...(this.knows(forms) ? [] : this.corrections(word))];
    all.sort((a, b) => b.confidence - a.confidence);
    const meanings = all.filter((it, at) => all.findIndex((other) => other.word === it.word) === at);
    const worth = COMMON_STEMS.has(stem(word)) ? K.COMMON_WORD : 1;
    return { meanings, synonyms: this.lexicon.synonyms(word), worth, demand: worth };
  }

  /** @type {(gram: string, isAlone: boolean) => Term} */
  gram(gram, isAlone) {
    const meanings = this.exactly(fold(gram), WHOLE_WORDS);
    if (isAlone) return { meanings, worth: 1, demand: 1 };
    const hiragana = [...gram].filter((letter) => HIRAGANA.test(letter)).length;
    let worth = hiragana < 2 ? K.TWO_LETTERS : K.TWO_HIRAGANA;
    if (!hiragana && (IDEOGRAPH.test(gram) || /[\uac00-\ud7af]/.test(gram))) worth = 1;
    if (lengthOf(gram) === 1) worth = K.ONE_IDEOGRAPH;
    return { meanings, worth, demand: worth * K.GRAM_DEMAND };
  }

  /**
   * "websearch" as two known words.
   * @param {string} word
   */
  halves(word) {
    for (let at = 3; at < word.length; at++) {
      const halves = [word.slice(0, at), word.slice(at)].map((half) => this.exactly(half, LABEL));
      if (/...|[^ -~]./.test(word.slice(at)) && halves.every((half) => this.knows(half))) {
        return halves.map((meanings) => ({ meanings, worth: K.HALF, demand: 1 }));
      }
    }
  }

  /** @type {(word: string, reach: number, confidence?: number) => Meaning[]} */
  exactly(word, reach, confidence = K.SAME) {
    return this.lexicon.postings.has(word) ? [{ word, confidence, reach }] : [];
  }

  /** @param {string} word */
  forms(word) {
    const forms = this.lexicon.forms(word);
    return forms.flatMap((form) => this.exactly(form, WHOLE_WORDS, form === word ? K.SAME : K.OTHER_FORM));
  }

  /**
   * The words that it starts, and those that part from it only in their endings.
   * @param {string} text
   */
  prefixes(text) {
    const [typed, root] = [[...text], head(text, K.MIN_ROOT_CHARS)];
    if (typed.length < K.MIN_PREFIX_CHARS) return [];
    return this.lexicon.words.filter(({ word }) => word.startsWith(root)).flatMap(({ word, letters }) => {
      const [shared, lengths] = [typed.findIndex((it, at) => it !== letters[at]), [typed.length, letters.length]];
      if (shared < 0) return this.exactly(word, LOOSE, K.PREFIX * (0.5 + (0.5 * typed.length) / letters.length));
      const isNear = shared + 2 >= Math.min(...lengths) && shared * 2 >= Math.max(...lengths);
      return isNear ? this.exactly(word, LOOSE, K.SAME_ROOT) : [];
    });
  }

  /**
   * The nearest words, and their forms.
   * @param {string} text
   */
  corrections(text) {
    const typed = [...text];
    const near = this.lexicon.words
      .map(({ word, letters }) => ({ word, count: slips(typed, letters) }))
      .filter(({ word, count }) => count && this.knows(this.exactly(word, LOOSE)));
    const fewest = Math.min(...near.map(({ count }) => count));
    const confidence = fewest === 1 ? K.ONE_SLIP : K.TWO_SLIPS;
    return near.filter(({ count }) => count === fewest).flatMap(({ word }) => {
      const forms = this.lexicon.families.get(stem(word)) ?? [];
      return forms.flatMap((form) => this.exactly(form, LOOSE, confidence * (form === word ? K.SAME : K.OTHER_FORM)));
    });
  }

  /** @param {{word: string, reach: number}} meaning */
  postings({ word, reach }) {
    const all = this.lexicon.postings.get(word) ?? [];
    return all.filter((it) => it.reach >= reach && it.documents.some((document) => this.visible[document]));
  }

  /** @param {Meaning[]} meanings */
  knows(meanings) {
    return meanings.some((meaning) => this.postings(meaning).length);
  }
}
