// A test run that begins a moment late. Redrawing the Test Explorer would hold up a verdict that comes at once.

import type * as vscode from "vscode";

const DELAY_MS = 100;

export type Update = (run: vscode.TestRun) => void;

export class LateRun {
  private readonly begun: Promise<vscode.TestRun>;

  constructor(begin: () => vscode.TestRun) {
    this.begun = new Promise((resolve) => setTimeout(resolve, DELAY_MS)).then(begin);
  }

  /** Updates are made in their order, once the run has begun. */
  update(update: Update): Promise<void> {
    return this.begun.then(update);
  }
}
