// What only the admin's pages do. The widgets' own script is pages.js.

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

// A part that refreshes itself must not take the keyboard's place, or a selection, from its reader.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const part = detail.target;
  if (!part.matches(".st-refreshed")) return;
  const words = (node) => node.textContent.replace(/\s+/g, " ");
  const links = (node) => [...node.querySelectorAll("a")].map((link) => link.getAttribute("href")).join();
  detail.shouldSwap = words(part) !== words(detail.fragment) || links(part) !== links(detail.fragment);
  const focused = document.activeElement;
  if (!detail.shouldSwap || !part.contains(focused)) return;
  const nameOf = (control) => control.getAttribute("href") ?? control.value;
  const alike = () => [...part.querySelectorAll("a, button")].filter((each) => nameOf(each) === nameOf(focused));
  const position = alike().indexOf(focused);
  queueMicrotask(() => alike()[position]?.focus({ preventScroll: true }));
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
