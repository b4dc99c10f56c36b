// Opens the location tree's branches, and keeps them open through filters, reloads and Back.

// More would make an address longer than servers take.
const MOST_REMEMBERED = 120;

const branchesInPage = (state = "") =>
  [...document.querySelectorAll(`[data-branch]${state}`)].map((button) => button.dataset.branch);
const openInPage = () => branchesInPage("[aria-expanded=true]");

// These stay open even while a filter hides them. What a search opened on its way does not.
const listed = new URLSearchParams(location.search).get("open")?.split(",") ?? [];
const kept = new Set([...openInPage(), ...listed].filter(Boolean));

function openBranches() {
  const inPage = new Set(branchesInPage());
  const hidden = [...kept].filter((branch) => !inPage.has(branch));
  return [...openInPage(), ...hidden].slice(0, MOST_REMEMBERED).join();
}

function updateAddress() {
  const url = new URL(location);
  url.searchParams.set("open", openBranches());
  history.replaceState(history.state, "", url);
}

function toggle(button) {
  const branch = button.parentElement.nextElementSibling;
  branch.hidden = !branch.hidden;
  button.ariaExpanded = !branch.hidden;
  if (branch.hidden) kept.delete(button.dataset.branch);
  else kept.add(button.dataset.branch);
  if (!branch.hidden && branch.querySelector(":scope > [data-unloaded]")) htmx.trigger(branch, "opened");
  updateAddress();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".st-tree li > div")?.querySelector(":scope > [data-branch]");
  if (button && !target.closest("a")) toggle(button);
});

document.querySelector(".st-filters").addEventListener("htmx:configRequest", ({ detail }) => {
  detail.parameters.open = openBranches();
});
document.addEventListener("htmx:afterSettle", updateAddress);
