// Links that hold the work.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { A, B, MARKUP, example, open, startStudio } from "./browser.js";

const address = await startStudio();
const EDITOR = "#editor textarea";
const fragment = (work, version = 1) => `#work=${version}.${deflateSync(JSON.stringify(work)).toString("base64url")}.z`;
const stored = (tab) => tab.page.evaluate(() => ({ ...localStorage }));

async function shared(tab) {
  await tab.click("#share");
  await tab.until("#link");
  return tab.value("#link");
}

test("a link opens in a fresh profile with the rules, the puzzle and the step", async (context) => {
  const tab = await open(context, address);
  await tab.rewrite("my-wing", "café-wing");
  await tab.fill("#puzzle", A);
  await tab.fill("#level", "7");
  await tab.click("#solve");
  await tab.click(".steps li:nth-child(12) button");
  const look = async (own) => [...(await Promise.all([EDITOR, "#puzzle", "#level"].map(own.value))), await own.texts(".position, p.notation, #shown")];
  const other = await open(context, await shared(tab));
  await other.says(".position", "12 of");
  assert.deepEqual(await look(other), await look(tab));

  await tab.fill("#list", "whip[..2]");
  assert.equal(await tab.count("#link"), 0);
  await tab.fill("#list", "");
  await tab.click("#why button");
  await tab.says("#report", "before step 12");
  await other.go(await shared(tab));
  await other.says("#report", "before step 12");
  assert.deepEqual(await look(other), await look(tab));
});

test("a link stays when its puzzle is drawn only afterwards", async (context) => {
  const tab = await open(context, address);
  await tab.hold("show");
  await tab.fill("#puzzle", A);
  await shared(tab);
  await tab.release();
  await tab.until("#play:not([hidden])");
  assert.equal(await tab.count("#link"), 1);
});

test("a visit leaves the visitor's work alone, and a copy takes free names", async (context) => {
  const tab = await open(context, address);
  await tab.rewrite("my-wing", "own-wing");
  await tab.fill("#puzzle", B);
  await tab.go(address);
  const before = await stored(tab);
  const main = `use "./sight.rules"\n${example("wing.rules").replace("sees(t, b)", "reached(t, b)")}`;
  const files = [{ name: "wing.rules", source: main }, { name: "sight.rules", source: "predicate reached(t, b: Cell) { sees(t, b) }" }];
  const link = address + fragment({ files, fields: { puzzle: A, level: "5" }, shown: [{ job: "prove", frame: 0 }] });
  await tab.go(link);
  await tab.until("#report .proved");
  await tab.rewrite("my-wing", "their-wing");
  await tab.page.reload();
  await tab.says("#editor", "their-wing");
  await tab.until("#report .proved");
  assert.deepEqual(await stored(tab), before);

  // The link that the visitor makes in turn has the used file too.
  const third = await open(context, await shared(tab));
  await third.says("#report .proved", "their-wing");

  await Promise.all([tab.page.waitForNavigation(), tab.click("#keep")]);
  await tab.says("#editor", "their-wing");
  assert.deepEqual(await tab.texts("#files option"), ["shared/sight.rules", "shared/wing.rules", "wing.rules"]);
  assert.equal(await tab.isVisible("#visit"), false);
  await tab.click("#prove");
  await tab.until("#report .proved");
  await tab.fill("#files", "wing.rules");
  await tab.says("#editor", "own-wing");
});

test("a link that cannot be opened gets its reason, above the visitor's own work", async (context) => {
  const tab = await open(context, address);
  await tab.rewrite("my-wing", "own-wing");
  const files = [{ name: "a.rules", source: example("wing.rules") }];
  const sound = fragment({ files });
  const faults = [
    [sound.slice(0, -40), "its end is missing"],
    [sound.slice(0, 60) + (sound[60] === "A" ? "B" : "A") + sound.slice(61), "has been changed"],
    ["#work=1.<b>.z", "has been changed"],
    [fragment({ files: [{ name: "a.rules", source: 5 }] }), "has been changed"],
    [fragment({ files, shown: [{ job: "format", frame: 0 }] }), "has been changed"],
    [fragment({ files }, 2), "a newer studio"],
    [fragment({ files: [{ name: "a.rules", source: " ".repeat(50_000_000) }] }), "too large"],
    [`#work=1.${"A".repeat(150_000)}.z`, "too large"],
  ];
  for (const [link, reason] of faults) {
    await tab.go(address + link);
    await tab.says("#visit", reason);
    assert.match(await tab.value(EDITOR), /own-wing/);
  }
  await tab.fill(EDITOR, `// ${randomBytes(100_000).toString("base64")}`);
  await tab.click("#share");
  await tab.says("#report", "too large for a link");
});

test("the text in a link stays text", async (context) => {
  const fields = Object.fromEntries(["puzzle", "kind", "list", "level", "unique", "rule", "conclusion"].map((field) => [field, MARKUP]));
  const link = fragment({ files: [{ name: MARKUP, source: MARKUP }], fields, shown: [{ job: "solve", frame: 99 }] });
  const tab = await open(context, address + link, undefined, "#report [data-job=solve] .failure");
  await tab.says("#files", MARKUP);
  assert.deepEqual([await tab.value(EDITOR), await tab.count("img, b")], [MARKUP, 0]);
});

test("a stored link of format 1 opens, also as a forum has mangled it", async (context) => {
  const link = readFileSync(new URL("link-1.txt", import.meta.url), "utf8").trim();
  const tab = await open(context, address);
  for (const own of [link, `${link.replace("=", "%3D")}).`]) {
    await tab.go(address + own);
    await tab.says("p.notation", "my-wing: r2c2");
    assert.deepEqual(await Promise.all(["#files", "#list", "#level", "#conclusion"].map(tab.value)), ["wing.rules", "my-wing", "5", "r1c3!=3"]);
  }
});
