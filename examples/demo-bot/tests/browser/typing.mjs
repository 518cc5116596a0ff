// A benchmark: types in the page that is named, and prints the time from each key to its frame.
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.mjs";

const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(pathToFileURL(process.argv[2]).href);
await page.getByRole("searchbox").focus();
const times = [];
for (const query of ["song", "remove role", "note 99", "share a warning", "nothing"]) {
  for (const key of [...query, ...Array(query.length).fill("Backspace")]) {
    await page.evaluate(() => {
      window.drawn = new Promise((resolve) => {
        const measure = ({ timeStamp }) =>
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        addEventListener("input", measure, { once: true });
      });
    });
    await page.keyboard.press(key);
    times.push(await page.evaluate(() => drawn));
  }
}
await browser.close();
const at = (share) => times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))].toFixed(0);
console.log(`${times.length} keys: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, slowest ${at(1)} ms`);
