// A grid to play on, by keyboard and by touch. It knows no rule of Sudoku but who sees whom.

import { element } from "../viewer.js";

/**
 * @typedef {{ symbols: string, blocks: number[], givens: string[], candidates: string[], clues: string }} Board
 * @typedef {{ number: string, marks: string }} Entry what the player has written in a cell
 */

/** @type {Record<string, number[]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Pad {
  /** @type {Board} */
  #board = { symbols: "", blocks: [], givens: [], candidates: [], clues: "" };
  /** @type {string[]} By cell; empty where there is none. */
  #givens = [];
  /** @type {Entry[][]} The entries after each move. The last are the present ones. */
  #history = [[]];
  #cell = 0;
  /** @type {string[]} */
  #shaded = [];
  #grid = element("div", { className: "cells", role: "group", ariaLabel: "Your grid" });
  #clues = element("div", { className: "clues", ariaHidden: "true" });
  #numbers = element("div", { className: "row numbers" });
  #marking = element("input", { type: "checkbox", id: "marking" });
  #onChange;

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   * @param {() => void} onHint
   */
  constructor(root, onChange, onHint) {
    this.#onChange = onChange;
    const button = (/** @type {string} */ id, /** @type {string} */ text, /** @type {() => void} */ onclick) => element("button", { id, onclick }, text);
    const tools = element(
      "div",
      { className: "row" },
      element("label", { title: "Write pencil marks (M, or hold Shift)" }, this.#marking, " marks"),
      button("erase", "Erase", () => this.#write("", false)),
      button("undo", "Undo", () => this.#undo()),
      button("fill", "Fill marks", () => this.#fill()),
      Object.assign(button("hint", "Hint", onHint), { className: "main", title: "Press again to be told more (?)" }),
    );
    root.prepend(element("div", { className: "sheet" }, this.#clues, this.#grid), this.#numbers, tools);
    this.#grid.addEventListener("keydown", (event) => {
      if (event.key === "?") onHint();
      else if (!this.#press(event)) return;
      event.preventDefault();
    });
  }

  /**
   * @param {Board} board
   * @param {string | null} saved from `saved`; it counts only if it is for these givens
   * @returns {void}
   */
  open(board, saved) {
    const symbols = [...board.symbols];
    [this.#board, this.#cell, this.#givens] = [board, 0, board.candidates.map(() => "")];
    for (const given of board.givens) {
      const [number, row, column] = (given.match(/\d+/g) ?? []).map((own) => Number(own) - 1);
      this.#givens[row * symbols.length + column] = symbols[number];
    }
    const [givens, ...cells] = (saved ?? "").split(" ");
    const entry = (/** @type {string} */ text) => ({ number: text.split(":")[0], marks: text.split(":")[1] ?? "" });
    this.#history = [this.#givens.map((_, cell) => entry(givens === this.#givens.join() ? (cells[cell] ?? "") : ""))];
    this.#clues.innerHTML = board.clues;
    this.#grid.style.setProperty("--side", String(symbols.length));
    this.#grid.style.setProperty("--across", String(Math.ceil(Math.sqrt(symbols.length))));
    this.#grid.replaceChildren(...this.#givens.map((_, cell) => element("button", { onclick: () => this.#select(cell) })));
    this.#numbers.replaceChildren(...symbols.map((symbol) => element("button", { onclick: () => this.#write(symbol, this.#marking.checked) }, symbol)));
    this.#draw();
  }

  /** @returns {string} */
  saved() {
    return [this.#givens.join(), ...this.#entries().map(({ number, marks }) => `${number}:${marks}`)].join(" ");
  }

  /** @returns {string} the grid, as `hint` reads it */
  text() {
    const side = this.#side();
    const hasMarks = this.#entries().some(({ number, marks }) => marks && !number);
    const tokens = this.#entries().map(({ number, marks }, cell) => {
      if (this.#givens[cell] || number) return this.#givens[cell] || (hasMarks ? `+${number}` : number);
      return marks.length === 1 ? `(${marks})` : marks || (hasMarks ? this.#board.symbols : ".");
    });
    return tokens.map((token, cell) => token + ((cell + 1) % side === 0 ? "\n" : " ")).join("");
  }

  /**
   * @param {string[]} cells as in `r1c2`
   * @returns {void}
   */
  shade(cells) {
    this.#shaded = cells;
    this.#draw();
  }

  /** @returns {void} */
  focus() {
    this.#select(this.#cell);
  }

  /** @returns {number} */
  #side() {
    return this.#board.symbols.length;
  }

  /** @returns {Entry[]} */
  #entries() {
    return this.#history[this.#history.length - 1];
  }

  /**
   * @param {number} a
   * @param {number} b
   * @returns {boolean} whether the cells share a row, a column or a block
   */
  #sees(a, b) {
    const [side, { blocks }] = [this.#side(), this.#board];
    return a % side === b % side || Math.floor(a / side) === Math.floor(b / side) || (blocks.length > 0 && blocks[a] === blocks[b]);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key means something here
   */
  #press({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
    const [side, move] = [this.#side(), MOVES[key]];
    // With Shift, the key of a digit gives another sign.
    const symbol = code.match(/^Digit(\d)$/)?.[1] ?? key.toUpperCase();
    if ((ctrlKey || metaKey) && symbol === "Z") this.#undo();
    else if (ctrlKey || metaKey || altKey) return false;
    else if (move) this.#select(((Math.floor(this.#cell / side) + move[0] + side) % side) * side + ((this.#cell + move[1] + side) % side));
    else if (symbol.length === 1 && this.#board.symbols.includes(symbol)) this.#write(symbol, this.#marking.checked !== shiftKey);
    else if (["Backspace", "Delete", "0", "."].includes(key)) this.#write("", false);
    else if (symbol === "M") this.#marking.checked = !this.#marking.checked;
    else return false;
    return true;
  }

  /**
   * @param {number} cell
   * @returns {void}
   */
  #select(cell) {
    this.#cell = cell;
    this.#draw();
    /** @type {HTMLElement | undefined} */ (this.#grid.children[cell])?.focus();
  }

  /**
   * To write what is there takes it away.
   * @param {string} symbol empty to erase
   * @param {boolean} isMark
   * @returns {void}
   */
  #write(symbol, isMark) {
    const { number, marks } = this.#entries()[this.#cell];
    if (this.#givens[this.#cell] || (isMark && number)) return;
    const toggled = [...this.#board.symbols].filter((own) => marks.includes(own) !== (own === symbol)).join("");
    const entry = isMark ? { number, marks: toggled } : { number: symbol === number ? "" : symbol, marks: symbol || number ? marks : "" };
    this.#change(this.#entries().map((own, cell) => (cell === this.#cell ? entry : own)));
  }

  /**
   * Marks each number that no number in sight rules out. A cell that has marks only loses some.
   * @returns {void}
   */
  #fill() {
    const numbers = this.#entries().map(({ number }, cell) => this.#givens[cell] || number);
    const fill = (/** @type {Entry} */ { number, marks }, /** @type {number} */ cell) => {
      const isFree = (/** @type {string} */ symbol) => !numbers.some((own, other) => own === symbol && this.#sees(cell, other));
      return { number, marks: numbers[cell] ? marks : [...(marks || this.#board.candidates[cell])].filter(isFree).join("") };
    };
    this.#change(this.#entries().map(fill));
  }

  /** @returns {void} */
  #undo() {
    if (this.#history.length > 1) this.#change(this.#history.splice(-2)[0]);
  }

  /**
   * @param {Entry[]} entries
   * @returns {void}
   */
  #change(entries) {
    this.#history.push(entries);
    this.#draw();
    this.#onChange();
  }

  /** @returns {void} */
  #draw() {
    const [side, { blocks, symbols }] = [this.#side(), this.#board];
    this.#entries().forEach(({ number, marks }, cell) => {
      const [name, shown] = [`r${Math.floor(cell / side) + 1}c${(cell % side) + 1}`, this.#givens[cell] || number];
      const button = /** @type {HTMLElement} */ (this.#grid.children[cell]);
      const looks = {
        given: this.#givens[cell] !== "",
        chosen: cell === this.#cell,
        shaded: this.#shaded.includes(name),
        marked: !shown,
        "ends-across": (cell + 1) % side !== 0 && blocks[cell] !== blocks[cell + 1],
        "ends-down": cell + side < blocks.length && blocks[cell] !== blocks[cell + side],
      };
      Object.entries(looks).forEach(([look, isOn]) => button.classList.toggle(look, isOn));
      button.tabIndex = looks.chosen ? 0 : -1;
      button.ariaLabel = `${name}: ${looks.given ? "given " : ""}${shown || (marks ? `marks ${[...marks].join(" ")}` : "empty")}`;
      button.replaceChildren(...(shown ? [shown] : [...(marks && symbols)].map((own) => element("span", {}, marks.includes(own) ? own : ""))));
    });
  }
}
