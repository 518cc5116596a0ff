// Uses the demo's pages, which are in the current folder, as a reader would.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import axe from "axe-core";
import { launch } from "./chromium.mjs";

const PHONE = { width: 360, height: 740 };
const DESKTOP = { width: 1280, height: 800 };

const server = createServer((request, response) => {
  const name = request.url.match(/^\/(yellow|navy)$/)?.[1] ?? "index";
  response.setHeader("Content-Type", "text/html").end(readFileSync(`${name}.html`));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const site = `http://127.0.0.1:${server.address().port}`;
const browser = await launch();

// Any error, and any request but that for the page, fails the visit.
async function visit(path, options, use) {
  const page = await browser.newPage({ viewport: DESKTOP, locale: "en-US", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  await page.goto(site + path);
  await use(page);
  assert.deepEqual(faults, []);
  await page.close();
}

const commands = (page) => page.locator("h3 b:visible").allTextContents();
const language = (page) => page.getAttribute("html", "lang");
const isInView = (page, id) =>
  page.waitForFunction((id) => {
    const { top, height } = document.getElementById(id).getBoundingClientRect();
    return height > 0 && top >= document.querySelector(".search").offsetHeight && top < innerHeight / 2;
  }, id);

async function search(page) {
  const all = await commands(page);
  await page.keyboard.press("/");
  await page.keyboard.type("BAN mémber");
  assert.deepEqual(await commands(page), ["/ban", "/unban"]);
  assert.deepEqual(await page.locator("nav a:visible").allTextContents(), ["moderation 2"]);
  assert.equal(await page.getByRole("status").textContent(), "Results: 2");
  await page.keyboard.type(" zzz");
  assert.ok(await page.getByText("Nothing matches").isVisible());
  await page.keyboard.press("Escape");
  assert.deepEqual(await commands(page), all);

  // The best name wins over an earlier mention, and the keyboard goes on from there.
  await page.keyboard.type("play");
  await page.keyboard.press("Enter");
  await page.waitForURL("**/#command-play");
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("status").getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "/play <query> [next]");
}

async function links(page) {
  await isInView(page, "command-queue.remove");
  await page.getByRole("link", { name: "/volume" }).click();
  assert.equal(page.url(), `${site}/#command-volume`);
  await page.getByRole("searchbox").fill("dice");
  await page.goto(`${site}/#command-ban`);
  await isInView(page, "command-ban");
  const dangling = (links) => links.filter(({ hash }) => !document.querySelector(`[id="${hash.slice(1)}"]`));
  assert.deepEqual(await page.locator("a[href^='#']").evaluateAll(dangling), []);
}

async function languages(page) {
  await page.getByRole("searchbox").fill("volume");
  await page.getByLabel("Language").selectOption({ label: "日本語" });
  assert.deepEqual([await language(page), await commands(page)], ["ja", ["/音量"]]);
  assert.ok(await page.getByLabel("言語").evaluate((select) => select === document.activeElement));
  await page.reload();
  await page.getByRole("searchbox", { name: "検索" }).fill("音量");
  assert.deepEqual(await commands(page), ["/音量"]);
  await page.getByLabel("言語").selectOption("en");
  assert.equal(await language(page), "en");
}

async function accessibility(page) {
  // axe passes over what the browser has not laid out.
  await page.addStyleTag({ content: "* { content-visibility: visible !important; }" });
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => axe.run());
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
  assert.ok(passes.find(({ id }) => id === "color-contrast").nodes.length > 100);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}

try {
  await visit("/", { permissions: ["clipboard-read", "clipboard-write"] }, search);
  await visit("/#command-queue.remove", { viewport: PHONE }, links);
  await visit("/", {}, languages);
  await visit("/#command-play", { locale: "zh-HK" }, async (page) => {
    assert.equal(await language(page), "zh-TW");
    await isInView(page, "command-play");
  });
  await visit("/", { javaScriptEnabled: false }, async (page) => {
    assert.ok((await commands(page)).includes("/play"));
    assert.equal(await page.locator(":is(input, button, select):visible").count(), 0);
  });
  await visit("/", { colorScheme: "light" }, accessibility);
  await visit("/?lang=ja", { colorScheme: "dark", viewport: PHONE }, accessibility);
  await visit("/yellow", { colorScheme: "light", viewport: PHONE }, accessibility);
  await visit("/navy", { colorScheme: "dark" }, accessibility);
} finally {
  await browser.close();
  server.close();
}
