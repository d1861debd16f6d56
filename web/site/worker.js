// Answers the jobs that `engine.js` sends, one at a time.

self.onmessage = async ({ data: { glue, module, job, order } }) => {
  try {
    /** @type {{ default: (options: object) => Promise<unknown>, answerJob: (job: string, order: string) => string }} */
    const engine = await import(glue);
    await engine.default({ module_or_path: module });
    self.postMessage({ answer: engine.answerJob(job, order) });
  } catch (error) {
    self.postMessage({ crash: String(error) });
  }
};
