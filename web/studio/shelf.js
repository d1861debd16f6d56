// Keeps the edits in the browser's storage, each file under a key of its own so that tabs do not undo each other.

const FILE = "sudolog-1/file/";
/** What a file on the disk held when its edits began. */
const BASE = "sudolog-1/base/";
const SETTING = "sudolog-1/setting/";

/** @type {Map<string, string>} What the storage has refused. */
const unsaved = new Map();

/**
 * @param {string} key
 * @returns {string | null}
 */
function read(key) {
  try {
    return unsaved.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value
 * @returns {boolean} whether it will survive a reload
 */
function write(key, value) {
  unsaved.delete(key);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    return true;
  } catch {
    if (value !== null) unsaved.set(key, value);
    return false;
  }
}

export class Shelf {
  #originals;

  /** @param {import("./server.js").File[]} named the files of the command line */
  constructor(named) {
    this.#originals = new Map(named.map(({ name, source }) => [name, source]));
  }

  /** @returns {string[]} */
  names() {
    const keys = [...unsaved.keys()];
    try {
      keys.push(...Object.keys(localStorage));
    } catch {
      // Storage is switched off, and `save` says so.
    }
    const stored = keys.filter((key) => key.startsWith(FILE)).map((key) => key.slice(FILE.length));
    return [...new Set([...this.#originals.keys(), ...stored.sort()])];
  }

  /**
   * @param {string} name
   * @returns {string}
   */
  source(name) {
    return read(FILE + name) ?? this.#originals.get(name) ?? "";
  }

  /**
   * @param {string} name
   * @returns {boolean} whether it differs from a file on the disk
   */
  isEdited(name) {
    return this.#originals.has(name) && this.source(name) !== this.#originals.get(name);
  }

  /** @returns {import("./server.js").File[]} the files of the disk that have edits, with those */
  edited() {
    return [...this.#originals.keys()].filter((name) => this.isEdited(name)).map((name) => ({ name, source: this.source(name) }));
  }

  /**
   * @param {string} name
   * @returns {boolean} whether the edits are of an earlier version of the file
   */
  isOutdated(name) {
    return this.isEdited(name) && read(BASE + name) !== this.#originals.get(name);
  }

  /**
   * @param {string} name
   * @param {string | null} source null discards the edits
   * @returns {boolean} whether it will survive a reload
   */
  save(name, source) {
    if (!this.isEdited(name)) write(BASE + name, this.#originals.get(name) ?? null);
    return write(FILE + name, source === this.#originals.get(name) ? null : source);
  }

  /**
   * @param {string} stem
   * @param {string} source
   * @returns {string} a name that was free
   */
  add(stem, source) {
    let name = `${stem}.rules`;
    for (let serial = 2; this.names().includes(name); serial++) name = `${stem}-${serial}.rules`;
    this.save(name, source);
    return name;
  }

  /**
   * @param {string} name
   * @returns {string | null}
   */
  setting(name) {
    return read(SETTING + name);
  }

  /**
   * @param {string} name
   * @param {string} value
   * @returns {void}
   */
  set(name, value) {
    write(SETTING + name, value);
  }
}
