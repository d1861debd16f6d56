// The studio's grid to play on, its hints, and its ratings of a collection.

import assert from "node:assert/strict";
import { test } from "node:test";
import { A, PHONE, example, open, run, startStudio } from "./browser.js";

const address = await startStudio();
const cell = (row, column) => `#pad .cells button:nth-child(${9 * (row - 1) + column})`;
const label = (tab, row, column) => tab.page.$eval(cell(row, column), (own) => own.ariaLabel);

async function play(context, viewport) {
  const tab = await open(context, address, viewport);
  await tab.fill("#puzzle", example("state.txt"));
  await tab.until(`${cell(9, 8)}[aria-label$="given 7"]`);
  await tab.click("#play");
  return tab;
}

test("a player is told of a mistake and then of a step, stage by stage, by keyboard alone", async (context) => {
  const tab = await play(context);
  for (const key of ["ArrowRight", "9", "ArrowRight", "ArrowRight", "ArrowRight", "5", "?"]) await tab.press(key);
  assert.deepEqual([await label(tab, 1, 2), await label(tab, 1, 5)], ["r1c2: given 7", "r1c5: 5"]);
  await tab.says("#advice", "There is a mistake.");
  assert.equal(await tab.count("#pad .shaded"), 0);
  await tab.press("?");
  await tab.until(`${cell(1, 5)}.shaded`);
  await tab.press("Backspace");
  assert.deepEqual([await tab.texts("#advice"), await tab.count("#pad .shaded")], [[""], 0]);
  await tab.press("?");
  await tab.says("#advice", "Look for this technique");
  await tab.press("?");
  await tab.says("#advice", "Look at");
  await tab.press("?");
  await tab.says("#back:not([hidden])", "Back to your grid");
  await tab.says("p.notation", "==>");
  await tab.press("Enter");
  await tab.press("6");
  assert.equal(await label(tab, 1, 5), "r1c5: 6");
});

test("on a phone, marks are written by touch, a lost one is named, and the grid survives a reload", async (context) => {
  const tab = await play(context, PHONE);
  await tab.click("#fill");
  await tab.click(cell(3, 7));
  await tab.click("#marking");
  await tab.click("#pad .numbers button", "5");
  assert.equal(await label(tab, 3, 7), "r3c7: marks 4 6");
  for (const words of ["There is a mistake.", "in r3c7", "The 5 in r3c7 was erased"]) {
    await tab.click("#hint");
    await tab.says("#advice", words);
  }
  assert.deepEqual(await tab.inView("#pad .cells", "#pad .numbers", "#hint"), [true, true, true]);
  await tab.click("#undo");
  await tab.page.reload();
  await tab.until(`${cell(3, 7)}[aria-label$="marks 4 5 6"]`);
  await tab.fill("#puzzle", A);
  await tab.until(`${cell(3, 7)}[aria-label$="empty"]`);
});

test("a pasted collection gets a chart and the ratings of the command", async (context) => {
  const tab = await open(context, address);
  await tab.click("#batch summary");
  await tab.fill("#collection", example("collection.txt"));
  await tab.fill("#classify", "SE");
  await tab.click("#rate");
  await tab.says("#report .chart title", "7.1: ");
  assert.equal(await tab.downloaded("#report button"), run("rate", "--classify", "SE", "examples/collection.txt"));
  await tab.fill("#classify", "BxB");
  await tab.says("#report .changed", "the collection");
});

test("clues lie under the player's grid, and a hint knows them", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#puzzle", example("killer.txt"));
  await tab.says("#pad .clues text", "7");
  await tab.click("#play");
  await tab.press("?");
  await tab.says("#advice", "cage-combinations");
});

test("a stuck grid offers to invent a rule, which opens with its picture and is proved", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#puzzle", example("state.txt"));
  await tab.fill("#list", "basics");
  await tab.click("#solve");
  await tab.says("#report button", "Invent a rule");
  await tab.click("#report button", "Invent a rule");
  await tab.says("#report", "it equals `x-wing`");
  await tab.says("p.notation", "invention:");
  assert.match(await tab.page.$eval("#editor textarea", (own) => own.value), /^rule invention\(/m);
  assert.equal(await tab.count("#report .stale"), 0);
  await tab.click("#prove");
  await tab.says("#report", "invention-mirrored: proved");
});
