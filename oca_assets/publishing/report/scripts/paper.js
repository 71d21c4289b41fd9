// Printing a page on one sheet. The page is laid out as on paper, and its type made smaller until it fits.
import { CHART_TYPE } from "charts";
import { byId } from "text";

const SHEET_HEIGHT = (250 / 25.4) * 96; // within the margins of Letter, which is shorter than A4
const TYPE_SIZES = { largest: 11, smallest: 7, step: 0.25 };
const PAPER_CHART_TYPE = 8;

// A chart keeps the size that it was drawn at.
function refitCharts(type) {
  for (const chart of document.querySelectorAll(".js-plotly-plot")) Plotly.relayout(chart, { autosize: true, "font.size": type });
}

function layOut(isPaper) {
  byId("paper-style").sheet.media.mediaText = isPaper ? "all" : "print";
  byId("phone-style").sheet.disabled = isPaper;
}

export function printOnOneSheet() {
  addEventListener("beforeprint", () => {
    layOut(true);
    for (let size = TYPE_SIZES.largest; size >= TYPE_SIZES.smallest; size -= TYPE_SIZES.step) {
      document.documentElement.style.setProperty("--paper-type", `${size}px`);
      if (document.body.offsetHeight <= SHEET_HEIGHT) break;
    }
    refitCharts(PAPER_CHART_TYPE);
  });
  addEventListener("afterprint", () => {
    layOut(false);
    refitCharts(CHART_TYPE);
  });
}
