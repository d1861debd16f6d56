// A link that holds the work. Links get stored, so every later release must open those of format 1; docs/sharing.md
// describes it. The part after `#` never reaches a server.

/**
 * @typedef {object} Work
 * @property {import("./server.js").File[]} files the one in the editor, and then those that it uses
 * @property {Record<string, string>} fields some of `FIELDS`
 * @property {{ job: Shown, frame: number }[]} shown the jobs to run in turn, each with the place in its film
 *
 * @typedef {typeof SHOWN[number]} Shown
 */

export const FIELDS = ["puzzle", "kind", "list", "level", "unique", "rule", "conclusion"];
/** Only these jobs can be started by a link. */
export const SHOWN = /** @type {const} */ (["solve", "match", "why", "prove"]);

const VERSION = 1;
const START = "#work=";
/** Forums drop a final `-` or `_` from a link, so it ends in a letter. That also shows whether it is whole. */
const END = ".z";
const MAX_CHARACTERS = 100_000;
const MAX_BYTES = 1 << 20;
const MAX_FILES = 100;

/**
 * @param {Work} work
 * @returns {Promise<string>} the fragment, with its `#`
 */
export async function write(work) {
  const json = new Blob([JSON.stringify(work)]);
  const packed = new Uint8Array(await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `${START}${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}${END}`;
  if (json.size > MAX_BYTES || fragment.length > MAX_CHARACTERS || work.files.length > MAX_FILES) {
    throw new Error("This work is too large for a link. Download the rules, and pass on the file.");
  }
  return fragment;
}

/**
 * Throws an error with a message for the visitor, if the link cannot be opened.
 * @param {string} fragment
 * @returns {Promise<{ work: Work, mark: string } | null>} null if it is no such link. The mark tells it from other links.
 */
export async function read(fragment) {
  // Mail programs and forums may escape or break a link, and take the punctuation after it for a part of it.
  const plain = fragment.replace(/%([0-7][\da-f])/gi, (_, code) => String.fromCharCode(parseInt(code, 16))).replace(/\s/g, "");
  if (!plain.startsWith(START)) return null;
  if (plain.length > MAX_CHARACTERS) throw new Error("This link is too large to open.");
  const [version, data, end] = plain.slice(START.length).split(".");
  if (/^\d{1,3}$/.test(version) && Number(version) > VERSION) throw new Error("This link was made by a newer studio. Open it in one of those.");
  if (!end?.startsWith(END[1])) throw new Error("This link is damaged: its end is missing. Copy all of it, or ask for it again.");
  const work = version === String(VERSION) ? await unpacked(data).then(checked, (error) => (error instanceof RangeError ? Promise.reject(error) : null)) : null;
  if (!work) throw new Error("This link is damaged: some of it has been changed. Ask for it again.");
  // The data ends in its checksum.
  return { work, mark: data.slice(-16) };
}

/**
 * It stops at the limit, since a short link can unpack into a great deal.
 * @param {string} data
 * @returns {Promise<unknown>}
 */
async function unpacked(data) {
  const packed = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces = [];
  for (let size = 0, piece; (piece = (await reader.read()).value); pieces.push(piece)) {
    if ((size += piece.length) > MAX_BYTES) throw new RangeError("This link is too large to open.");
  }
  return JSON.parse(await new Blob(pieces).text());
}

/**
 * @param {any} work from a stranger
 * @returns {Work | null}
 */
function checked(work) {
  const isList = (/** @type {unknown} */ list, /** @type {number} */ most, /** @type {(item: any) => boolean} */ fits) =>
    Array.isArray(list) && list.length <= most && list.every(fits);
  const { files, fields = {}, shown = [] } = work ?? {};
  const isSound =
    isList(files, MAX_FILES, (file) => typeof file?.name === "string" && file.name !== "" && typeof file.source === "string") &&
    files.length > 0 &&
    FIELDS.every((field) => typeof (fields?.[field] ?? "") === "string") &&
    isList(shown, 2, (own) => SHOWN.includes(own?.job) && Number.isInteger(own.frame) && own.frame >= 0);
  return isSound ? { files, fields: fields ?? {}, shown } : null;
}
