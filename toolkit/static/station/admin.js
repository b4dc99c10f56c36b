// What only the admin's pages do. The widgets' own script is pages.js.

// More would make an address longer than servers take.
const MOST_REMEMBERED_BRANCHES = 120;

function toggleBranch(button) {
  const branch = button.parentElement.nextElementSibling;
  branch.hidden = !branch.hidden;
  button.ariaExpanded = !branch.hidden;
  if (!branch.hidden && branch.querySelector(":scope > [data-unloaded]")) htmx.trigger(branch, "opened");

  // In the address, so that Back and a shared link find the tree as it is.
  const open = [...document.querySelectorAll("[data-branch][aria-expanded=true]")];
  const url = new URL(location);
  url.searchParams.set("open", open.slice(0, MOST_REMEMBERED_BRANCHES).map((each) => each.dataset.branch));
  history.replaceState(history.state, "", url);
}

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  const branch = target.closest(".st-tree li > div")?.querySelector(":scope > [data-branch]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  else if (branch && !target.closest("a")) toggleBranch(branch);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-reloads-with]")) {
    const names = target.dataset.reloadsWith.split(" ");
    location.search = new URLSearchParams(names.map((name) => [name, target.form[name].value]));
  }
});

// A frame later, the scripts of Django and unfold have built and shown the page.
window.addEventListener("load", () =>
  requestAnimationFrame(() => {
    // Not scrollIntoView, which would also make the first Tab start from there.
    const current = document.querySelector(".st-sections [aria-current]");
    const sections = current?.closest(".st-sections");
    if (current) sections.scrollTop = current.offsetTop - sections.clientHeight;
    // Django labels these icons but gives them no role, so a screen reader would skip the label.
    for (const icon of document.querySelectorAll(".search-label-icon")) icon.role = "img";
  }),
);
