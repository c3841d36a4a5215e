// Gives each sample that is shown exactly a button that copies it.

/** A button says for this many milliseconds what has come of pressing it. */
const NOTICE_TIME = 2000;

for (const sample of document.querySelectorAll("pre[data-ending]")) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy", ariaLive: "polite" });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(`${sample.textContent}${sample.getAttribute("data-ending")}`);
      button.textContent = "Copied";
    } catch {
      // A page that is served without HTTPS has no clipboard.
      getSelection()?.selectAllChildren(sample);
      button.textContent = "Selected; copy it";
    }
    setTimeout(() => button.replaceChildren("Copy"), NOTICE_TIME);
  });
  sample.previousElementSibling?.append(button);
}
