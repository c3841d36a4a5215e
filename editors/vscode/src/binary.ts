// Starts the judge program. No shell is involved, so every argument stays one word.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import type { ListedProblem } from "./protocol";

export class MissingBinary extends Error {
  constructor(program: string) {
    super(
      `The program "${program}" was not found. Install it with \`cargo install --locked --path .\` in judge's ` +
        "source folder, or with `pip install` of its wheel. If it is not on the PATH, set judge.path.",
    );
  }
}

export interface Call {
  args: string[];
  folder: string;
  stdin?: string;
  signal?: AbortSignal;
  /** This gets each line of stdout as it comes. */
  onLine?: (line: string) => void;
}

export interface Ending {
  /** The status is null if the call was aborted or killed. */
  status: number | null;
  stdout: string;
  stderr: string;
}

export function call({ args, folder, stdin, signal, onLine }: Call): Promise<Ending> {
  const program = vscode.workspace.getConfiguration("judge").get<string>("path") || "judge";
  const child = spawn(program, args, { cwd: folder, signal, windowsHide: true });
  const printed = { stdout: "", stderr: "" };
  if (onLine) {
    createInterface(child.stdout).on("line", (line) => signal?.aborted || onLine(line));
  }
  for (const stream of onLine ? (["stderr"] as const) : (["stdout", "stderr"] as const)) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      printed[stream] += text;
    });
  }
  // A command that refuses its arguments reads nothing, and its status tells of that.
  child.stdin.on("error", () => {}).end(stdin);

  return new Promise((resolve, reject) => {
    child.on("error", (error: NodeJS.ErrnoException) => {
      if (!signal?.aborted) reject(error.code === "ENOENT" ? new MissingBinary(program) : error);
    });
    child.on("close", (status) => resolve({ status: signal?.aborted ? null : status, ...printed }));
  });
}

/** Returns what a command that failed has said. */
export function complaint({ stderr, status }: Ending): Error {
  return new Error(stderr.trim().replace(/^error: /, "") || `judge ended with the status ${status}.`);
}

/** Returns the problems of a target. One that judge cannot read has none. */
export async function list(target: string, folder: string): Promise<ListedProblem[]> {
  const { stdout } = await call({ args: ["list", "--format=json", "--", target], folder });
  return stdout ? JSON.parse(stdout).problems : [];
}
