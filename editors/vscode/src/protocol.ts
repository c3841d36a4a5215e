// The parts of judge's JSON that the extension reads. docs/reports.md describes all of it.

export interface Location {
  file: string;
  line: number;
  column?: number;
}

export interface Cause {
  message: string;
  location?: Location;
}

export interface DiffLine {
  spans: [text: string, differs: boolean][];
}

export interface DiffRow {
  expected: DiffLine | null;
  actual: DiffLine | null;
}

export interface Evidence {
  input: string;
  input_is_whole: boolean;
  output: string;
  stderr: string;
  diff: DiffRow[];
  files: [kind: string, path: string][];
}

export interface TestResult extends Cause {
  name: string;
  verdict: string;
  cpu_ms: number | null;
  evidence?: Evidence;
}

export interface FullSizeRun extends Cause {
  name: string;
  sizes: string;
  verdict: string;
  cpu_ms: number | null;
  input: string;
  advice?: boolean;
  disputed?: boolean;
  diff?: DiffRow[];
}

export interface Run extends Cause {
  verdict: string;
  ok: boolean;
  must_pass: boolean;
  complete: boolean;
  surprise: string | null;
  full_size?: FullSizeRun[];
}

export interface FailingCase {
  number: number;
  of: number;
  input: string;
  fails_alone: boolean;
  expected: string | null;
  output: string;
}

export type RunEvent =
  | { event: "dependencies"; paths: string[] }
  | ({ event: "test" } & TestResult)
  | ({ event: "run" } & Run)
  | ({ event: "diagnosis"; test: string } & Cause)
  | { event: "case"; test: string; case: FailingCase }
  | { event: "error"; message: string }
  | { event: "done" };

export type ListenEvent =
  | { event: "listening"; address: string }
  | { event: "received"; id: string; solution: string | null; remarks: string[] }
  | { event: "refused"; message: string };

export interface ListedTest {
  name: string;
  input: string | null;
}

export interface ListedProblem {
  folder?: string | null;
  solution_files?: string[];
  test_files?: ListedTest[];
}

export interface Bundle {
  text: string | null;
  judged: boolean;
  notes: string[];
  dependencies: string[];
  run: (Run & { tests: TestResult[] }) | null;
  failure: { fault: string; compiler: string | null; hints: string[] } | null;
}
