// The reader's language. The first is in the page, and each other one in a template.

const root = document.documentElement;
/** @type {{lang: string, dir: string, content: DocumentFragment}[]} */
const versions = [
  { lang: root.lang, dir: root.dir, content: new DocumentFragment() },
  ...document.querySelectorAll("template"),
];
const CHOICE = "selfknow-language";

function prepare() {
  /** @type {HTMLSelectElement} */
  const select = one("select");
  /** @param {string} tag */
  const nameOf = (tag) => new Intl.DisplayNames(tag, { type: "language" }).of(tag);
  select.replaceChildren(...versions.map(({ lang }) => Object.assign(new Option(nameOf(lang), lang), { lang })));
  select.selectedIndex = shownLanguage;
  select.hidden = versions.length < 2;
  watchSections();
}

/** @param {number} language */
function speak(language) {
  const [query, { lang, dir, content }] = [box().value, versions[language]];
  versions[shownLanguage].content.append(...page.childNodes);
  page.append(content);
  [shownLanguage, root.lang, root.dir] = [language, lang, dir];
  document.title = one("h1").textContent ?? "";
  prepare();
  searchFor(query);
}

/**
 * Keeps the choice in the browser, so that it holds for other people's links and stays out of the
 * reader's own. Where the browser keeps nothing, the address does.
 * @param {string} tag
 */
function remember(tag) {
  const address = new URL(location.href);
  try {
    localStorage.setItem(CHOICE, tag);
    address.searchParams.delete("lang");
  } catch {
    address.searchParams.set("lang", tag);
  }
  history.replaceState(null, "", address);
}

function remembered() {
  try {
    return localStorage.getItem(CHOICE);
  } catch {
    return null;
  }
}

/**
 * The place of the version that serves a language tag, or -1.
 * @param {string | null} tag
 */
function serving(tag) {
  try {
    const tags = [tag?.replace("_", "-") ?? "", ...versions.map(({ lang }) => lang)];
    const [wanted, ...known] = tags.map((it) => new Intl.Locale(it).maximize());
    const same = known.findIndex((it) => it.baseName === wanted.baseName);
    return same < 0 ? known.findIndex((it) => it.language === wanted.language && it.script === wanted.script) : same;
  } catch {
    return -1;
  }
}

page.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  speak(target.selectedIndex);
  one("select").focus();
  remember(root.lang);
});

const asked = [new URLSearchParams(location.search).get("lang"), remembered(), ...navigator.languages];
const chosen = asked.map(serving).find((language) => language >= 0);
if (chosen) {
  speak(chosen);
  reveal();
} else {
  prepare();
}
