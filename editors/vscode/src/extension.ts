// Connects the editor's commands, saves and Test Explorer to the judge program, which does all the judging.
// The manifest keeps the extension from being loaded in a workspace that is not trusted.

import * as vscode from "vscode";
import { MissingBinary } from "./binary";
import { bundle } from "./bundle";
import { Judging } from "./judging";
import { NewProblems } from "./new-problems";
import { NewTests } from "./new-test";
import { report } from "./notices";
import { isWithin, type Solution, Solutions } from "./solutions";
import { Status } from "./status";

const PART_OF_PROBLEM = /\.(in|out|ans|txt|md|html|toml|spec)$/;
const HEADER = /\.(h|hh|hpp)$/;

export function activate(context: vscode.ExtensionContext): void {
  const controller = vscode.tests.createTestController("judge", "judge");
  const solutions = new Solutions(controller);
  const status = new Status(solutions);
  const judging = new Judging(controller, status);
  const newTests = new NewTests();
  const newProblems = new NewProblems(context.globalState);

  // What the user has not asked for says only once that the program is missing.
  let hasSaidMissing = false;
  const reportOnce = (error: unknown) => {
    if (!(error instanceof MissingBinary && hasSaidMissing)) void report(error);
    hasSaidMissing ||= error instanceof MissingBinary;
  };

  async function discover(uri: vscode.Uri | undefined): Promise<Solution | undefined> {
    status.redraw();
    const solution = uri && (await solutions.discover(uri).catch(reportOnce));
    status.redraw();
    return solution || undefined;
  }

  /** Returns the solution that a command is about, with all that it may need saved. */
  async function chosen(clicked: unknown): Promise<Solution> {
    const uri = clicked instanceof vscode.Uri ? clicked : vscode.window.activeTextEditor?.document.uri;
    // From a test, a statement or a header, a command is about the solution in the status bar.
    const isOfProblem = uri?.scheme === "file" && PART_OF_PROBLEM.test(uri.path);
    const isSource = uri?.scheme === "file" && !isOfProblem && !HEADER.test(uri.path);
    if (isOfProblem && solutions.dependingOn(uri).length === 0) throw new Error("Open a solution first.");
    if (isSource && !Solutions.mayJudge(uri)) {
      throw new Error("This file lies outside the open folders. Open its folder, with File > Open Folder.");
    }
    const solution = solutions.find(uri) ?? (isSource ? solutions.add(uri) : status.current);
    if (!solution) throw new Error("Open a solution first.");
    await vscode.workspace.saveAll(false);
    return solution;
  }

  async function onSave({ uri }: vscode.TextDocument): Promise<void> {
    if (!Solutions.mayJudge(uri)) return;
    // Any other file may be a test, a setting or a module of the solution that is being worked on.
    const known = solutions.find(uri);
    const solution = known ?? (await discover(uri)) ?? status.current;
    if (!solution || !vscode.workspace.getConfiguration("judge", uri).get("runOnSave")) return;
    // A command has saved every file before it began, and a verdict on the file would not be one on unsaved text.
    const isUnsaved = vscode.workspace.textDocuments.some(
      (it) => it.isDirty && solutions.find(it.uri) === solution,
    );
    if (judging.hasCommandFor(solution) || isUnsaved) return;
    await judging.run(solution, { isOnSave: true });
    if (!known) await discover(solution.uri);
  }

  /** A file that the editor reloads is no edit: a judging that has just begun has read the new text. */
  function onEdit({ document }: vscode.TextDocumentChangeEvent): void {
    if (!document.isDirty || !Solutions.mayJudge(document.uri)) return;
    const solution = solutions.find(document.uri) ?? status.current;
    if (solution) judging.outdate(solution);
  }

  async function runRequest(
    { include, exclude, profile }: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ) {
    for (const solution of solutions.all) {
      const tests = [...solution.item.children].map(([, item]) => item);
      const isIncluded = (item: vscode.TestItem) =>
        !include || include.includes(solution.item) || include.includes(item);
      const wanted = tests.filter((item) => isIncluded(item) && !exclude?.includes(item));
      if (token.isCancellationRequested || exclude?.includes(solution.item)) continue;
      const isWhole = isIncluded(solution.item) && wanted.length === tests.length;
      if (!isWhole && wanted.length === 0) continue;
      const request = { tests: isWhole ? undefined : wanted, fullSize: profile === fullSize, profile };
      await judging.run(solution, request).catch((error) => void report(error));
    }
  }
  controller.createRunProfile("Run the Tests", vscode.TestRunProfileKind.Run, runRequest, true);
  const fullSize = controller.createRunProfile(
    "Check at Full Size",
    vscode.TestRunProfileKind.Run,
    runRequest,
    false,
  );
  controller.refreshHandler = async () => {
    for (const solution of solutions.all) await discover(solution.uri);
  };

  const commands: Record<string, (clicked?: vscode.Uri) => Promise<unknown>> = {
    run: async (clicked) => judging.run(await chosen(clicked)),
    fullSize: async (clicked) => judging.run(await chosen(clicked), { fullSize: true }),
    bundle: async (clicked) => bundle(await chosen(clicked), judging),
    addTest: async (clicked) => newTests.start(await chosen(clicked)),
    saveTest: async (clicked) => {
      const solution = await newTests.save(clicked ?? vscode.window.activeTextEditor?.document.uri);
      await discover(solution.uri);
      await judging.run(solution);
    },
    paste: (clicked) => newProblems.paste(clicked),
    listen: (clicked) => newProblems.listen(clicked),
    stopListening: () => newProblems.stopListening(),
  };

  const files = vscode.workspace.createFileSystemWatcher("**", true, true);
  context.subscriptions.push(
    controller,
    status,
    judging,
    newProblems,
    files,
    files.onDidDelete((deleted) => {
      for (const solution of solutions.all.filter(({ uri }) => isWithin(uri, deleted))) {
        judging.outdate(solution);
        solutions.remove(solution);
      }
      status.redraw();
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => discover(editor?.document.uri)),
    vscode.workspace.onDidChangeTextDocument(onEdit),
    vscode.workspace.onDidSaveTextDocument((document) => onSave(document).catch(reportOnce)),
    ...Object.entries(commands).map(([name, command]) =>
      vscode.commands.registerCommand(`judge.${name}`, (clicked) =>
        command(clicked).catch((error) => void report(error)),
      ),
    ),
  );
  void discover(vscode.window.activeTextEditor?.document.uri);
}
