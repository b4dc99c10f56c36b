// Colours that read on both the light and the dark theme.
const SERIES_COLOURS = ["#0891b2", "#f59e0b", "#e11d48"];
const GRID_COLOUR = "#8884";
const TEXT_COLOUR = "#7d8695";

function drawChart(canvas) {
  const { kind, labels, series } = JSON.parse(canvas.dataset.chart);
  const stacked = kind === "bar";
  const datasets = Object.entries(series).map(([label, data], position) => ({
    label,
    data,
    backgroundColor: SERIES_COLOURS[position],
    borderColor: SERIES_COLOURS[position],
    borderWidth: stacked ? 0 : 2,
    pointRadius: labels.length > 60 ? 1 : 2.5,
    maxBarThickness: 28,
    spanGaps: true,
  }));
  Chart.defaults.color = TEXT_COLOUR;
  Chart.defaults.font.family = "Inter, sans-serif";
  new Chart(canvas, {
    type: kind,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: {
        legend: {
          display: datasets.length > 1 || !stacked,
          align: "end",
          labels: { boxWidth: 10, boxHeight: 10 },
        },
      },
      scales: {
        x: { stacked, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 32 } },
        y: { stacked, grid: { color: GRID_COLOUR }, ticks: { maxTicksLimit: 5 } },
      },
    },
  });
}

document.addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("canvas[data-chart]").forEach(drawChart);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-ticks]")) {
    for (const box of document.getElementsByName(target.dataset.ticks)) box.checked = target.checked;
  } else if (target.matches("[data-reloads-with]")) {
    const names = target.dataset.reloadsWith.split(" ");
    location.search = new URLSearchParams(names.map((name) => [name, target.form[name].value]));
  }
});

// Once the session has ended, a request for part of a page is answered with the login form.
document.addEventListener("htmx:beforeSwap", (event) => {
  if (new URL(event.detail.xhr.responseURL).pathname.endsWith("/login/")) {
    event.preventDefault();
    location.reload();
  }
});
