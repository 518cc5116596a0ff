// Types each query of `asked.json` in its page, and prints the first results as JSON.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.mjs";

function firstResult(query) {
  const box = document.querySelector("input");
  box.value = query;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  if (document.querySelector(".results").hidden) return "everything";
  const first = document.querySelector(".result");
  if (!first) return "nothing";
  const { place } = first.dataset;
  const card = first.querySelector(":scope > :is(.card, .abilities)");
  if (place.startsWith("command-")) return card.querySelector("h3 b").textContent;
  if (place.startsWith("ability-")) return place.slice("ability-".length);
  return (card.querySelector("h3, p") ?? card).textContent;
}

const browser = await launch();
try {
  const page = await browser.newPage();
  page.on("pageerror", (error) => {
    throw error;
  });
  const firsts = [];
  for (const { file, locale, queries } of JSON.parse(readFileSync("asked.json"))) {
    await page.goto(`${pathToFileURL(file)}?lang=${locale}`);
    firsts.push(await page.evaluate(`${JSON.stringify(queries)}.map(${firstResult})`));
  }
  console.log(JSON.stringify(firsts));
} finally {
  await browser.close();
}
