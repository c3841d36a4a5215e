// Draws the results. Text from programs only ever becomes text nodes.

/**
 * @typedef {{number: number, text: string, share: [number, string] | null}} Value
 * @typedef {{number: number, spans: [string, boolean][]}} Line
 * @typedef {{expected: Line | null, actual: Line | null, same: boolean}} DiffRow
 * @typedef {{input: string, input_is_whole: boolean, output: string, diff: DiffRow[],
 *   dialogue: {from: string, text: string}[], stderr: string, files: [string, string][]}} Evidence
 * @typedef {[string, number | null, number | null, string, Evidence | null, Value | null]} Cell
 * @typedef {{sentence: string, input: string, expected: string, output: string}} Case
 * @typedef {{name: string, verdict: string, ok: boolean, expected: string, score: string | null, merit: number | null,
 *   limit: number, message: string, surprise: number | null, scope: string | null, case: Case | null, cells: Cell[],
 *   total: Value | null, stopped: number[], too_close: number[]}} Row
 * @typedef {{problem: string, tests: string[], groups: [string, number][], rows: Row[]}} Grid
 */

/** With more tests than this, a cell is too narrow for its verdict's name. */
const LABELLED_CELLS = 40;
const KEYS = "The arrow keys move between cells, Enter opens one, and Escape closes it.";
const SHADES = "The further a value is from the best, the more orange it is.";
const VALUE_KEYS = "A solution's name opens a list of all its values.";
/** A value this far below the best, as a share of that, has the strongest shade. */
const WIDEST_GAP = 0.25;
const PLOT = { width: 1000, height: 200, left: 56, margin: 12 };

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

/**
 * A run that was stopped would have needed longer than it took.
 * @param {Row} row
 * @param {number} index
 */
function timeOf(row, index) {
  const time = showTime(row.cells[index]?.[1] ?? null);
  return row.stopped.includes(index) ? `stopped at ${time}` : time;
}

/** @param {Row} row */
function slowestTime(row) {
  const ms = largest(row, 1);
  return timeOf(row, row.cells.findIndex((cell) => cell[1] === ms));
}

/** @param {number | null} kib */
function showMemory(kib) {
  return kib === null ? "" : `${(kib / 1024).toFixed(1)} MiB`;
}

/** @param {Value | null} value */
function valueText(value) {
  return value?.share ? `${value.text}, ${value.share[1]} of the best` : (value?.text ?? "");
}

/**
 * Tints an element by how far its value is from the best. The root keeps small gaps apart.
 * @param {HTMLElement} element
 * @param {Value} value
 */
function shade(element, { share }) {
  element.classList.add("value");
  element.style.setProperty("--gap", `${100 * Math.sqrt(Math.min(1, (1 - (share?.[0] ?? 1)) / WIDEST_GAP))}%`);
}

/**
 * Lists the value of each test that has one, with the furthest from the best first.
 * @param {Grid} grid
 * @param {Row} row
 */
function valueList(grid, row) {
  const valued = row.cells.flatMap((cell, index) => (cell[5] ? [{ test: grid.tests[index] ?? "", ...cell[5] }] : []));
  valued.sort((a, b) => (a.share?.[0] ?? 1) - (b.share?.[0] ?? 1));
  const items = valued.map(({ test, text, share }) =>
    make("li", "", make("span", "", test), make("b", "figure", text), make("span", "figure", share?.[1] ?? "")),
  );
  return items.length ? make("ul", "values", ...items) : "";
}

/**
 * @param {Row} row
 * @param {1 | 2} field
 */
function largest(row, field) {
  const values = row.cells.map((cell) => cell[field]).filter((value) => value !== null);
  return values.length ? values.reduce((most, value) => Math.max(most, value)) : null;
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
  return blocks([
    [evidence.input_is_whole ? "Input" : "Input (its start)", evidence.input],
    ["Output", evidence.output],
    ["Difference", evidence.diff.length ? diffTable(evidence.diff) : ""],
    ["The dialogue's end", dialogue],
    ["Stderr", evidence.stderr],
    ["Files", files],
  ]);
}

/** @param {[string, Node | string][]} parts */
function blocks(parts) {
  const quoted = (/** @type {Node | string} */ content) => (typeof content === "string" ? make("pre", "", content) : content);
  return parts.filter(([, content]) => content).map(([title, content]) => make("div", "", make("h4", "", title), quoted(content)));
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
  const [verdict, ms, kib, message, evidence, value] = cell;
  const facts = make("span", "facts", ` ${[valueText(value), timeOf(row, index), showMemory(kib)].filter(Boolean).join(" · ")}`);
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
  /**
   * Draws the runs that ended as dots, or those that were stopped as arrowheads.
   * @param {Row[]} rows
   * @param {boolean} stopped
   */
  const marks = (rows, stopped) => {
    const spots = new Set();
    for (const row of rows) {
      const ofStopped = new Set(row.stopped);
      row.cells.forEach(([, ms], index) => {
        if (ms === null || ofStopped.has(index) !== stopped) return;
        spots.add(`M${x(index)} ${y(ms / row.limit)}${stopped ? "m-5 4l5 -8l5 8" : "h0"}`);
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
  const chosenStopped = shape("path", { class: "chosen", "stroke-width": 3 });
  const stopped = marks(grid.rows, true);
  svg.append(shape("path", { class: "dots", "stroke-width": size, d: marks(grid.rows, false) }), chosen);
  svg.append(shape("path", { class: "dots", "stroke-width": 2, d: stopped }), chosenStopped);
  const caption = make("figcaption", "");
  /** @param {Row} row */
  const choose = (row) => {
    chosen.setAttribute("d", marks([row], false));
    chosenStopped.setAttribute("d", marks([row], true));
    caption.replaceChildren("Each test's time against the limit, in test order; ", make("b", "", row.name), " is in blue.");
    if (stopped) caption.append(" An arrowhead is a run that was stopped, and would have taken longer.");
  };
  return { figure: make("figure", "", svg, caption), choose };
}

/**
 * Returns a function that drops the folders which all the names share. Nothing else is cut, so names stay apart.
 * @param {string[]} names
 */
function shortener(names) {
  let shared = names[0]?.replace(/[^/]*$/, "") ?? "";
  for (const name of names) {
    while (!name.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, "");
  }
  return (/** @type {string} */ name) => name.slice(shared.length);
}

/**
 * A cell for each test, or where there are many, one for each group.
 * @param {Grid} grid
 * @param {Row} row
 */
function testCells(grid, row) {
  const labelled = grid.tests.length <= LABELLED_CELLS;
  const cells = [];
  let start = 0;
  for (const [, count] of grid.groups) {
    const strip = make("div", "dense");
    for (const [offset, cell] of row.cells.slice(start, start + count).entries()) {
      const [verdict, value] = [cell[0], cell[0] === "AC" ? cell[5] : null];
      const label = value ? [value.text, make("small", "", value.share?.[1] ?? "")] : [verdict.replace("SKIP", "–")];
      const mark = make("button", verdict, ...(labelled ? label : []));
      mark.title = `${grid.tests[start + offset]}: ${value ? `${valueText(value)},` : verdict} ${timeOf(row, start + offset)}`;
      if (value) shade(mark, value);
      if (row.too_close.includes(start + offset)) mark.classList.add("too-close");
      mark.dataset.test = String(start + offset);
      // The Tab key stops once in a strip, and the arrow keys reach the rest.
      if (!labelled && offset) mark.tabIndex = -1;
      if (labelled) cells.push(make("td", offset ? "test" : "test first", mark));
      else strip.append(mark);
    }
    strip.style.setProperty("--share", String(Math.sqrt(count / grid.tests.length)));
    if (!labelled) cells.push(make("td", "tests first", strip));
    start += count;
  }
  return cells;
}

/**
 * @param {Grid} grid
 * @returns {Column<Row>[]}
 */
function testColumns(grid) {
  if (grid.tests.length > LABELLED_CELLS) {
    return grid.groups.map(([name, count]) => ({ title: `${name || "tests"} (${count})`, className: "tests first" }));
  }
  /** @type {Column<Row>[]} */
  const columns = [];
  for (const [group, count] of grid.groups) {
    for (let offset = 0; offset < count; offset++) {
      const index = columns.length;
      const name = grid.tests[index] ?? "";
      const title = name.startsWith(`${group}/`) ? name.slice(group.length + 1) : name;
      const values = grid.rows.flatMap((row) => row.cells[index]?.[5] ?? []);
      const room = values.reduce((most, { text }) => Math.max(most, text.length, 7), 3);
      const className = `test${offset ? "" : " first"}${title.length > room ? " upright" : ""}`;
      const key = (/** @type {Row} */ { cells }) => (values.length ? cells[index]?.[5]?.number : cells[index]?.[0]) ?? null;
      columns.push({ title, label: name, className, key });
    }
  }
  return columns;
}

/** @param {Row} row */
function expectation(row) {
  return row.scope ?? (row.expected === "AC" ? "" : row.ok ? "as expected" : `expected ${row.expected}`);
}

/** @param {Row} row */
function verdictNotes(row) {
  const doubt = row.too_close.length ? [make("span", "facts doubt", " too close to call")] : [];
  return [make("span", "facts wide", ` ${expectation(row)}`), ...doubt];
}

/**
 * Returns a function that opens the row of a solution.
 * @param {Grid} grid
 * @param {Element} place
 * @param {boolean} opensFirst
 * @returns {Opener}
 */
function draw(grid, place, opensFirst) {
  const { figure, choose } = plot(grid);
  const shorten = shortener(grid.rows.map((row) => row.name));
  const hasScores = grid.rows.some((row) => row.score !== null);
  const hasTotals = grid.rows.some((row) => row.total);
  const hasShares = grid.rows.some((row) => row.cells.some((cell) => cell[5]?.share));
  const hasTimes = !data.has_time_bars;
  // A narrow screen has room for one figure before the tests.
  const totalClass = hasScores ? "figure wide" : "figure";
  const timeClass = hasScores || hasTotals ? "figure wide" : "figure";
  /** @type {Column<Row>[]} */
  const figures = [
    { title: "solution", label: "", className: "name", key: (row) => row.name },
    { title: "verdict", className: "", key: (row) => row.verdict },
    ...(hasTotals ? [{ title: "total", className: totalClass, key: (/** @type {Row} */ row) => row.total?.number ?? null }] : []),
    ...(hasScores ? [{ title: hasShares ? "of the best" : "score", className: "figure", key: (/** @type {Row} */ row) => row.merit }] : []),
    ...(hasTimes ? [{ title: "time", className: timeClass, key: (/** @type {Row} */ row) => largest(row, 1) }] : []),
    { title: "memory", className: "figure wide", key: (row) => largest(row, 2) },
  ];
  const columns = [...figures, ...testColumns(grid), { title: "", className: "rest" }];
  const panel = make("div", "detail");
  const panelLine = make("tr", "panel", Object.assign(make("td", "opened", panel), { colSpan: columns.length }));
  const back = make("button", "back", "← Back to the marks");
  /** @type {(() => void) | null} */
  let goBack = null;
  const close = () => {
    if (panel.contains(document.activeElement)) panelLine.previousElementSibling?.querySelector("button")?.focus();
    panelLine.remove();
    goBack?.();
    goBack = null;
  };
  back.addEventListener("click", close);
  place.addEventListener("keydown", (event) => {
    if (event instanceof KeyboardEvent && event.key === "Escape" && panelLine.isConnected) close();
  });

  /**
   * @param {Row} row
   * @param {Element} line
   * @param {number | null} [index] Null is the first failure. With none given, the values are listed below that.
   */
  const open = (row, line, index) => {
    const firstFailure = row.cells.findIndex(([verdict]) => verdict !== "AC" && verdict !== "SKIP");
    panel.replaceChildren(...detail(grid, row, index ?? row.surprise ?? (firstFailure >= 0 ? firstFailure : (row.too_close[0] ?? null))));
    if (index === undefined) panel.append(...blocks([["Values", valueList(grid, row)]]));
    if (goBack) panel.prepend(back);
    line.after(panelLine);
    choose(row);
  };
  /** @param {Row} row */
  const line = (row) => {
    const made = make(
      "tr",
      row.verdict === "SKIP" ? "skipped" : row.ok ? "fine" : "surprise",
      make("th", "name", titled(make("button", "", shorten(row.name)), row.name)),
      make("td", "", make("span", `verdict ${row.verdict}`, row.verdict), ...verdictNotes(row)),
      ...(hasTotals ? [make("td", totalClass, row.total?.text ?? "")] : []),
      ...(hasScores ? [make("td", "figure", row.score ?? "")] : []),
      ...(hasTimes ? [make("td", timeClass, slowestTime(row))] : []),
      make("td", "figure wide", showMemory(largest(row, 2))),
      ...testCells(grid, row),
      make("td", "rest"),
    );
    made.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.test) open(row, made, Number(target.dataset.test));
      else if (made.nextSibling === panelLine) panelLine.remove();
      else open(row, made);
    });
    return made;
  };

  const { parts, head, reveal } = sortableTable({
    items: grid.rows,
    columns,
    width: grid.tests.length + figures.length,
    line,
    text: (row) => `${row.name} ${row.verdict}`,
    only: ["only those marked ✗", (row) => !row.ok],
  });
  if (grid.tests.length <= LABELLED_CELLS && grid.groups.some(([name]) => name)) {
    const groups = grid.groups.map(([name, colSpan]) => Object.assign(titled(make("th", "group first", name), name), { colSpan }));
    const blanks = figures.map(({ className }) => make("th", className));
    head.prepend(make("tr", "", ...blanks, ...groups, make("th", "rest")));
  }
  place.append(...parts, ...(hasShares ? [make("p", "facts", SHADES)] : []), make("p", "facts keys", hasTotals ? `${VALUE_KEYS} ${KEYS}` : KEYS), figure);

  const surprise = grid.rows.find((row) => !row.ok);
  if (surprise && opensFirst) open(surprise, reveal(surprise), null);
  else if (grid.rows[0]) choose(grid.rows[0]);
  return (name, toMarks) => {
    const row = grid.rows.find((row) => row.name === name);
    if (!row) return;
    goBack = toMarks;
    open(row, reveal(row));
    panelLine.previousElementSibling?.scrollIntoView({ block: "center" });
    back.focus();
  };
}

/** @type {{grids: Grid[], class?: Class | null, has_time_bars?: boolean}} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
/** @type {Map<string, Opener>} */
const openers = new Map();
document.querySelectorAll(".results").forEach((place, index) => {
  const grid = data.grids[index];
  if (grid?.rows.length) openers.set(grid.problem, draw(grid, place, !data.class));
});
if (data.class) document.getElementById("class")?.append(classSection(data.class, openers));
