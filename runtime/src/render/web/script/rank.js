// Scores and orders the documents, as `search/tally.rs` and `search/rank.rs` do.

/**
 * One document that matches something.
 * @typedef {object} Row
 * @property {number} document
 * @property {number} score
 * @property {number} met The demand of the terms that it matches.
 * @property {number} evidence
 * @property {number} closeness How nearly the query is its name, from 0 to 4.
 * @property {boolean} [hasSynonym]
 * @property {boolean} [isBeyondNotes]
 */

/**
 * The documents that answer a query, best first; none if nothing fits.
 * @param {Reader} reader
 * @param {string} query
 */
function rank(reader, query) {
  /** @type {Map<number, Row>} */
  const found = new Map();
  /** @param {number} document */
  const rowOf = (document) => {
    const row = found.get(document) ?? { document, score: 0, met: 0, evidence: 0, closeness: 0 };
    found.set(document, row);
    return row;
  };
  const terms = reader.terms(query);
  for (const term of terms) tally(reader, term, rowOf);
  for (const word of terms.flatMap((term) => term.synonyms ?? [])) {
    for (const { documents } of reader.postings({ word, reach: LABEL })) {
      if (found.has(documents[0])) rowOf(documents[0]).hasSynonym = true;
    }
  }
  const [written, squashed] = [query.trim().replace(/^\//, ""), squash(query)];
  for (const name of reader.lexicon.names) {
    if (reader.visible[name.document] && name.squashed === squashed && (squashed || name.written === written)) {
      const row = rowOf(name.document);
      row.closeness = Math.max(row.closeness, (name.written === written ? 4 : 2) - name.isAlias);
    }
  }

  const [rows, demand] = [[...found.values()], terms.reduce((sum, term) => sum + term.demand, 0)];
  for (const row of rows) {
    row.score *= (1 + K.COVERAGE * (row.met / Math.max(demand, 1)) ** 2) * (row.hasSynonym ? K.SYNONYM : 1);
  }
  const best = Math.max(0, ...rows.map((row) => row.score));
  const fits = rows.some((row) => {
    const needed = Math.min((demand - row.met) * K.EVIDENCE_PER_MISS, K.AMPLE_EVIDENCE);
    return row.score >= best * K.CONTENDER && row.evidence >= needed * Math.min(K.BRIEF_QUERY / demand, 1);
  });
  const isNamed = rows.some((row) => row.closeness);
  return rows
    .filter((row) => row.closeness || (fits && row.score >= best * K.TAIL && (row.isBeyondNotes || !isNamed)))
    .sort((a, b) => b.closeness - a.closeness || Math.fround(b.score) - Math.fround(a.score) || a.document - b.document)
    .map((row) => ({ place: data.places[row.document], isName: row.closeness > 0, coverage: row.met / demand || 0 }));
}

/**
 * Adds what one term says about each document to its row.
 * @param {Reader} reader
 * @param {Term} term
 * @param {(document: number) => Row} rowOf
 */
function tally(reader, term, rowOf) {
  /** @type {Map<Row, {weight: number, confidence: number, evidence: number, isWholeLabel: boolean}>} */
  const matches = new Map();
  /**
   * Records the postings of documents, or those of groups, and counts them.
   * @param {boolean} isShared
   */
  const note = (isShared) => {
    let count = 0;
    for (const meaning of term.meanings) {
      for (const posting of reader.postings(meaning).filter((it) => it.isShared === isShared)) {
        count++;
        for (const row of posting.documents.filter((it) => reader.visible[it]).map(rowOf)) {
          const match = matches.get(row) ?? { weight: 0, confidence: 0, evidence: 0, isWholeLabel: false };
          matches.set(row, match);
          match.weight += posting.weight * meaning.confidence;
          match.confidence = Math.max(match.confidence, meaning.confidence);
          match.evidence = Math.max(match.evidence, posting.evidence);
          match.isWholeLabel ||= posting.isWholeLabel && meaning.confidence > K.SURE;
          row.isBeyondNotes ||= posting.reach > WHOLE_WORDS;
        }
      }
    }
    return count;
  };
  note(false);
  const confidences = [...matches.values()].map((match) => match.confidence);
  const least = Math.max(0, ...confidences) * K.SURE;
  const documents = confidences.filter((confidence) => confidence >= least).length;
  const groups = note(true);

  const all = reader.visible.filter(Boolean).length;
  /** @param {number} uses */
  const rarity = (uses) => Math.log((all + 1) / (Math.min(uses, all) + 0.5));
  const worthAsLabel = Math.max(term.worth, Math.min(term.demand / K.COMMON_WORD, 1));
  for (const [row, match] of matches) {
    const weight = match.weight / match.confidence;
    const worth = match.confidence * (match.isWholeLabel ? worthAsLabel : term.worth);
    row.score += (worth * rarity(documents + groups) * weight * (K.SATURATION + 1)) / (weight + K.SATURATION);
    row.met += term.demand;
    row.evidence += worth * Math.sqrt((rarity(documents + groups ** 2) / rarity(1)) * match.evidence);
  }
}
