// Bundles a solution, and copies the bundle if it has passed.

import * as vscode from "vscode";
import { call, complaint } from "./binary";
import type { Judging } from "./judging";
import { inform, report, warn } from "./notices";
import type { Bundle } from "./protocol";
import type { Solution } from "./solutions";

export function bundle(solution: Solution, judging: Judging): Promise<void> {
  return judging.show(solution, {}, async (results, signal) => {
    const args = ["bundle", "--format=json", solution.uri.fsPath];
    const ending = await call({ args, folder: solution.folder, signal });
    if (signal.aborted) {
      void warn(`Bundling ${solution.name} was cancelled, and nothing was copied.`);
      return;
    }
    if (!ending.stdout) throw complaint(ending);

    const { text, run, failure, notes, judged, dependencies }: Bundle = JSON.parse(ending.stdout);
    results.take({ event: "dependencies", paths: dependencies });
    // Lines of the bundle are not those of the solution, so only the solution's own failure is shown at a line.
    if (run && (!failure || failure.fault === "solution")) {
      for (const test of run.tests) results.take({ event: "test", ...test });
      results.take({ event: "run", ...run });
    }
    const reasons = failure ? [failure.compiler ?? "", ...failure.hints] : [];
    results.print([...notes, ...reasons, ending.stderr].join("\n"));
    if (text === null) {
      const fault = {
        bundling: "its bundle fails, though it passes itself",
        size: "it is too large for its site",
      };
      const why =
        fault[failure?.fault as keyof typeof fault] ?? results.outcome?.text ?? "it does not compile";
      void report(`${solution.name} was not copied: ${why}. The Test Results panel has the cause.`);
      return;
    }

    await vscode.env.clipboard.writeText(text);
    const checked = judged ? results.outcome?.text : "no output was checked";
    const warnings = results.outcome?.warnings.map(({ message }) => String(message).split("\n")[0]) ?? [];
    warnings.push(...ending.stderr.split("\n").filter((line) => line.startsWith("warning: ")));
    const news = [`The bundle of ${solution.name} is on the clipboard: ${checked}`, ...warnings].join("; ");
    void (warnings.length > 0 ? warn : inform)(news, "Show It").then(
      async (button) =>
        button && vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: text })),
    );
  });
}
