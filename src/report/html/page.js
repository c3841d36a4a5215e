// Draws the results. Text from programs only ever becomes text nodes.

/**
 * @typedef {{number: number, spans: [string, boolean][]}} Line
 * @typedef {{expected: Line | null, actual: Line | null, same: boolean}} DiffRow
 * @typedef {{input: string, input_is_whole: boolean, output: string, diff: DiffRow[],
 *   dialogue: {from: string, text: string}[], stderr: string, files: [string, string][]}} Evidence
 * @typedef {[string, number | null, number | null, string, Evidence | null, string | null]} Cell
 * @typedef {{sentence: string, input: string, expected: string, output: string}} Case
 * @typedef {{name: string, verdict: string, ok: boolean, expected: string, score: string | null, merit: number | null,
 *   limit: number, message: string, surprise: number | null, scope: string | null, case: Case | null, cells: Cell[]}} Row
 * @typedef {{problem: string, tests: string[], groups: [string, number][], rows: Row[]}} Grid
 * @typedef {{candidates: string[], solution: string | null, verdict: string | null, mark: number | null}} Work
 * @typedef {{name: string, work: Work[], total: number, notes: {text: string, needs_look: boolean}[]}} Student
 * @typedef {{problems: {id: string, worth: number | null}[], students: Student[]}} Class
 */

/** With more tests than this, a cell is too narrow for its verdict's name. */
const LABELLED_CELLS = 40;
/** Rows are added this many cells at a time. */
const CELLS_AT_ONCE = 20000;
/** A table with fewer rows needs no filter. */
const FILTERED_ROWS = 6;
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
  const facts = make("span", "facts", ` ${[value, showTime(ms), showMemory(kib)].filter(Boolean).join(" · ")}`);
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
 * @template T
 * @typedef {{title: string, className: string, key?: (item: T) => string | number | null}} Column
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
 * A table that sorts by its titles, and is filtered by what is typed.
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
  /** @type {Map<T, HTMLElement>} */
  const lines = new Map();
  let [order, limit] = [items, step];

  /** @param {T} item */
  const lineOf = (item) => {
    const made = lines.get(item) ?? line(item);
    lines.set(item, made);
    return made;
  };
  const fill = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    const fits = (/** @type {T} */ item) => words.every((word) => text(item).toLowerCase().includes(word));
    const shown = order.filter((item) => fits(item) && (!tick.checked || only[1](item)));
    body.replaceChildren(...shown.slice(0, limit).map(lineOf));
    count.textContent = shown.length < items.length ? `${shown.length} of ${items.length}` : "";
    more.hidden = shown.length <= limit;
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
  more.addEventListener("click", () => {
    limit += step;
    fill();
  });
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
  return { parts: [tools, make("div", "scroll", make("table", "grid", head, body)), more], head, reveal };
}

/**
 * Without the folders that all of them share. A long one is cut in its middle, since both ends tell.
 * @param {string[]} names
 */
function shortener(names) {
  let shared = names[0]?.replace(/[^/]*$/, "") ?? "";
  for (const name of names) {
    while (!name.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, "");
  }
  return (/** @type {string} */ name) => {
    const parts = name.slice(shared.length).split("/");
    const short = parts.length > 2 ? `${parts[0]}/…/${parts.at(-1)}` : parts.join("/");
    const letters = [...short];
    return letters.length > 34 ? `${letters.slice(0, 18).join("")}…${letters.slice(-15).join("")}` : short;
  };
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
    for (const [offset, [verdict, ms]] of row.cells.slice(start, start + count).entries()) {
      const mark = make(labelled ? "button" : "i", verdict, labelled ? verdict.replace("SKIP", "–") : "");
      mark.title = `${grid.tests[start + offset]}: ${verdict} ${showTime(ms)}`;
      mark.dataset.test = String(start + offset);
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
      const className = `test${offset ? "" : " first"}${title.length > 3 ? " upright" : ""}`;
      columns.push({ title, className, key: (/** @type {Row} */ row) => row.cells[index]?.[0] ?? null });
    }
  }
  return columns;
}

/** @param {Row} row */
function expectation(row) {
  return row.scope ?? (row.expected === "AC" ? "" : row.ok ? "as expected" : `expected ${row.expected}`);
}

/**
 * Returns a function that opens the row of a solution.
 * @param {Grid} grid
 * @param {Element} place
 * @param {boolean} opensFirst
 */
function draw(grid, place, opensFirst) {
  const { figure, choose } = plot(grid);
  const shorten = shortener(grid.rows.map((row) => row.name));
  const hasScores = grid.rows.some((row) => row.score !== null);
  /** @type {Column<Row>[]} */
  const figures = [
    { title: "solution", className: "name", key: (row) => row.name },
    { title: "verdict", className: "", key: (row) => row.verdict },
    ...(hasScores ? [{ title: "score", className: "figure", key: (/** @type {Row} */ row) => row.merit }] : []),
    { title: "time", className: "figure", key: (row) => largest(row, 1) },
    { title: "memory", className: "figure wide", key: (row) => largest(row, 2) },
  ];
  const columns = [...figures, ...testColumns(grid), { title: "", className: "rest" }];
  const panel = make("div", "detail");
  const panelLine = make("tr", "panel", Object.assign(make("td", "opened", panel), { colSpan: columns.length }));

  /**
   * @param {Row} row
   * @param {Element} line
   * @param {number | null} [index]
   */
  const open = (row, line, index) => {
    const firstFailure = row.cells.findIndex(([verdict]) => verdict !== "AC" && verdict !== "SKIP");
    panel.replaceChildren(...detail(grid, row, index ?? row.surprise ?? (firstFailure >= 0 ? firstFailure : null)));
    line.after(panelLine);
    choose(row);
  };
  /** @param {Row} row */
  const line = (row) => {
    const made = make(
      "tr",
      row.verdict === "SKIP" ? "skipped" : row.ok ? "fine" : "surprise",
      make("th", "name", titled(make("button", "", shorten(row.name)), row.name)),
      make("td", "", make("span", `verdict ${row.verdict}`, row.verdict), make("span", "facts wide", ` ${expectation(row)}`)),
      ...(hasScores ? [make("td", "figure", row.score ?? "")] : []),
      make("td", "figure", showTime(largest(row, 1))),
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
    only: ["only those not as expected", (row) => !row.ok],
  });
  if (grid.tests.length <= LABELLED_CELLS && grid.groups.some(([name]) => name)) {
    const groups = grid.groups.map(([name, colSpan]) => Object.assign(titled(make("th", "group first", name), name), { colSpan }));
    const blanks = figures.map(({ className }) => make("th", className));
    head.prepend(make("tr", "", ...blanks, ...groups, make("th", "rest")));
  }
  place.append(...parts, figure);

  const surprise = grid.rows.find((row) => !row.ok);
  if (surprise && opensFirst) open(surprise, reveal(surprise));
  else if (grid.rows[0]) choose(grid.rows[0]);
  return (/** @type {string} */ name) => {
    const row = grid.rows.find((row) => row.name === name);
    if (!row) return;
    open(row, reveal(row));
    panelLine.previousElementSibling?.scrollIntoView({ block: "center" });
  };
}

/**
 * @param {Class} course
 * @param {Map<string, (name: string) => void>} openers by problem
 */
function classSection({ problems, students }, openers) {
  // Many problems push the notes out of sight, where they must not make the rows tall.
  const isCrowded = problems.length > 8;
  const [markClass, notesClass] = isCrowded ? ["figure tight", "rest remarks one-line"] : ["figure", "rest remarks"];
  /**
   * @param {Work} work
   * @param {number} index
   */
  const markCell = (work, index) => {
    const label = work.solution ?? work.candidates[0];
    if (!label) return titled(make("td", `${markClass} facts`, "–"), "no program");
    const tone = work.mark === null ? "JE" : work.mark === problems[index]?.worth ? "AC" : work.mark > 0 ? "PC" : "WA";
    const button = titled(make("button", `marked ${tone}`, String(work.mark ?? "?")), `${label}: ${work.verdict ?? "undecided"}`);
    button.addEventListener("click", () => openers.get(problems[index]?.id ?? "")?.(label));
    return make("td", markClass, button);
  };
  const notesOf = (/** @type {Student} */ student) => student.notes.map((note) => note.text).join("; ");
  const needsLook = (/** @type {Student} */ student) => student.notes.some((note) => note.needs_look);
  const shorten = shortener([]);
  const { parts } = sortableTable({
    items: students,
    columns: [
      { title: "student", className: "name", key: (student) => student.name },
      { title: "total", className: "figure", key: (student) => student.total },
      ...problems.map(({ id, worth }, index) => ({
        title: worth === null ? id : `${id} (${worth})`,
        className: isCrowded ? "figure upright" : "figure",
        key: (/** @type {Student} */ student) => student.work[index]?.mark ?? null,
      })),
      { title: "notes", className: "rest", key: (student) => notesOf(student) || null },
    ],
    width: problems.length + 3,
    line: (student) =>
      make(
        "tr",
        "",
        titled(make("th", "name", shorten(student.name)), student.name),
        make("td", "figure total", String(student.total)),
        ...student.work.map(markCell),
        titled(make("td", needsLook(student) ? `${notesClass} urgent` : notesClass, notesOf(student)), notesOf(student)),
      ),
    text: (student) => `${student.name} ${notesOf(student)}`,
    only: ["only those to look at", needsLook],
  });
  return make("section", "", make("h2", "", "Marks"), ...parts);
}

/** @type {{grids: Grid[], class?: Class | null}} */
const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
/** @type {Map<string, (name: string) => void>} */
const openers = new Map();
document.querySelectorAll(".results").forEach((place, index) => {
  const grid = data.grids[index];
  if (grid?.rows.length) openers.set(grid.problem, draw(grid, place, !data.class));
});
if (data.class) document.getElementById("class")?.append(classSection(data.class, openers));
