// The charts, in the admin and outside it. This is a module, so it runs once however many there are.

// Colours that read on both the light and the dark theme.
const SERIES_COLOURS = ["#0891b2", "#d97706", "#e11d48"];
const GRID_COLOUR = "#8884";
const TEXT_COLOUR = "#7d8695";
const FONT = "Inter, sans-serif";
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

// A Chart.js plugin that draws a labelled upright line at each event, such as a game version.
function eventLines(events) {
  return {
    id: "events",
    beforeDatasetsDraw({ ctx, chartArea: { top, bottom, right }, scales: { x } }) {
      ctx.save();
      ctx.strokeStyle = ctx.fillStyle = TEXT_COLOUR;
      ctx.font = `11px ${FONT}`;
      ctx.textAlign = "left";
      ctx.textBaseline = "bottom";
      ctx.lineWidth = 1;
      ctx.setLineDash([2, 3]);
      let free = right; // From the right, so that of two labels with no room, the later is shown.
      for (const { time, label } of events.filter(({ time }) => time >= x.min).reverse()) {
        const at = Math.round(x.getPixelForValue(time)) + 0.5;
        ctx.beginPath();
        ctx.moveTo(at, top);
        ctx.lineTo(at, bottom);
        ctx.stroke();
        const { width } = ctx.measureText(label);
        const left = Math.min(at - width / 2, right - width);
        if (left + width <= free) {
          ctx.fillText(label, left, top - 2);
          free = left - 6;
        }
      }
      ctx.restore();
    },
  };
}

function steps({ times, lines, events }) {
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
  const end = Math.max(times.at(-1), ...events.map(({ time }) => time));
  const margin = Math.max((end - times[0]) / 50, HOUR);
  const [min, max] = [times[0] - margin, end + margin];
  const gap = TICK_GAPS.find((gap) => (max - min) / gap < 7) ?? TICK_GAPS.at(-1);
  const clock = gap < DAY ? { hour: "2-digit", minute: "2-digit" } : {};
  const figures = lines.flatMap(({ values }) => values).filter(Boolean);
  return {
    type: "line",
    data: { datasets },
    plugins: [eventLines(events)],
    layout: { padding: { top: events.length ? 24 : 0 } },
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
    // Without room around them, a change of a thousandth would fill the chart's height.
    y: { suggestedMin: Math.min(...figures) * 0.95, suggestedMax: Math.max(...figures) * 1.05 },
    legend: { position: "bottom", labels: { boxWidth: 16, boxHeight: 0 } },
    tooltip: {
      filter: ({ raw }) => !raw.ended,
      callbacks: {
        title: ([point]) => point && `${utc(point.raw.x, { dateStyle: "medium", timeStyle: "short" })} UTC`,
        footer: ([point]) => point && events.findLast(({ time }) => time <= point.raw.x)?.description,
      },
    },
  };
}

function drawChart(canvas) {
  const drawn = JSON.parse(canvas.dataset.chart);
  const { type, data, plugins, layout, x, y, legend, tooltip } = (drawn.kind === "steps" ? steps : bars)(drawn);
  Chart.defaults.color = TEXT_COLOUR;
  Chart.defaults.font.family = FONT;
  new Chart(canvas, {
    type,
    data,
    plugins,
    options: {
      layout: { ...layout },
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

function drawNewCharts() {
  for (const canvas of document.querySelectorAll("canvas[data-chart]")) {
    if (!Chart.getChart(canvas)) drawChart(canvas);
  }
}

drawNewCharts();
document.addEventListener("htmx:afterSettle", drawNewCharts);
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (target instanceof HTMLCanvasElement) Chart.getChart(target)?.destroy();
});
