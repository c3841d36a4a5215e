// Compares the time from a save to its verdict in the status bar with the time of the same command by itself.

import { execFileSync } from "node:child_process";
import { Editor, JUDGE } from "./editor";

const ROUNDS = 31;

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;
}

/** Presses a key, and returns the milliseconds until the status bar's text has changed to a verdict. */
async function timeToVerdict(editor: Editor, key: string): Promise<number> {
  const watch = await editor.page.evaluateHandle(() => ({
    time: new Promise<number>((resolve) => {
      const bar = document.querySelector(".statusbar") as Element;
      let pressed = 0;
      let hasCleared = false;
      addEventListener(
        "keydown",
        () => {
          pressed = performance.now();
        },
        true,
      );
      const observer = new MutationObserver(() => {
        const hasVerdict = bar.textContent?.includes("AC on");
        hasCleared ||= !hasVerdict;
        if (!hasCleared || !hasVerdict) return;
        observer.disconnect();
        resolve(performance.now() - pressed);
      });
      observer.observe(bar, { subtree: true, childList: true, characterData: true });
    }),
  }));
  await editor.page.keyboard.press(key);
  return watch.evaluate(({ time }) => time);
}

async function main(editor: Editor): Promise<void> {
  const source =
    '#include <cstdio>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n';
  editor.file("a.cpp", source);
  for (const number of [1, 2, 3]) {
    editor.file(`tests/a/${number}.in`, `${number} 1\n`);
    editor.file(`tests/a/${number}.out`, `${number + 1}\n`);
  }
  await editor.start();
  await editor.open("a.cpp");
  await editor.status("not judged");
  await timeToVerdict(editor, "Control+S");

  const times = { command: [] as number[], save: [] as number[], key: [] as number[] };
  const rest = () => editor.page.waitForTimeout(700);
  for (let round = 0; round < ROUNDS; round += 1) {
    await rest();
    const start = performance.now();
    execFileSync(JUDGE, ["run", "--format=jsonl", "a.cpp"], { cwd: editor.folder, env: editor.environment });
    times.command.push(performance.now() - start);
    await rest();
    times.save.push(await timeToVerdict(editor, "Control+S"));
    await rest();
    times.key.push(await timeToVerdict(editor, "Control+Alt+J"));
  }
  for (const [name, all] of Object.entries(times)) {
    const more = median(all) - median(times.command);
    console.log(
      `${name}: median ${median(all).toFixed(0)} ms (+${more.toFixed(0)}), worst ${Math.max(...all).toFixed(0)} ms`,
    );
  }
}

const editor = new Editor();
void main(editor).finally(() => editor.stop());
