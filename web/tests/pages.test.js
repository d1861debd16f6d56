// Drives the studio and the page of `--format html` in Chromium. SUDOLOG is the path of the binary.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = join(import.meta.dirname, "../..");
const sudolog = process.env.SUDOLOG ?? join(root, "target/release/sudolog");
const folder = mkdtempSync(join(tmpdir(), "sudolog-"));
const example = (name) => readFileSync(join(root, "examples", name), "utf8");
const MARKUP = `</script><img src=x onerror=alert(1)><b>`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
const servers = [];

/** Returns its address. */
async function startStudio(...files) {
  const server = spawn(sudolog, ["studio", "--port", "0", "--format", "json", "--time-limit", "600", ...files], { stdio: ["ignore", "pipe", "inherit"] });
  servers.push(server);
  return JSON.parse((await once(server.stdout, "data"))[0]).address;
}

const address = await startStudio();
after(async () => {
  for (const server of servers) server.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** The test fails if the page throws, or asks for anything from elsewhere. */
async function open(context, url, options = {}) {
  const [page, faults] = [await (await browser.newContext(options)).newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()));
  context.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  await page.waitForSelector(".board text");
  return page;
}

function film(name, ...options) {
  writeFileSync(join(folder, name), spawnSync(sudolog, [...options, "--format", "html"], { cwd: root, maxBuffer: 1 << 26 }).stdout);
  return pathToFileURL(join(folder, name)).href;
}

const says = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
const count = (page, selector) => page.locator(selector).count();
const rewrite = async (page, from, to) => page.fill("#editor textarea", (await page.inputValue("#editor textarea")).replace(from, to));

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return readFileSync(await download.path(), "utf8");
}

test("a page steps through a path by keyboard and mouse, in every space", async (context) => {
  const page = await open(context, film("path.html", "solve", "--theory", "W", "examples/hard.txt"));
  const candidates = () => count(page, ".board .candidate:not(.absent)");
  const atFirst = await candidates();
  await page.keyboard.press("ArrowRight");
  await says(page, ".position", "2 of");
  assert.ok((await candidates()) < atFirst);
  await page.keyboard.press("PageDown");
  await says(page, "p.sentence", "If r6c1=2, then there is no place for a 2 in row 5");
  await page.click(".steps button:has-text('whip[7]')");
  const before = await candidates();
  await page.click(".spaces button:text-is('bn')");
  await says(page, ".board .name", "b9");
  assert.deepEqual([await candidates(), await count(page, ".board .left"), await count(page, ".board .strong")], [before, 7, 6]);
  const saved = await downloaded(page, ".save");
  assert.ok(await page.evaluate((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll(".left").length === 7, saved));
  await page.keyboard.press("End");
  assert.deepEqual([await candidates(), await count(page, ".board .value:not(.absent)")], [0, 81]);
});

test("markup in rules and names stays text", async (context) => {
  const rules = example("x-wing.rules").replace("/// If two", `/// ${MARKUP}`).replace("@shows(", `@shows("${MARKUP}" `);
  writeFileSync(join(folder, "markup.rules"), rules);
  const page = await open(context, film("rule.html", "match", "--rules", join(folder, "markup.rules"), "my-x-wing", "examples/state.txt"));
  await says(page, "p.sentence", MARKUP);
  const map = await open(context, film("map.html", "solve", "--kind", "map", "<img>A&B = 1: <b>C\nD: <b>C"));
  await says(map, ".board .name", "img_A_B");
  const studio = await open(context, address);
  await studio.fill("#editor textarea", rules);
  await studio.fill("#puzzle", example("state.txt"));
  await studio.click("#match");
  await says(studio, "p.notation", MARKUP);
  await rewrite(studio, "r1 != r2", `r1 != r2 "${MARKUP}"`);
  await says(studio, "#problems", "error");
  for (const own of [page, map, studio]) assert.equal(await count(own, "img, b"), 0);
});

test("a rule is broken, refuted, mended, proved and seen to fire", async (context) => {
  const page = await open(context, address);
  await rewrite(page, "sees(t, b)", "seas(t, b)");
  await says(page, "#problems", "did you mean `sees`?");
  assert.equal(await page.textContent("#editor .error"), "seas");
  await rewrite(page, " and seas(t, b)", "");
  await page.click("#prove");
  await says(page, "#report", "my-wing: refuted");
  assert.equal(await count(page, ".board .wrong"), 1);
  await rewrite(page, "sees(t, a)", "sees(t, a)   and sees(t, b)");
  await page.click("#prove");
  await says(page, "#report", "proved for every board size");
  await page.click("#format");
  await page.waitForFunction((text) => document.querySelector("#editor textarea").value === text, example("wing.rules"));
  await page.click("#match");
  await says(page, "p.notation", "my-wing: r2c2");
  await page.fill("#conclusion", "r1c4!=3");
  await page.click("#why button");
  await says(page, "#report", "does not conclude r1c4≠3");
  await page.click("#generate");
  await says(page, "#report", "This puzzle uses it");
  await says(page, "p.notation", "my-wing");
  await page.click("#match");
  await says(page, "#report", /^\d+ instance/);
  await page.fill("#puzzle", example("hard.txt"));
  await page.click("#solve");
  await says(page, ".summary", "solved, rating");
});

/** How many verdicts have a tick before them. */
const ticks = (page) => page.$$eval("#report p", (lines) => lines.filter((line) => getComputedStyle(line, "::before").content.includes("✓")).length);

async function prove(page) {
  await page.click("#prove");
  await page.waitForSelector("#report .proved:not(.stale)");
}

test("a proof that ends after a change gets no tick", async (context) => {
  const changes = {
    "the rules": (page) => rewrite(page, " and sees(t, b)", ""),
    "the file": (page) => page.click("#new"),
    "the options": (page) => page.fill("#list", "x-wing"),
  };
  for (const [input, change] of Object.entries(changes)) {
    const page = await open(context, address);
    const held = new Promise((resolve) => page.route("**/api/prove", resolve));
    await page.click("#prove");
    const request = await held;
    await change(page);
    await request.continue();
    await says(page, "#report .proved.stale", `a change of ${input}`);
    assert.equal(await ticks(page), 0);
  }
});

test("a tick goes with any change of what was proved, and comes back if that is undone", async (context) => {
  const page = await open(context, address);
  await prove(page);
  const changes = [
    [() => rewrite(page, "sees(t, b)", "true"), () => page.fill("#editor textarea", example("wing.rules"))],
    [() => page.fill("#list", "x-wing"), () => page.fill("#list", "")],
    [() => page.check("#unique"), () => page.uncheck("#unique")],
  ];
  for (const [change, undo] of changes) {
    await change();
    assert.equal(await ticks(page), 0);
    await undo();
    assert.equal(await ticks(page), 1);
  }
  await page.selectOption("#kind", "latin");
  assert.equal(await ticks(page), 0);
});

test("a verdict follows the files that its rules use, on the disk and in the page", async (context) => {
  const [main, used] = [join(folder, "main.rules"), join(folder, "used.rules")];
  const sound = "predicate reached(t, b: Cell) { sees(t, b) }\n";
  const unsound = sound.replace("sees(t, b)", "t != b");
  writeFileSync(main, `use "./used.rules"\n${example("wing.rules").replace("sees(t, b)", "reached(t, b)")}`);
  writeFileSync(used, sound);
  const page = await open(context, await startStudio(main, used));
  await prove(page);
  writeFileSync(used, unsound);
  await says(page, "#report .stale", "used.rules");
  writeFileSync(used, sound);
  await page.waitForSelector("#report .proved:not(.stale)");

  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.selectOption("#files", used);
  await other.fill("#editor textarea", unsound);
  await says(page, "#report .stale", "used.rules");
  assert.equal(await ticks(page), 0);
  await page.click("#prove");
  await page.waitForSelector("#report .refuted:not(.stale)");
});

test("a changed library rule survives a reload, and downloads", async (context) => {
  const page = await open(context, address);
  await page.fill("#library", "braid");
  await page.click("#open button");
  await says(page, "#editor", "chain whip");
  await rewrite(page, "and r in v and not", "and r in v and v is rc and not");
  await page.reload();
  await says(page, "#editor", "v is rc");
  assert.match(await downloaded(page, "#download"), /v is rc and not ruled-out/);
  await page.fill("#puzzle", example("state.txt"));
  await page.click("#match");
  await says(page, ".steps", "braid[");
  assert.ok((await page.locator(".steps button").allTextContents()).every((step) => /^braid\[\d\]: (r\dc\d\{.*?\} - )*\w+\{\w+ \.\} /.test(step)));
});

test("two tabs share their edits", async (context) => {
  const page = await open(context, address);
  const other = await page.context().newPage();
  await other.goto(address);
  await says(other, "#editor", "my-wing");
  await rewrite(page, "my-wing", "our-wing");
  await says(other, "#editor", "our-wing");
});

test("a long run leaves the page free, and can be cancelled", async (context) => {
  const page = await open(context, address);
  await page.fill("#editor textarea", "@level(1) rule never(x: Label) { given(x) and not value(x) => value(x) }");
  await page.click("#generate");
  await rewrite(page, "given", "givn");
  await says(page, "#problems", "did you mean `given`?");
  await page.click("#cancel");
  await says(page, "#report", "Cancelled");
});

test("a narrow window needs no scrolling sideways", async (context) => {
  for (const url of [address, film("narrow.html", "solve", "examples/hard.txt")]) {
    const page = await open(context, url, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }
});
