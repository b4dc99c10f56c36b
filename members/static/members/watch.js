// Shows today's prices under the form for a watch, as soon as a good or a place has been chosen.
const watchForm = document.querySelector(".site-watch");

if (watchForm) {
  const chosen = () => String(new URLSearchParams({ good: watchForm.good.value, place: watchForm.place.value }));
  let shown = chosen();

  async function showToday() {
    const query = chosen();
    if (query === shown) return;
    shown = query;
    // Without an answer, show nothing rather than the prices of another good.
    const html = await fetch(`${watchForm.action}?${query}`).then((response) => response.text(), () => "");
    const today = new DOMParser().parseFromString(html, "text/html").getElementById("today");
    if (query === shown) document.getElementById("today").replaceChildren(...(today?.children ?? []));
  }

  watchForm.addEventListener("focusout", showToday);
  watchForm.addEventListener("click", showToday); // A suggestion was picked.
}
