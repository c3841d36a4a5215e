// Changes that fall between the start of a judging and its list of dependencies, which a browser cannot time.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, afterEach, beforeEach, describe, it, mock } from "node:test";
import { Snapshot } from "../src/snapshot";

const BEGUN = Date.UTC(2020, 0, 1);
const BUILD_MS = 10_000;

describe("a snapshot", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "judge-snapshot-"));
  beforeEach(() => mock.timers.enable({ apis: ["Date"], now: BEGUN }));
  afterEach(() => mock.timers.reset());
  after(() => rmSync(folder, { recursive: true }));

  /** Returns the snapshot of a first judging, which has read a file that was saved this long after its start. */
  function afterBuild(name: string, savedAfterMs: number): Snapshot {
    const snapshot = new Snapshot([]);
    const file = path.join(folder, name);
    writeFileSync(file, "");
    const saved = (Date.now() + savedAfterMs) / 1000;
    utimesSync(file, saved, saved);
    mock.timers.tick(BUILD_MS);
    snapshot.add([file]);
    return snapshot;
  }

  it("is stale if a header was saved during the first build", () => {
    assert.equal(afterBuild("during.hpp", BUILD_MS / 2).isStale(), true);
  });

  it("holds for a header that is dated before the build, or in the future", () => {
    assert.equal(afterBuild("before.hpp", -BUILD_MS).isStale(), false);
    assert.equal(afterBuild("future.hpp", BUILD_MS * 2).isStale(), false);
  });

  it("holds for a lock file that the build wrote, until that changes", () => {
    const snapshot = afterBuild("Cargo.lock", BUILD_MS / 2);
    assert.equal(snapshot.isStale(), false);
    writeFileSync(path.join(folder, "Cargo.lock"), "version = 4\n");
    assert.equal(snapshot.isStale(), true);
  });
});
