// Turns each input with data-suggests into a combobox. The server matches, so typos are forgiven.
const PAUSE_MS = 120;

function autocomplete(input) {
  const list = Object.assign(document.createElement("ul"), {
    id: `${input.id}_options`,
    className: "plan-options",
    role: "listbox",
    hidden: true,
  });
  input.after(list);
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  let timer;
  let request;
  let active = -1;

  // In a field that takes several names, only the last is being typed.
  const settled = () => ("several" in input.dataset ? input.value.match(/^.*,\s*/)?.[0] ?? "" : "");

  function show(suggestions) {
    clearTimeout(timer);
    request?.abort();
    list.replaceChildren(...suggestions.map(option));
    list.hidden = !suggestions.length;
    input.ariaExpanded = String(!list.hidden);
    highlight(-1);
  }

  function option({ value, name, detail }, position) {
    const item = Object.assign(document.createElement("li"), { id: `${list.id}_${position}`, role: "option" });
    item.append(name, Object.assign(document.createElement("small"), { textContent: detail }));
    item.addEventListener("click", () => {
      input.value = settled() + value;
      show([]);
    });
    return item;
  }

  function highlight(position) {
    active = position;
    [...list.children].forEach((item, each) => (item.ariaSelected = String(each === active)));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  async function ask() {
    const query = new URLSearchParams({ field: input.name, q: input.value.slice(settled().length) });
    request = new AbortController();
    try {
      const response = await fetch(`${input.form.dataset.suggestUrl}?${query}`, { signal: request.signal });
      show((await response.json()).suggestions);
    } catch (error) {
      if (error.name !== "AbortError") show([]); // The field still takes a typed name.
    }
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    request?.abort();
    timer = setTimeout(ask, PAUSE_MS);
  });
  // Closing the list can move the form, so the tap that took the focus must land first.
  input.addEventListener("blur", () => setTimeout(show, 0, []));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the focus.
  input.addEventListener("keydown", (event) => {
    const count = list.children.length;
    if (!count) return;
    if (event.key === "ArrowDown") highlight((active + 1) % count);
    else if (event.key === "ArrowUp") highlight((Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Enter" && active >= 0) list.children[active].click();
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
}

document.querySelectorAll("[data-suggests]").forEach(autocomplete);
