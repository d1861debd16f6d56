// Steps through a film, as the library's `Film` serialises it. Its SVG is escaped there; all other text is set as text.

/**
 * @typedef {{ name: string, meaning: string, frame: number[], backdrop: string, digits: string }} Space
 * @typedef {{ sign: string, meaning: string }} Key
 * @typedef {{ text: string, sentence: string, state: string | null, level: number | null, scenes: string[], legend: Key[] }} Frame
 * @typedef {{ title: string, summary: string, spaces: Space[], frames: Frame[] }} Film
 */

const SKELETON = `
<div class="panes">
  <div class="stage card">
    <div class="row">
      <span class="spaces row" role="group" aria-label="Space"></span><span class="meaning"></span>
      <button class="save">Save SVG</button>
    </div>
    <svg class="board picture" role="img"></svg>
    <div class="controls row">
      <button data-key="PageUp" aria-label="Back, past singles" title="Back, past singles (Page Up)">«</button>
      <button data-key="ArrowLeft" aria-label="Back" title="Back (←)">‹</button>
      <input type="range" min="0" aria-label="Step">
      <button data-key="ArrowRight" aria-label="Next" title="Next (→)">›</button>
      <button data-key="PageDown" aria-label="Next, past singles" title="Next, past singles (Page Down)">»</button>
      <span class="position"></span>
    </div>
  </div>
  <div class="story">
    <div class="caption card" aria-live="polite"><p class="notation"></p><p class="sentence"></p><ul class="legend"></ul></div>
    <div class="index card"><p class="summary"></p><ol class="steps"></ol></div>
  </div>
</div>`;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} name
 * @param {string} text
 * @param {string} type
 * @returns {void}
 */
export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

export class Viewer {
  /** @type {Film} */
  #film = { title: "", summary: "", spaces: [], frames: [] };
  #frame = 0;
  #space = 0;
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    root.classList.add("viewer");
    root.innerHTML = SKELETON;
    root.querySelectorAll("[data-key]").forEach((button) => {
      button.addEventListener("click", () => this.#press(button.getAttribute("data-key") ?? ""));
    });
    this.#slider().addEventListener("input", () => this.#goTo(this.#slider().valueAsNumber));
    this.#part(".save").addEventListener("click", () => this.#save());
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.matches("textarea, select, input:not([type=range])");
      const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
      if (!isTyping && !isShortcut && this.#press(event.key)) event.preventDefault();
    });
  }

  /**
   * @param {Film} film
   * @param {number} frame
   * @param {number} space
   * @returns {void}
   */
  show(film, frame = 0, space = this.#space) {
    this.#film = film;
    this.#frame = frame;
    this.#part(".summary").textContent = film.summary;
    this.#part(".index").hidden = film.frames.length < 2 && film.frames[0].text !== "";
    this.#slider().max = String(film.frames.length - 1);
    this.#part(".controls").hidden = this.#part(".steps").hidden = film.frames.length < 2;
    const steps = film.frames.map(({ text, level }, index) => {
      const className = level === 0 ? "single" : "";
      return element("li", {}, element("button", { className, title: text, onclick: () => this.#goTo(index) }, text));
    });
    this.#part(".steps").replaceChildren(...steps);
    const spaces = film.spaces.map(({ name, meaning }, index) =>
      element("button", { title: `${meaning} (${index + 1})`, onclick: () => this.#turnTo(index) }, name),
    );
    this.#part(".spaces").replaceChildren(...(spaces.length > 1 ? spaces : []));
    this.#turnTo(space < film.spaces.length ? space : 0);
  }

  /** @returns {string | null} the state on the grid, as pencil marks */
  state() {
    return this.#film.frames.findLast(({ state }, index) => state && index <= this.#frame)?.state ?? null;
  }

  /**
   * @param {string} selector
   * @returns {HTMLElement}
   */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.#root.querySelector(selector));
  }

  /** @returns {HTMLInputElement} */
  #slider() {
    return /** @type {HTMLInputElement} */ (this.#part(".controls input"));
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key means something
   */
  #press(key) {
    const { frames, spaces } = this.#film;
    const harder = frames.flatMap(({ level }, index) => (level === 0 ? [] : [index]));
    /** @type {Record<string, number | undefined>} */
    const goals = {
      ArrowLeft: this.#frame - 1,
      ArrowRight: this.#frame + 1,
      PageUp: harder.findLast((index) => index < this.#frame) ?? 0,
      PageDown: harder.find((index) => index > this.#frame) ?? frames.length,
      Home: 0,
      End: frames.length,
    };
    const goal = frames.length > 1 ? goals[key] : undefined;
    const isSpace = Number(key) - 1 in spaces;
    if (goal !== undefined) this.#goTo(goal);
    if (isSpace) this.#turnTo(Number(key) - 1);
    return goal !== undefined || isSpace;
  }

  /**
   * @param {number} index
   * @returns {void}
   */
  #turnTo(index) {
    this.#space = index;
    const { meaning, frame, backdrop, digits } = this.#film.spaces[index];
    this.#part(".meaning").textContent = meaning;
    [...this.#part(".spaces").children].forEach((button, own) => (button.ariaPressed = String(own === index)));
    this.#part(".board").setAttribute("viewBox", frame.join(" "));
    this.#part(".board").innerHTML = `${backdrop}<g class="scene"></g>${digits}`;
    this.#goTo(this.#frame);
  }

  /**
   * @param {number} goal
   * @returns {void}
   */
  #goTo(goal) {
    const { frames } = this.#film;
    const index = (this.#frame = Math.max(0, Math.min(goal, frames.length - 1)));
    const { text, sentence, scenes, legend } = frames[index];
    this.#part(".scene").innerHTML = scenes[this.#space];
    for (const digit of this.#root.querySelectorAll("[data-from], [data-until]")) {
      const [from, until] = [digit.getAttribute("data-from") ?? 0, digit.getAttribute("data-until") ?? Infinity];
      digit.classList.toggle("absent", index < Number(from) || index >= Number(until));
    }
    this.#part(".board").ariaLabel = sentence || text || "The puzzle";
    this.#part(".caption").hidden = !text;
    this.#part("p.notation").textContent = text;
    this.#part("p.sentence").textContent = sentence;
    const keys = legend.map(({ sign, meaning }) => {
      const key = element("li", { innerHTML: `<svg class="picture" viewBox="-16 -16 32 32" aria-hidden="true">${sign}</svg>` });
      key.append(meaning);
      return key;
    });
    this.#part(".legend").replaceChildren(...keys);
    this.#slider().value = String(index);
    this.#part(".position").textContent = `${index + 1} of ${frames.length}`;

    const list = this.#part(".steps");
    const buttons = list.querySelectorAll("button");
    buttons.forEach((button, own) => (button.ariaCurrent = String(own === index)));
    const { offsetTop, offsetHeight } = buttons[index];
    const lowest = offsetTop + 4 * offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(offsetTop - 3 * offsetHeight, Math.max(list.scrollTop, lowest));
  }

  /** @returns {void} */
  #save() {
    const copy = /** @type {Element} */ (this.#part(".board").cloneNode(true));
    copy.querySelectorAll(".absent").forEach((digit) => digit.remove());
    const [x, y, width, height] = this.#film.spaces[this.#space].frame;
    copy.insertAdjacentHTML("afterbegin", `<title></title><rect class="paper" x="${x}" y="${y}" width="${width}" height="${height}"/>`);
    copy.children[0].textContent = this.#film.frames[this.#frame].text;
    const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules].map((rule) => rule.cssText));
    const style = document.createElementNS("http://www.w3.org/2000/svg", "style");
    style.textContent = rules.filter((rule) => rule.includes(".picture")).join("\n");
    copy.append(style);
    download(`step-${this.#frame + 1}.svg`, new XMLSerializer().serializeToString(copy), "image/svg+xml");
  }
}

// A page that holds a film shows it at once.
const embedded = document.getElementById("film");
if (embedded) {
  const { film, frame, space } = JSON.parse(embedded.textContent ?? "");
  document.querySelector("h1")?.append(film.title);
  new Viewer(/** @type {HTMLElement} */ (document.getElementById("viewer"))).show(film, frame, space);
}
