// Starts the WebAssembly module, and guards each call of it.

import start, * as wasm from "../built/sudolog.js";

export class SudologError extends Error {
  name = "SudologError";
  /** @type {import("../results.js").Diagnostic[]} */
  diagnostics = [];
}

/** @type {Promise<unknown> | undefined} */
let started;
/** Each crash ends the module's objects, so they must be made again. */
export let crashes = 0;

/**
 * @param {import("../index.js").Module} [module]
 * @returns {Promise<void>}
 */
export async function init(module) {
  started ??= start({ module_or_path: module ?? ownModule() }).catch((error) => {
    started = undefined;
    throw error;
  });
  await started;
}

/** @returns {Promise<Response | BufferSource>} */
async function ownModule() {
  const url = new URL("../built/sudolog_bg.wasm", import.meta.url);
  // Node cannot fetch a file. The name is no literal, so that bundlers leave it alone.
  const files = "node:fs/promises";
  return url.protocol === "file:" ? (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(url) : fetch(url);
}

/**
 * @template T
 * @param {(module: typeof wasm) => T} work
 * @returns {T}
 */
export function guarded(work) {
  try {
    return work(wasm);
  } catch (thrown) {
    if (thrown instanceof SudologError) throw thrown;
    if (typeof thrown === "string") {
      const { message, diagnostics } = JSON.parse(thrown);
      throw Object.assign(new SudologError(message), { diagnostics });
    }
    // A panic, or the end of the stack or of memory, leaves the module in no known state.
    crashes++;
    wasm.__wbg_reset_state();
    throw new SudologError(`the engine has crashed, and was started again: ${thrown}`, { cause: thrown });
  }
}
