// The calls. Each passes its arguments to the engine, which checks them and does the work. `../index.d.ts` has their types.

import { SudologError, crashes, guarded, init } from "./engine.js";

export { SudologError, init };

/**
 * @typedef {import("../built/sudolog.js").Reply} Reply
 * @typedef {Record<string, unknown>} Options
 * @typedef {(format: string, where: import("../results.js").Where) => string} Draw
 */

/** These calls can draw their results. */
const DRAWN = ["solve", "match", "why", "hint", "show", "colour", "prove", "invent"];

const BYTES = "these are bytes, where a string is needed; decode them, as `readFile(name, \"utf8\")` or `file.text()` does";

/** @type {typeof import("../index.js").load} */
export async function load(given = {}) {
  const { onWarning = console.warn, ...options } = named(given);
  await init();
  return new Rules({ ...options, text: written(options.text) }, onWarning);
}

/** @type {typeof import("../index.js").check} */
export async function check(text, options = {}) {
  await init();
  return guarded((wasm) => resultOf(wasm.callWithoutRules("check", asJson({ ...named(options), text: written(text) }))));
}

/** @type {typeof import("../index.js").format} */
export async function format(text) {
  await init();
  return guarded((wasm) => JSON.parse(wasm.callWithoutRules("format", asJson({ text: written(text) })).json()));
}

/**
 * Spreading a number or a string would lose it, or make options of its letters.
 * @template T
 * @param {T} options
 * @returns {T}
 */
function named(options) {
  if (options === undefined || typeof options === "object") return options;
  throw new SudologError("options go into an object, as in `load({ text })`, `generate({ count: 3 })` and `using({ theory })`");
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function asJson(value) {
  // JSON would write these as null, which stands for the default.
  const plain = (/** @type {string} */ _, /** @type {unknown} */ own) => (typeof own === "number" && !isFinite(own) ? String(own) : own);
  try {
    return JSON.stringify(value, plain) ?? String(value);
  } catch (error) {
    throw new SudologError(`cannot read the arguments: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * @param {unknown} source a text, a result that has a puzzle, or the numbers of a grid
 * @returns {string | undefined}
 */
function written(source) {
  if (source === undefined || source === null || typeof source === "string") return source ?? undefined;
  if (source instanceof Uint8Array) throw new SudologError(BYTES);
  return typeof source === "object" && "puzzle" in source && typeof source.puzzle === "string" ? source.puzzle : asJson(source);
}

/**
 * Its methods are not enumerable, so that it still is the command's JSON.
 * @param {Reply} reply
 * @param {Draw} [draw]
 * @returns {any}
 */
function resultOf(reply, draw) {
  const [result, text] = [JSON.parse(reply.json()), reply.text()];
  reply.free();
  Object.defineProperty(result, "toString", { value: () => text });
  if (!draw) return result;
  for (const format of ["svg", "html"]) Object.defineProperty(result, format, { value: (where = {}) => draw(format, named(where)) });
  return result;
}

/** @typedef {import("../index.js").Rules} Calls */

/** @implements {Calls} */
class Rules {
  #options;
  #warn;
  /** @type {import("../built/sudolog.js").Rules | undefined} */
  #loaded;
  #crashes = crashes;

  /**
   * @param {Options} options
   * @param {(warning: string) => void} warn
   */
  constructor(options, warn) {
    this.#options = /** @type {Options} */ (JSON.parse(asJson(options)));
    this.#warn = warn;
    this.#use(() => {});
  }

  /** @type {Calls["using"]} */
  using = (options) => new Rules({ ...this.#options, ...named(options) }, this.#warn);
  /** @type {Calls["solve"]} */
  solve = (puzzle, options) => this.#one("solve", { ...named(options), puzzle: written(puzzle) });
  /** @type {Calls["match"]} */
  match = (puzzle, options) => this.#one("match", { ...named(options), puzzle: written(puzzle) });
  /** @type {Calls["why"]} */
  why = (puzzle, conclusion, options) => this.#one("why", { ...named(options), puzzle: written(puzzle), conclusion });
  /** @type {Calls["hint"]} */
  hint = (puzzle, state, options) => this.#one("hint", { ...named(options), puzzle: written(puzzle), state: written(state) });
  /** @type {Calls["verify"]} */
  verify = (puzzle, path) => this.#one("verify", { puzzle: written(puzzle), path: written(path) });
  /** @type {Calls["search"]} */
  search = (puzzle, options) => this.#one("search", { ...named(options), puzzle: written(puzzle) });
  /** @type {Calls["query"]} */
  query = (formula, puzzle) => this.#one("query", { formula, puzzle: written(puzzle) });
  /** @type {Calls["show"]} */
  show = (puzzle, options) => this.#one("show", { ...named(options), puzzle: written(puzzle) });
  /** @type {Calls["colour"]} */
  colour = (map) => this.#one("colour", { map: written(map) });
  /** @type {Calls["generate"]} */
  generate = (options) => this.#all("generate", { ...named(options), on: written(options?.on) });
  /** @type {Calls["prove"]} */
  prove = (options) => this.#all("prove", { ...named(options), on: written(options?.on) });
  /** @type {Calls["compare"]} */
  compare = (a, b, options) => this.#one("compare", { ...named(options), a, b, puzzles: written(options?.puzzles) });
  /** @type {Calls["subsumed"]} */
  subsumed = (a, b) => this.#one("subsumed", { a, b });
  /** @type {Calls["invent"]} */
  invent = (puzzle, conclusion) => this.#one("invent", { puzzle: written(puzzle), conclusion });
  /** @type {Calls["mine"]} */
  mine = (puzzles, options) => this.#one("mine", { ...named(options), puzzles: written(puzzles) });
  /** @type {Calls["analyze"]} */
  analyze = (name, options) => this.#one("analyze", { ...named(options), name, puzzles: written(options?.puzzles) });
  /** @type {Calls["test"]} */
  test = () => this.#one("test", {});
  /** @type {Calls["expand"]} */
  expand = () => this.#one("expand", {});
  /** @type {Calls["plan"]} */
  plan = () => this.#one("plan", {});
  /** @type {Calls["list"]} */
  list = () => this.#one("list", {});
  /** @type {Calls["source"]} */
  source = (name) => this.#one("source", { name });

  /** @type {Calls["rate"]} */
  rate = (puzzles, { each, ...options } = {}) => {
    const file = typeof puzzles === "string" ? puzzles : undefined;
    if (puzzles instanceof Uint8Array) throw new SudologError(BYTES);
    if (typeof puzzles?.[Symbol.iterator] !== "function") throw new SudologError("`rate` takes an iterable of puzzles, or the text of a collection");
    const texts = puzzles[Symbol.iterator]();
    /** @type {import("../results.js").Row[]} */
    const rows = [];
    /** @type {unknown[]} What the caller's code has thrown. It must not pass through the engine. */
    const thrown = [];
    const caught = (/** @type {(json: string) => unknown} */ work) => (/** @type {string} */ json) => {
      try {
        return work(json);
      } catch (error) {
        thrown.push(error);
      }
    };
    const next = () => {
      const { done, value } = texts.next();
      return done ? undefined : (written(value) ?? "");
    };
    const take = (/** @type {string} */ json) => {
      for (const row of JSON.parse(json)) (each ?? rows.push.bind(rows))(row);
      return true;
    };
    try {
      this.#use((rules) => rules.rate(file, caught(next), asJson(options), caught(take)));
    } catch (error) {
      thrown.push(error);
    }
    if (thrown.length > 0) throw thrown[0];
    return rows;
  };

  /**
   * @template T
   * @param {(rules: import("../built/sudolog.js").Rules) => T} work
   * @returns {T}
   */
  #use(work) {
    return guarded((wasm) => {
      if (!this.#loaded || this.#crashes !== crashes) {
        this.#loaded = new wasm.Rules(asJson(this.#options), this.#warn);
        this.#crashes = crashes;
      }
      return work(this.#loaded);
    });
  }

  /**
   * @param {string} name
   * @param {Options} options
   * @returns {any}
   */
  #one(name, options) {
    return this.#all(name, options)[0];
  }

  /**
   * @param {string} name
   * @param {Options} options
   * @returns {any[]}
   */
  #all(name, options) {
    const json = asJson(options);
    return this.#use((rules) => rules.call(name, json, false).map((reply, index) => resultOf(reply, DRAWN.includes(name) ? this.#drawer(name, json, index, reply.text()) : undefined)));
  }

  /**
   * Pictures take far more memory than a result, so they are made when first asked for, by making the call again.
   * @param {string} name
   * @param {string} json
   * @param {number} index
   * @param {string} text that of the result
   * @returns {Draw}
   */
  #drawer(name, json, index, text) {
    /** @type {{ reply: Reply, crashes: number } | undefined} */
    let filmed;
    return (format, { step, space }) =>
      this.#use((rules) => {
        if (filmed?.crashes !== crashes) filmed = { reply: rules.call(name, asJson({ ...JSON.parse(json), film: true }), true)[index], crashes };
        // Under a time limit, the call may end otherwise now.
        const picture = filmed.reply.text() === text && filmed.reply.picture(format, step, space === undefined ? space : String(space));
        if (!picture) throw new SudologError("this result has no picture");
        return picture;
      });
  }
}
