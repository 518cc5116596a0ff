"use strict";
// What the guide's search has exported. `search/export` and `search_data.rs` say what each field holds.

/**
 * @typedef {object} SearchData
 * @property {Record<string, number>} constants
 * @property {Record<string, string>} english
 * @property {string[]} operations
 * @property {Record<"optional" | "unspaced" | "ideograph" | "hiragana", number[][]> & {folds: string}} spelling
 * @property {Questions} questions
 * @property {number[][]} members
 * @property {string} weights
 * @property {string} words
 * @property {LanguageData[]} languages
 * @property {string[]} places
 * @property {{places: number[], sentences: string[][]}[]} facts
 */

/**
 * @typedef {object} Questions
 * @property {Record<string, string>} lists
 * @property {string[]} named
 * @property {number[]} exclusive
 * @property {Record<"overview" | "history" | "fileSize" | "files", number>} places
 * @property {string[]} translated
 */

/**
 * @typedef {object} LanguageData
 * @property {string} words
 * @property {string[][]} names
 * @property {string[]} stopWords
 * @property {string[] | null} stems
 * @property {string[]} phrases
 */

/** @type {SearchData} */
const data = JSON.parse(document.getElementById("search-data")?.textContent ?? "");
/** The ranking's constants, by the names that they have in Rust. */
const K = data.constants;

/**
 * Adds a value to the list under a key.
 * @template T
 * @param {Map<string, T[]>} lists
 * @param {string} key
 * @param {T} value
 */
function file(lists, key, value) {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}
