// The open solution's verdict, in the status bar. It is there at once, while the Test Explorer redraws only now and then.

import * as vscode from "vscode";
import type { Outcome } from "./results";
import type { Solution, Solutions } from "./solutions";

export type State = Outcome | "judging" | "unjudged";

export class Status {
  private readonly item = vscode.window.createStatusBarItem("verdict", vscode.StatusBarAlignment.Left);
  private readonly states = new WeakMap<Solution, State>();
  /** The solution that was last in the active editor. It stays while a test or a module is edited. */
  current: Solution | undefined;

  constructor(private readonly solutions: Solutions) {
    this.item.name = "judge: Verdict";
  }

  set(solution: Solution, state: State): void {
    this.states.set(solution, state);
    this.redraw();
  }

  redraw(): void {
    const { item } = this;
    const related = this.solutions.dependingOn(vscode.window.activeTextEditor?.document.uri);
    const last = this.solutions.find(this.current?.uri);
    this.current = last && related.includes(last) ? last : (related[0] ?? last);
    if (!this.current) {
      item.hide();
      return;
    }
    const state = this.states.get(this.current) ?? "unjudged";
    const hasFailed = typeof state === "object" && !state.ok;
    const [icon, text] =
      typeof state === "object"
        ? [state.ok ? "pass" : "error", state.text]
        : { judging: ["sync~spin", "judging"], unjudged: ["play", "not judged"] }[state];
    item.text = `$(${icon}) ${`${this.current.name}: ${text}`.replaceAll("$(", "\\$(")}`;
    item.backgroundColor = hasFailed ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.tooltip = hasFailed ? "Show the failure" : "Run the tests";
    item.command = hasFailed
      ? "testing.showMostRecentOutput"
      : { command: "judge.run", title: item.tooltip, arguments: [this.current.uri] };
    item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
