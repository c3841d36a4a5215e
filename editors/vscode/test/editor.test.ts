// Plays a round in the editor, from the browser's button and a paste to the bundle.

import assert from "node:assert/strict";
import { existsSync, renameSync, rmSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { Editor, JUDGE } from "./editor";

const STATEMENT = `C. Total
time limit per test
1 second
memory limit per test
256 megabytes

Print the sum of n integers.

Input
The first line contains one integer n (1 ≤ n ≤ 200000).
The second line contains n integers a_1, a_2, ..., a_n (1 ≤ a_i ≤ 1000).

Output
Print the sum.

Example
input
3
1 2 3
output
6
`;

const adding = (type: string) => `#include <cstdio>

int main() {
    ${type} a, b;
    scanf("${type === "int" ? "%d %d" : "%lld %lld"}", &a, &b);
    ${type} sum = a + b;
    printf("%lld\\n", (long long) sum);
}
`;

function sent(letter: string, tests: [string, string][]): string {
  return JSON.stringify({
    name: `${letter.toUpperCase()} - Sum`,
    group: "A round",
    url: `https://atcoder.jp/contests/abc1/tasks/abc1_${letter}`,
    timeLimit: 2000,
    memoryLimit: 256,
    tests: tests.map(([input, output]) => ({ input: `${input}\n`, output: `${output}\n` })),
  });
}

const TEST_ROW = ".test-explorer .monaco-list-row";
const AT_LINE = ".test-error-content-widget .inner";

describe("a round", () => {
  const editor = new Editor();
  before(() => editor.start());
  after(() => editor.stop());

  /** Each step builds on the last, so after one has failed the rest are skipped. */
  let hasFailed = false;
  const step = (name: string, work: () => Promise<void>) =>
    it(name, async (context) => {
      if (hasFailed) return context.skip();
      hasFailed = true;
      await work();
      hasFailed = false;
    });

  step("takes problems from the browser, and opens the first", async () => {
    await editor.command("judge: Listen to the Browser");
    await editor.pick("cpp");
    const listening = await editor.status("judge listens on");
    const address = /127\.0\.0\.1:\d+/.exec(await listening.innerText())?.[0];
    const post = (body: string) => fetch(`http://${address}`, { method: "POST", body });
    await post(
      sent("a", [
        ["1 2", "3"],
        ["2000000000 2000000000", "4000000000"],
      ]),
    );
    await editor.status("a.cpp: not judged");
    await post(sent("b", [["1 2", "3"]]));
    await editor.sees(".tab", "b.cpp");

    await listening.click();
    await listening.waitFor({ state: "hidden" });
    await assert.rejects(post(""));
  });

  step("lists the open file's tests before any run", async () => {
    await editor.command("Testing: Focus on Test Explorer View");
    await (await editor.sees(TEST_ROW, "a.cpp")).locator(".monaco-tl-twistie").click();
    await editor.sees(TEST_ROW, "sample/2");
  });

  step("judges on a save, and shows the cause at its line", async () => {
    await editor.focusOn("a.cpp");
    await editor.save(adding("int"));
    await editor.status("a.cpp: WA on sample/2");
    const cause = await (await editor.sees(AT_LINE, "overflow")).boundingBox();
    const line = await (await editor.sees(".view-line", /sum\s=\sa/)).boundingBox();
    assert.ok(cause && line && Math.abs(cause.y - line.y) < line.height / 2);
    await editor.sees(`${TEST_ROW}[aria-label*="(Passed)"]`, "sample/1");
    await editor.sees(`${TEST_ROW}[aria-label*="(Failed)"]`, "sample/2");
  });

  step("shows the diff in the editor's own view", async () => {
    await (await editor.status("a.cpp: WA")).click();
    await (await editor.sees(".panel .monaco-list-row", "the expected and the actual output")).click();
    await editor.sees(".panel .monaco-diff-editor .original", "4000000000");
    await editor.sees(".panel .monaco-diff-editor .modified", "-294967296");
    if (process.env.PICTURE) await editor.page.screenshot({ path: process.env.PICTURE });
  });

  step("copies no bundle of a solution that fails", async () => {
    await editor.copy("as before");
    await editor.command("judge: Bundle and Copy");
    await editor.notice("a.cpp was not copied: WA on sample/2");
    assert.equal(await editor.clipboard(), "as before");
  });

  step("runs one test from the Test Explorer, which takes back no failure", async () => {
    const row = await editor.sees(TEST_ROW, "sample/1");
    await row.hover();
    await row.getByRole("button", { name: "Run Test" }).first().click();
    await editor.sees(".panel", /AC\son\s1\stest/);
    await editor.status("a.cpp: WA on sample/2");
  });

  step("drops the verdict at an edit, and copies the bundle of the mended solution", async () => {
    await editor.focusOn("a.cpp");
    await editor.write(adding("long long"));
    await editor.status("a.cpp: not judged");
    await editor.copy("");
    await editor.command("judge: Bundle and Copy");
    await editor.notice("The bundle of a.cpp is on the clipboard: AC on 2 tests");
    assert.equal(await editor.clipboard(), adding("long long"));
  });

  step("drops the verdict when another program adds a test, and follows a test to its solution", async () => {
    editor.file("tests/a/9.in", "1 1\n");
    editor.file("tests/a/9.out", "3\n");
    await editor.status("a.cpp: not judged");
    await editor.focusOn("b.cpp");
    await editor.status("b.cpp");
    await editor.open("tests/a/9.in");
    await editor.page.keyboard.press("Control+Alt+J");
    await editor.status("a.cpp: WA on test 9");
  });

  step("shows a compile error at its line, and judges again when a header is saved", async () => {
    editor.file("sum.hpp", "int sum() { return 3 }\n");
    await editor.focusOn("b.cpp");
    await editor.save('#include <cstdio>\n#include "sum.hpp"\nint main() { printf("%d\\n", sum()); }\n');
    await editor.status("b.cpp: CE");
    await editor.open("sum.hpp");
    await editor.sees(AT_LINE, "CE: ");
    await editor.save("int sum() { return 3; }\n");
    await editor.status("b.cpp: AC on 1 test");
  });

  step(
    "drops the verdict when a closed header, a setting or a test is replaced by an older file",
    async () => {
      const changes = {
        "lib/three.hpp": "const int THREE = 1 + 2;\n",
        "problem.toml": "",
        "tests/b/sample/1.in": "2 1\n",
      };
      for (const [name, text] of Object.entries(changes)) editor.file(`../older/${name}`, text);
      editor.file("lib/three.hpp", "const int THREE = 3;\n");
      await editor.write('#include "lib/three.hpp"\nint sum() { return THREE; }\n');
      await editor.status("b.cpp: not judged");
      for (const name of Object.keys(changes)) {
        await editor.page.keyboard.press("Control+S");
        await editor.status("b.cpp: AC on 1 test");
        renameSync(`${editor.folder}/../older/${name}`, `${editor.folder}/${name}`);
        await editor.status("b.cpp: not judged");
      }
    },
  );

  step("judges what is saved last, when all files are saved at once", async () => {
    await editor.write("int total() { return 3; }\n");
    await editor.focusOn("b.cpp");
    await editor.write('#include <cstdio>\n#include "sum.hpp"\nint main() { printf("%d\\n", total()); }\n');
    await editor.command("File: Save All Files");
    await editor.status("b.cpp: AC on 1 test");
  });

  step("adds a test, and judges on it", async () => {
    await editor.focusOn("b.cpp");
    await editor.command("judge: Add a Test");
    await editor.notice("Type the input");
    await editor.focusOn("input");
    await editor.write("2 2");
    await editor.focusOn("expected output");
    await editor.write("4");
    await editor.page.keyboard.press("Control+Enter");
    await editor.status("b.cpp: WA on ");
    assert.deepEqual([editor.read("tests/b/1.in"), editor.read("tests/b/1.out")], ["2 2\n", "4\n"]);
    assert.equal(await editor.page.locator(".tab", { hasText: "expected output" }).count(), 0);
  });

  step("starts a problem from a paste, and finds a crash at full size", async () => {
    await editor.copy(STATEMENT);
    await editor.command("judge: New Problem from the Clipboard");
    await editor.sees(".quick-input-title", "The problem's name");
    await editor.page.keyboard.press("Enter");
    await editor.sees(".quick-input-title", "The language");
    await editor.pick("python");
    await editor.status("c.py: not judged");
    await editor.focusOn("c.py");
    await editor.save(
      "n = int(input())\na = list(map(int, input().split()))[:1000]\nprint(sum(a[i] for i in range(n)))\n",
    );
    await editor.status("c.py: AC on 1 test");
    await editor.command("judge: Check at Full Size");
    await editor.status("c.py: RE at full size");
    await editor.sees(AT_LINE, "IndexError");
  });

  step("marks an overflow that only a large input shows, and names it with the bundle", async () => {
    editor.file("tests/a/input.spec", "a b\nwhere\n  1 <= a, b <= 9e18\n");
    editor.file("tests/a/9.out", "2\n");
    await editor.focusOn("a.cpp");
    await editor.command("judge: Bundle and Copy");
    await editor.notice(/a.cpp is on the clipboard.*overflow/);
    await editor.page.locator(".squiggly-warning").waitFor();
  });

  step("keeps a verdict while another problem changes, and while its own new text is reloaded", async () => {
    editor.file("e.py", "print(0)\n");
    editor.file("tests/e/1.in", "1\n");
    editor.file("tests/e/1.out", "1\n");
    await editor.focusOn("a.cpp");
    await editor.status("a.cpp: not judged");
    await editor.page.keyboard.press("Control+Alt+J");
    await editor.status("a.cpp: AC on");
    await editor.open("e.py");
    await editor.status("e.py: not judged");
    editor.file("e.py", "print(input())\n");
    await editor.page.keyboard.press("Control+Alt+J");
    await editor.sees(".view-line", "input()");
    await editor.status("e.py: AC on 1 test");
    // Once a.cpp's verdict has gone, the disk has been looked at since this change.
    editor.file("tests/a/9.out", "4\n");
    await editor.focusOn("a.cpp");
    await editor.status("a.cpp: not judged");
    await editor.focusOn("e.py");
    await editor.status("e.py: AC on 1 test");
  });

  step("takes a generator for no solution, and shows judge's error for a file with no tests", async () => {
    editor.file("tests/c/generator.py", "print(1)\n");
    editor.file("d.py", "print(1)\n");
    await editor.open("tests/c/generator.py");
    await editor.open("d.py");
    await editor.page.keyboard.press("Control+Alt+J");
    await editor.status("d.py: error");
    await editor.sees(TEST_ROW, "d.py");
    await editor.sees(".panel", "has no tests");
    assert.equal(await editor.page.locator(TEST_ROW, { hasText: "generator" }).count(), 0);
  });
});

it("runs nothing until the folder is trusted, and then says how to install judge", async (context) => {
  const editor = new Editor();
  context.after(() => editor.stop());
  const calls = `${editor.folder}/../calls`;
  const spy = editor.file("../spy", `#!/bin/sh\necho "$1" >> '${calls}'\nexec '${JUDGE}' "$@"\n`, 0o755);
  editor.file("a.py", "");
  editor.file("tests/a/1.in", "1\n");
  editor.file("tests/a/1.out", "1\n");
  await editor.start({ "judge.path": spy }, { asksForTrust: true });

  await editor.status("Restricted Mode");
  await editor.open("a.py");
  await editor.save("print(1)\n");
  await editor.page.locator(".tab.active:not(.dirty)").waitFor();
  await editor.page.keyboard.press("Control+Alt+J");
  await editor.command("Workspaces: Manage Workspace Trust");
  const trust = await editor.sees(".workspace-trust-editor .monaco-button", /^Trust/);
  assert.ok(!existsSync(calls));
  await trust.click();
  await editor.sees(".workspace-trust-editor", "You trust this folder");
  await editor.page.locator(".monaco-modal-editor-block .codicon-close").first().click();
  await editor.focusOn("a.py");
  await editor.status("a.py: not judged");
  assert.match(editor.read(calls), /^list/);

  rmSync(spy);
  await editor.page.keyboard.press("Control+Alt+J");
  await editor.notice(/spy" was not found. Install it with/);
});
