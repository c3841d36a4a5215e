// Notifications. What they quote comes from programs and web pages, and must not become a link to a command.

import * as vscode from "vscode";
import { MissingBinary } from "./binary";

function plain(text: string): string {
  return text.trim().replaceAll("](", "] (");
}

export function inform(text: string, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showInformationMessage(plain(text), ...buttons);
}

export function warn(text: string, ...buttons: string[]): Thenable<string | undefined> {
  return vscode.window.showWarningMessage(plain(text), ...buttons);
}

export async function report(error: unknown): Promise<void> {
  const text = plain(error instanceof Error ? error.message : String(error));
  const buttons = error instanceof MissingBinary ? ["Open the Setting"] : [];
  if (await vscode.window.showErrorMessage(text, ...buttons)) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "judge.path");
  }
}
