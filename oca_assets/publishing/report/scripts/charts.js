// Charts over the years. Plotly is large, so it loads only when one is drawn, and tables do not wait for it.
import site from "site";
import { runScript } from "data";
import { provenance, save, saveButton } from "takeaway";
import { sideBySide } from "table";
import { element, t } from "text";

export const CHART_TYPE = 11;
// Told apart by shape too, and by those who cannot tell red from green.
const LOOKS = [
  ["#15559a", "circle"], ["#c4500a", "square"], ["#00805e", "diamond"],
  ["#a8478a", "triangle-up"], ["#1c2430", "triangle-down"], ["#8a7400", "star"],
];
const IMAGE = { width: 1000, height: 520, lineHeight: 17, lettersInALine: 150 };

export const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
// Plotly reads markup in its labels.
const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
let plotly;

async function saveImage(title, traces, layout, key) {
  const [about, ...notes] = provenance();
  const wrapped = (text) => text.match(new RegExp(`\\S.{0,${IMAGE.lettersInALine}}(?=\\s|$)|\\S+`, "g")) ?? [];
  const lines = [about, key, ...notes].flatMap((text) => wrapped(text ?? "")).map(asText);
  const foot = 45 + IMAGE.lineHeight * lines.length;
  const annotations = [...(layout.annotations ?? []), {
    text: lines.join("<br>"), align: "left", showarrow: false, font: { size: 12 },
    xref: "paper", yref: "paper", x: 0, y: 0, xanchor: "left", yanchor: "top", yshift: -35,
  }];
  const whole = {
    ...layout, annotations, font: { ...layout.font, size: 14 }, showlegend: traces.some((trace) => trace.showlegend),
    title: { text: asText(title), x: 0.06, y: 0.98, yanchor: "top" }, margin: { l: 60, r: 20, t: 130, b: foot },
    legend: { orientation: "h", traceorder: "normal", yanchor: "bottom", y: 1.04 },
  };
  const options = { format: "png", width: IMAGE.width, height: IMAGE.height + foot, scale: 2 };
  await plotly;
  save(title, "png", await Plotly.toImage({ data: traces, layout: whole }, options));
}

// Every year of the report has its place, so that a gap shows as one. `key` says what the marks mean.
export function chart(id, title, traces, own, { key, whyEmpty = t.no_figures } = {}) {
  const caption = element("figcaption", {}, title);
  if (!traces.some((trace) => trace.y.some((value) => value != null))) {
    return element("figure", {}, caption, element("p", { id, className: "notice" }, whyEmpty));
  }
  const [first, last] = site.yearRange;
  const layout = () => ({
    margin: { l: 40, r: 8, t: 14, b: 26 },
    font: { family: getComputedStyle(document.body).fontFamily, color: css("--quiet"), size: CHART_TYPE },
    separators: site.language === "en" ? ".," : ",.",
    showlegend: false,
    xaxis: {
      range: [first - 0.5, last + 0.5], tick0: first, dtick: Math.ceil((last - first + 1) / 10),
      tickformat: "d", tickangle: 0, showgrid: false, ticklabelstandoff: 6,
    },
    ...structuredClone(own),
  });
  const holder = element("div", { id, className: "chart", role: "img", ariaLabel: title });
  plotly ??= runScript("assets/plotly.min.js");
  plotly.then(() => holder.isConnected && Plotly.newPlot(holder, traces, layout(), { staticPlot: true, responsive: true }));
  return element("figure", {}, caption, holder, element("p", { className: "below" },
    key && element("span", {}, key), saveButton(t.download_image, title, () => saveImage(title, traces, layout(), key))));
}

// A series is a `title` and `rows`. `figureOf` gives a row's { values: [estimate, low, high], few, provisional }.
export function seriesChart(id, title, series, figureOf, { mean, most, whyEmpty }) {
  const all = series.map(({ rows }) => rows.map((row) => ({ year: row.year, ...figureOf(row) })).filter(({ values }) => values[0] != null));
  const traces = all.flatMap((points, n) => {
    const [colour, shape] = LOOKS[n];
    const kinds = [
      [({ few, provisional }) => !few && !provisional, colour, shape],
      [({ few, provisional }) => !few && provisional, series.length > 1 ? colour : css("--open"), `${shape}-open`],
      [({ few }) => few, series.length > 1 ? colour : css("--few"), "x-thin-open"],
    ];
    const look = (color, symbol) => ({ mode: "markers", marker: { color, symbol, size: 9, line: { width: 2, color } } });
    const inLegend = series.length > 1 ? [{ ...look(colour, shape), x: [null], y: [null], name: asText(series[n].title), showlegend: true }] : [];
    return [...inLegend, ...kinds.map(([isOfKind, color, symbol]) => {
      const own = points.filter(isOfKind);
      const side = (end) => own.map(({ values }) => Math.abs((values[end] ?? values[0]) - values[0]));
      return {
        ...look(color, symbol),
        showlegend: false,
        cliponaxis: false,
        // Side by side within their year, so that the intervals do not hide each other.
        x: own.map(({ year }) => year + (0.7 * (n - (series.length - 1) / 2)) / Math.max(series.length, 4)),
        y: own.map(({ values }) => values[0]),
        error_y: { array: side(2), arrayminus: side(1), color, thickness: 1.5, width: 0 },
      };
    })];
  });
  const points = all.flat();
  const highest = Math.max(1.2 * (mean ?? 0), ...points.map(({ values }) => values.at(-1)));
  const line = { color: css("--quiet"), width: 1, dash: "dot" };
  const key = [points.some(({ few }) => few) && t.key_few, points.some(({ few, provisional }) => provisional && !few) && t.key_provisional];
  return chart(id, title, traces, {
    yaxis: { range: [0, most ?? 1.05 * highest], gridcolor: css("--rule"), zerolinecolor: css("--rule") },
    shapes: mean ? [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: mean, y1: mean, line }] : [],
  }, { key: key.filter(Boolean).join(" "), whyEmpty });
}

export function scoreCharts(series) {
  const whyEmpty = series.some(({ rows }) => rows.some((row) => row.articles)) ? `${t.no_score}.` : t.no_articles;
  const of = (key) => (row) => ({ values: row[key], few: row.few, provisional: row.provisional });
  return sideBySide("",
    seriesChart("mncs-chart", t.mncs_long, series, of("mncs"), { mean: 1, whyEmpty }),
    seriesChart("top-chart", t.top_long, series, of("top"), { mean: 10, whyEmpty }));
}

const SIGNS = ["●", "■", "◆", "▲", "▼", "★"];
export const seriesSign = (n) => element("span", { className: "sign", ariaHidden: true, style: `color: ${LOOKS[n][0]}` }, SIGNS[n]);
