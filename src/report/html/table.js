// A table that is sorted, filtered, walked by keyboard and printed whole. Text only ever becomes text nodes.
// The page's script is this file, marks.js and page.js, joined in that order.

/** Rows are added this many cells at a time. */
const CELLS_AT_ONCE = 20000;
/** A table with fewer rows needs no filter. */
const FILTERED_ROWS = 6;
/** More columns than this do not fit across a sheet of paper, and neither do strips of small cells. */
const PRINTED_COLUMNS = 11;
/**
 * These letters have no accent that Unicode can take off.
 * @type {Record<string, string>}
 */
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i" };

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} title
 */
function titled(element, title) {
  element.title = title;
  return element;
}

/**
 * Makes text the same whatever its case and its accents.
 * @param {string} text
 */
function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/**
 * @template T
 * @typedef {{title: string, className: string, label?: string, key?: (item: T) => string | number | null}} Column
 * `label` names a printed cell, if the title does not do by itself.
 */

const byName = new Intl.Collator(undefined, { numeric: true });

/**
 * What has no figure comes last either way.
 * @param {string | number | null} a
 * @param {string | number | null} b
 * @param {number} direction
 */
function compare(a, b, direction) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return direction * (typeof a === "number" && typeof b === "number" ? a - b : byName.compare(String(a), String(b)));
}

/**
 * Lets the arrow keys move the focus between the buttons of a table's body.
 * @param {KeyboardEvent} event
 */
function moveFocus(event) {
  const { target, key } = event;
  const line = target instanceof HTMLButtonElement && target.closest("tr:not(.panel)");
  if (!line || event.altKey || event.ctrlKey || event.metaKey) return;
  const own = [...line.querySelectorAll("button")];
  const place = own.indexOf(target);
  const sideways = { ArrowLeft: own[place - 1], ArrowRight: own[place + 1], Home: own[0], End: own.at(-1) };
  let next = Object.entries(sideways).find(([name]) => name === key)?.[1];

  if (key === "ArrowUp" || key === "ArrowDown") {
    const step = key === "ArrowUp" ? "previousElementSibling" : "nextElementSibling";
    const index = [...line.children].findIndex((cell) => cell.contains(target));
    const within = [...(line.children[index]?.querySelectorAll("button") ?? [])].indexOf(target);
    for (let other = line[step]; other && !next; other = other[step]) {
      if (!other.matches(".panel")) next = other.children[index]?.querySelectorAll("button")[within];
    }
  }
  if (!next) return;
  event.preventDefault();
  next.focus();
}

/**
 * @template T
 * @param {{items: T[], columns: Column<T>[], width: number, line: (item: T) => HTMLElement, text: (item: T) => string,
 *   only: [string, (item: T) => boolean]}} plan `width` is the number of cells in a line.
 */
function sortableTable({ items, columns, width, line, text, only }) {
  const [titles, body] = [make("tr", ""), make("tbody", "")];
  const head = make("thead", "", titles);
  const search = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
  const tick = Object.assign(document.createElement("input"), { type: "checkbox" });
  const [count, more] = [make("span", "facts"), make("button", "more", "Show more")];
  const step = Math.max(20, Math.floor(CELLS_AT_ONCE / width));
  const isWide = columns.length > PRINTED_COLUMNS || columns.some(({ className }) => className.includes("tests"));
  const texts = new Map(items.map((item) => [item, folded(text(item))]));
  /** @type {Map<T, HTMLElement>} */
  const lines = new Map();
  let [order, limit] = [items, step];

  /** @param {T} item */
  const lineOf = (item) => {
    const known = lines.get(item);
    if (known) return known;
    const made = line(item);
    // On paper the cells of a wide table wrap, so each has to say what it is.
    for (const [index, { label, title }] of isWide ? columns.entries() : []) {
      made.children[index]?.setAttribute("data-label", label ?? title);
    }
    lines.set(item, made);
    return made;
  };
  const matching = () => {
    const words = folded(search.value).split(/\s+/);
    const fits = (/** @type {T} */ item) => words.every((word) => texts.get(item)?.includes(word));
    return order.filter((item) => fits(item) && (!tick.checked || only[1](item)));
  };
  const fill = () => {
    const shown = matching();
    body.replaceChildren(...shown.slice(0, limit).map(lineOf));
    count.textContent = shown.length < items.length ? `${shown.length} of ${items.length} rows are shown` : "";
    more.hidden = shown.length <= limit;
  };
  /**
   * Adds rows, and leaves those that are there alone, since one may be open or have the focus.
   * @param {number} most
   */
  const extend = (most) => {
    const shown = matching();
    const added = shown.slice(limit, most).map(lineOf);
    for (const made of added) body.append(made);
    limit = Math.max(limit, most);
    more.hidden = shown.length <= limit;
    return added;
  };

  for (const { title, className, key } of columns) {
    const cell = make("th", className, key ? make("button", "", title) : title);
    titles.append(cell);
    if (!key) continue;
    cell.addEventListener("click", () => {
      const descends = cell.ariaSort ? cell.ariaSort === "ascending" : className.includes("figure");
      for (const other of titles.children) other.removeAttribute("aria-sort");
      cell.ariaSort = descends ? "descending" : "ascending";
      const keyed = items.map((item) => ({ item, value: key(item) }));
      order = keyed.sort((a, b) => compare(a.value, b.value, descends ? -1 : 1)).map(({ item }) => item);
      fill();
    });
  }
  for (const input of [search, tick]) input.addEventListener("input", fill);
  more.addEventListener("click", () => extend(limit + step)[0]?.querySelector("button")?.focus());
  addEventListener("beforeprint", () => extend(items.length));
  body.addEventListener("keydown", moveFocus);
  count.setAttribute("role", "status");
  fill();

  const tools = make("div", "tools", search, make("label", "", tick, ` ${only[0]}`), count);
  tools.hidden = items.length < FILTERED_ROWS;
  /** @param {T} item */
  const reveal = (item) => {
    if (!lines.get(item)?.parentNode) {
      [search.value, tick.checked, limit] = ["", false, Math.max(limit, order.indexOf(item) + 1)];
      fill();
    }
    return lineOf(item);
  };
  const table = make("table", isWide ? "grid many-columns" : "grid", head, body);
  return { parts: [tools, make("div", "scroll", table), more], head, reveal };
}

