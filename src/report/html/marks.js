// Draws a class's marks.

/**
 * @typedef {{mark: number | null, is_teachers: boolean, run: string | null, origin: string}} Mark
 * @typedef {{name: string, total: Mark, work: Mark[], notes: string, needs_look: boolean}} Student
 * @typedef {{problems: {id: string, worth: number | null}[], students: Student[]}} Class
 * @typedef {(name: string, goBack: () => void) => void} Opener It shows a run, and offers the way back.
 */

/** With more problems than this, the columns are narrow and the notes take one line. */
const ROOMY_PROBLEMS = 8;
const LEGEND =
  "⚑ is a student to look at, ? an empty mark, ✎ a mark that you set, and – no program. " +
  "A mark opens its tests. The arrow keys move between marks.";

/** Returns a function that follows a mark to its run, so that the browser's Back button returns to the mark. */
function visitor() {
  /** @type {HTMLElement | null} */
  let origin = null;
  history.replaceState(null, "");
  addEventListener("popstate", () => {
    if (!history.state) origin?.focus();
  });
  return (/** @type {HTMLElement} */ mark, /** @type {string} */ run, /** @type {Opener | undefined} */ open) => {
    origin = mark;
    if (!history.state) history.pushState("at a run", "");
    open?.(run, () => {
      mark.focus();
      if (history.state) history.back();
    });
  };
}

/** @param {Mark} cell */
function markText({ mark, is_teachers }) {
  return `${mark ?? "?"}${is_teachers ? " ✎" : ""}`;
}

/**
 * @param {Class} course
 * @param {Map<string, Opener>} openers by problem
 */
function classSection({ problems, students }, openers) {
  const isCrowded = problems.length > ROOMY_PROBLEMS;
  const markClass = isCrowded ? "figure tight" : "figure";
  const visit = visitor();
  /**
   * @param {Mark} cell
   * @param {number} index
   */
  const markCell = (cell, index) => {
    const { mark, run, origin } = cell;
    const { id, worth } = problems[index] ?? { id: "", worth: null };
    if (!run && mark === 0 && !cell.is_teachers) return titled(make("td", `${markClass} facts`, "–"), origin);
    const tone = mark === null ? "JE" : mark >= (worth ?? Infinity) - 0.005 ? "AC" : mark > 0 ? "PC" : "WA";
    const shown = titled(make(run ? "button" : "span", `marked ${tone}`, markText(cell)), origin);
    if (run) shown.addEventListener("click", () => visit(shown, run, openers.get(id)));
    return make("td", markClass, shown);
  };
  /** @param {Student} student */
  const line = ({ name, total, work, notes, needs_look }) => {
    const remarks = make("td", isCrowded ? "rest remarks one-line" : "rest remarks", notes);
    // A note that is cut to one line unfolds while it has the focus.
    if (isCrowded && notes) titled(remarks, notes).tabIndex = 0;
    return make(
      "tr",
      needs_look ? "urgent" : "",
      make("th", "name", make("span", "", name)),
      titled(make("td", "figure total", markText(total)), total.origin),
      ...work.map(markCell),
      remarks,
    );
  };

  const urgent = students.filter((student) => student.needs_look).length;
  const { parts } = sortableTable({
    items: students,
    columns: [
      { title: "student", label: "", className: "name", key: (student) => student.name },
      { title: "total", className: "figure", key: (student) => student.total.mark },
      ...problems.map(({ id, worth }, index) => ({
        title: worth === null ? id : `${id} (${worth})`,
        className: isCrowded ? "figure upright" : "figure",
        key: (/** @type {Student} */ student) => student.work[index]?.mark ?? null,
      })),
      { title: "notes", label: "", className: "rest", key: (student) => student.notes || null },
    ],
    width: problems.length + 3,
    line,
    text: (student) => `${student.name} ${student.notes}`,
    only: [`only the ${urgent} to look at`, (student) => student.needs_look],
  });
  const heading = make("h2", "", "Marks ", make("span", urgent ? "urgent" : "", urgent ? `⚑ ${urgent} to look at` : ""));
  return make("section", "", heading, make("p", "facts", LEGEND), ...parts);
}

