// Keeps the commodity tree's ticks through searches, other pages and errors, until they are used.
const STORE = "ticked commodities";
const form = document.getElementById("ticked");
const boxes = () => [...form.querySelectorAll("[type=checkbox][name=commodities]")];

if (location.hash === "#done") {
  sessionStorage.removeItem(STORE);
  history.replaceState(null, "", location.pathname + location.search);
}
const ticked = new Set(JSON.parse(sessionStorage.getItem(STORE)));

function showTicks() {
  sessionStorage.setItem(STORE, JSON.stringify([...ticked]));
  for (const box of boxes()) box.checked = ticked.has(box.value);
  const inView = boxes().filter((box) => box.checked).length;
  const all = form.querySelector("[data-ticks]");
  if (all) all.checked = inView === boxes().length;
  const hidden = ticked.size > inView ? `, ${ticked.size - inView} of them not shown` : "";
  form.querySelector("output").value = `${ticked.size} ticked${hidden}`;
  form.toggleAttribute("data-has-ticks", ticked.size > 0);
}

form.addEventListener("change", ({ target }) => {
  if (target.type !== "checkbox") return;
  for (const box of target.matches("[data-ticks]") ? boxes() : [target]) {
    if (target.checked) ticked.add(box.value);
    else ticked.delete(box.value);
  }
  showTicks();
});

form.querySelector("[data-unticks]").addEventListener("click", () => {
  ticked.clear();
  showTicks();
});

form.addEventListener("formdata", ({ formData }) => {
  formData.delete("commodities");
  for (const id of ticked) formData.append("commodities", id);
});

document.addEventListener("htmx:afterSwap", showTicks);
showTicks();
