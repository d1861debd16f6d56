// The studio never shows a result as current once one of its inputs has changed.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { A, B, IS_STATIC, example, folder, open, run, startStudio } from "./browser.js";

const address = await startStudio();
const SOUND = example("wing.rules");
const UNSOUND = SOUND.replace(" and sees(t, b)", "");

/** How many verdicts have a tick before them. */
const ticks = (tab) => tab.page.$$eval("#report p", (lines) => lines.filter((line) => getComputedStyle(line, "::before").content.includes("✓")).length);

async function prove(tab) {
  await tab.click("#prove");
  await tab.until("#report .result:not(.stale) .proved");
}

test("a proof that ends after a change gets no tick", async (context) => {
  const changes = {
    "the rules": (tab) => tab.rewrite("not candidate(z, t)", "value(z, t)"),
    "the file": (tab) => tab.click("#new"),
    "the options": (tab) => tab.fill("#list", "x-wing"),
  };
  for (const [input, change] of Object.entries(changes)) {
    const tab = await open(context, address);
    await tab.hold("prove");
    await tab.click("#prove");
    await change(tab);
    await tab.release();
    await tab.until("#report .stale .proved");
    await tab.says("#report", `a change of ${input}`);
    assert.equal(await ticks(tab), 0);
  }
});

test("a tick goes with any change of what was proved, and comes back if that is undone", async (context) => {
  const tab = await open(context, address);
  await prove(tab);
  const changes = [
    [() => tab.rewrite("sees(t, b)", "true"), () => tab.fill("#editor textarea", SOUND)],
    [() => tab.fill("#list", "x-wing"), () => tab.fill("#list", "")],
    [() => tab.click("#unique"), () => tab.click("#unique")],
    [() => tab.fill("#kind", "latin"), () => tab.fill("#kind", "sudoku")],
  ];
  for (const [change, undo] of changes) {
    await change();
    assert.equal(await ticks(tab), 0);
    await undo();
    assert.equal(await ticks(tab), 1);
  }
});

test("a verdict follows the files that its rules use, on the disk and in the page", { skip: IS_STATIC && "a site has no disk" }, async (context) => {
  const [main, used] = [join(folder, "main.rules"), join(folder, "used.rules")];
  const sound = "predicate reached(t, b: Cell) { sees(t, b) }\n";
  const unsound = sound.replace("sees(t, b)", "t != b");
  writeFileSync(main, `use "./used.rules"\n${SOUND.replace("sees(t, b)", "reached(t, b)")}`);
  writeFileSync(used, sound);
  const tab = await open(context, await startStudio(main, used));
  await prove(tab);
  writeFileSync(used, unsound);
  await tab.says("#report .changed", "used.rules");
  writeFileSync(used, sound);
  await tab.until("#report .result:not(.stale) .proved");

  const other = await tab.beside();
  await other.says("#files", "used.rules");
  await other.fill("#files", used);
  await other.fill("#editor textarea", unsound);
  await tab.page.bringToFront();
  await tab.says("#report .changed", "used.rules");
  assert.equal(await ticks(tab), 0);
  await tab.click("#prove");
  await tab.until("#report .result:not(.stale) .refuted");
});

test("a counter-example goes when the rule is mended, and nothing runs on it", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#editor textarea", UNSOUND);
  await tab.click("#prove");
  await tab.says("#shown", "A counter-example");
  await tab.fill("#editor textarea", SOUND);
  assert.equal(await tab.count(".board .wrong"), 0);
  await tab.click("#match");
  await tab.says("p.notation", "my-wing: r2c2");
  await prove(tab);
  await tab.fill("#conclusion", "r1c3!=3");
  await tab.click("#why button");
  await tab.says("#report", "==> r1c3≠3");
});

test("a puzzle that cannot be read leaves its error alone, and an invalid one is drawn as given", async (context) => {
  const tab = await open(context, address);
  await tab.fill("#puzzle", B);
  await tab.click("#solve");
  await tab.says("#report", "solved, rating");
  await tab.fill("#puzzle", A.slice(1));
  await tab.until("#report .failure");
  assert.deepEqual([await tab.count("#report p"), await tab.isVisible("#viewer")], [1, false]);
  await tab.fill("#puzzle", `11${A.slice(2)}`);
  for (const job of ["show", "solve"]) {
    if (job === "solve") await tab.click("#solve");
    await tab.says(job === "solve" ? "#shown" : "#report", job === "solve" ? "contradicts itself" : "clash");
    assert.deepEqual([await tab.count(".board .given"), await tab.count(".board .wrong")], [A.replace(/\./g, "").length + 2, 2]);
  }
});

test("after any sequence of edits, pastes, runs and cancels, nothing old is shown as current", async (context) => {
  const choices = {
    "#editor textarea": [SOUND, UNSOUND, SOUND.replace("sees(a, p)", "a.row = p.row"), SOUND.replace("sees", "seas")],
    "#puzzle": [A, B, A.slice(1), `11${A.slice(2)}`, example("easy.txt").trim()],
    "#list": ["", "", "basics,my-wing"],
    "#kind": ["sudoku", "sudoku", "latin"],
    "#level": ["", "2"],
    "#conclusion": ["", "r1c3!=3"],
  };
  const [rules, puzzle, ...options] = Object.keys(choices);
  const about = { prove: [rules, ...options.slice(0, 3)], why: Object.keys(choices), match: [rules, puzzle, ...options.slice(0, 3)] };
  about.solve = about.match;
  const look = () => ({
    current: [...document.querySelectorAll("#report .result:not(.stale)")].map((own) => own.dataset.job),
    isBusy: document.querySelector("#report .busy") !== null,
    isDrawn: document.querySelector("#viewer").checkVisibility(),
    isOld: document.querySelector("#old").textContent !== "",
    title: document.querySelector("#shown").textContent,
    givens: [...document.querySelectorAll(".board .given")].map((own) => own.textContent).join(""),
    text: document.querySelector("p.notation").textContent,
  });
  const seen = { current: 0, old: 0, drawn: 0, late: 0 };
  for (let seed of [1, 2, 3]) {
    const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const [tab, fields, started] = [await open(context, address), {}, {}];
    const set = (field, value) => tab.fill(field, (fields[field] = value));
    for (const [field, values] of Object.entries(choices)) await set(field, values[0]);
    const isUnchanged = (job) => started[job]?.some((then) => about[job].every((field) => then[field] === fields[field]));
    for (let turn = 0; turn < 70; turn++) {
      const action = random(10);
      if (action < 4) {
        const field = Object.keys(choices)[[0, 0, 1, 1, 2, 3, 4, 5][random(8)]];
        await set(field, choices[field][random(choices[field].length)]);
      } else if (action < 8) {
        const [job, isHeld] = [Object.keys(about)[random(4)], random(3) === 0];
        await tab.hold(...(isHeld ? [job] : []));
        await tab.page.$eval(job === "why" ? "#why button" : `#${job}`, (button) => button.click());
        // A path stays on the grid while a later Solve is under way, or after it has failed.
        started[job] = [...(job === "solve" ? (started[job] ?? []) : []), { ...fields }];
        if (!isHeld) await tab.until("#cancel[hidden]");
      } else {
        seen.late += (await tab.page.evaluate(look)).isBusy;
        await (action === 8 ? tab.release() : tab.page.$eval("#cancel", (button) => button.click()));
        await tab.until("#cancel[hidden]");
      }
      const page = await tab.page.evaluate(look);
      const where = JSON.stringify({ turn, page, fields });
      for (const job of page.current.filter((job) => job !== "show")) assert.ok(isUnchanged(job), where);
      if (page.isDrawn && !page.title.includes("counter-example")) assert.equal(page.givens, fields[puzzle].replace(/\./g, ""), where);
      const source = { "A counter-example": "prove", "Instances": "match", "A resolution": "solve", "Why": "why" };
      const job = Object.entries(source).find(([title]) => page.title.startsWith(title))?.[1];
      if (job && !page.isOld && !page.isBusy) assert.ok(isUnchanged(job), where);
      if (job === "solve" && !page.isOld && !fields["#list"] && fields[rules] === SOUND) {
        const level = fields["#level"] ? ["--max-level", fields["#level"]] : [];
        assert.equal(page.text, run("solve", "--rules", "examples/wing.rules", "--kind", fields["#kind"], ...level, fields[puzzle]).split("\n")[0]);
      }
      seen.current += page.current.length > 0;
      seen.old += page.isOld || (await tab.count("#report .stale")) > 0;
      seen.drawn += job !== undefined;
    }
  }
  assert.ok(Object.values(seen).every((count) => count >= 3), JSON.stringify(seen));
});
