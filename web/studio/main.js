// Joins the editor, the viewer and the server.

import { Viewer, download, element } from "../viewer.js";
import { Editor } from "./editor.js";
import { Results, isStale } from "./origin.js";
import { ask } from "./server.js";
import { Shelf } from "./shelf.js";

/** In milliseconds: how long typing must pause before the server is asked. */
const PAUSE = 200;
/** In milliseconds: how often the disk is looked at, while a result depends on it. */
const DISK_INTERVAL = 1000;
const SETTINGS = ["puzzle", "kind", "list", "level"];
/** What a proof depends on, besides the files that it uses. The puzzle plays no part. */
const PROOF_INPUTS = ["the file", "the rules", "the kind", "the options"];

/**
 * @param {string} id
 * @returns {HTMLInputElement}
 */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

const start = await ask("start", {});
const shelf = new Shelf(start.files);
const viewer = new Viewer(part("viewer"));
const editor = new Editor(part("editor"), start, edited);
const results = new Results(inputs);
let fileName = "";
/** The named files, as last seen on the disk. */
let onDisk = start.files;
let [running, checking] = [new AbortController(), new AbortController()];
/** @type {string | null} The state in which the puzzle starts, once the grid has shown it. */
let startingState = null;
let [editTimer, puzzleTimer] = [0, 0];

/** @returns {object} */
function order() {
  const [puzzle, kind, list, level] = SETTINGS.map((id) => part(id).value);
  const rest = { unique: part("unique").checked, conclusion: part("conclusion").value, seed: Date.now() };
  const files = { name: fileName, source: editor.text(), edited: shelf.edited().filter((file) => file.name !== fileName) };
  return { ...files, puzzle, kind, list, level: level ? Math.max(0, parseInt(level)) : null, ...rest };
}

/**
 * @param {import("./server.js").File[]} files
 * @returns {import("./origin.js").Origin} each file as an input; of two with one name, the later
 */
function asInputs(files) {
  return Object.fromEntries(files.map(({ name, source }) => [name, source]));
}

/** @returns {import("./origin.js").Origin} all that a result may come from, as it is now */
function inputs() {
  return {
    ...asInputs([...onDisk, ...shelf.edited()]),
    "the file": fileName,
    "the rules": editor.text(),
    "the kind": part("kind").value,
    "the options": JSON.stringify([part("list").value.trim(), part("level").value, part("unique").checked]),
  };
}

/** @returns {Promise<void>} */
async function lookAtDisk() {
  // If the server is gone, the next run says so.
  onDisk = await ask("files", {}).then((answer) => answer.files, () => onDisk);
  results.review();
}

/**
 * @param {string} className
 * @param {...(Node | string)} content
 * @returns {HTMLElement}
 */
const line = (className, ...content) => element("p", { className }, ...content);

/**
 * @param {import("./server.js").Film} film
 * @param {number} frame
 * @returns {void}
 */
function show(film, frame = 0) {
  part("viewer").hidden = false;
  viewer.show(film, frame);
}

/**
 * @param {import("./server.js").Film} film it starts with the puzzle
 * @param {number} frame
 * @returns {void}
 */
function showFromStart(film, frame = 0) {
  startingState = film.frames[0].state;
  show(film, frame);
}

/** @returns {object} the change to an order that is about the state on the grid */
function onGrid() {
  const puzzle = viewer.state();
  return startingState && puzzle && puzzle !== startingState ? { puzzle } : {};
}

/**
 * Runs one job at a time; a new one cancels the last.
 * @template {keyof import("./server.js").Answers} Job
 * @param {Job} job
 * @param {(answer: import("./server.js").Answers[Job] & { used: import("./server.js").File[] }) => HTMLElement[] | void} present gives what to report
 * @param {object} changes to the order
 * @returns {Promise<void>}
 */
async function run(job, present, changes = {}) {
  clearTimeout(puzzleTimer);
  running.abort();
  const own = (running = new AbortController());
  part("cancel").hidden = false;
  part("report").replaceChildren(line("busy", "Working…"));
  let report;
  try {
    const answer = await ask(job, { ...order(), ...changes }, own.signal);
    if (answer.used.length > 0) await lookAtDisk();
    own.signal.throwIfAborted();
    report = [...(present(answer) ?? []), ...answer.warnings.map((warning) => line("remark", warning))];
  } catch (error) {
    report = [own.signal.aborted ? line("remark", "Cancelled.") : line("failure", /** @type {Error} */ (error).message)];
  }
  if (own !== running) return;
  part("cancel").hidden = true;
  part("report").replaceChildren(...report);
}

/** @returns {Promise<void>} */
async function check() {
  checking.abort();
  const { signal } = (checking = new AbortController());
  try {
    const { diagnostics, kinds } = await ask("check", order(), signal);
    editor.mark(diagnostics);
    const problems = diagnostics.map(({ severity, message, help, file, line, range }) => {
      const text = `${severity}, ${range ? "" : `${file}, `}line ${line}: ${message}`;
      const onclick = () => range && editor.select(range);
      return element("li", { className: severity }, element("button", { onclick }, text, element("small", {}, help ?? "")));
    });
    part("problems").replaceChildren(...problems);
    listKinds(kinds, part("kind").value);
  } catch (error) {
    if (!signal.aborted) part("problems").replaceChildren(element("li", { className: "error" }, /** @type {Error} */ (error).message));
  }
}

/**
 * @param {string[]} kinds
 * @param {string} chosen
 * @returns {void}
 */
function listKinds(kinds, chosen) {
  part("kind").replaceChildren(...[...new Set([...kinds, chosen])].map((kind) => new Option(kind, kind, false, kind === chosen)));
}

/** @returns {void} */
function listFiles() {
  const option = (/** @type {string} */ name) => new Option(shelf.isEdited(name) ? `${name} (edited)` : name, name, false, name === fileName);
  part("files").replaceChildren(...shelf.names().map(option));
}

/** @returns {void} */
function edited() {
  if (!shelf.save(fileName, editor.text())) {
    part("report").replaceChildren(line("failure", "This browser will not store the edits. Download them before you leave."));
  }
  listFiles();
  results.review();
  checking.abort();
  clearTimeout(editTimer);
  editTimer = window.setTimeout(check, PAUSE);
}

/**
 * @param {string | undefined} name
 * @returns {void}
 */
function open(name) {
  fileName = name ?? shelf.add("wing", start.sample.source);
  editor.open(shelf.source(fileName));
  const warning = line("remark", "The file has changed on the disk since you began these edits. Discard goes back to it.");
  part("report").replaceChildren(...(shelf.isOutdated(fileName) ? [warning] : []));
  listFiles();
  check();
}

/**
 * @param {string} puzzle
 * @returns {void}
 */
function setPuzzle(puzzle) {
  shelf.set("puzzle", (part("puzzle").value = puzzle));
}

/** @returns {void} */
function showPuzzle() {
  const remarks = fileName && shelf.isOutdated(fileName) ? [...part("report").querySelectorAll("p")] : [];
  if (part("puzzle").value.trim()) run("show", ({ film }) => (showFromStart(film), remarks));
}

/**
 * @param {import("./server.js").Proof} proof
 * @returns {HTMLElement}
 */
function verdictLine({ verdict, complete, summary, counterexample }) {
  // A proof for only some lengths gets no tick.
  if (!counterexample) return line(complete ? verdict : "unknown", summary);
  const { film, state, test } = counterexample;
  /** @type {Record<string, () => void>} */
  const actions = {
    Show: () => show(film),
    "Use as puzzle": () => setPuzzle(state),
    "Keep as test": () => editor.rewrite(`${editor.text().trimEnd()}\n\n${test}`),
  };
  return line(verdict, summary, ...Object.entries(actions).map(([label, onclick]) => element("button", { onclick }, label)));
}

/** @returns {void} */
function prove() {
  const origin = results.origin(PROOF_INPUTS);
  run("prove", ({ proofs, used }) => {
    const verdicts = proofs.map((proof) => results.track(verdictLine(proof), { ...origin, ...asInputs(used) }));
    if (verdicts.some(isStale)) return verdicts;
    const refutation = proofs.find((proof) => proof.counterexample)?.counterexample;
    if (refutation) show(refutation.film);
    else if (part("viewer").querySelector(".wrong")) ask("show", order()).then(({ film }) => showFromStart(film), () => (part("viewer").hidden = true));
    return verdicts;
  });
}

/** @type {Record<string, () => unknown>} */
const commands = {
  new: () => open(shelf.add("untitled", "")),
  format: () => {
    const before = editor.text();
    run("format", ({ source }) => (editor.text() === before && source !== before ? editor.rewrite(source) : undefined));
  },
  download: () => download(fileName.split(/[/\\]/).at(-1) ?? fileName, editor.text(), "text/plain"),
  discard: () => {
    if (!confirm(`Discard what this browser keeps of ${fileName}? No file on the disk changes.`)) return;
    shelf.save(fileName, null);
    open(shelf.names().includes(fileName) ? fileName : shelf.names()[0]);
  },
  open: () => {
    const list = part("library").value.trim();
    run("library", ({ source }) => {
      open(shelf.add(list, source));
      shelf.set("list", (part("list").value = part("library").value = ""));
    }, { list });
  },
  prove,
  match: () => run("match", ({ film }) => (show(film), [line("", film.summary)]), onGrid()),
  solve: () => run("solve", ({ film }) => (showFromStart(film), [line("", film.summary)])),
  why: () => run("why", ({ text }) => [element("pre", {}, text)], onGrid()),
  generate: () =>
    run("generate", ({ puzzle, film, frame }) => {
      setPuzzle(puzzle);
      showFromStart(film, frame);
      return [line("", `This puzzle uses it in step ${frame + 1}.`)];
    }),
  cancel: () => running.abort(),
};

for (const [id, command] of Object.entries(commands)) {
  part(id).addEventListener(part(id).tagName === "FORM" ? "submit" : "click", (event) => {
    event.preventDefault();
    command();
  });
}
part("files").addEventListener("change", () => open(part("files").value));
window.addEventListener("pagehide", () => shelf.set("file", fileName));
part("names").append(...start.library.map((name) => new Option(name)));
listKinds([], shelf.setting("kind") ?? "sudoku");
for (const id of SETTINGS) {
  part(id).value = shelf.setting(id) ?? part(id).value;
  part(id).addEventListener("input", () => {
    shelf.set(id, part(id).value);
    if (id !== "puzzle" && id !== "kind") return;
    startingState = null;
    clearTimeout(puzzleTimer);
    puzzleTimer = window.setTimeout(showPuzzle, PAUSE);
  });
}
part("setting").addEventListener("input", () => results.review());
for (const event of ["focus", "input", "blur"]) {
  part("puzzle").addEventListener(event, () => {
    const isTall = part("puzzle").classList.toggle("tall", part("puzzle").value.trim().includes("\n"));
    if (!isTall || event === "blur") part("puzzle").scrollTop = 0;
  });
}
// Another tab may edit the same file.
window.addEventListener("storage", () => {
  if (shelf.names().includes(fileName) && shelf.source(fileName) !== editor.text()) open(fileName);
  else listFiles();
  results.review();
});
window.setInterval(() => results.dependOn(start.files.map((file) => file.name)) && lookAtDisk(), DISK_INTERVAL);
// A pasted puzzle replaces the last, of which little is in sight.
part("puzzle").addEventListener("paste", () => part("puzzle").select());
setPuzzle(shelf.setting("puzzle") ?? start.sample.puzzle.trim());
const [last, named] = [shelf.setting("file"), start.files.map((file) => file.name)];
const isAsBefore = shelf.setting("named") === named.join("\n");
shelf.set("named", named.join("\n"));
open(shelf.names().find((name) => name === last && (isAsBefore || named.length === 0)) ?? shelf.names()[0]);
showPuzzle();
