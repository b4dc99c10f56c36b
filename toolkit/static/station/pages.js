// What the widgets do, in the admin and outside it.

// Colours that read on both the light and the dark theme.
const SERIES_COLOURS = ["#0891b2", "#d97706", "#e11d48"];
const GRID_COLOUR = "#8884";
const TEXT_COLOUR = "#7d8695";
const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const TICK_GAPS = [HOUR, 3 * HOUR, 12 * HOUR, ...[1, 2, 4, 7, 14, 30, 61, 122].map((n) => n * DAY)];

function bars({ labels, series }) {
  const datasets = Object.entries(series).map(([label, data], position) => ({
    label,
    data,
    backgroundColor: SERIES_COLOURS[position],
    maxBarThickness: 28,
  }));
  return {
    type: "bar",
    data: { labels, datasets },
    x: { stacked: true, ticks: { maxRotation: 0, autoSkipPadding: 32 } },
    y: { stacked: true },
    legend: { display: datasets.length > 1, labels: { boxWidth: 10, boxHeight: 10 } },
  };
}

function utc(time, parts) {
  return new Date(time).toLocaleString("en-GB", { timeZone: "UTC", ...parts });
}

function steps({ times, lines }) {
  const datasets = lines.map(({ label, values, colour, is_dashed }) => ({
    label,
    // A price holds right up to the report that ends it, so a gap starts with one more point.
    data: values.map((y, n) => ({ x: times[n], y: y ?? values[n - 1] ?? null, ended: y === null })),
    segment: { borderColor: ({ p0 }) => (p0.raw?.ended ? "transparent" : undefined) },
    stepped: "before",
    backgroundColor: SERIES_COLOURS[colour],
    borderColor: SERIES_COLOURS[colour],
    borderWidth: is_dashed ? 1.5 : 2,
    borderDash: is_dashed ? [4, 3] : [],
    pointRadius: ({ raw, dataIndex: n }) =>
      !raw?.ended && (times.length < 20 || n === times.length - 1) ? 2.5 : 0,
  }));
  const margin = Math.max((times.at(-1) - times[0]) / 50, HOUR);
  const [min, max] = [times[0] - margin, times.at(-1) + margin];
  const gap = TICK_GAPS.find((gap) => (max - min) / gap < 7) ?? TICK_GAPS.at(-1);
  const clock = gap < DAY ? { hour: "2-digit", minute: "2-digit" } : {};
  return {
    type: "line",
    data: { datasets },
    x: {
      type: "linear",
      min,
      max,
      afterBuildTicks(axis) {
        axis.ticks = [];
        for (let value = Math.ceil(min / gap) * gap; value <= max; value += gap) axis.ticks.push({ value });
      },
      ticks: { maxRotation: 0, callback: (time) => utc(time, { day: "numeric", month: "short", ...clock }) },
    },
    legend: { labels: { boxWidth: 16, boxHeight: 0 } },
    tooltip: {
      filter: ({ raw }) => !raw.ended,
      callbacks: {
        title: ([point]) => point && `${utc(point.raw.x, { dateStyle: "medium", timeStyle: "short" })} UTC`,
      },
    },
  };
}

function drawChart(canvas) {
  const drawn = JSON.parse(canvas.dataset.chart);
  const { type, data, x, y, legend, tooltip } = (drawn.kind === "steps" ? steps : bars)(drawn);
  Chart.defaults.color = TEXT_COLOUR;
  Chart.defaults.font.family = "Inter, sans-serif";
  new Chart(canvas, {
    type,
    data,
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { align: "end", ...legend }, tooltip: { ...tooltip } },
      scales: {
        x: { grid: { display: false }, ...x },
        y: { grid: { color: GRID_COLOUR }, ticks: { maxTicksLimit: 5 }, ...y },
      },
    },
  });
}

document.querySelectorAll("canvas[data-chart]").forEach(drawChart);

// When part of a page cannot be fetched, what it would have replaced is no longer true: hide that,
// and show the asker's own note of failure until a later request succeeds.
function showOutcome({ elt, target }, hasFailed) {
  const note = elt.querySelector(":scope > .st-failure");
  if (note) {
    note.hidden = !hasFailed;
    target.hidden = hasFailed;
  }
}
for (const failure of ["sendError", "timeout", "responseError"]) {
  document.addEventListener(`htmx:${failure}`, ({ detail }) => showOutcome(detail, true));
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr, requestConfig, target, isError } = event.detail;
  // Once the session has ended, a request for part of a page is answered with the login form.
  if (new URL(xhr.responseURL).pathname.endsWith("/login/")) {
    event.preventDefault();
    location.reload();
  } else if (!isError) {
    showOutcome({ elt: requestConfig.elt, target }, false);
  }
});
