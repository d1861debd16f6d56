// A result carries what it came from, so that it is never shown as if it were about something else.

/**
 * The inputs of a result. Each key is an input's name in the user's words, such as "the rules".
 * @typedef {Record<string, string>} Origin
 */

/** The results on the page. Each says, by its class `stale`, whether its inputs have changed since. */
export class Results {
  /** @type {Map<HTMLElement, Origin>} */
  #origins = new Map();
  #present;

  /** @param {() => Origin} present gives every input as it is now */
  constructor(present) {
    this.#present = present;
  }

  /**
   * Take this when the work starts, not when it ends.
   * @param {string[]} inputs
   * @returns {Origin}
   */
  origin(inputs) {
    const present = this.#present();
    return Object.fromEntries(inputs.map((input) => [input, present[input]]));
  }

  /**
   * @param {HTMLElement} result
   * @param {Origin} origin
   * @returns {HTMLElement} the result, which may be stale already
   */
  track(result, origin) {
    this.#origins.set(result, origin);
    mark(result, origin, this.#present());
    return result;
  }

  /**
   * Call this whenever an input may have changed. A change that is undone makes a result good again.
   * @returns {void}
   */
  review() {
    const present = this.#present();
    for (const [result, origin] of this.#origins) {
      if (result.isConnected) mark(result, origin, present);
      else this.#origins.delete(result);
    }
  }

  /**
   * @param {string[]} inputs
   * @returns {boolean} whether a result on the page came from one of these
   */
  dependOn(inputs) {
    return [...this.#origins].some(([result, origin]) => result.isConnected && inputs.some((input) => input in origin));
  }
}

/**
 * @param {HTMLElement} result
 * @returns {boolean}
 */
export const isStale = (result) => result.classList.contains("stale");

/**
 * @param {HTMLElement} result
 * @param {Origin} origin
 * @param {Origin} present
 * @returns {void}
 */
function mark(result, origin, present) {
  const changed = Object.keys(origin).filter((input) => origin[input] !== present[input]);
  result.classList.toggle("stale", changed.length > 0);
  result.querySelector(".changed")?.remove();
  if (changed.length === 0) return;
  const note = Object.assign(document.createElement("span"), { className: "changed" });
  note.textContent = `Old result, from before a change of ${changed.join(" and ")}: `;
  result.prepend(note);
}
