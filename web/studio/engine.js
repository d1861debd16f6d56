// Sends jobs to the server of `sudolog studio`. The static site has `web/site/engine.js` in this file's place.

/** @type {Record<string, string>} What stands here for the options that only this engine has. */
export const OWN_CONTROLS = { "--time-limit": "`sudolog studio --time-limit`" };

/**
 * To abort closes the connection, which stops the work.
 * @param {string} job
 * @param {string} order as JSON
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>} the JSON of the answer, which has an `error` if the job failed
 */
export async function send(job, order, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: order, signal };
  const response = await fetch(`api/${job}`, request).catch((error) => {
    throw signal?.aborted ? error : new Error("The studio does not answer. Is `sudolog studio` still running? Your edits are kept.");
  });
  return response.text();
}
