// Asks the studio's server; src/shells/studio/work.rs answers.

/**
 * @typedef {import("../viewer.js").Film} Film
 * @typedef {{ severity: string, message: string, help: string | null, file: string, line: number, range?: number[] }} Diagnostic
 * @typedef {{ name: string, source: string }} File
 * @typedef {{ film: Film, state: string, test: string }} Counterexample
 * @typedef {{ verdict: string, complete: boolean, summary: string, counterexample: Counterexample | null }} Proof
 * @typedef {{ keywords: string[], sorts: string[] }} Vocabulary
 * @typedef {{
 *   start: Vocabulary & { files: File[], library: string[], sample: { source: string, puzzle: string } },
 *   files: { files: File[] },
 *   library: { source: string },
 *   check: { diagnostics: Diagnostic[], kinds: string[] },
 *   format: { source: string },
 *   show: { film: Film },
 *   match: { film: Film },
 *   solve: { film: Film },
 *   prove: { proofs: Proof[] },
 *   why: { text: string },
 *   generate: { puzzle: string, film: Film, frame: number },
 * }} Answers
 */

/**
 * To abort closes the connection, which stops the work.
 * @template {keyof Answers} Job
 * @param {Job} job
 * @param {object} order
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Job] & { warnings: string[], used: File[] }>} `used` has the other files that the rules came from
 */
export async function ask(job, order, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order), signal };
  const response = await fetch(`/api/${job}`, request).catch((error) => {
    throw signal?.aborted ? error : new Error("The studio does not answer. Is `sudolog studio` still running? Your edits are kept.");
  });
  const answer = await response.json();
  if (response.ok) return answer;
  /** @type {Diagnostic | undefined} */
  const first = answer.diagnostics?.find((/** @type {Diagnostic} */ own) => own.severity === "error");
  throw new Error(first ? `${first.file}, line ${first.line}: ${first.message}${first.help ? `; ${first.help}` : ""}` : answer.error);
}
