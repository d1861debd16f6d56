// Runs jobs as WebAssembly, each in a worker, so that the page stays free. All that a worker needs is fetched once and
// kept, since Cancel ends a worker, and the next one must start without the network.

/** @type {Record<string, string>} What stands here for the options that only this engine has. */
export const OWN_CONTROLS = { "--time-limit": "the program `sudolog`, which takes larger limits" };

/** So many workers wait for the next job. The others end, and give back their memory. */
const MAX_IDLE = 3;

/**
 * @param {string} name
 * @returns {Promise<Blob>}
 */
async function fetched(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`the site lacks its file ${name}`);
  return response.blob();
}

/**
 * @param {string} name
 * @returns {Promise<string>} the address of a copy in memory
 */
const script = async (name) => URL.createObjectURL(new Blob([await fetched(name)], { type: "text/javascript" }));

/** @returns {Promise<WebAssembly.Module>} */
async function compiled() {
  const unpacked = (await fetched("engine.bin")).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

const parts = Promise.all([script("worker.js"), script("sudolog.js"), compiled()]);
/** @type {Worker[]} */
const idle = [];

/**
 * To abort ends the worker.
 * @param {string} job
 * @param {string} order as JSON
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>} the JSON of the answer, which has an `error` if the job failed
 */
export async function send(job, order, signal) {
  const [own, glue, module] = await parts;
  signal?.throwIfAborted();
  const worker = idle.pop() ?? new Worker(own, { type: "module" });
  const over = new AbortController();
  try {
    const answer = await new Promise((resolve, reject) => {
      const crash = (/** @type {string} */ cause) => reject(new Error(`The engine has crashed: ${cause}. Your edits are kept.`));
      signal?.addEventListener("abort", () => reject(signal.reason), { signal: over.signal });
      worker.onerror = (event) => (event.preventDefault(), crash(event.message ?? "it could not start"));
      worker.onmessage = ({ data }) => ("answer" in data ? resolve(data.answer) : crash(data.crash));
      worker.postMessage({ glue, module, job, order });
    });
    if (idle.length < MAX_IDLE) idle.push(worker);
    else worker.terminate();
    return answer;
  } catch (error) {
    worker.terminate();
    throw error;
  } finally {
    over.abort();
  }
}
