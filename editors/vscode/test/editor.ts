// A code-server with the packed extension, on a folder of its own, and a browser that drives it as a user would.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

const PACKAGE = path.resolve(__dirname, "../..");
export const JUDGE = process.env.JUDGE_TEST_BINARY ?? path.resolve(PACKAGE, "../../target/debug/judge");
/** Builds on a busy machine are slow, and only a failing test waits this long. */
const PATIENCE_MS = 90_000;

/** These keep the editor from adding to what is typed, and from offering anything else. */
const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

export class Editor {
  private readonly home = mkdtempSync(path.join(tmpdir(), "judge-editor-"));
  readonly folder = path.join(this.home, "my round");
  readonly environment = {
    ...process.env,
    JUDGE_CACHE_DIR: path.join(this.home, "cache"),
    XDG_CONFIG_HOME: path.join(this.home, "config"),
    XDG_DATA_HOME: path.join(this.home, "data"),
    EXTENSIONS_GALLERY: "{}",
    PASSWORD: randomUUID(),
  };
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;
  page!: Page;

  /** Writes a file, whose name starts from the open folder. */
  file(name: string, text: string, mode = 0o644): string {
    const file = path.resolve(this.folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
    return file;
  }

  read(name: string): string {
    return readFileSync(path.resolve(this.folder, name), "utf8");
  }

  async start(settings: object = {}, { asksForTrust = false } = {}): Promise<void> {
    mkdirSync(this.folder, { recursive: true });
    const all = { ...QUIET, "judge.port": 0, "judge.path": JUDGE, ...settings };
    this.file("../data/code-server/User/settings.json", JSON.stringify(all));
    const env = this.environment;
    execFileSync("code-server", ["--install-extension", path.join(PACKAGE, "judge.vsix")], {
      env,
      stdio: "pipe",
    });

    const flags = ["--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    if (!asksForTrust) flags.push("--disable-workspace-trust");
    const server = spawn("code-server", flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    this.server = server;
    const address = await new Promise<string>((resolve, reject) => {
      server.on("exit", () => reject(new Error("code-server has ended")));
      createInterface(server.stdout).on("line", (line) => {
        const found = /listening on (http:\S+)/.exec(line)?.[1];
        if (found) resolve(found);
      });
    });

    this.browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const permissions = ["clipboard-read", "clipboard-write"];
    this.page = await this.browser.newPage({ permissions, viewport: { width: 1200, height: 720 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.request.post(`${address}login`, { form: { password: env.PASSWORD } });
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    await this.page.locator(".explorer-folders-view").waitFor();
  }

  /** Ends the editor, and leaves a picture of how it last looked. */
  async stop(): Promise<void> {
    await this.page?.screenshot({ path: path.join(PACKAGE, "out/last.png") });
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Waits until an element with this text is in view. */
  async sees(selector: string, text: string | RegExp): Promise<Locator> {
    const element = this.page.locator(selector).filter({ hasText: text, visible: true }).first();
    await element.waitFor();
    return element;
  }

  status(text: string | RegExp): Promise<Locator> {
    return this.sees(".statusbar-item", text);
  }

  notice(text: string | RegExp): Promise<Locator> {
    return this.sees(".notification-list-item-message", text);
  }

  /** Types into the box at the top, and clicks the row that is then offered. */
  async pick(typed: string, row = typed): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(typed);
    await (await this.sees(".quick-input-list .monaco-list-row", row)).click();
  }

  async command(title: string): Promise<void> {
    // The list is made when it opens, which may be before the editor has loaded its extensions.
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first();
    for (const deadline = Date.now() + PATIENCE_MS; ; await this.page.keyboard.press("Escape")) {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`);
      try {
        await row.waitFor({ timeout: 3000 });
        return await row.click();
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  }

  async open(name: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.pick(path.join(this.folder, name), path.basename(name));
    await this.focusOn(path.basename(name));
  }

  async focusOn(tab: string): Promise<void> {
    await (await this.sees(".tab", tab)).click();
    await this.sees(".editor-group-container.active .tab.active", tab);
    await this.page.locator(".editor-group-container.active .monaco-editor.focused").waitFor();
  }

  copy(text: string): Promise<void> {
    return this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Replaces the text of the active editor. */
  async write(text: string): Promise<void> {
    await this.copy(text);
    await this.page.keyboard.press("Control+A");
    await this.page.keyboard.press("Control+V");
    await this.page.locator(".editor-group-container.active .tab.active.dirty").waitFor();
  }

  async save(text: string): Promise<void> {
    await this.write(text);
    await this.page.keyboard.press("Control+S");
  }
}
