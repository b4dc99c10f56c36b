// On a slow connection, show at once that a tap was taken.
document.addEventListener("submit", ({ submitter }) => submitter?.setAttribute("aria-busy", "true"));
addEventListener("pageshow", () => {
  for (const button of document.querySelectorAll("[aria-busy]")) button.removeAttribute("aria-busy");
});

// A phone that wakes up asks for news, since its timers were asleep.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) document.dispatchEvent(new Event("flight-shown"));
});

document.querySelector("[data-refused]")?.scrollIntoView({ block: "center" });
