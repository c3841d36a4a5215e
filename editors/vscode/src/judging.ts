// Has a solution judged. Each solution has one judging at a time, and a newer one cancels the older.

import * as vscode from "vscode";
import { call, complaint } from "./binary";
import type { RunEvent } from "./protocol";
import { Results } from "./results";
import { FULL_SIZE, type Solution } from "./solutions";
import type { Status } from "./status";

export interface Request {
  /** These are judged in place of all tests. */
  tests?: vscode.TestItem[];
  fullSize?: boolean;
  /** A save leaves the panels as they are, and stores nothing in an optimisation problem's history. */
  isOnSave?: boolean;
  profile?: vscode.TestRunProfile;
}

type Work = (results: Results, signal: AbortSignal) => Promise<void>;

export class Judging {
  private readonly active = new Map<Solution, { aborter: AbortController; isOnSave: boolean }>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly status: Status,
  ) {}

  /** Whether something that the user has asked for is under way. */
  hasCommandFor(solution: Solution): boolean {
    return this.active.get(solution)?.isOnSave === false;
  }

  /** Drops what is known of a solution, since it or something that it needs has changed. */
  outdate(solution: Solution): void {
    this.active.get(solution)?.aborter.abort();
    this.active.delete(solution);
    this.controller.invalidateTestResults(solution.item);
    solution.item.description = undefined;
    solution.item.children.delete(FULL_SIZE);
    this.status.set(solution, "unjudged");
  }

  run(solution: Solution, request: Request = {}): Promise<void> {
    const tests = request.tests?.map((test) => test.id) ?? [];
    const args = ["run", "--format=jsonl"];
    if (request.fullSize || tests.includes(FULL_SIZE)) {
      args.push("--full-size");
    } else {
      args.push(...tests.map((name) => `--test=${name.replace(/[\\*?[\]{}!]/g, "\\$&")}`));
    }
    if (request.isOnSave) args.push("--no-history");
    args.push(solution.uri.fsPath);

    return this.show(solution, request, async (results, signal) => {
      const onLine = (line: string) => results.take(JSON.parse(line) as RunEvent);
      const ending = await call({ args, folder: solution.folder, signal, onLine });
      if (!results.outcome && !signal.aborted) throw complaint(ending);
      // Errors have come as events too, and warnings come before them.
      results.print(ending.stderr.split(/^error: /m)[0] ?? "");
    });
  }

  /** Does `work` as a test run of the solution. */
  async show(solution: Solution, request: Request, work: Work): Promise<void> {
    this.active.get(solution)?.aborter.abort();
    const aborter = new AbortController();
    const { tests = [solution.item], profile, isOnSave = false } = request;
    this.active.set(solution, { aborter, isOnSave });

    const testRun = this.controller.createTestRun(
      new vscode.TestRunRequest(tests, undefined, profile, false, isOnSave),
      solution.name,
      false,
    );
    testRun.token.onCancellationRequested(() => aborter.abort());
    const results = new Results(solution, testRun, (outcome) => this.status.set(solution, outcome));
    this.status.set(solution, "judging");
    try {
      for (const item of request.tests ?? solution.tests) testRun.enqueued(item);
      await work(results, aborter.signal);
    } finally {
      testRun.end();
      if (this.active.get(solution)?.aborter === aborter) {
        this.active.delete(solution);
        if (!results.outcome) this.status.set(solution, "unjudged");
      }
    }
  }

  dispose(): void {
    for (const { aborter } of this.active.values()) aborter.abort();
  }
}
