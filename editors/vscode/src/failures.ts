// Turns what judge says of a failure into the messages that the editor shows.

import { readFileSync, statSync } from "node:fs";
import * as vscode from "vscode";
import type { Cause, DiffRow, FailingCase, FullSizeRun, TestResult } from "./protocol";
import type { Solution } from "./solutions";

/** The diff of larger files shows only the lines around the first difference. */
const WHOLE_DIFF_BYTES = 256 * 1024;

/** Names a test in a sentence, as judge does. */
export function testName(name: string): string {
  return name.includes("/") || name.startsWith("test") ? name : `test ${name}`;
}

/** Makes a message that stands at its line, if it has one. Only its first line is shown there. */
export function located(
  solution: Solution,
  heading: string,
  { message, location }: Cause,
): vscode.TestMessage {
  if (!location) return new vscode.TestMessage(`${heading}: ${message}`);

  const place = `${location.file}:${location.line}`;
  // A sentence that ends in a colon needs the indented line that follows it.
  const lines = message.replace(/:\n +/g, ": ").split("\n");
  const sentences = lines.filter((line) => /^\S/.test(line) && !/^exit code \d+$/.test(line));
  // A compiler says much beside its first error.
  const error = heading === "CE" && message.split("\n").find((line) => /^\S.*rror[:[]|^error/.test(line));
  const gist = error ? error.replace(/^.*?:\d+: (?!\d)/, "") : sentences.join("; ").replace(`${place}: `, "");
  const details = error ? [message] : lines.filter((line) => /^\s/.test(line));
  const result = new vscode.TestMessage([`${heading}: ${gist}`, ...details].join("\n"));
  const position = new vscode.Position(Math.max(location.line - 1, 0), (location.column ?? 1) - 1);
  result.location = new vscode.Location(solution.file(location.file), position);
  return result;
}

/** Quotes a test's input and what the solution printed. The diff view has no room for those. */
export function excerpts({ evidence }: TestResult): string {
  if (!evidence) return "";
  const parts = [
    [evidence.input_is_whole ? "input" : "the start of the input", evidence.input],
    ["output", evidence.output],
    ["stderr", evidence.stderr],
  ];
  return parts.map(([title, text]) => (text ? `\n\n${title}:\n${text.trimEnd()}` : "")).join("");
}

export function ofTest(solution: Solution, test: TestResult): vscode.TestMessage[] {
  const cause = located(solution, `${test.verdict} on ${testName(test.name)}`, test);
  cause.message = `${cause.message}${excerpts(test)}`;
  if (!test.evidence?.diff.length) return [cause];

  const files = new Map(test.evidence.files);
  const [expected, actual] = ["expected", "output"].map((kind) => smallFile(solution, files.get(kind)));
  const title = "the expected and the actual output";
  const isWhole = expected !== undefined && actual !== undefined;
  return [isWhole ? vscode.TestMessage.diff(title, expected, actual) : diffOfRows(test.evidence.diff), cause];
}

export function ofCase(test: string, failing: FailingCase): vscode.TestMessage {
  const { number, of, input, expected, output } = failing;
  const sentence = failing.fails_alone
    ? `Case ${number} of ${of} in ${testName(test)} fails. Here it is by itself:`
    : `Case ${number} of ${of} in ${testName(test)} fails only after others, so look for state that is not reset.`;
  const answer = expected === null ? "" : `\n\nexpected:\n${expected.trimEnd()}`;
  return new vscode.TestMessage(`${sentence}\n\ninput:\n${input.trimEnd()}${answer}\n\noutput:\n${output}`);
}

export function findingAtFullSize(run: FullSizeRun): string {
  if (run.advice) return "a warning";
  return run.disputed ? "a disagreement with the reference" : run.verdict;
}

export function atFullSize(solution: Solution, run: FullSizeRun): vscode.TestMessage[] {
  const cause = located(solution, `${findingAtFullSize(run)} on ${run.sizes || run.name}`, run);
  cause.message = `${cause.message}\n\nThe input is ${solution.file(run.input).fsPath}`;
  return run.diff?.length ? [cause, diffOfRows(run.diff)] : [cause];
}

function diffOfRows(rows: DiffRow[]): vscode.TestMessage {
  const side = (name: keyof DiffRow) =>
    rows.flatMap((row) => row[name]?.spans.map(([text]) => text).join("") ?? []).join("\n");
  return vscode.TestMessage.diff("the lines around the first difference", side("expected"), side("actual"));
}

function smallFile(solution: Solution, shownPath: string | undefined): string | undefined {
  const file = shownPath && solution.file(shownPath).fsPath;
  const size = file ? statSync(file, { throwIfNoEntry: false })?.size : undefined;
  return file && size !== undefined && size <= WHOLE_DIFF_BYTES ? readFileSync(file, "utf8") : undefined;
}
