// The package in Node. SUDOLOG is the path of the binary, to compare with. SUDOLOG_DATA is the folder of reference data.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SudologError, check, format, load } from "sudolog";

const root = join(import.meta.dirname, "../../..");
const example = (name) => readFileSync(join(root, "examples", name), "utf8");
const [STATE, HARD, EASY, WING] = ["state.txt", "hard.txt", "easy.txt", "wing.rules"].map(example);

function command(line, input) {
  const options = { cwd: join(root, "examples"), encoding: "utf8", input };
  return spawnSync(process.env.SUDOLOG ?? join(root, "target/release/sudolog"), line.split(" "), options).stdout;
}

const json = (line, input) => command(`${line} --format json`, input).trim().split("\n").map((own) => JSON.parse(own));

test("each call gives what its command gives", async () => {
  const calls = {
    "solve --theory W hard.txt": [{ theory: "W" }, (rules) => rules.solve(HARD)],
    "solve --trials 1 hard.txt": [{}, (rules) => rules.solve(HARD, { trials: 1 })],
    "solve --theory SE --assume-unique state.txt": [{ theory: "SE", assume_unique: true }, (rules) => rules.solve(STATE)],
    "match x-wing state.txt": [{}, (rules) => rules.using({ theory: "x-wing" }).match(STATE)],
    "why x-wing state.txt r3c9!=4": [{ theory: "x-wing" }, (rules) => rules.why(STATE, "r3c9!=4")],
    "hint state.txt my-grid.txt": [{}, (rules) => rules.hint(STATE, example("my-grid.txt"))],
    "verify hard.txt path.txt": [{}, (rules) => rules.verify(HARD, example("path.txt"))],
    "search --all two-solutions.txt": [{}, (rules) => rules.search(example("two-solutions.txt"), { all: true })],
    "query conjugate(4,r3c6,b) state.txt": [{}, (rules) => rules.query("conjugate(4,r3c6,b)", STATE)],
    "show state.txt": [{}, (rules) => rules.show(STATE)],
    "colour south-america.txt": [{ kind: "map" }, (rules) => rules.colour(example("south-america.txt"))],
    "generate --needs x-wing --theory basics,x-wing --seed 3": [{ theory: "basics,x-wing" }, (rules) => rules.generate({ needs: "x-wing", seed: 3 })[0]],
    "generate --symmetry mirror --rating 2..3": [{}, (rules) => rules.generate({ symmetry: "mirror", rating: "2..3" })[0]],
    "compare x-wing whip[..2] -n 20": [{}, (rules) => rules.compare("x-wing", "whip[..2]", { count: 20 })],
    "compare --prove x-wing whip[..2]": [{}, (rules) => rules.subsumed("x-wing", "whip[..2]")],
    "invent --theory basics state.txt": [{ theory: "basics" }, (rules) => rules.invent(STATE)],
    "analyze basics -n 3": [{}, (rules) => rules.analyze("basics", { count: 3 })],
    "expand whip[1]": [{ theory: "whip[1]" }, (rules) => rules.expand()],
    "plan x-wing": [{ theory: "x-wing" }, (rules) => rules.plan()],
    "list": [{}, (rules) => rules.list()],
    "list whip": [{}, (rules) => rules.source("whip")],
  };
  for (const [line, [options, call]] of Object.entries(calls)) {
    const result = call(await load(options));
    assert.deepEqual([result], json(line), line);
    if (!/^(search|verify)/.test(line)) assert.equal(String(result), command(line).trimEnd(), line);
  }
});

test("the library's tests pass, which reach the code of every rule", async () => {
  let passed = 0;
  for (const file of readdirSync(join(root, "rules"))) {
    const tests = (await load({ text: readFileSync(join(root, "rules", file), "utf8"), onWarning() {} })).test();
    assert.equal(tests.failed, 0, String(tests));
    passed += tests.passed;
  }
  assert.ok(passed > 100);
});

test("rules are proved, refuted and drawn", async () => {
  const [proof] = (await load({ text: WING })).prove();
  assert.deepEqual([proof], json("prove wing.rules")[0].rules);
  assert.throws(() => proof.svg(), /no picture/);
  const [refuted] = (await load({ text: example("careless-wing.rules") })).prove();
  assert.equal(refuted.verdict, "refuted");
  assert.match(refuted.svg(), /^<svg.*"[^"]*wrong/s);
  const path = (await load()).solve(STATE);
  assert.equal(path.svg({ step: 2, space: "rn" }), command("solve state.txt --format svg --step 2 --space rn"));
  assert.equal(path.html(), command("solve state.txt --format html"));
});

test("each item gets one row, and a text is a collection", async () => {
  const warnings = [];
  const rules = await load({ onWarning: (warning) => warnings.push(warning) });
  const numbers = [...EASY.trim().replaceAll(".", "0")].map(Number);
  assert.deepEqual(rules.rate(new Set([HARD, "", null, numbers])).map((row) => row.status), ["solved", "invalid", "invalid", "solved"]);
  assert.equal(warnings.length, 2);
  const saved = `\uFEFF${example("collection.txt").replaceAll("\n", "\r\n")}`;
  assert.deepEqual(rules.rate(saved, { classify: "SE" }), json("rate collection.txt --classify SE"));
});

test("a stream ends with what the caller throws, and the rules still work", async () => {
  const rules = await load();
  const endless = function* () {
    for (;;) yield EASY;
  };
  const each = ({ line }) => assert.notEqual(line, 500);
  assert.throws(() => rules.rate(endless(), { each }), assert.AssertionError);
  assert.equal(rules.solve(EASY).status, "solved");
});

test("the ratings of cbg.tsv are those of the command", { skip: !process.env.SUDOLOG_DATA }, async () => {
  const puzzles = readFileSync(join(process.env.SUDOLOG_DATA, "cbg.tsv"), "utf8").split("\n").slice(1, 1001).map((line) => line.split("\t")[0]);
  for (const theory of ["B", "W", "SW"]) {
    const expected = json(`rate - --theory ${theory}`, puzzles.join("\n"));
    assert.equal(expected.filter((row) => row.status === "solved").length, 1000);
    assert.deepEqual((await load({ theory })).rate(puzzles), expected);
  }
});

test("bad input throws an error that names the cause", async () => {
  const mistaken = WING.replace("sees(t, b)", "seas(t, b)");
  const { diagnostics } = await check(mistaken);
  assert.equal(diagnostics[0].help, "did you mean `sees`?");
  await assert.rejects(load({ text: mistaken }), { name: "SudologError", diagnostics });
  await assert.rejects(load({ maxLevel: 3 }), /no option `maxLevel` here; this call takes: .*max_level/);
  await assert.rejects(load({ text: 'use "./other.rules"' }), /other\.rules/);
  await load({ text: 'use "./other.rules"', uses: { "other.rules": WING }, theory: "my-wing" });
  assert.equal(await format(WING.replace("sees(t, a) and", "sees(t,a)   and")), WING);
  const rules = await load();
  const faults = [() => rules.solve("123"), () => rules.solve(), () => rules.solve(EASY, { trials: NaN }), () => rules.solve(Buffer.from(EASY)), () => rules.rate(5), () => rules.generate(3), () => rules.using("W"), () => rules.generate({ seed: 1n })];
  for (const fault of faults) assert.throws(fault, (error) => error instanceof SudologError && !error.message.includes("crashed"));
});

test("the time limit holds", async () => {
  const found = (await load({ time_limit: 0.05 })).search(".".repeat(81), { count: true });
  assert.deepEqual([found.status, found.complete], ["limit", false]);
});

test("the deepest formula that may be written runs", async () => {
  const deep = `${"not (not (".repeat(45)}sees(t, b)${"))".repeat(45)}`;
  assert.equal((await load({ text: WING.replace("sees(t, b)", deep) })).prove()[0].verdict, "proved");
});

test("after a crash, the same rules work again", async (context) => {
  const rules = await load({ theory: "W", time_limit: 60 });
  // The engine reads the clock in the middle of its work.
  const clock = context.mock.method(performance, "now", () => {
    throw new RangeError("out of stack");
  });
  assert.throws(() => rules.solve(HARD), /crashed, and was started again/);
  clock.mock.restore();
  assert.equal(rules.solve(HARD).rating, 7);
});

test("the examples of the manual and of the README run", () => {
  for (const page of ["docs/javascript.md", "bindings/wasm/README.md"]) {
    const blocks = [...readFileSync(join(root, page), "utf8").matchAll(/```js\n(.*?)```/gs)].map(([, block]) => block).join("");
    const run = spawnSync(process.execPath, ["--input-type=module"], { cwd: import.meta.dirname, input: blocks, encoding: "utf8" });
    assert.deepEqual([run.status, run.stderr, run.stdout !== ""], [0, "", true]);
    for (const [, printed] of blocks.matchAll(/console\.log.*; \/\/ (.*)/g)) assert.ok(run.stdout.includes(printed), `${printed} is not in ${run.stdout}`);
  }
});
