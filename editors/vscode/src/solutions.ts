// The Test Explorer's tree: an item for each solution that has been opened or judged, with its tests below it.

import * as path from "node:path";
import * as vscode from "vscode";
import { list } from "./binary";
import type { ListedTest } from "./protocol";

/** This names the item that holds the result of a check at full size. */
export const FULL_SIZE = "at full size";

export function isWithin(uri: vscode.Uri, folder: vscode.Uri): boolean {
  return `${uri.path}/`.startsWith(`${folder.path}/`);
}

export class Solution {
  /** The folder that holds its problem's tests, statement and settings. */
  problemFolder: vscode.Uri | undefined;
  /** The files and folders that its last judging rested on. */
  dependencies: string[] = [];

  constructor(
    readonly uri: vscode.Uri,
    readonly item: vscode.TestItem,
    private readonly controller: vscode.TestController,
  ) {}

  get name(): string {
    return path.basename(this.uri.fsPath);
  }

  /** judge runs here, and the paths that it gives start here. */
  get folder(): string {
    return path.dirname(this.uri.fsPath);
  }

  get tests(): vscode.TestItem[] {
    return [...this.item.children].flatMap(([name, item]) => (name === FULL_SIZE ? [] : item));
  }

  file(shownPath: string): vscode.Uri {
    return vscode.Uri.file(path.resolve(this.folder, shownPath));
  }

  /** Returns the item of a test, and adds one if the test is new. */
  test(name: string, input?: string | null): vscode.TestItem {
    const known = this.item.children.get(name);
    const uri = input ? this.file(input) : undefined;
    if (known && (!uri || known.uri?.fsPath === uri.fsPath)) return known;

    const item = this.controller.createTestItem(name, name, uri);
    item.sortText = known?.sortText ?? String(this.item.children.size).padStart(8, "0");
    item.description = known?.description;
    this.item.children.add(item);
    return item;
  }

  setTests(tests: ListedTest[]): void {
    const items = tests.map(({ name, input }, index) => {
      const item = this.test(name, input);
      item.sortText = String(index).padStart(8, "0");
      return item;
    });
    this.item.children.replace(items.concat(this.item.children.get(FULL_SIZE) ?? []));
  }
}

export class Solutions {
  private readonly byPath = new Map<string, Solution>();

  constructor(private readonly controller: vscode.TestController) {}

  get all(): Solution[] {
    return [...this.byPath.values()];
  }

  find(uri: vscode.Uri | undefined): Solution | undefined {
    return uri?.scheme === "file" ? this.byPath.get(uri.fsPath) : undefined;
  }

  /** Returns the solutions whose verdicts rest on this file: itself, or else those of the problem that it is part of. */
  dependingOn(uri: vscode.Uri | undefined): Solution[] {
    const own = this.find(uri);
    return own
      ? [own]
      : this.all.filter(({ problemFolder }) => uri && problemFolder && isWithin(uri, problemFolder));
  }

  /** The user's trust is in the workspace's folders, and judge obeys the judge.toml of the folder that it runs in. */
  static mayJudge(uri: vscode.Uri): boolean {
    return uri.scheme === "file" && vscode.workspace.getWorkspaceFolder(uri) !== undefined;
  }

  /** Adds a file that the user has asked to judge. */
  add(uri: vscode.Uri): Solution {
    const known = this.find(uri);
    if (known) return known;

    const item = this.controller.createTestItem(uri.fsPath, vscode.workspace.asRelativePath(uri), uri);
    const solution = new Solution(uri, item, this.controller);
    this.controller.items.add(item);
    this.byPath.set(uri.fsPath, solution);
    this.announce();
    return solution;
  }

  remove(solution: Solution): void {
    this.controller.items.delete(solution.item.id);
    this.byPath.delete(solution.uri.fsPath);
    this.announce();
  }

  /** Reads a file's tests. A file that is not known yet is added only if judge takes it for a solution. */
  async discover(uri: vscode.Uri): Promise<Solution | undefined> {
    if (!Solutions.mayJudge(uri)) return undefined;
    const folder = path.dirname(uri.fsPath);
    const [problem] = await list(uri.fsPath, folder);
    if (!problem) return undefined;

    // judge takes any file that it is given, but its list of a folder leaves out generators and modules.
    if (!this.find(uri)) {
      const files = (await list(".", folder)).flatMap((other) => other.solution_files ?? []);
      if (!files.includes(path.basename(uri.fsPath))) return undefined;
    }
    const solution = this.add(uri);
    solution.problemFolder = problem.folder ? solution.file(problem.folder) : undefined;
    solution.setTests(problem.test_files ?? []);
    return solution;
  }

  private announce(): void {
    const paths = this.all.flatMap(({ uri }) => [uri.path, uri.fsPath]);
    void vscode.commands.executeCommand("setContext", "judge.solutions", paths);
  }
}
