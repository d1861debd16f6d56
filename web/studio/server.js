// Asks the engine for a job; src/shells/jobs/ answers.

import { OWN_CONTROLS, send } from "./engine.js";

/**
 * @typedef {import("../viewer.js").Film} Film
 * @typedef {{ severity: string, message: string, help: string | null, file: string, line: number, range?: number[] }} Diagnostic
 * @typedef {{ name: string, source: string }} File
 * @typedef {{ film: Film, state: string, test: string }} Counterexample
 * @typedef {{ verdict: string, complete: boolean, summary: string, counterexample: Counterexample | null }} Proof
 * @typedef {{ keywords: string[], sorts: string[] }} Vocabulary
 * @typedef {{ text: string, class: string, declaration: string | null, doc: string }} Word
 * @typedef {{ file: string, source: string | null, range: number[] }} Definition
 * @typedef {{ file: string, line: number, range: number[] | null }} Located
 * @typedef {Located & { advice: string, new: string, proof: string, proved: boolean }} Fix
 * @typedef {Located & { text: string, message: string }} Conjunct
 * @typedef {{
 *   start: Vocabulary & { files: File[], kinds: string[], library: string[], sample: { source: string, puzzle: string } },
 *   files: { files: File[] },
 *   library: { source: string },
 *   check: { diagnostics: Diagnostic[], kinds: string[] },
 *   format: { source: string },
 *   show: { film: Film, board: import("./pad.js").Board | null },
 *   hint: { status: string, message: string, cells: string[], film: Film | null },
 *   rate: { chart: string, summary: string, rows: string },
 *   match: { film: Film },
 *   solve: { film: Film, stuck?: boolean },
 *   invent: { message: string, source: string, state: string | null, film: Film | null },
 *   prove: { proofs: Proof[] },
 *   why: { message: string, note: string | null, chain: string | null, film: Film, fixes: Fix[], failing: Conjunct[] },
 *   compare: { text: string, witnesses: ({ conclusion: string, state: string } | null)[] },
 *   hover: { meaning: { declaration: string | null, doc: string, definition: Definition | null } | null },
 *   complete: { range: number[], words: Word[] },
 *   generate: { puzzle: string, film: Film, frame: number },
 * }} Answers
 */

/** @type {Record<string, string>} The library's messages name options. These stand for them here. */
const CONTROLS = {
  "--assume-unique": "the box “unique”",
  "--kind map": "the kind “map”",
  "--kind": "the menu Kind",
  "--max-level": "the field Level",
  "--theory": "the field Rules",
  "--colours": "a line `colours: …` in the map",
  "--budget": "the field Level, to ask for less",
  ...OWN_CONTROLS,
};
const OPTIONS = new RegExp(Object.keys(CONTROLS).join("|"), "g");

/**
 * For `JSON.parse`.
 * @param {string} key
 * @param {unknown} value
 * @returns {unknown}
 */
function inPageWords(key, value) {
  const reworded = (/** @type {unknown} */ text) => (typeof text === "string" ? text.replace(OPTIONS, (option) => CONTROLS[option]) : text);
  if (key === "warnings" && Array.isArray(value)) return value.map(reworded);
  return ["error", "message", "help", "summary", "text"].includes(key) ? reworded(value) : value;
}

export class Refusal extends Error {
  /** @type {Film | null} Of a puzzle that contradicts itself. */
  film = null;
}

/**
 * To abort stops the work.
 * @template {keyof Answers} Job
 * @param {Job} job
 * @param {object} order
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Job] & { warnings: string[], used: File[] }>} `used` has the other files that the rules came from
 */
export async function ask(job, order, signal) {
  const answer = JSON.parse(await send(job, JSON.stringify(order), signal), inPageWords);
  if (!("error" in answer)) return answer;
  /** @type {Diagnostic | undefined} */
  const first = answer.diagnostics?.find((/** @type {Diagnostic} */ own) => own.severity === "error");
  const message = first ? `${first.file}, line ${first.line}: ${first.message}${first.help ? `; ${first.help}` : ""}` : answer.error;
  throw Object.assign(new Refusal(message), { film: answer.film ?? null });
}
