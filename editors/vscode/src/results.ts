// Shows the events of one solution's judging in a test run.

import * as vscode from "vscode";
import * as failures from "./failures";
import type { LateRun } from "./late-run";
import type { FullSizeRun, Run, RunEvent, TestResult } from "./protocol";
import type { Snapshot } from "./snapshot";
import { FULL_SIZE, type Solution } from "./solutions";

/** What the status bar says of a solution. */
export interface Outcome {
  ok: boolean;
  text: string;
  /** How much was tried. Passing on less does not undo a failure. */
  extent: Extent;
  warnings: vscode.TestMessage[];
}

export enum Extent {
  SomeTests,
  AllTests,
  FullSize,
}

export class Results {
  /** A failure is shown once its run has told whether it was expected. */
  private failing: TestResult[] = [];
  private passed = 0;
  private unchecked = 0;
  private slowest = 0;
  outcome: Outcome | undefined;

  constructor(
    private readonly solution: Solution,
    private readonly testRun: LateRun,
    private readonly snapshot: Snapshot,
    private readonly onOutcome: (outcome: Outcome) => void,
  ) {}

  take(event: RunEvent): void {
    const { solution, testRun } = this;
    switch (event.event) {
      case "dependencies":
        solution.dependencies = event.paths.map((path) => solution.file(path).fsPath);
        this.snapshot.add(solution.dependencies);
        break;
      case "test":
        this.takeTest(event);
        break;
      case "run":
        this.takeRun(event);
        break;
      case "diagnosis":
        this.fail(solution.test(event.test), [
          failures.located(solution, `on ${failures.testName(event.test)}`, event),
        ]);
        break;
      case "case":
        this.fail(solution.test(event.test), [failures.ofCase(event.test, event.case)]);
        break;
      case "error":
        this.conclude({ ok: false, text: "error", extent: Extent.SomeTests, warnings: [] });
        void testRun.update((it) => it.errored(solution.item, new vscode.TestMessage(event.message)));
        this.print(`error: ${event.message}`);
        break;
    }
  }

  /** Writes to the run's terminal. judge has escaped whatever a terminal would obey. */
  print(text: string): void {
    if (text.trim())
      void this.testRun.update((it) => it.appendOutput(`${text.trimEnd()}\n\n`.replace(/\r?\n/g, "\r\n")));
  }

  private conclude(outcome: Outcome): void {
    this.outcome = outcome;
    this.onOutcome(outcome);
  }

  private fail(item: vscode.TestItem, messages: vscode.TestMessage[], millis?: number | null): void {
    void this.testRun.update((it) => it.failed(item, messages, millis ?? undefined));
    for (const { message, expectedOutput } of messages) {
      if (expectedOutput === undefined) this.print(String(message));
    }
  }

  private takeTest(test: TestResult): void {
    const item = this.solution.test(test.name);
    item.description = test.verdict;
    this.slowest = Math.max(this.slowest, test.cpu_ms ?? 0);
    if (test.verdict === "AC") {
      this.passed += 1;
      void this.testRun.update((it) => it.passed(item, test.cpu_ms ?? undefined));
      if (test.message) this.print(`AC on ${failures.testName(test.name)}: ${test.message}`);
    } else if (test.verdict === "SKIP" || test.verdict === "RAN") {
      void this.testRun.update((it) => it.skipped(item));
      if (test.verdict === "SKIP") return;
      this.unchecked += 1;
      this.print(`${test.name}: ${test.message}${failures.excerpts(test)}`);
    } else {
      this.failing.push(test);
    }
  }

  private takeRun(run: Run): void {
    const { solution, testRun } = this;
    const finding = run.full_size?.find((it) => it.verdict !== "RAN" && !it.advice);
    const advice = run.full_size?.filter((it) => it.advice) ?? [];
    const warnings = advice.flatMap((it) => failures.atFullSize(solution, it).slice(0, 1));
    const ofTests = run.complete || !run.ok ? Extent.AllTests : Extent.SomeTests;
    const extent = run.full_size ? Extent.FullSize : ofTests;
    this.conclude({ ok: run.ok, text: this.summary(run, finding), extent, warnings });
    for (const { message } of warnings) this.print(String(message));

    for (const test of this.failing.splice(0)) {
      const item = solution.test(test.name);
      if (run.surprise !== null && (run.must_pass || run.surprise === test.name)) {
        this.fail(item, failures.ofTest(solution, test), test.cpu_ms);
      } else {
        item.description = `${test.verdict}, which is allowed`;
        void testRun.update((it) => it.passed(item, test.cpu_ms ?? undefined));
      }
    }
    if (run.full_size) this.takeFullSize(run.full_size, finding);
    if (!run.ok && run.surprise === null && !finding && run.verdict !== "RAN") {
      this.fail(solution.item, [failures.located(solution, run.verdict, run)]);
    }
    this.print(`${solution.name}: ${this.outcome?.text}`);
  }

  private summary(run: Run, finding: FullSizeRun | undefined): string {
    if (finding) return `${failures.findingAtFullSize(finding)} ${FULL_SIZE}`;
    if (run.surprise !== null) return `${run.verdict} on ${failures.testName(run.surprise)}`;
    if (run.verdict === "RAN") return "ran, with no expected output";
    if (run.verdict !== "AC") return run.ok ? `${run.verdict}, as expected` : run.verdict;

    const tests = `${this.passed} ${this.passed === 1 ? "test" : "tests"}`;
    const parts = [`AC on ${tests}`, `${Math.ceil(this.slowest)} ms`];
    if (this.unchecked > 0) parts.push(`${this.unchecked} with no expected output`);
    if (!run.complete) parts.push("the others not run");
    if (run.full_size)
      parts.push(run.full_size.some((it) => it.advice) ? "but a warning" : `and ran ${FULL_SIZE}`);
    return parts.join(", ");
  }

  private takeFullSize(runs: FullSizeRun[], finding: FullSizeRun | undefined): void {
    const item = this.solution.test(FULL_SIZE, finding?.input);
    const slowest = Math.max(...runs.map((run) => run.cpu_ms ?? 0));
    item.description = finding ? failures.findingAtFullSize(finding) : `${runs.length} inputs ran`;
    if (finding) {
      this.fail(item, failures.atFullSize(this.solution, finding), finding.cpu_ms);
    } else {
      void this.testRun.update((it) => it.passed(item, slowest));
    }
  }
}
