// Joins the editor, the viewer and the engine. Handlers change inputs or run jobs; `draw` alone
// decides what the page shows.

import { Viewer, download, element, stateAt } from "../viewer.js";
import { Assistant } from "./assistant.js";
import { Editor } from "./editor.js";
import { JOBS, line, linkReport } from "./jobs.js";
import { SHOWN, write } from "./link.js";
import { Pad } from "./pad.js";
import { Results } from "./results.js";
import { Refusal, ask } from "./server.js";
import { Shelf } from "./shelf.js";
import { keep, visit } from "./visit.js";

/** @typedef {import("./results.js").Result} Result */

/** In milliseconds: how long typing must pause before the engine is asked. */
const PAUSE = 200;
/** In milliseconds: how often the disk is looked at, while a result depends on it. */
const DISK_INTERVAL = 1000;
/** The fields that survive a reload. */
const SETTINGS = ["puzzle", "kind", "list", "level"];
/** These jobs run by themselves, whenever their results are not current. */
const AUTOMATIC = /** @type {const} */ (["check", "show"]);

/**
 * @param {string} id
 * @returns {HTMLInputElement}
 */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

const start = await ask("start", {}).catch((error) => {
  part("starting").textContent = `The studio cannot start: ${error.message}`;
  throw error;
});
/** A link that cannot be opened leaves the visitor with their own work, and the reason. */
let linkFault = "";
const visited = await visit().catch((error) => void (linkFault = error.message));
const shelf = visited?.shelf ?? new Shelf(start.files);
const results = new Results(inputs);
const viewer = new Viewer(part("viewer"), stepped);
const editor = new Editor(part("editor"), start, edited);
const assistant = new Assistant(editor, part("help"), order, goTo);
const pad = new Pad(part("pad"), played, askForHint);
let [fileName, isPlaying] = ["", false];
/** The named files, as last seen on the disk. */
let onDisk = start.files;
/** @type {Map<string, AbortController>} The jobs under way: the automatic ones by name, and "run". */
const running = new Map();
/** @type {Result | undefined} The one whose film is on the grid. */
let onGrid;
let [timer, isStored] = [0, true];
/** @type {{ origin: import("./results.js").Origin, report: HTMLElement[] } | undefined} The latest link. It goes with any change. */
let shared;

/** @type {import("./jobs.js").Page} */
const page = { editor, setPuzzle, showFilm, openCopy, listKinds, invent: () => run("invent"), openInvention };

/** @returns {string} the state at the place in the path, unless that is the puzzle itself */
function stateInPath() {
  const path = results.last("path");
  const isOfPuzzle = path?.origin["the puzzle"] === part("puzzle").value && path.origin["the kind"] === part("kind").value;
  const state = isOfPuzzle && path.film ? stateAt(path.film, path.frame ?? 0) : "";
  return state === path?.film?.frames[0].state ? "" : state;
}

/**
 * @param {import("./server.js").File[]} files
 * @returns {import("./results.js").Origin} each file as an input; of two with one name, the later
 */
function asInputs(files) {
  return Object.fromEntries(files.map(({ name, source }) => [name, source]));
}

/** @returns {import("./results.js").Origin} all that a result may come from, as it is now */
function inputs() {
  return {
    ...asInputs([...onDisk, ...shelf.edited()]),
    "the file": fileName,
    "the rules": editor.text(),
    "the kind": part("kind").value,
    "the options": JSON.stringify([part("list").value.trim(), part("rule").value, part("level").value, part("unique").checked]),
    "the puzzle": part("puzzle").value,
    "the step": stateInPath(),
    "your grid": pad.text(),
    "the collection": JSON.stringify([part("classify").value, part("collection").value]),
    "the conclusion": part("conclusion").value.trim(),
    "the other rules": part("other").value.trim(),
    "the name to open": part("library").value.trim(),
  };
}

/** @returns {import("./server.js").File[]} the page's other files, unless the rules cannot be using any */
function usable() {
  return /\buse\s*"/.test(editor.text()) ? shelf.edited().filter((file) => file.name !== fileName) : [];
}

/** @returns {object} */
function order() {
  const [puzzle, kind, list, level, rule, other, conclusion] = [...SETTINGS, "rule", "other", "conclusion"].map((id) => part(id).value);
  const files = { name: fileName, source: editor.text(), edited: usable() };
  const options = { kind, list, rule, level: level ? Math.max(0, parseInt(level)) : null, unique: part("unique").checked };
  return { ...files, ...options, puzzle, other, conclusion, seed: Date.now() };
}

/**
 * A job takes the place of the last one that is under way.
 * @param {keyof typeof JOBS} job
 * @param {{ stage?: number } & Record<string, unknown>} changes to the order
 * @returns {Promise<void>}
 */
async function run(job, changes = {}) {
  const { inputs: needed, present } = /** @type {import("./jobs.js").Job<typeof job>} */ (JOBS[job]);
  const [lane, own] = [AUTOMATIC.some((name) => name === job) ? job : "run", new AbortController()];
  // What any other run finds is shown on the grid, where the player's would be in the way.
  if (lane === "run" && job !== "hint") isPlaying = false;
  if (lane === "run") shared = undefined;
  running.get(lane)?.abort();
  running.set(lane, own);
  // A kind of the user's own stands in the rules.
  const dependsOnRules = job !== "show" || !start.kinds.includes(part("kind").value);
  let origin = results.origin(job === "show" && dependsOnRules ? [...needed, "the rules"] : needed);
  const [state, step] = [origin["the step"], (results.last("path")?.frame ?? 0) + 1];
  let { place } = JOBS[job];
  /** @type {import("./jobs.js").Outcome} */
  let outcome;
  draw();
  try {
    const answer = await ask(job, { ...order(), ...(state ? { puzzle: state } : {}), ...changes }, own.signal);
    if (answer.used.length > 0) onDisk = await filesOnDisk();
    own.signal.throwIfAborted();
    if (dependsOnRules) origin = { ...origin, ...asInputs(answer.used) };
    outcome = present(answer, page);
    if (state) outcome.report.push(line("faint", `This is about the state before step ${step} of the path.`));
    outcome.report.push(...answer.warnings.map((warning) => line("remark", warning)));
  } catch (error) {
    if (lane === "run") place = "latest";
    const failure = line("failure", /** @type {Error} */ (error).message);
    outcome = own.signal.aborted ? { report: [line("remark", "Cancelled.")] } : { report: [failure], film: error instanceof Refusal ? error.film : null };
  }
  if (running.get(lane) !== own) return;
  running.delete(lane);
  if (results.changes(origin).length === 0) origin = { ...origin, ...outcome.effect?.() };
  // A puzzle that was found for other rules has not been taken up, so its path is about nothing here.
  else if (job === "generate" && place === "path") [place, outcome] = ["latest", { report: [line("", "A puzzle was found.")] }];
  if (place === "path") results.put("latest", null);
  results.put(place, { ...outcome, job, origin, stage: changes.stage });
  refresh();
  if (lane === "run" && outcome.film && onGrid === results.last(place)) part("viewer").scrollIntoView({ block: "nearest" });
}

/** @returns {Promise<import("./server.js").File[]>} if the server is gone, the next run says so */
const filesOnDisk = () => ask("files", {}).then((answer) => answer.files, () => onDisk);

/**
 * Call this whenever an input may have changed.
 * @returns {void}
 */
function refresh() {
  draw();
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    const isDue = (/** @type {"check" | "show"} */ job) => !running.has(job) && !results.current(JOBS[job].place);
    if (isDue("check")) run("check");
    if (isDue("show") && part("puzzle").value.trim()) run("show");
  }, PAUSE);
}

/**
 * @param {Result | undefined} result
 * @returns {HTMLElement[]}
 */
function boxed(result) {
  if (!result?.report.length) return [];
  const caveat = results.caveat(result);
  const box = element("div", { className: caveat ? "result stale" : "result", inert: caveat !== "" }, ...result.report);
  box.dataset.job = result.job;
  return caveat && result.job !== "check" ? [line("changed", caveat), box] : [box];
}

/** @type {Map<string, unknown[]>} */
const drawn = new Map();

/**
 * Redrawing what has not changed would take the focus from it.
 * @param {string} id
 * @param {unknown[]} sources all that it is drawn from
 * @param {() => void} redraw
 * @returns {void}
 */
function update(id, sources, redraw) {
  if (drawn.get(id)?.every((source, index) => source === sources[index])) return;
  drawn.set(id, sources);
  redraw();
}

/** @returns {void} */
function draw() {
  const focused = document.activeElement;
  const puzzle = results.current("puzzle");
  // Before all else, since the grid is an input of other results.
  update("pad", [puzzle?.board], () => puzzle?.board && pad.open(puzzle.board, shelf.setting("grid")));
  const [latest, problems] = [results.shown("latest"), results.shown("problems")];
  const [path, isBusy] = [results.shown("path"), running.has("run")];
  const caveat = (/** @type {Result | undefined} */ result) => result && results.caveat(result);
  const hint = results.current("latest")?.job === "hint" ? latest : undefined;
  const reported = isBusy ? undefined : (latest?.report.length && latest.job !== "hint" ? latest : path);
  const notice = !isStored ? "This browser will not store the edits. Download them before you leave."
    : shelf.isOutdated(fileName) ? "The file has changed on the disk since you began these edits. Discard goes back to it." : "";
  if (shared && results.changes(shared.origin).length > 0) shared = undefined;
  update("report", [puzzle, reported, caveat(reported), isBusy, notice, shared], () => {
    // Solving an invalid puzzle only repeats its fault.
    const run = reported?.report[0]?.textContent === puzzle?.report[0]?.textContent ? [] : boxed(reported);
    part("report").replaceChildren(...(notice ? [line("remark", notice)] : []), ...(shared?.report ?? []), ...boxed(puzzle), ...(isBusy ? [line("busy", "Working…")] : run));
  });
  update("problems", [problems, caveat(problems)], () => part("problems").replaceChildren(...boxed(problems)));
  const marked = [results.current("problems"), results.current("latest")];
  update("marks", marked, () => editor.mark(marked.flatMap((result) => result?.marks ?? [])));

  const ownPath = path?.origin["the kind"] === part("kind").value ? path : undefined;
  const canPlay = isPlaying && Boolean(puzzle?.board);
  onGrid = (canPlay ? [hint] : [results.current("latest"), ownPath, puzzle]).find((result) => result?.film);
  const { film, frame } = onGrid ?? {};
  part("viewer").hidden = !film;
  part("pad").hidden = !canPlay || Boolean(film);
  part("play").hidden = !puzzle?.board;
  part("play").ariaPressed = String(isPlaying);
  update("hint", [hint], () => {
    part("advice").replaceChildren(...(hint?.report ?? []));
    pad.shade(hint?.cells ?? []);
  });
  update("film", [film], () => film && viewer.show(film, frame));
  part("old").textContent = caveat(onGrid) ?? "";
  part("viewer").classList.toggle("stale", part("old").textContent !== "");
  part("shown").textContent = onGrid && onGrid !== puzzle ? (film?.title ?? "") : "";
  part("back").hidden = !onGrid || onGrid !== latest;
  part("back").textContent = canPlay ? "Back to your grid" : ownPath ? "Back to the path" : "Back to the puzzle";
  part("cancel").hidden = !isBusy;
  // A button that has just gone would leave the keyboard at the top of the page.
  if (!focused || focused.checkVisibility()) return;
  if (canPlay && !film) pad.focus();
  else part(canPlay ? "back" : part("report").checkVisibility() ? "report" : "prove").focus({ preventScroll: true });
}

/** @returns {void} */
function played() {
  shelf.set("grid", pad.saved());
  refresh();
}

/**
 * Each hint for the same grid tells more.
 * @returns {void}
 */
function askForHint() {
  const last = results.current("latest");
  run("hint", { grid: pad.text(), stage: last?.job === "hint" ? (last.stage ?? 0) + 1 : 0 });
}

/**
 * @param {number} frame
 * @returns {void}
 */
function stepped(frame) {
  if (onGrid) onGrid.frame = frame;
  shared = undefined;
  draw();
}

/**
 * @param {import("../viewer.js").Film | null} film takes the place of the latest result's
 * @returns {void}
 */
function showFilm(film) {
  const latest = results.last("latest");
  if (latest) Object.assign(latest, { film, frame: 0 });
  draw();
}

/**
 * @param {string} id
 * @param {string[]} values
 * @param {string} chosen
 * @param {(value: string) => string} label
 * @returns {void}
 */
function offer(id, values, chosen, label = (value) => value) {
  part(id).replaceChildren(...[...new Set(values)].map((value) => new Option(label(value), value, false, value === chosen)));
}

/**
 * @param {string[]} kinds
 * @returns {void}
 */
function listKinds(kinds, chosen = part("kind").value) {
  offer("kind", [...kinds, chosen], chosen);
}

/** @returns {void} */
function listFilesAndRules() {
  offer("files", shelf.names(), fileName, (name) => (shelf.isEdited(name) ? `${name} (edited)` : name));
  const rules = [...editor.text().matchAll(/^(?:rule|lemma|theory)\s+([\p{L}\d_-]+)/gmu)].map(([, name]) => name);
  offer("rule", ["", ...rules], shelf.setting(`rule/${fileName}`) ?? "", (name) => name || "All rules of the file");
}

/** @returns {void} */
function edited() {
  isStored = shelf.save(fileName, editor.text());
  listFilesAndRules();
  refresh();
}

/**
 * @param {string | undefined} name
 * @returns {void}
 */
function open(name) {
  fileName = name ?? shelf.add("wing", start.sample.source);
  editor.open(shelf.source(fileName));
  assistant.close();
  listFilesAndRules();
  refresh();
}

/**
 * The copy holds all that the rule rests on, so the rule itself is picked out.
 * @param {string} source
 * @returns {void}
 */
function openCopy(source) {
  const rule = part("library").value.trim();
  const name = shelf.add(rule, source);
  shelf.set(`rule/${name}`, rule);
  shelf.set("list", (part("list").value = part("library").value = ""));
  open(name);
}

/**
 * In a new file. The field Rules may name rules of the last one, so it is cleared.
 * @param {string} source
 * @returns {import("./results.js").Origin} the inputs that this sets
 */
function openInvention(source) {
  shelf.set("list", (part("list").value = ""));
  open(shelf.add("invention", source));
  return results.origin(["the file", "the rules", "the options"]);
}

/**
 * @param {string} name
 * @param {number[]} range
 * @returns {void}
 */
function goTo(name, range) {
  const known = shelf.names().find((own) => own.replace(/^\.\//, "") === name.replace(/(^|(?<=\/))\.\//g, ""));
  if (known && known !== fileName) open(known);
  if (known) editor.select(range);
}

/**
 * @param {string} puzzle
 * @returns {void}
 */
function setPuzzle(puzzle) {
  shelf.set("puzzle", (part("puzzle").value = puzzle));
  refresh();
}

/** @returns {Promise<void>} */
async function share() {
  const current = [results.current("path"), results.current("latest")].filter((result) => result !== undefined);
  // A puzzle that was found has a path too, but by other rules than those of Solve.
  const shown = current.flatMap(({ job, frame = 0 }) => SHOWN.filter((own) => own === job).map((job) => ({ job, frame })));
  const fields = Object.fromEntries([...SETTINGS, "rule", "conclusion"].map((id) => [id, part(id).value]));
  // The player's grid is no part of a link, and changes by itself once a new puzzle has been read.
  const origin = results.origin(Object.keys(inputs()).filter((input) => input !== "your grid"));
  try {
    const files = [{ name: fileName, source: editor.text() }, ...(await ask("check", order())).used];
    const link = new URL(await write({ files, fields: { ...fields, unique: String(part("unique").checked) }, shown }), location.href);
    shared = { origin, report: linkReport(link) };
  } catch (error) {
    shared = { origin, report: [line("failure", /** @type {Error} */ (error).message)] };
  }
  draw();
  part("link")?.select();
}

/**
 * Runs what the sharer had before them. It stops if the visitor starts something else.
 * @param {import("./link.js").Work} work
 * @returns {Promise<void>}
 */
async function replay({ shown }) {
  for (const { job, frame } of shown) {
    await run(job);
    const result = results.current(JOBS[job].place);
    if (result?.job !== job || running.has("run")) return;
    if (result.film) viewer.show(result.film, (result.frame = Math.min(frame, result.film.frames.length - 1)));
    draw();
  }
}

/** @type {Record<string, () => unknown>} */
const commands = {
  new: () => open(shelf.add("untitled", "")),
  format: () => run("format"),
  download: () => download(fileName.split(/[/\\]/).at(-1) ?? fileName, editor.text(), "text/plain"),
  discard: () => {
    if (!confirm(`Discard what this browser keeps of ${fileName}? No file on the disk changes.`)) return;
    shelf.save(fileName, null);
    open(shelf.names().includes(fileName) ? fileName : shelf.names()[0]);
  },
  share,
  keep: () => {
    isStored = keep(shelf, fileName, new Shelf(start.files));
    if (isStored) commands.leave();
    else draw();
  },
  leave: () => location.assign(location.href.split("#")[0]),
  open: () => run("library", { list: part("library").value }),
  prove: () => run("prove"),
  match: () => run("match"),
  solve: () => run("solve"),
  why: () => run("why"),
  generate: () => run("generate"),
  compare: () => run("compare"),
  rate: () => run("rate", { collection: part("collection").value, classify: part("classify").value }),
  play: () => {
    isPlaying = !isPlaying;
    draw();
    if (isPlaying) pad.focus();
  },
  cancel: () => running.get("run")?.abort(),
  back: () => showFilm(null),
};

for (const [id, command] of Object.entries(commands)) {
  part(id).addEventListener(part(id).tagName === "FORM" ? "submit" : "click", (event) => {
    event.preventDefault();
    command();
  });
}
part("files").addEventListener("change", () => open(part("files").value));
part("rule").addEventListener("input", () => shelf.set(`rule/${fileName}`, part("rule").value));
window.addEventListener("pagehide", () => shelf.set("file", fileName));
part("names").append(...start.library.map((name) => new Option(name)));
listKinds(start.kinds, shelf.setting("kind") ?? "sudoku");
for (const id of SETTINGS) {
  part(id).value = shelf.setting(id) ?? part(id).value;
  part(id).addEventListener("input", () => shelf.set(id, part(id).value));
}
part("unique").checked = shelf.setting("unique") === "true";
part("unique").addEventListener("input", () => shelf.set("unique", String(part("unique").checked)));
document.addEventListener("input", refresh);
for (const event of ["focus", "input", "blur"]) {
  part("puzzle").addEventListener(event, () => {
    const isTall = part("puzzle").classList.toggle("tall", part("puzzle").value.trim().includes("\n"));
    if (!isTall || event === "blur") part("puzzle").scrollTop = 0;
  });
}
// Another tab may edit the same file.
window.addEventListener("storage", () => {
  if (shelf.names().includes(fileName) && shelf.source(fileName) !== editor.text()) open(fileName);
  else listFilesAndRules();
  refresh();
});
window.setInterval(async () => {
  if (!results.dependOn(start.files.map((file) => file.name))) return;
  onDisk = await filesOnDisk();
  refresh();
}, DISK_INTERVAL);
// A pasted puzzle replaces the last, of which little is in sight.
part("puzzle").addEventListener("paste", () => part("puzzle").select());
part("puzzle").value = shelf.setting("puzzle") ?? start.sample.puzzle.trim();
// The address does not load again by itself if only its fragment changes.
window.addEventListener("hashchange", () => location.reload());
part("starting").hidden = true;
part("visit").hidden = !visited && !linkFault;
part("visit").children[0].textContent = linkFault ? `${linkFault} Your own work is below.` : "This is shared work. Yours is untouched, and edits here last only as long as this tab.";
part("keep").hidden = part("leave").hidden = !visited;
part("conclusion").value = visited?.work.fields.conclusion ?? part("conclusion").value;

const [last, named] = [shelf.setting("file"), visited ? [] : start.files.map((file) => file.name)];
const isAsBefore = shelf.setting("named") === named.join("\n");
shelf.set("named", named.join("\n"));
open(shelf.names().find((name) => name === last && (isAsBefore || named.length === 0)) ?? shelf.names()[0]);
if (visited) replay(visited.work);
