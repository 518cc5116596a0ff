// The search box, and the results that take the place of the page while it has text.

/** @type {<T extends Element = HTMLElement>(selector: string, within?: ParentNode) => T[]} */
const all = (selector, within = page) => /** @type {any[]} */ ([...within.querySelectorAll(selector)]);
/** @type {<T extends Element = HTMLElement>(selector: string, within?: ParentNode) => T} */
const one = (selector, within = page) => /** @type {any} */ (within.querySelector(selector));
/** @param {Event} event */
const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/** @type {HTMLElement} */
const page = one("#page", document);
/** @returns {HTMLInputElement} */
const box = () => one("input");
/** The place of the language that is shown. */
let shownLanguage = 0;

/** @type {(tag: string, className: string, ...content: (Node | string)[]) => HTMLElement} */
function make(tag, className, ...content) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...content);
  return element;
}

/** @param {Element} element */
function copyOf(element) {
  const copy = /** @type {HTMLElement} */ (element.cloneNode(true));
  for (const it of [copy, ...all("[id]", copy)]) it.removeAttribute("id");
  return copy;
}

/**
 * One result: a copy of an item as a card, under the title of its section.
 * @param {HTMLElement} item
 * @param {Set<Element>} noted The sections whose notes are shown already. A match may lie in those.
 * @param {string} [fact] What to say in place of the item.
 */
function resultOf(item, noted, fact) {
  const section = item.closest("section") ?? item;
  const abilities = item.closest(".abilities");
  let card = fact ? make("p", "card", fact) : copyOf(item);
  if (abilities) card = make("div", "abilities", copyOf(one("h3", abilities)), make("ul", "", card));
  else if (item.matches("li")) card = make("div", "card", ...card.childNodes);
  const notes = noted.has(section) ? [] : all(".notes", section).map(copyOf);
  noted.add(section);
  const result = make("li", "result", make("small", "", one("h2", section).textContent ?? ""), card, ...notes);
  result.tabIndex = -1;
  result.dataset.place = item.id;
  return result;
}

/**
 * What stands at a place. A section stands for its cards.
 * @param {string} place
 */
function itemsAt(place) {
  const element = document.getElementById(place);
  if (!element) return [];
  return element.matches("section") ? all(".card", element) : [element];
}

function search() {
  const found = answer(box().value, shownLanguage);
  const [noted, seen] = [new Set(), new Set()];
  const results = [];
  for (const place of found?.places ?? []) {
    if (place === "fact") results.push(resultOf(document.getElementById("senses") ?? one("main"), noted, found?.fact));
    for (const item of itemsAt(place)) {
      if (!seen.has(item)) results.push(resultOf(item, noted));
      seen.add(item);
    }
  }
  one(".results > ol").replaceChildren(...results);
  one(".results").hidden = !found;
  one(".results > .nothing").hidden = results.length > 0;
  one(".clear").hidden = !box().value;
  page.classList.toggle("searching", !!found);
  showCount();
}

function showCount() {
  const line = one("[role=status]");
  const count = line.dataset.found?.replace("{count}", `${one(".results > ol").childElementCount}`);
  line.textContent = one(".results").hidden ? "" : (count ?? "");
}

/** @param {string} text */
function searchFor(text) {
  box().value = text;
  search();
}

function showResults() {
  search();
  if (one(".layout").getBoundingClientRect().top < 0) scrollTo(0, one(".layout").offsetTop);
}

function startAgain() {
  searchFor("");
  box().focus({ preventScroll: true });
}

page.addEventListener("input", (event) => targetOf(event) === box() && showResults());
page.addEventListener("click", (event) => targetOf(event).matches(".clear") && startAgain());

addEventListener("keydown", (event) => {
  // Safari ends a composition before it sends the Enter that ends it, which then has this code.
  if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
  const [target, { key }] = [targetOf(event), event];
  if (key === "Escape") {
    startAgain();
  } else if (key === "/" && target !== box()) {
    event.preventDefault();
    box().focus();
    box().select();
  } else if (key === "Enter" && target === box()) {
    showResults();
    all(".result")[0]?.focus({ preventScroll: true });
  } else if (key === "Enter" && target.dataset.place) {
    searchFor("");
    location.assign(`#${target.dataset.place}`);
  }
});
