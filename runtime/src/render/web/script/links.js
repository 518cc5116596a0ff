// Links within the page, and the line of the contents that is being read.

/** Goes to the place that the address names, which results may have hidden. */
function reveal() {
  const target = all("[id]").find(({ id }) => `#${encodeURI(id)}` === location.hash);
  if (target?.closest(".everything")) searchFor("");
  target?.scrollIntoView();
}

addEventListener("hashchange", reveal);

// A link to where the address already points changes no hash.
page.addEventListener("click", (event) => {
  const link = targetOf(event).closest("a[href^='#']:not(.skip)");
  if (!link || !box().value || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  searchFor("");
  location.assign(link.getAttribute("href") ?? "");
});

/** @param {Element | undefined} section */
function mark(section) {
  if (!section) return;
  for (const link of all("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${section.id}` ? "location" : null;
  }
}

const reading = new IntersectionObserver((changes) => mark(changes.findLast((it) => it.isIntersecting)?.target), {
  rootMargin: "-22% 0px -77%",
});

function watchSections() {
  mark(one("section"));
  reading.disconnect();
  for (const section of all("section")) reading.observe(section);
}
