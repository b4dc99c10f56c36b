// On a slow connection, show at once that a tap was taken. With none, keep the page.
document.addEventListener("submit", (event) => {
  const note = document.getElementById("offline");
  note.hidden = navigator.onLine;
  if (navigator.onLine) return event.submitter?.setAttribute("aria-busy", "true");
  event.preventDefault();
  note.scrollIntoView({ block: "center" });
});
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("[aria-busy]")) button.removeAttribute("aria-busy");
});

// A phone that wakes up asks for news, since its timers were asleep.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) document.dispatchEvent(new Event("flight-shown"));
});

// News that changes the page's figures loads it again, unless that would close a form.
document.addEventListener("flight-figures", ({ detail }) => {
  const isCurrent = detail.value === document.querySelector(".flight").dataset.figures;
  if (!isCurrent && !document.querySelector(".flight details[open] form")) location.replace(location.pathname);
});

document.querySelector("[data-refused]")?.scrollIntoView({ block: "center" });
