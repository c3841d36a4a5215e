// New problems, from a statement on the clipboard or from the browser's button.

import { readdir } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { call, complaint, list } from "./binary";
import { inform, report, warn } from "./notices";
import type { ListenEvent } from "./protocol";

const LANGUAGES = ["cpp", "python", "rust", "java", "c", "kotlin", "go", "javascript"];
const FROM_SETTINGS = "the language of judge.toml";

export class NewProblems {
  private readonly item = vscode.window.createStatusBarItem("listening", vscode.StatusBarAlignment.Left);
  private listener: { aborter: AbortController; ended: Promise<unknown> } | undefined;

  constructor(private readonly memory: vscode.Memento) {
    this.item.name = "judge: Listening";
    this.item.tooltip = "Stop listening";
    this.item.command = "judge.stopListening";
  }

  async paste(clicked?: vscode.Uri): Promise<void> {
    const statement = await vscode.env.clipboard.readText();
    if (!statement.trim()) throw new Error("The clipboard is empty. Copy the problem's statement first.");
    const folder = await chooseFolder(clicked);
    if (!folder) return;
    const id = await vscode.window.showInputBox({
      title: "The problem's name",
      value: /^\s*([A-Z]\d?)(\.| -) /.exec(statement)?.[1]?.toLowerCase() ?? (await freeLetter(folder)),
    });
    if (!id) return;
    const solutionOf = async () => (await list(id, folder))[0]?.solution_files?.[0];
    const language = path.extname(id) || (await solutionOf()) ? [] : await this.chooseLanguage();
    if (!language) return;

    const ending = await call({ args: ["new", "--from=-", ...language, "--", id], folder, stdin: statement });
    if (ending.status !== 0) throw complaint(ending);
    const said = `${ending.stdout}${ending.stderr}`.split("\n").filter((line) => !/^(created |$)/.test(line));
    void inform(said.join("; "));
    const solution = await solutionOf();
    if (solution) await open(folder, solution, false);
  }

  async listen(clicked?: vscode.Uri): Promise<void> {
    const folder = await chooseFolder(clicked);
    const language = folder && (await this.chooseLanguage());
    if (!folder || !language) return;
    await this.stopListening();

    const port = vscode.workspace.getConfiguration("judge").get<number>("port");
    const args = ["listen", "--format=jsonl", `--port=${port}`, ...language];
    const aborter = new AbortController();
    let lastArrival = 0;
    const onLine = (line: string) => {
      const event: ListenEvent = JSON.parse(line);
      if (event.event === "listening") {
        this.item.text = `$(radio-tower) judge listens on ${event.address}`;
        this.setListening(true);
      } else if (event.event === "refused") {
        void warn(event.message);
      } else if (event.event === "received") {
        // A contest's problems come in a burst, and the first is the one to start with.
        const isLater = Date.now() - lastArrival < 3000;
        lastArrival = Date.now();
        if (event.solution) open(folder, event.solution, isLater).catch(report);
        else void inform(`The problem ${event.id} is there already, and was left as it is.`);
        for (const remark of event.remarks) void warn(`${event.id}: ${remark}`);
      }
    };
    const ended = call({ args, folder, signal: aborter.signal, onLine })
      .then((ending) => aborter.signal.aborted || Promise.reject(complaint(ending)))
      .catch((error) => void report(error))
      .finally(() => this.setListening(false));
    this.listener = { aborter, ended };
  }

  /** Returns once the port is free again. */
  async stopListening(): Promise<void> {
    this.listener?.aborter.abort();
    await this.listener?.ended;
  }

  private setListening(isListening: boolean): void {
    if (isListening) this.item.show();
    else this.item.hide();
    void vscode.commands.executeCommand("setContext", "judge.isListening", isListening);
  }

  /** Returns the flags for the language that the user picks. The last choice is offered first. */
  private async chooseLanguage(): Promise<string[] | undefined> {
    const choices = [...new Set([this.memory.get("language", "cpp"), ...LANGUAGES, FROM_SETTINGS])];
    const choice = await vscode.window.showQuickPick(choices, { title: "The language of new solutions" });
    if (!choice) return undefined;
    await this.memory.update("language", choice);
    return choice === FROM_SETTINGS ? [] : [`--lang=${choice}`];
  }

  dispose(): void {
    this.listener?.aborter.abort();
    this.item.dispose();
  }
}

async function chooseFolder(clicked: vscode.Uri | undefined): Promise<string | undefined> {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) throw new Error("Open the round's folder first, with File > Open Folder.");
  if (clicked) return clicked.fsPath;
  return (others.length > 0 ? await vscode.window.showWorkspaceFolderPick() : first)?.uri.fsPath;
}

async function freeLetter(folder: string): Promise<string | undefined> {
  const taken = new Set((await readdir(folder)).map((name) => path.parse(name).name.toLowerCase()));
  return [..."abcdefghijklmnopqrstuvwxyz"].find((letter) => !taken.has(letter));
}

async function open(folder: string, file: string, inBackground: boolean): Promise<void> {
  const uri = vscode.Uri.file(path.resolve(folder, file));
  await vscode.commands.executeCommand("vscode.open", uri, { preview: false, background: inBackground });
}
