// The studio's buttons, its editor and its storage. `currency.test.js` is about old results.

import assert from "node:assert/strict";
import { test } from "node:test";
import { A, ENDLESS, example, open, run, startStudio } from "./browser.js";

const address = await startStudio();
const EDITOR = "#editor textarea";

test("a rule is broken, refuted, mended, proved and seen to fire", async (context) => {
  const tab = await open(context, address);
  await tab.rewrite("sees(t, b)", "seas(t, b)");
  await tab.says("#problems", "did you mean `sees`?");
  await tab.says("#editor .error", "seas");
  await tab.rewrite(" and seas(t, b)", "");
  await tab.click("#prove");
  await tab.says("#report", "my-wing: refuted");
  assert.equal(await tab.count(".board .wrong"), 1);
  assert.equal(await tab.count(".legend .solution + text"), 1);
  await tab.rewrite("sees(t, a)", "sees(t, a)   and sees(t, b)");
  await tab.click("#prove");
  await tab.says("#report", "proved for every board size");
  await tab.click("#format");
  await tab.page.waitForFunction((text) => document.querySelector("#editor textarea").value === text, {}, example("wing.rules"));
  await tab.click("#match");
  await tab.says("p.notation", "my-wing: r2c2");
  await tab.click("#generate");
  await tab.says("#report", "This puzzle uses it");
  await tab.says("p.notation", "my-wing");
  await tab.click("#match");
  await tab.says("#report", "This is about the state before step");
  await tab.fill("#puzzle", example("hard.txt"));
  await tab.click("#solve");
  await tab.says(".summary", "solved, rating");
});

test("Match and Prove keep the place in the path", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#puzzle", A);
  await tab.click("#solve");
  await tab.click(".steps li:nth-child(12) button");
  await tab.click("#prove");
  await tab.until("#report .proved");
  await tab.says(".position", "12 of");
  await tab.click("#match");
  await tab.says("#report", "before step 12");
  await tab.click("#back");
  await tab.says(".position", "12 of");
});

test("Why? draws the near miss, marks what fails, and its fix can be applied", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#conclusion", "r1c4!=3");
  await tab.click("#why button");
  await tab.says("#report", "does not conclude r1c4≠3");
  assert.equal((await tab.texts("#editor .failing")).join(""), "bivalue(pivot, x, y)");
  assert.deepEqual([await tab.count(".board .wrong"), await tab.count(".board .area")], [1, 1]);
  await tab.rewrite("sees(a, p)", "a.row = p.row");
  assert.equal(await tab.count("#editor .failing"), 0);
  await tab.fill("#conclusion", "r1c3!=3");
  await tab.click("#why button");
  await tab.says("#report", "write `sees(a, p)` for `a.row = p.row`");
  assert.equal((await tab.texts("#editor .slip")).join(""), "a.row = p.row");
  await tab.click("#report button", "Apply");
  assert.equal(await tab.value(EDITOR), example("wing.rules"));
});

test("Find a puzzle finds one for the rule that was opened", async (context) => {
  const tab = await open(context, address);
  await tab.click("#open button");
  await tab.says("#report", "type the name of a library rule");
  await tab.fill("#library", "x-wing");
  await tab.click("#open button");
  await tab.says("#editor", "naked-subset-in-a-row");
  await tab.click("#generate");
  await tab.says("p.notation", "x-wing-in-");
});

test("a rule that simpler ones always beat still gets a puzzle, and the reason", async (context) => {
  const tab = await open(context, address);
  for (const level of [4, 9]) {
    await tab.rewrite(/@level\(\d\)/, `@level(${level})`);
    await tab.click("#generate");
    await tab.says("#report .result:not(.stale)", "simpler rules went first");
    await tab.says("p.notation", "my-wing");
  }
});

test("a rule that is left out says why, in the page's own words", async (context) => {
  const tab = await open(context, address);
  await tab.rewrite("@level(3)", "@level(9)");
  await tab.click("#match");
  await tab.says("p.notation", "my-wing");
  const causes = [
    [() => tab.fill("#level", "5"), "its level is 9, above 5; see the field Level"],
    [() => tab.rewrite("@level(9)", "@level(3) @assumes(unique-solution)"), "one solution; see the box “unique”"],
    [() => tab.fill("#kind", "map"), "which the kind `map` lacks"],
  ];
  for (const [cause, reason] of causes) {
    await cause();
    for (const button of ["#generate", "#match", "#why button"]) {
      await tab.click(button);
      await tab.says(`#report .result:not(.stale)[data-job=${button.slice(1).split(" ")[0]}]`, reason);
    }
  }
  assert.doesNotMatch((await tab.texts("#report")).join(), /--[a-z]/);
});

test("Solve colours a map as the command does", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#kind", "map");
  for (const name of ["south-america.txt", "islands.txt"]) {
    await tab.fill("#puzzle", example(name));
    await tab.click("#solve");
    const { steps } = JSON.parse(run("colour", "--format", "json", `examples/${name}`));
    // The last map's path stays in sight until this one's is there.
    await tab.says(".steps", steps[0].text);
    await tab.says(".summary", "coloured with");
    assert.deepEqual((await tab.texts(".steps button")).slice(0, -1), steps.map((step) => step.text));
  }
});

test("the editor completes, explains and goes to a definition, by keyboard", async (context) => {
  const tab = await open(context, address);
  const put = (after) => tab.page.$eval(EDITOR, (area, after) => {
    area.focus();
    area.selectionStart = area.selectionEnd = area.value.indexOf(after) + after.length;
  }, after);
  await put("and wi");
  await tab.press("ArrowRight");
  await tab.says("#help", "predicate wing(a, p: Cell, n, z: Number)");
  await tab.press("F12");
  await tab.page.waitForFunction(() => {
    const { value, selectionStart } = document.querySelector("#editor textarea");
    return value.slice(0, selectionStart).endsWith("predicate ");
  });
  await put("where se");
  await tab.press("F12");
  await tab.says("#help pre", "predicate sees(a, b: Cell) { a != b");
  await put("sees(t, b)");
  await tab.page.keyboard.type(" and conju");
  await tab.says("#choices:not([hidden])", "conjugate");
  await tab.press("Enter");
  assert.match(await tab.value(EDITOR), /sees\(t, b\) and conjugate\n/);
});

test("the pointer brings up a word's meaning", async (context) => {
  const tab = await open(context, address);
  const { x, y } = await tab.page.$$eval("#editor .call", (all) => all.find((own) => own.textContent === "bivalue").getBoundingClientRect().toJSON());
  await tab.page.mouse.move(x + 10, y + 5);
  await tab.says("#help", "has exactly these two candidates");
});

test("Compare counts what each side reaches", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#other", "whip[..3]");
  await tab.click("#compare button");
  await tab.says("#report", "conclusions of my-wing (100%)");
});

test("a changed library rule and the options survive a reload, and the rule downloads", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#library", "braid");
  await tab.click("#open button");
  await tab.says("#editor", "chain whip");
  await tab.rewrite("and r in v and not", "and r in v and v is rc and not");
  await tab.click("#unique");
  await tab.page.reload();
  await tab.says("#editor", "v is rc");
  assert.deepEqual([await tab.count("#unique:checked"), await tab.value("#rule")], [1, "braid"]);
  assert.match(await tab.downloaded("#download"), /v is rc and not ruled-out/);
  await tab.fill("#puzzle", example("state.txt"));
  await tab.click("#match");
  await tab.says(".steps", "braid[");
  assert.ok((await tab.texts(".steps button")).every((step) => /^braid\[\d\]: (r\dc\d\{.*?\} - )*\w+\{\w+ \.\} /.test(step)));
});

test("the work that release 0.1 saved opens whole", async (context) => {
  const tab = await open(context, address);
  const saved = {
    "sudolog-1/file/mine.rules": example("x-wing.rules"),
    "sudolog-1/file/other.rules": "// Notes.",
    "sudolog-1/setting/file": "mine.rules",
    "sudolog-1/setting/named": "",
    "sudolog-1/setting/puzzle": example("state.txt"),
    "sudolog-1/setting/kind": "latin",
    "sudolog-1/setting/list": "my-x-wing",
    "sudolog-1/setting/level": "5",
  };
  // The page stores its own file as it closes, so this must come after that.
  await tab.page.evaluate((saved) => addEventListener("pagehide", () => (localStorage.clear(), Object.assign(localStorage, saved))), saved);
  await tab.page.reload();
  await tab.says("#editor", "my-x-wing");
  const fields = await Promise.all([EDITOR, "#puzzle", "#kind", "#list", "#level"].map(tab.value));
  assert.deepEqual(fields, [example("x-wing.rules"), example("state.txt"), "latin", "my-x-wing", "5"]);
  assert.deepEqual(await tab.texts("#files option"), ["mine.rules", "other.rules"]);
  await tab.click("#match");
  await tab.says("p.notation", "my-x-wing: n4");
});

test("two tabs share their edits", async (context) => {
  const tab = await open(context, address);
  const other = await tab.beside();
  await other.says("#editor", "my-wing");
  await tab.rewrite("my-wing", "our-wing");
  await other.says("#editor", "our-wing");
});

test("a long run leaves the page free, and can be cancelled", async (context) => {
  const tab = await open(context, address);
  await tab.fill(EDITOR, ENDLESS + example("wing.rules"));
  await tab.click("#generate");
  await tab.rewrite("sees(t, b)", "seas(t, b)");
  await tab.says("#problems", "did you mean `sees`?");
  await tab.click("#cancel");
  await tab.says("#report", "Cancelled");
});
