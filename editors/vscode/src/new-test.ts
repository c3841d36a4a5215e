// A new test: its input and its expected output are typed in two editors, and `judge add` stores them.

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { call, complaint } from "./binary";
import { inform } from "./notices";
import type { Solution } from "./solutions";

interface Draft {
  solution: Solution;
  folder: string;
  input: vscode.Uri;
  answer: vscode.Uri;
}

export class NewTests {
  private readonly drafts = new Set<Draft>();

  async start(solution: Solution): Promise<void> {
    const draft = [...this.drafts].find((it) => it.solution === solution) ?? (await this.newDraft(solution));
    const beside = { viewColumn: vscode.ViewColumn.Beside, preview: false };
    const { viewColumn } = await vscode.window.showTextDocument(draft.input, beside);
    await vscode.commands.executeCommand("vscode.open", draft.answer, {
      viewColumn,
      preview: false,
      background: true,
    });
    const key = process.platform === "darwin" ? "Cmd+Enter" : "Ctrl+Enter";
    void inform(`Type the input and the expected output, and then press ${key}.`);
  }

  private async newDraft(solution: Solution): Promise<Draft> {
    const folder = await mkdtemp(path.join(tmpdir(), "judge-test-"));
    const file = (name: string) => vscode.Uri.file(path.join(folder, name));
    const draft = { solution, folder, input: file("input"), answer: file("expected output") };
    await Promise.all([draft.input, draft.answer].map((uri) => writeFile(uri.fsPath, "")));
    this.drafts.add(draft);
    this.announce();
    return draft;
  }

  /** Stores the draft that has this file, and returns its solution. If judge refuses it, its editors stay open. */
  async save(file: vscode.Uri | undefined): Promise<Solution> {
    const draft = [...this.drafts].find((it) => holds(it, file));
    if (!draft) throw new Error('This is no new test; start one with "judge: Add a Test".');

    const input = await vscode.workspace.openTextDocument(draft.input);
    const answer = await vscode.workspace.openTextDocument(draft.answer);
    await Promise.all([input.save(), answer.save()]);
    const args = ["add", draft.solution.uri.fsPath];
    if (answer.getText().trim()) args.push(`--answer=${draft.answer.fsPath}`);
    // An editor leaves the last line open, where a terminal would have ended it.
    const stdin = input.getText().replace(/(?<=[^\n])$/, "\n");
    const ending = await call({ args, folder: draft.solution.folder, stdin });
    if (ending.status !== 0) throw complaint(ending);
    void inform(`${ending.stdout}\n${ending.stderr}`.trim().replace(/\n+/g, "; "));

    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter((tab) => tab.input instanceof vscode.TabInputText && holds(draft, tab.input.uri)),
    );
    this.drafts.delete(draft);
    this.announce();
    await rm(draft.folder, { recursive: true });
    return draft.solution;
  }

  private announce(): void {
    const files = [...this.drafts].flatMap((draft) => [draft.input, draft.answer]);
    const paths = files.flatMap((uri) => [uri.path, uri.fsPath]);
    void vscode.commands.executeCommand("setContext", "judge.draftFiles", paths);
  }
}

function holds({ input, answer }: Draft, file: vscode.Uri | undefined): boolean {
  return [input.fsPath, answer.fsPath].includes(file?.fsPath ?? "");
}
