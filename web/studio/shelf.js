// Keeps the edits in the browser's storage, each file under a key of its own so that tabs do not undo each other.

const FILE = "file/";
/** What a file on the disk held when its edits began. */
const BASE = "base/";
const SETTING = "setting/";

export class Shelf {
  #originals;
  #prefix;
  #storage;
  /** @type {Map<string, string>} What the storage has refused. */
  #unsaved = new Map();

  /**
   * @param {import("./server.js").File[]} named the files of the command line
   * @param {string} prefix of its keys
   * @param {() => Storage} storage throws if storage is switched off
   */
  constructor(named, prefix = "sudolog-1/", storage = () => localStorage) {
    this.#originals = new Map(named.map(({ name, source }) => [name, source]));
    this.#prefix = prefix;
    this.#storage = storage;
  }

  /**
   * @param {string} key
   * @returns {string | null}
   */
  #read(key) {
    try {
      return this.#unsaved.get(this.#prefix + key) ?? this.#storage().getItem(this.#prefix + key);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {string | null} value
   * @returns {boolean} whether it will survive a reload
   */
  #write(key, value) {
    const whole = this.#prefix + key;
    this.#unsaved.delete(whole);
    try {
      if (value === null) this.#storage().removeItem(whole);
      else this.#storage().setItem(whole, value);
      return true;
    } catch {
      if (value !== null) this.#unsaved.set(whole, value);
      return false;
    }
  }

  /** @returns {string[]} */
  names() {
    const [keys, start] = [[...this.#unsaved.keys()], this.#prefix + FILE];
    try {
      keys.push(...Object.keys(this.#storage()));
    } catch {
      // Storage is switched off, and `save` says so.
    }
    const stored = keys.filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
    return [...new Set([...this.#originals.keys(), ...stored.sort()])];
  }

  /**
   * @param {string} name
   * @returns {string}
   */
  source(name) {
    return this.#read(FILE + name) ?? this.#originals.get(name) ?? "";
  }

  /**
   * @param {string} name
   * @returns {boolean} whether it differs from a file on the disk
   */
  isEdited(name) {
    return this.#originals.has(name) && this.source(name) !== this.#originals.get(name);
  }

  /** @returns {import("./server.js").File[]} those that are not on the disk, or not as they are here */
  edited() {
    return this.names().map((name) => ({ name, source: this.source(name) })).filter(({ name, source }) => source !== this.#originals.get(name));
  }

  /**
   * @param {string} name
   * @returns {boolean} whether the edits are of an earlier version of the file
   */
  isOutdated(name) {
    return this.isEdited(name) && this.#read(BASE + name) !== this.#originals.get(name);
  }

  /**
   * @param {string} name
   * @param {string | null} source null discards the edits
   * @returns {boolean} whether it will survive a reload
   */
  save(name, source) {
    if (!this.isEdited(name)) this.#write(BASE + name, this.#originals.get(name) ?? null);
    return this.#write(FILE + name, source === this.#originals.get(name) ? null : source);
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
    return this.#read(SETTING + name);
  }

  /**
   * @param {string} name
   * @param {string} value
   * @returns {void}
   */
  set(name, value) {
    this.#write(SETTING + name, value);
  }
}
