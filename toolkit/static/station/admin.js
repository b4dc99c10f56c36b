document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-ticks]")) {
    for (const box of document.getElementsByName(target.dataset.ticks)) box.checked = target.checked;
  } else if (target.matches("[data-reloads-with]")) {
    const names = target.dataset.reloadsWith.split(" ");
    location.search = new URLSearchParams(names.map((name) => [name, target.form[name].value]));
  }
});
