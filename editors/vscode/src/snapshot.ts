// How the files that a verdict rests on looked when it was given.
//
// They are looked at again, and not watched: on Linux, the editor's watcher never learns of a folder that is made
// together with the one above it, as tests/a/sample is.

import { readdirSync, statSync } from "node:fs";
import { basename } from "node:path";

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

/** A date in the future is that of another machine's clock, and tells of no save. */
function wasSavedSince(path: string, time: number): boolean {
  try {
    const stats = statSync(path);
    const saved = Math.floor(stats.mtimeMs);
    return stats.isFile() && time < saved && saved <= Date.now();
  } catch {
    return false;
  }
}

export class Snapshot {
  private readonly begun = Date.now();
  /** A file has no stamp if it is unknown which of its texts was judged. */
  private readonly stamps: Map<string, string | undefined>;

  /** Looks at what is known to matter, before the judging begins. */
  constructor(paths: string[]) {
    this.stamps = new Map(paths.map((path) => [path, stamp(path)]));
  }

  /** Adds what the judging has read. A path that is in the snapshot already keeps its first look. */
  add(paths: string[]): void {
    for (const path of paths) {
      // Cargo writes its lock file as a part of the build.
      if (basename(path) === "Cargo.lock") {
        this.stamps.set(path, stamp(path));
      } else if (!this.stamps.has(path)) {
        this.stamps.set(path, wasSavedSince(path, this.begun) ? undefined : stamp(path));
      }
    }
  }

  isStale(): boolean {
    return [...this.stamps].some(([path, earlier]) => stamp(path) !== earlier);
  }
}
