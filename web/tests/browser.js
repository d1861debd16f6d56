// Starts the browser that BROWSER_NAME names, and studios for it: those of the binary at SUDOLOG or, if STUDIO is
// "static", the site in the folder SITE.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";

const root = join(import.meta.dirname, "../..");
const sudolog = process.env.SUDOLOG ?? join(root, "target/release/sudolog");
const site = process.env.SITE ?? join(root, "target/site");
export const IS_STATIC = process.env.STUDIO === "static";
export const folder = mkdtempSync(join(tmpdir(), "sudolog-"));
export const example = (name) => readFileSync(join(root, "examples", name), "utf8");
export const MARKUP = `</script><img src=x onerror=alert(1)><b>`;
export const A = "..345..8.4.6.........1...65.1.5.8.7....3...919...........8.....6....7.3...1.3..57";
export const B = "1.34..78.4...8........23.6....3..9....8...6.1....17...53........4.....369.72..5..";
export const ENDLESS = `@level(0) rule r(s: 40 of Label, z: Label) {
  exactly 17 x in s { exists y in s { linked(x, y) and value(x) and value(y) and y != z } } => not candidate(z)
}`;
export const LAPTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 700 };

const onPath = (...names) => execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")], { encoding: "utf8" }).trim();
const quiet = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const browser = await launch(
  process.env.BROWSER_NAME === "firefox"
    ? { browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox", "firefox-esr") }
    : { executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: process.getuid?.() === 0 ? [...quiet, "--no-sandbox"] : quiet },
);
/** Each ends a server. */
const closers = [];
after(async () => {
  for (const close of closers) close();
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** As plain a file server as any: it compresses nothing, lets nothing be cached, and has the folder at a sub-path. */
export async function serve(served = site, page = "") {
  const [types, asked] = [{ ".html": "text/html", ".css": "text/css", ".js": "text/javascript" }, []];
  const server = createServer(async (request, response) => {
    const name = request.url.replace(/^\/some\/where\//, "").replace(/^$/, "index.html");
    const body = name.startsWith("/") ? null : name === "index.html" && page ? page : await readFile(join(served, name)).catch(() => null);
    asked.push({ name, bytes: body?.length });
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(name)] ?? "application/octet-stream", "Cache-Control": "no-store" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => (server.close(), server.closeAllConnections());
  closers.push(close);
  return { address: `http://127.0.0.1:${server.address().port}/some/where/`, asked, close };
}

/** Returns its address. */
export async function startStudio(...files) {
  if (IS_STATIC) return (await serve()).address;
  const server = spawn(sudolog, ["studio", "--port", "0", "--format", "json", "--time-limit", "600", ...files], { stdio: ["ignore", "pipe", "inherit"] });
  closers.push(() => server.kill());
  return JSON.parse((await once(server.stdout, "data"))[0]).address;
}

export const run = (...options) => spawnSync(sudolog, options, { cwd: root, maxBuffer: 1 << 28, encoding: "utf8" }).stdout;

/** Returns the address of the page that a command writes. */
export function film(name, ...options) {
  writeFileSync(join(folder, name), run(...options, "--format", "html"));
  return pathToFileURL(join(folder, name)).href;
}

/** A page, as a user handles it. */
class Tab {
  constructor(page) {
    this.page = page;
  }

  /** Waits for an element that holds the text. */
  async says(selector, text) {
    const holds = (selector, text) => [...document.querySelectorAll(selector)].some((own) => own.textContent.includes(text));
    await this.page.waitForFunction(holds, { polling: 50 }, selector, text).catch(async () => {
      assert.fail(`${selector} does not say "${text}", but: ${await this.texts(selector)}`);
    });
  }

  until = (selector) => this.page.waitForFunction((selector) => document.querySelector(selector) !== null, { polling: 50 }, selector);
  texts = (selector) => this.page.$$eval(selector, (all) => all.map((own) => own.textContent));
  count = async (selector) => (await this.texts(selector)).length;
  value = (selector) => this.page.$eval(selector, (own) => own.value);
  isVisible = (selector) => this.page.$eval(selector, (own) => own.checkVisibility());
  press = (key) => this.page.keyboard.press(key);
  rewrite = async (from, to) => this.fill("#editor textarea", (await this.value("#editor textarea")).replace(from, to));

  /** With a text, the first of those elements that holds it. */
  async click(selector, text = "") {
    await this.says(selector, text);
    const all = await this.page.$$(selector);
    await all[(await this.texts(selector)).findIndex((own) => own.includes(text))].click();
  }

  fill(selector, value) {
    const set = (field, value) => {
      field.value = value;
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    };
    return this.page.$eval(selector, set, value);
  }

  /** What a button would save. */
  async downloaded(button) {
    await this.page.evaluate(() => {
      URL.createObjectURL = (blob) => ((window.saved = blob), "#");
      HTMLAnchorElement.prototype.click = () => {};
    });
    await this.click(button);
    return this.page.evaluate(() => window.saved.text());
  }

  /** From now on the answers to these jobs wait for `release`. */
  hold(...jobs) {
    return this.page.evaluate((jobs) => {
      const usual = (window.usualFetch ??= window.fetch.bind(window));
      const gate = new Promise((resolve) => (window.openGate = resolve));
      window.fetch = async (url, request) => {
        const isHeld = jobs.includes(url.split("/").at(-1));
        if (isHeld) await Promise.race([gate, new Promise((resolve) => request.signal.addEventListener("abort", resolve))]);
        return usual(url, request);
      };
      const post = (window.usualPost ??= Worker.prototype.postMessage);
      Worker.prototype.postMessage = function (message) {
        (jobs.includes(message.job) ? gate : Promise.resolve()).then(() => post.call(this, message));
      };
    }, jobs);
  }

  release = () => this.page.evaluate(() => window.openGate?.());

  /** Whether some of each element is within the window. */
  inView(...selectors) {
    const isInView = (selector) => {
      const { top, bottom, height } = document.querySelector(selector).getBoundingClientRect();
      return height >= 30 && top >= -1 && bottom <= innerHeight + 1;
    };
    return Promise.all(selectors.map((selector) => this.page.evaluate(isInView, selector)));
  }

  /** As if it were typed into the address bar. */
  async go(url) {
    await this.page.goto("about:blank");
    await this.page.goto(url);
    await this.until("#starting[hidden]");
  }

  /** Another tab with the same storage. */
  async beside() {
    const page = await this.page.browserContext().newPage();
    await page.goto(this.page.url());
    return new Tab(page);
  }
}

/** The test fails if the page throws, or asks for anything from elsewhere. */
export async function open(context, url, viewport = LAPTOP, awaited = ".board text") {
  const profile = await browser.createBrowserContext();
  const [page, faults] = [await profile.newPage(), []];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(url.split("#")[0]) || faults.push(request.url()));
  context.after(async () => {
    await profile.close();
    assert.deepEqual(faults, []);
  });
  await page.setViewport(viewport);
  await page.goto(url);
  const tab = new Tab(page);
  await tab.until(awaited);
  return tab;
}
