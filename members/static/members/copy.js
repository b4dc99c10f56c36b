// The buttons of members/copy.html. As a module this runs once, however many a page has.

async function copy(code) {
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    return true;
  } catch {
    // A page served over plain HTTP has no navigator.clipboard, but may copy what is selected.
    return document.execCommand("copy");
  }
}

document.addEventListener("click", async ({ target }) => {
  const part = target.closest("[data-copy] > button")?.parentElement;
  if (!part) return;
  for (const status of document.querySelectorAll("[data-copy] > [role=status]")) status.textContent = "";
  const isCopied = await copy(part.querySelector("code"));
  part.querySelector("[role=status]").textContent = isCopied ? "Copied" : "It is selected. Copy it by hand.";
});
