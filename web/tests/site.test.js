// What holds only for the static site, and the JavaScript package in a browser.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ENDLESS, IS_STATIC, example, open, run, serve } from "./browser.js";

test("the site loads less than 2 MB, and then works with its server gone", { skip: !IS_STATIC }, async (context) => {
  const { address, asked, close } = await serve();
  const tab = await open(context, address);
  assert.deepEqual(asked.filter(({ bytes }) => !bytes), []);
  const bytes = asked.reduce((sum, { bytes }) => sum + bytes, 0);
  assert.ok(bytes > 1e6 && bytes < 2e6, `${bytes} bytes`);
  close();
  const requests = [];
  tab.page.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
  // Each Cancel ends a worker, until there is none left from the start.
  await tab.fill("#editor textarea", ENDLESS);
  for (let turn = 0; turn < 4; turn++) {
    await tab.click("#generate");
    await tab.click("#cancel");
    await tab.says("#report", "Cancelled");
  }
  await tab.fill("#editor textarea", example("wing.rules"));
  await tab.click("#prove");
  await tab.until("#report .proved");
  assert.deepEqual(requests, []);
});

test("the JavaScript package proves and solves in a browser", { skip: !IS_STATIC }, async (context) => {
  const { address } = await serve(join(import.meta.dirname, "../../bindings/wasm"), `<!doctype html><link rel="icon" href="data:,">`);
  const tab = await open(context, address, undefined, "body");
  const work = async (text, puzzle) => {
    const { load } = await import(new URL("js/calls.js", location.href).href);
    const rules = await load({ text });
    return [rules.prove()[0].verdict, String(rules.using({ theory: "W" }).solve(puzzle))];
  };
  const path = run("solve", "--theory", "W", "examples/hard.txt").trimEnd();
  assert.deepEqual(await tab.page.evaluate(work, example("wing.rules"), example("hard.txt")), ["proved", path]);
});
