"use strict";
const root = document.documentElement;
const page = document.getElementById("page");
const one = (selector, within = page) => within.querySelector(selector);
const all = (selector, within = page) => [...within.querySelectorAll(selector)];

// Search. Case, width and accents make no difference.
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let sections;

function index() {
  const lines = all("nav li");
  return all("section").map((section, at) => {
    const group = `${one("h2", section).textContent} ${section.dataset.words ?? ""}`;
    const items = all(".item", section).map((item) => {
      const shown = [...item.children].filter((part) => !part.matches("button"));
      const words = [group, item.dataset.words ?? "", ...shown.map((part) => part.textContent)];
      return { item, text: folded(words.join(" ")), name: folded(one("h3 b", item)?.textContent ?? "") };
    });
    return { section, items, line: lines[at], abilities: one(".abilities", section) };
  });
}

// Shows the items that have every word, and returns them with the best first.
function search() {
  const words = folded(one("input").value).split(/\s+/).filter(Boolean);
  const hasAll = (text) => words.every((word) => text.includes(word));
  const show = (element, isShown) => element?.toggleAttribute("hidden", !isShown);
  const found = [];
  for (const { section, items, line, abilities } of (sections ??= index())) {
    const before = found.length;
    for (const it of items) {
      const isFound = hasAll(it.text);
      show(it.item, isFound);
      if (isFound) found.push(it);
    }
    show(abilities, abilities && one(".item:not([hidden])", abilities));
    [section, line].forEach((element) => show(element, found.length > before));
    one("small", line)?.replaceChildren(found.slice(before).filter((it) => it.name).length);
  }
  const status = one("[role=status]");
  status.textContent = words.length ? status.dataset.found.replace("{count}", found.length) : "";
  show(one("main > :last-child"), words.length && !found.length);
  const rank = ({ name }) => (hasAll(name) ? name.length : Number.MAX_SAFE_INTEGER);
  return found.sort((a, b) => rank(a) - rank(b)).map(({ item }) => item);
}

function searchFor(text) {
  one("input").value = text;
  search();
}

page.addEventListener("input", ({ target }) => {
  if (!target.matches("input")) return;
  search();
  if (one(".layout").getBoundingClientRect().top < 0) scrollTo(0, one(".layout").offsetTop);
});

addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target !== one("input")) {
    if (event.key !== "/") return;
    event.preventDefault();
    one("input").select();
    one("input").focus();
  } else if (event.key === "Escape") {
    searchFor("");
  } else if (event.key === "Enter" && event.target.value.trim()) {
    const best = search().find((item) => item.id);
    if (best) location.hash = best.id;
  }
});

// Links. One may lead to what the search has hidden.
function reveal() {
  const target = all("[id]").find(({ id }) => `#${encodeURI(id)}` === location.hash);
  if (target?.closest("[hidden]")) searchFor("");
  target?.scrollIntoView();
}
addEventListener("hashchange", reveal);

// The contents mark the section that is being read.
function mark(section) {
  for (const link of section ? all("nav a") : []) {
    link.ariaCurrent = link.getAttribute("href") === `#${section.id}` ? "location" : null;
  }
}
const reading = new IntersectionObserver((changes) => mark(changes.findLast((it) => it.isIntersecting)?.target), {
  rootMargin: "-22% 0px -77%",
});

// Copying. Only a secure page has the clipboard API.
page.addEventListener("click", async ({ target: button }) => {
  if (!button.matches(".copy:not(.done)")) return;
  const [usage, status, words] = [one("h3 code", button.parentNode), one("[role=status]"), button.textContent];
  try {
    await navigator.clipboard.writeText(usage.textContent);
  } catch {
    getSelection().selectAllChildren(usage);
    if (!document.execCommand("copy")) return;
  }
  button.textContent = status.textContent = status.dataset.copied;
  button.classList.add("done");
  setTimeout(() => {
    button.textContent = words;
    button.classList.remove("done");
    search();
  }, 1500);
});

// Languages. The first is in the page, and each other one in a template.
const versions = [{ lang: root.lang, dir: root.dir, content: new DocumentFragment() }, ...all("template", document)];
let current = versions[0];

function prepare() {
  const select = one("select");
  const name = (tag) => new Intl.DisplayNames(tag, { type: "language" }).of(tag);
  select.replaceChildren(...versions.map(({ lang }) => Object.assign(new Option(name(lang), lang), { lang })));
  select.value = current.lang;
  select.hidden = versions.length < 2;
  mark(one("section"));
  reading.disconnect();
  all("section").forEach((section) => reading.observe(section));
}

function speak(version) {
  const query = one("input").value;
  current.content.append(...page.childNodes);
  page.append(version.content);
  [current, sections, root.lang, root.dir] = [version, undefined, version.lang, version.dir];
  document.title = one("h1").textContent;
  prepare();
  searchFor(query);
}

page.addEventListener("change", ({ target }) => {
  if (!target.matches("select")) return;
  speak(versions[target.selectedIndex]);
  one("select").focus();
  history.replaceState(null, "", `?lang=${current.lang}${location.hash}`);
});

function serving(tag) {
  try {
    const [wanted, ...known] = [tag, ...versions.map(({ lang }) => lang)].map((it) => new Intl.Locale(it).maximize());
    const isNear = (it) => it.language === wanted.language && it.script === wanted.script;
    return versions[known.findIndex((it) => it.baseName === wanted.baseName)] ?? versions[known.findIndex(isNear)];
  } catch {
    return undefined;
  }
}

const asked = [new URLSearchParams(location.search).get("lang"), ...navigator.languages];
const chosen = asked.map(serving).find(Boolean) ?? current;
if (chosen === current) {
  prepare();
} else {
  speak(chosen);
  reveal();
}
