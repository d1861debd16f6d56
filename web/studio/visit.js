// A visit to a shared link. Its work gets a shelf of its own in the tab's storage, so the visitor's files and settings
// stay as they are until they choose to keep a copy.

import { read } from "./link.js";
import { Shelf } from "./shelf.js";

/** The settings that go with a copy. */
const KEPT = ["puzzle", "kind", "list", "level", "unique"];

/**
 * @typedef {{ shelf: Shelf, work: import("./link.js").Work }} Visit
 */

/**
 * Throws an error with a message for the visitor, if the link cannot be opened.
 * @returns {Promise<Visit | null>} null if the page's address is no such link
 */
export async function visit() {
  const link = await read(location.hash);
  if (!link) return null;
  const { work } = link;
  const [shelf, { name }] = [new Shelf([], `sudolog-1/visit/${link.mark}/`, () => sessionStorage), work.files[0]];
  // After a reload, it has the visitor's edits.
  if (shelf.names().length > 0) return { shelf, work };
  for (const file of work.files.toReversed()) shelf.save(file.name, file.source);
  for (const setting of KEPT) shelf.set(setting, work.fields[setting] || (setting === "kind" ? "sudoku" : ""));
  shelf.set(`rule/${name}`, work.fields.rule ?? "");
  shelf.set("file", name);
  return { shelf, work };
}

/**
 * Copies a visit's files under names that are free.
 * @param {Shelf} visited
 * @param {string} shown the file in the editor
 * @param {Shelf} own
 * @returns {boolean} whether the browser has stored them
 */
export function keep(visited, shown, own) {
  const [names, taken] = [visited.names(), own.names()];
  // They go into one folder, so that they can still `use` each other.
  let folder = "";
  for (let serial = 1; names.some((name) => taken.includes(folder + name)); serial++) folder = serial > 1 ? `shared-${serial}/` : "shared/";
  if (!names.every((name) => own.save(folder + name, visited.source(name)))) return false;
  for (const setting of KEPT) own.set(setting, visited.setting(setting) ?? "");
  own.set(`rule/${folder}${shown}`, visited.setting(`rule/${shown}`) ?? "");
  own.set("file", folder + shown);
  return true;
}
