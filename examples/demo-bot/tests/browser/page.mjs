// Uses the demo's pages, which are in the current folder, as a reader would.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import axe from "axe-core";
import { launch } from "./chromium.mjs";

const PHONE = { width: 360, height: 740 };
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const DESKTOP = { width: 1280, height: 800 };

const server = createServer((request, response) => {
  const name = request.url.match(/^\/(yellow|navy|hostile)$/)?.[1] ?? "index";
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

const results = (page) => page.locator(".result").evaluateAll((all) => all.map((it) => it.dataset.place));
const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

async function find(page, query) {
  await page.getByRole("searchbox").fill(query);
  return results(page);
}

async function search(page) {
  const all = await commands(page);
  await page.keyboard.press("/");
  await page.keyboard.type("BAN mémber");
  assert.deepEqual((await commands(page)).slice(0, 2), ["/ban", "/unban"]);
  assert.equal(await page.getByRole("status").textContent(), `Results: ${(await results(page)).length}`);
  for (const query of ["ai", "xp", "order a pizza", "???", "constructor"]) {
    assert.deepEqual(await find(page, query), [], query);
    assert.ok(await page.getByText("Nothing matches").isVisible());
  }
  for (const query of ["make the music quieter", "lower volume", "quieter?", "vo", "音量を下げる", "大聲一點"]) {
    assert.equal((await find(page, query))[0], "command-volume", query);
    assert.ok(await page.getByText("Nothing matches").isHidden());
  }
  assert.ok((await find(page, "songs")).includes("command-play"));
  for (const [query, fact] of [
    ["voice message", "I cannot hear sound"],
    ["mp3", "I cannot open attached MP3 files."],
    ["photo", "I can see attached images"],
    ["can you browse the web", "Cannot browse the web"],
    ["expire", "Warnings never expire"],
  ]) {
    await find(page, query);
    assert.ok((await page.locator(".result").first().textContent()).includes(fact), query);
  }
  for (const query of ["what can you do?", "/", ""]) {
    await find(page, query);
    assert.deepEqual(await commands(page), all, query);
  }
}

async function keys(page) {
  const [box, all] = [page.getByRole("searchbox"), await commands(page)];
  for (const [query, place] of [["play", "command-play"], ["play", "command-play"], ["mp3", "senses"]]) {
    await box.fill(query);
    await box.press("Enter");
    assert.ok(await hasFocus(page.locator(".result").first()));
    await page.keyboard.press("Escape");
    assert.deepEqual([await box.inputValue(), await hasFocus(box), await commands(page)], ["", true, all]);

    await page.keyboard.type(query);
    for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
    await page.waitForURL(`**/#${place}`);
    await isInView(page, place);
  }
}

async function copying(page) {
  await find(page, "play");
  for (const key of ["Enter", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("status").getByText("Copied").waitFor();
  assert.equal(await clipboard(page), "/play ");
  await page.keyboard.press("Escape");
  // A page that is not secure has no clipboard API.
  await page.evaluate(() => void (navigator.clipboard.writeText = undefined));
  await page.getByRole("button", { name: "Copy /queue show" }).click();
  assert.equal(await clipboard(page), "/queue show");
}

async function contents(page) {
  for (const link of await page.locator("nav a").evaluateAll((all) => all.map((it) => it.hash))) {
    await page.goto(`${site}/`);
    await page.locator(`nav a[href="${link}"]`).click();
    // The last sections are too short to reach the top.
    const hasLanded = await page.evaluate(async (link) => {
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
      const { top } = document.querySelector(`${link} h2`).getBoundingClientRect();
      const isAtEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
      return top >= document.querySelector(".search").offsetHeight && top < (isAtEnd ? innerHeight : 130);
    }, link);
    assert.ok(hasLanded, link);
  }
}

async function touch(page) {
  const tooSmall = (all) =>
    all.filter((it) => Math.min(it.offsetWidth, it.offsetHeight) < 44).map((it) => it.outerHTML);
  const targets = page.locator(":is(button, input, select, nav a, h3 a, .invite):visible");
  assert.deepEqual(await targets.evaluateAll(tooSmall), []);
  await find(page, "make the music a good deal quieter, please");
  assert.deepEqual(await targets.evaluateAll(tooSmall), []);
  const [box, count] = [await page.getByRole("searchbox").boundingBox(), await page.getByRole("status").boundingBox()];
  assert.ok(count.y >= box.y + box.height);
  await page.getByRole("button", { name: "Clear the search" }).tap();
  assert.deepEqual([await page.getByRole("searchbox").inputValue(), await results(page)], ["", []]);
}

async function japanese(page) {
  for (const [query, name] of [
    ["/ban", "/追放"],
    ["/queue show", "/キュー 表示"],
    ["音量を下げる", "/音量"],
    ["メモを消す", "/メモ 消去"],
  ]) {
    await find(page, query);
    assert.equal((await commands(page))[0], name, query);
  }
  assert.ok((await find(page, "スキル")).some((place) => place.startsWith("topic-calm-a-dispute")));
  await find(page, "");
  const text = await page.locator("main").innerText();
  assert.ok(text.includes("次の曲は /キュー 表示 で"));
  assert.doesNotMatch(text, /skill|Instructions|[a-z]_[a-z]|\/(queue|memory|unban)/i);
  for (const once of ["calm-a-dispute", "音楽の音量を設定します。"]) assert.equal(text.split(once).length, 2, once);
}

// Each of this bot's texts is a tag, or ends a script.
async function hostileText(page) {
  for (const query of ["show", "img", "can you see images", "</script><img src=x>"]) {
    assert.ok((await find(page, query)).length, query);
    assert.ok((await page.locator(".result").first().textContent()).includes("<img src=x>"), query);
    assert.equal(await page.locator("img").count(), 0);
  }
}

async function links(page) {
  await isInView(page, "command-queue.remove");
  await page.getByRole("link", { name: "/volume" }).click();
  assert.equal(page.url(), `${site}/#command-volume`);
  await page.getByRole("searchbox").fill("dice");
  await page.goto(`${site}/#command-ban`);
  await isInView(page, "command-ban");
  // A result leads to its card, though the address names that already.
  await find(page, "ban");
  await page.locator(".result h3 a").first().click();
  await isInView(page, "command-ban");
  const dangling = (links) => links.filter(({ hash }) => !document.querySelector(`[id="${hash.slice(1)}"]`));
  assert.deepEqual(await page.locator("a[href^='#']").evaluateAll(dangling), []);
}

async function languages(page) {
  await page.getByRole("searchbox").fill("volume");
  await page.getByLabel("Language").selectOption({ label: "日本語" });
  assert.deepEqual([await language(page), (await commands(page))[0]], ["ja", "/音量"]);
  assert.ok(await hasFocus(page.getByLabel("言語")));
  assert.equal(page.url(), `${site}/`);
  await page.goto(`${site}/navy#command-ban`);
  assert.equal(await language(page), "ja");
  await isInView(page, "command-ban");
  await page.goto(`${site}/?lang=zh_TW`);
  assert.equal(await language(page), "zh-TW");
  await page.locator("select").selectOption("en");
  await page.reload();
  assert.equal(await language(page), "en");
}

async function languagesWithNoStorage(page) {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { value: undefined }));
  await page.reload();
  await page.getByLabel("Language").selectOption("ja");
  await page.reload();
  assert.equal(await language(page), "ja");
}

async function accessibility(page) {
  // axe passes over what the browser has not laid out.
  await page.addStyleTag({ content: ".result { content-visibility: visible !important; }" });
  await page.evaluate(axe.source);
  for (const [query, texts] of [["", 100], ["queue", 10]]) {
    await find(page, query);
    const { violations, passes } = await page.evaluate(() => axe.run());
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
    assert.ok(passes.find(({ id }) => id === "color-contrast").nodes.length > texts);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
}

try {
  await visit("/", {}, search);
  await visit("/", {}, keys);
  await visit("/", CLIPBOARD, copying);
  await visit("/", {}, contents);
  await visit("/", { viewport: PHONE }, contents);
  await visit("/", { viewport: PHONE, hasTouch: true }, touch);
  await visit("/?lang=ja", {}, japanese);
  await visit("/hostile", {}, hostileText);
  await visit("/#command-queue.remove", { viewport: PHONE }, links);
  await visit("/", {}, languages);
  await visit("/", {}, languagesWithNoStorage);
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
