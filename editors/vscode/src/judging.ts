// Has a solution judged. Each solution has one judging at a time, and a newer one cancels the older.

import * as vscode from "vscode";
import { call, complaint } from "./binary";
import { LateRun } from "./late-run";
import type { RunEvent } from "./protocol";
import { type Outcome, Results } from "./results";
import { Snapshot } from "./snapshot";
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

interface Known {
  outcome: Outcome;
  snapshot: Snapshot;
}

/** Two looks at the disk are this far apart, or further if a look would take over a twentieth of the time. */
const PAUSE_MS = 500;
const PAUSE_PER_LOOK = 20;

export class Judging {
  private readonly active = new Map<Solution, { aborter: AbortController; isOnSave: boolean }>();
  /** What is known of each solution since its last change. */
  private readonly known = new Map<Solution, Known>();
  private nextLook = setTimeout(() => this.lookAtDisk(), PAUSE_MS);
  private readonly warnings = vscode.languages.createDiagnosticCollection("judge");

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
    this.forget(solution);
  }

  private forget(solution: Solution): void {
    this.controller.invalidateTestResults(solution.item);
    solution.item.children.delete(FULL_SIZE);
    this.known.delete(solution);
    this.redraw(solution);
  }

  /** Drops each verdict whose files have changed, whichever program did that. */
  private lookAtDisk(): void {
    const start = performance.now();
    for (const [solution, { snapshot }] of this.known) {
      if (!this.active.has(solution) && snapshot.isStale()) this.forget(solution);
    }
    const pause = Math.max(PAUSE_MS, (performance.now() - start) * PAUSE_PER_LOOK);
    this.nextLook = setTimeout(() => this.lookAtDisk(), pause);
  }

  /** While nothing has changed, a run that tries less takes back no failure and no warning. */
  private learn(solution: Solution, latest: Known): void {
    const earlier = this.known.get(solution);
    const stands =
      earlier &&
      latest.outcome.ok &&
      latest.outcome.extent < earlier.outcome.extent &&
      (!earlier.outcome.ok || earlier.outcome.warnings.length > 0) &&
      !earlier.snapshot.isStale();
    this.known.set(solution, stands ? earlier : latest);
    this.redraw(solution);
  }

  private redraw(solution: Solution): void {
    const outcome = this.known.get(solution)?.outcome;
    this.status.set(solution, outcome ?? "unjudged");
    solution.item.description = outcome?.text;
    const warnings = [...this.known.values()].flatMap((it) => it.outcome.warnings);
    this.warnings.clear();
    this.warnings.set(
      warnings.flatMap(({ location, message }): [vscode.Uri, vscode.Diagnostic[]][] => {
        if (!location) return [];
        const line = location.range.with({ end: location.range.end.with({ character: 1000 }) });
        return [
          [location.uri, [new vscode.Diagnostic(line, String(message), vscode.DiagnosticSeverity.Warning)]],
        ];
      }),
    );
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

    const testRun = new LateRun(() => {
      const run = this.controller.createTestRun(
        new vscode.TestRunRequest(tests, undefined, profile, false, isOnSave),
        solution.name,
        false,
      );
      run.token.onCancellationRequested(() => aborter.abort());
      for (const item of request.tests ?? solution.tests) run.enqueued(item);
      return run;
    });
    const snapshot = new Snapshot([solution.uri.fsPath, ...solution.dependencies]);
    const results = new Results(solution, testRun, snapshot, (outcome) =>
      this.learn(solution, { outcome, snapshot }),
    );
    this.status.set(solution, "judging");
    try {
      await work(results, aborter.signal);
    } finally {
      if (this.active.get(solution)?.aborter === aborter) {
        this.active.delete(solution);
        this.redraw(solution);
      }
      await testRun.update((run) => run.end());
    }
  }

  dispose(): void {
    clearTimeout(this.nextLook);
    for (const { aborter } of this.active.values()) aborter.abort();
    this.warnings.dispose();
  }
}
