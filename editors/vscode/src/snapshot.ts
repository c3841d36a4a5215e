// How the files that a verdict rests on looked when it was given.
//
// They are looked at again, and not watched: on Linux, the editor's watcher never learns of a folder that is made
// together with the one above it, as tests/a/sample is.

import { readdirSync, statSync } from "node:fs";

/** Returns what a change alters: a file's size and time, the names in a folder, or why there is neither. */
function stamp(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    // Editors and judge itself keep hidden files beside the tests.
    return readdirSync(path)
      .filter((name) => !name.startsWith("."))
      .join("/");
  } catch (error) {
    return String(error);
  }
}

export class Snapshot {
  private readonly stamps = new Map<string, string>();

  /** A path that is in the snapshot already keeps its first look. */
  add(paths: string[]): void {
    for (const path of paths) if (!this.stamps.has(path)) this.stamps.set(path, stamp(path));
  }

  isStale(): boolean {
    return [...this.stamps].some(([path, earlier]) => stamp(path) !== earlier);
  }
}
