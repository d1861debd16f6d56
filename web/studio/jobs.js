// For each job: the inputs that it depends on, and how its answer is put.

import { download, element } from "../viewer.js";

/**
 * What a report's buttons can do to the page.
 * @typedef {object} Page
 * @property {import("./editor.js").Editor} editor
 * @property {(puzzle: string) => void} setPuzzle
 * @property {(film: import("../viewer.js").Film) => void} showFilm
 * @property {(source: string) => void} openCopy
 * @property {() => void} invent
 * @property {(source: string) => import("./results.js").Origin} openInvention
 * @property {(kinds: string[]) => void} listKinds
 *
 * @typedef {import("./server.js").Answers} Answers
 * @typedef {import("./results.js").Content & { effect?: () => import("./results.js").Origin | void }} Outcome
 * The effect takes place only if the result is still current. It returns the inputs that it has set.
 */

/**
 * @template {keyof Answers} Name
 * @typedef {object} Job
 * @property {string} place where its result is kept
 * @property {string[]} inputs
 * @property {(answer: Answers[Name], page: Page) => Outcome} present
 */

const TEXT = ["the file", "the rules"];
const RULES = [...TEXT, "the kind", "the options"];
const STATE = [...RULES, "the puzzle", "the step"];

/**
 * @param {string} className
 * @param {...(Node | string)} content
 * @returns {HTMLElement}
 */
export const line = (className, ...content) => element("p", { className }, ...content);

/**
 * @param {string} label
 * @param {() => void} onclick
 * @returns {HTMLElement}
 */
const button = (label, onclick) => element("button", { onclick }, label);

/**
 * @param {URL} link
 * @returns {HTMLElement[]}
 */
export function linkReport(link) {
  const field = element("input", { id: "link", value: link.href, readOnly: true, ariaLabel: "The link", onfocus: () => field.select() });
  const copy = element("button", {}, "Copy");
  // Only pages from https, or from this machine, have a clipboard.
  copy.onclick = () => Promise.resolve().then(() => navigator.clipboard.writeText(link.href)).then(() => (copy.textContent = "Copied"), () => field.select());
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(link.hostname);
  const caveat = isLocal ? " Its address is this machine's, so others must put the part from # on after that of their own studio." : "";
  return [line("", field, `This link holds the rules, the puzzle and the step.${caveat}`, copy)];
}

/**
 * @param {Answers["solve"]} answer
 * @param {Page} page
 * @returns {Outcome}
 */
const summarised = ({ film, stuck }, { invent }) => ({ film, report: [line("", film.summary, ...(stuck ? [button("Invent a rule", invent)] : []))] });

/**
 * @param {Answers["invent"]} answer
 * @param {Page} page
 * @returns {Outcome}
 */
function invented({ message, source, state, film }, { openInvention, setPuzzle }) {
  if (!state) return { report: [line("remark", message)] };
  return { film, report: [line("proved", message, button("Use its state as puzzle", () => setPuzzle(state)))], effect: () => openInvention(source) };
}

/**
 * @param {import("./server.js").Proof} proof
 * @param {Page} page
 * @returns {HTMLElement}
 */
function verdictLine({ verdict, complete, summary, counterexample }, { editor, setPuzzle, showFilm }) {
  // A proof for only some lengths gets no tick.
  if (!counterexample) return line(complete ? verdict : "unknown", summary);
  const { film, state, test } = counterexample;
  return line(
    verdict,
    summary,
    button("Show", () => showFilm(film)),
    button("Use as puzzle", () => setPuzzle(state)),
    button("Keep as test", () => editor.rewrite(`${editor.text().trimEnd()}\n\n${test}`)),
  );
}

/**
 * @param {Answers["why"]} answer
 * @param {Page} page
 * @returns {Outcome}
 */
function reasons({ message, note, chain, film, fixes, failing }, { editor }) {
  const report = [message, note].flatMap((own) => (own ? [line("", own)] : []));
  for (const { advice, file, line: row, range, new: text, proof, proved } of fixes) {
    const apply = range ? [button("Apply", () => editor.replace(range, text))] : [];
    const place = `${range ? "" : `${file}, `}line ${row}`;
    report.push(line("fix", `${proved ? "Fix" : "Perhaps"}, in ${place}: ${advice}`, ...apply, element("small", {}, proof)));
  }
  if (chain) report.push(element("pre", {}, chain));
  for (const { file, line: row, text, message: cause, range } of failing) {
    const show = range ? [button("Go to", () => editor.select(range))] : [];
    report.push(line("", `Fails, in ${range ? "" : `${file}, `}line ${row}: `, element("code", {}, text), ` is ${cause}`, ...show));
  }
  const marks = [...failing.map(({ range }) => ({ range, className: "failing" })), ...fixes.slice(0, 1).map(({ range }) => ({ range, className: "slip" }))];
  return { report, film, marks };
}

/**
 * @param {Answers["check"]} answer
 * @param {Page} page
 * @returns {Outcome}
 */
function problems({ diagnostics, kinds }, { editor, listKinds }) {
  const report = diagnostics.map(({ severity, message, help, file, line, range }) => {
    const text = `${severity}, ${range ? "" : `${file}, `}line ${line}: ${message}`;
    const onclick = () => range && editor.select(range);
    return element("p", { className: severity }, element("button", { onclick }, text, element("small", {}, help ?? "")));
  });
  return { report, marks: diagnostics.map(({ range, severity }) => ({ range, className: severity })), effect: () => listKinds(kinds) };
}

/** @type {{ [Name in "check" | "show" | "format" | "library" | "prove" | "match" | "solve" | "invent" | "why" | "generate" | "compare" | "hint" | "rate"]: Job<Name> }} */
export const JOBS = {
  check: { place: "problems", inputs: TEXT, present: problems },
  show: { place: "puzzle", inputs: ["the puzzle", "the kind"], present: ({ film, board }) => ({ film, board, report: [] }) },
  format: {
    place: "latest",
    inputs: TEXT,
    present: ({ source }, { editor }) => ({ report: [], effect: () => editor.rewrite(source) }),
  },
  library: {
    place: "latest",
    inputs: ["the name to open"],
    present: ({ source }, { openCopy }) => ({ report: [], effect: () => openCopy(source) }),
  },
  prove: {
    place: "latest",
    inputs: RULES,
    present: ({ proofs }, page) => ({
      report: proofs.map((proof) => verdictLine(proof, page)),
      film: proofs.find((proof) => proof.counterexample)?.counterexample?.film,
    }),
  },
  match: { place: "latest", inputs: STATE, present: summarised },
  solve: { place: "path", inputs: [...RULES, "the puzzle"], present: summarised },
  invent: { place: "latest", inputs: [...RULES, "the puzzle"], present: invented },
  why: { place: "latest", inputs: [...STATE, "the conclusion"], present: reasons },
  generate: {
    place: "path",
    inputs: [...RULES, "the puzzle"],
    present: ({ puzzle, film, frame }, { setPuzzle }) => ({
      film,
      frame,
      report: [line("", `This puzzle uses it in step ${frame + 1}.`)],
      effect: () => (setPuzzle(puzzle), { "the puzzle": puzzle }),
    }),
  },
  hint: {
    place: "latest",
    inputs: [...RULES, "the puzzle", "your grid"],
    present: ({ status, message, cells, film }) => ({ film, cells, report: message.split("\n").map((own) => line(status === "mistake" ? "failure" : "", own)) }),
  },
  rate: {
    place: "latest",
    inputs: [...RULES, "the collection"],
    present: ({ chart, summary, rows }) => {
      const save = button("Download the ratings", () => download("ratings.txt", rows, "text/plain"));
      return { report: [element("div", { className: "chart", innerHTML: chart }), line("", save), element("pre", {}, summary)] };
    },
  },
  compare: {
    place: "latest",
    inputs: [...RULES, "the other rules"],
    present: ({ text, witnesses }, { setPuzzle }) => {
      const uses = witnesses.flatMap((own) => (own ? [line("", `Only one side draws ${own.conclusion}.`, button("Use as puzzle", () => setPuzzle(own.state)))] : []));
      return { report: [element("pre", {}, text), ...uses] };
    },
  },
};
