// Draws the results. Text from programs only ever becomes text nodes.

/**
 * @typedef {{number: number, spans: [string, boolean][]}} Line
 * @typedef {{expected: Line | null, actual: Line | null, same: boolean}} DiffRow
 * @typedef {{input: string, input_is_whole: boolean, output: string, diff: DiffRow[],
 *   dialogue: {from: string, text: string}[], stderr: string, files: [string, string][]}} Evidence
 * @typedef {[string, number | null, number | null, string, Evidence | null]} Cell
 * @typedef {{sentence: string, input: string, expected: string, output: string}} Case
 * @typedef {{name: string, verdict: string, ok: boolean, expected: string, score: string | null, limit: number,
 *   message: string, surprise: number | null, scope: string | null, case: Case | null, cells: Cell[]}} Row
 * @typedef {{tests: string[], rows: Row[]}} Grid
 */

/** With more tests than this, a cell is too narrow for its verdict's name. */
const LABELLED_CELLS = 40;
/** With more cells than this, rows are filled as they scroll into view. */
const EAGER_CELLS = 5000;
const PLOT = { width: 1000, height: 200, left: 56, margin: 12 };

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
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [text]
 */
function shape(tag, attributes, text) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  if (text) element.textContent = text;
  return element;
}

/** @param {number | null} ms */
function showTime(ms) {
  if (ms === null) return "";
  return ms < 1000 ? `${+ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${+(ms / 1000).toFixed(2)} s`;
}

/** @param {number | null} kib */
function showMemory(kib) {
  return kib === null ? "" : `${(kib / 1024).toFixed(1)} MiB`;
}

/**
 * @param {Row} row
 * @param {1 | 2} field
 */
function largest(row, field) {
  /** @type {number | null} */
  let most = null;
  for (const cell of row.cells) {
    const value = cell[field];
    if (value !== null && (most === null || value > most)) most = value;
  }
  return most;
}

/**
 * @param {string} title
 * @param {Node | string} content
 */
function block(title, content) {
  return make("div", "", make("h4", "", title), typeof content === "string" ? make("pre", "", content) : content);
}

/** @param {DiffRow[]} rows */
function diffTable(rows) {
  /**
   * @param {Line | null} line
   * @param {string} kind
   */
  const side = (line, kind) => [
    make("td", "number", line ? String(line.number) : ""),
    make("td", kind, ...(line?.spans ?? []).map(([text, marked]) => (marked ? make("mark", "", text) : text))),
  ];
  const head = make("tr", "", ...["", "expected", "", "actual"].map((title) => make("th", "", title)));
  const body = rows.map((row) =>
    make("tr", "", ...side(row.expected, row.same ? "" : "wanted"), ...side(row.actual, row.same ? "" : "got")),
  );
  return make("table", "diff", head, ...body);
}

/** @param {Evidence} evidence */
function evidenceBlocks(evidence) {
  const dialogue = evidence.dialogue.map((line) => `${line.from.padStart(10)}: ${line.text}`).join("\n");
  const files = evidence.files.map(([what, path]) => what.padEnd(10) + path).join("\n");
  /** @type {[string, Node | string][]} */
  const parts = [
    [evidence.input_is_whole ? "Input" : "Input (its start)", evidence.input],
    ["Output", evidence.output],
    ["Difference", evidence.diff.length ? diffTable(evidence.diff) : ""],
    ["The dialogue's end", dialogue],
    ["Stderr", evidence.stderr],
    ["Files", files],
  ];
  return blocks(parts);
}

/** @param {[string, Node | string][]} parts */
function blocks(parts) {
  return parts.filter(([, content]) => content).map(([title, content]) => block(title, content));
}

/** @param {Case} failing */
function caseBlocks(failing) {
  return [
    make("pre", "message", failing.sentence),
    ...blocks([
      ["That case alone", failing.input],
      ["Its answer", failing.expected],
      ["Its output", failing.output],
    ]),
  ];
}

/**
 * @param {Grid} grid
 * @param {Row} row
 * @param {number | null} index
 */
function detail(grid, row, index) {
  const cell = index === null ? undefined : row.cells[index];
  if (index === null || !cell) {
    const title = make("h3", "", make("span", `verdict ${row.verdict}`, row.verdict), ` ${row.name}`);
    return [title, make("pre", "message", row.message || `Expected: ${row.expected}`)];
  }
  const [verdict, ms, kib, message, evidence] = cell;
  const facts = make("span", "facts", ms === null ? "" : ` ${showTime(ms)} · ${showMemory(kib)}`);
  const title = make("h3", "", make("span", `verdict ${verdict}`, verdict), ` ${row.name} on ${grid.tests[index]}`, facts);
  const parts = [title, ...(message ? [make("pre", "message", message)] : []), ...(evidence ? evidenceBlocks(evidence) : [])];
  if (row.case && index === row.surprise) parts.push(...caseBlocks(row.case));
  if (!evidence && ms !== null && verdict !== "AC") {
    parts.push(make("p", "facts", "Excerpts are kept for a solution's first failures; run this test alone to see them."));
  }
  return parts;
}

/**
 * Each test's time as a share of its solution's limit, on a scale of powers of ten.
 * @param {Grid} grid
 */
function plot(grid) {
  const { width, height, left, margin } = PLOT;
  const [lowest, highest] = [-4, 0.6];
  const y = (/** @type {number} */ share) => {
    const power = Math.min(highest, Math.max(lowest, Math.log10(share)));
    return Math.round(margin + ((highest - power) / (highest - lowest)) * (height - 2 * margin));
  };
  const x = (/** @type {number} */ index) => Math.round(left + ((index + 0.5) / grid.tests.length) * (width - left));
  /** @param {Row[]} rows */
  const dots = (rows) => {
    const spots = new Set();
    for (const row of rows) {
      row.cells.forEach(([, ms], index) => {
        if (ms !== null) spots.add(`M${x(index)} ${y(ms / row.limit)}h0`);
      });
    }
    return [...spots].join("");
  };
  const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Times against the limit" });
  for (const share of [1, 0.1, 0.01, 0.001]) {
    const kind = share === 1 ? "limit" : "rule";
    svg.append(shape("path", { class: kind, d: `M${left} ${y(share)}H${width}` }));
    svg.append(shape("text", { class: kind, x: left - 8, y: y(share) + 4 }, share === 1 ? "limit" : `${share * 100}%`));
  }
  const size = grid.tests.length > 100 ? 3 : 7;
  const chosen = shape("path", { class: "chosen", "stroke-width": size + 2 });
  svg.append(shape("path", { class: "dots", "stroke-width": size, d: dots(grid.rows) }), chosen);
  const caption = make("figcaption", "");
  /** @param {Row} row */
  const choose = (row) => {
    chosen.setAttribute("d", dots([row]));
    caption.replaceChildren("Each test's time against the limit, in test order; ", make("b", "", row.name), " is in blue.");
  };
  return { figure: make("figure", "", svg, caption), choose };
}

/**
 * @param {Grid} grid
 * @param {Row} row
 * @param {HTMLElement} strip
 */
function fillStrip(grid, row, strip) {
  const labelled = grid.tests.length <= LABELLED_CELLS;
  const cells = document.createDocumentFragment();
  row.cells.forEach(([verdict, ms], index) => {
    const cell = make(labelled ? "button" : "i", verdict, labelled ? verdict.replace("SKIP", "–") : "");
    cell.title = `${grid.tests[index]}: ${verdict} ${showTime(ms)}`;
    cell.dataset.test = String(index);
    cells.append(cell);
  });
  strip.replaceChildren(cells);
}

/**
 * @param {Grid} grid
 * @param {Element} place
 */
function draw(grid, place) {
  const { figure, choose } = plot(grid);
  const panel = make("div", "detail");
  const lazy = grid.rows.length * grid.tests.length > EAGER_CELLS;
  /** @type {Map<Element, () => void>} */
  const unfilled = new Map();
  const observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      unfilled.get(target)?.();
      observer.unobserve(target);
    }
  });
  const firstToShow = grid.rows.find((row) => !row.ok);
  const lines = grid.rows.map((row) => {
    const strip = make("div", grid.tests.length > LABELLED_CELLS ? "strip dense" : "strip");
    const standing = row.verdict === "SKIP" ? "skipped" : row.ok ? "fine" : "surprise";
    const line = make(
      "div",
      `row ${standing}`,
      make("button", "name", row.name),
      make("span", "", make("span", `verdict ${row.verdict}`, row.verdict)),
      make("span", "facts", row.scope ?? (row.expected === "AC" ? "" : row.ok ? "as expected" : `expected ${row.expected}`)),
      make("span", "figure", row.score ?? ""),
      make("span", "figure", showTime(largest(row, 1))),
      make("span", "figure", showMemory(largest(row, 2))),
      strip,
    );
    /** @param {number | null} index */
    const open = (index) => {
      panel.replaceChildren(...detail(grid, row, index));
      line.append(panel);
      choose(row);
    };
    const firstFailure = row.cells.findIndex(([verdict]) => verdict !== "AC" && verdict !== "SKIP");
    const notable = row.surprise ?? (row.ok && firstFailure >= 0 ? firstFailure : null);
    line.addEventListener("click", ({ target }) => {
      if (!(target instanceof HTMLElement) || panel.contains(target)) return;
      if (target.dataset.test) open(Number(target.dataset.test));
      else if (panel.parentNode === line) panel.remove();
      else open(notable);
    });
    if (row === firstToShow) open(notable);
    if (lazy) {
      unfilled.set(line, () => fillStrip(grid, row, strip));
      observer.observe(line);
    } else {
      fillStrip(grid, row, strip);
    }
    return line;
  });
  if (!firstToShow && grid.rows[0]) choose(grid.rows[0]);
  place.append(...(lines.length ? [figure] : []), make("div", "grid", ...lines));
}

/** @type {Grid[]} */
const grids = JSON.parse(document.getElementById("data")?.textContent ?? "[]");
document.querySelectorAll(".results").forEach((place, index) => {
  const grid = grids[index];
  if (grid) draw(grid, place);
});
