// The page of `--format html`.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { IS_STATIC, LAPTOP, MARKUP, PHONE, example, film, folder, open, startStudio } from "./browser.js";

const WITHOUT_STUDIO = { skip: IS_STATIC && "it opens no studio, so the other run has it" };
const path = film("path.html", "solve", "--theory", "W", "examples/hard.txt");

test("a page steps through a path by keyboard and mouse, in every space", WITHOUT_STUDIO, async (context) => {
  const tab = await open(context, path);
  const candidates = () => tab.count(".board .candidate:not(.absent)");
  const atFirst = await candidates();
  await tab.says(".puzzle", `sudoku: ${example("hard.txt").replace(/^#.*|[^\d.]/gm, "").slice(0, 9)}`);
  await tab.press("ArrowRight");
  await tab.says(".position", "2 of");
  assert.ok((await candidates()) < atFirst);
  await tab.press("PageDown");
  await tab.says("p.sentence", "If r6c1 is 2, then the 2 of row 5 leaves");
  await tab.click(".steps button", "whip[7]");
  const before = await candidates();
  await tab.click(".spaces button", "bn");
  await tab.says(".board .name", "b9");
  assert.deepEqual([await candidates(), await tab.count(".board .left"), await tab.count(".board .strong")], [before, 7, 6]);
  await tab.press("End");
  assert.deepEqual([await candidates(), await tab.count(".board .value:not(.absent)")], [0, 81]);
});

test("a chain unfolds link by link", WITHOUT_STUDIO, async (context) => {
  const tab = await open(context, path);
  await tab.click(".steps button", "whip[7]");
  const lefts = () => tab.count(".board [data-link]:not(.absent) .left");
  for (const link of [1, 2, 3]) {
    await tab.press("ArrowDown");
    await tab.says(".link", `Link ${link} of 7`);
    await tab.says("p.sentence", link === 1 ? "If r" : "Since r");
    assert.equal(await lefts(), link);
  }
  for (let link = 3; link > 0; link--) await tab.press("ArrowUp");
  assert.equal(await lefts(), 7);
});

test("a saved picture has its caption and its legend", WITHOUT_STUDIO, async (context) => {
  const tab = await open(context, path);
  await tab.click(".steps button", "whip[7]");
  const texts = (svg) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll(".notation, .sentence, .key, desc")].map((own) => own.textContent);
  const saved = (await tab.page.evaluate(texts, await tab.downloaded(".save"))).join(" ");
  for (const part of ["sudoku: ", "whip[7]:", "has no", "left candidate: would be false"]) assert.ok(saved.includes(part), saved);
});

test("the page says so if the puzzle is not unique as was assumed", WITHOUT_STUDIO, async (context) => {
  const tab = await open(context, film("two.html", "solve", "--assume-unique", "examples/two-solutions.txt"));
  await tab.says(".warnings", "allow several solutions");
  assert.ok(await tab.isVisible(".warnings"));
});

test("large grids keep their symbols, and are large enough to read", WITHOUT_STUDIO, async (context) => {
  for (const [side, symbols] of [[16, "0123456789ABCDEF"], [25, "ABCDEFGHIJKLMNOPQRSTUVWXY"]]) {
    const tab = await open(context, film("large.html", "show", symbols.padEnd(side * side, ".")));
    assert.equal((await tab.texts(".board .given")).join(""), symbols);
    const height = () => tab.page.$eval(".board .candidate", (digit) => digit.getBoundingClientRect().height);
    const usual = await height();
    await tab.press("+");
    assert.ok(usual >= 9 && (await height()) > usual, String(usual));
  }
});

test("a map is coloured move by move", WITHOUT_STUDIO, async (context) => {
  const tab = await open(context, film("map.html", "colour", "examples/south-america.txt"));
  await tab.says("p.notation", "free-choice");
  await tab.press("ArrowRight");
  assert.equal(await tab.count(".board .colour:not(.absent)"), 4);
  await tab.press("End");
  assert.equal(await tab.count(".board .colour:not(.absent)"), 13);
});

test("markup in sentences, roles and names stays text", async (context) => {
  const account = `=> not candidate(n, r, c)\n role "${MARKUP} role" = r1\n says "${MARKUP} {n}"`;
  const rules = example("x-wing.rules").replace("=> not candidate(n, r, c)", account).replace("@shows(", `@shows("${MARKUP}" `);
  writeFileSync(join(folder, "markup.rules"), rules);
  const page = await open(context, film("rule.html", "match", "--rules", join(folder, "markup.rules"), "my-x-wing", "examples/state.txt"));
  const map = await open(context, film("names.html", "colour", "<img>A&B = 1: <b>C\nD: <b>C"));
  await map.says(".board .name", "img_A_B");
  const studio = await open(context, await startStudio());
  await studio.fill("#editor textarea", rules);
  await studio.fill("#puzzle", example("state.txt"));
  await studio.click("#match");
  for (const tab of [page, studio]) {
    await tab.page.bringToFront();
    for (const selector of ["p.notation", "p.sentence", ".legend"]) await tab.says(selector, MARKUP);
    assert.doesNotMatch(await tab.downloaded(".save"), /<img|<b>/);
  }
  await studio.rewrite("r1 != r2", `r1 != r2 "${MARKUP}"`);
  await studio.says("#problems", "error");
  for (const tab of [page, map, studio]) assert.equal(await tab.count("img, b"), 0);
});

test("the grid, its sentence and the steps are in view together", async (context) => {
  const address = await startStudio();
  for (const [url, viewport] of [path, address].flatMap((url) => [[url, LAPTOP], [url, PHONE]])) {
    const tab = await open(context, url, viewport);
    if (url === address) await tab.click("#solve");
    await tab.says(".summary", "solved");
    await tab.page.evaluate(() => document.activeElement.blur());
    for (const key of ["End", "PageUp"]) await tab.press(key);
    assert.deepEqual(await tab.inView(".board", ".caption", ".steps"), [true, true, true], JSON.stringify([url, viewport]));
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
});
