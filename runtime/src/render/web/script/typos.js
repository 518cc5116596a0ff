// Tells whether a typed word may be a slip for an indexed one, as `search/typos.rs` does.

/**
 * The number of edits between them, or 0 if one is no slip for the other.
 * @param {string[]} typed
 * @param {string[]} word
 */
function slips(typed, word) {
  const allowed = typed.length < K.LONG_WORD_CHARS || word.length < K.LONG_WORD_CHARS - 1 ? 1 : 2;
  const isSwapped = word[0] === typed[1] && word.length === typed.length;
  if (typed.length < K.MIN_CHARS || (word[0] !== typed[0] && !isSwapped)) return 0;
  // In a short word or at its start, a changed letter makes another word.
  const changes = word[0] !== typed[0] || word.length <= K.MIN_CHARS ? 0 : allowed;
  /** @type {(one: string[], other: string[]) => string[]} */
  const only = (one, other) => one.filter((letter) => !other.includes(letter));
  if (new Set(only(typed, word)).size > changes || new Set(only(word, typed)).size > changes) return 0;
  if (only(typed.slice(0, 3), word.slice(0, 4)).length > 1 || /\P{Alpha}/u.test(word.join(""))) return 0;
  const count = edits(typed, word, allowed);
  return count > allowed ? 0 : count;
}

/**
 * How many letters must be added, removed, changed or swapped. It stops counting past `most`.
 * @param {string[]} one
 * @param {string[]} other
 * @param {number} most
 * @returns {number}
 */
function edits(one, other, most) {
  const at = one.findIndex((letter, at) => letter !== other[at]);
  if (at < 0 || at === other.length) return Math.abs(one.length - other.length);
  if (most === 0) return 1;
  const steps = [[1, 0], [0, 1], [1, 1]];
  if (one[at] === other[at + 1] && one[at + 1] === other[at]) steps.push([2, 2]);
  return 1 + Math.min(...steps.map(([a, b]) => edits(one.slice(at + a), other.slice(at + b), most - 1)));
}
