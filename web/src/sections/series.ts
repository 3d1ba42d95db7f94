import type { Report, Series } from "../data";
import { el, note, type Child } from "../dom";
import { duration, instant, real } from "../format";
import { hasRows } from "../rows";
import { plotView, type PlotStyle } from "../widgets/plot";
import { tableView } from "../widgets/table";
import type { Section } from "./section";

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 6 });

function counterTick(value: number): string {
  return Math.abs(value) >= 1e5 && Math.abs(value) < 1e15 ? compact.format(value) : real(value);
}

const frameStyle: PlotStyle = { height: 200, thing: "frame", format: duration, formatTick: instant, held: false };
const counterStyle: PlotStyle = { height: 140, thing: "value", format: real, formatTick: counterTick, held: true };

function plots(report: Report, all: Series[] | undefined, style: PlotStyle): Child[] {
  const drawn = (all ?? []).filter((series) => series.points.length > 0);
  if (drawn.length === 0) return [];
  const merged = drawn.some((series) => series.points.some((point) => point[3] > 1));
  return [
    el("div", { class: "plots" }, ...drawn.map((series) => plotView(report, series, style))),
    note(
      (merged ? `Where ${style.thing}s lie close together, a band runs from the least to the greatest. ` : "") +
        "Drag to zoom, and double-click to go back. Keys: ← → read the points, + − zoom, 0 shows all.",
    ),
  ];
}

export const frames: Section = {
  id: "frames",
  title: "Frame times",
  build(report) {
    const content = plots(report, report.frames, frameStyle);
    return content.length > 0 ? content : undefined;
  },
};

export const counters: Section = {
  id: "counters",
  title: "Counters",
  build(report) {
    if (!hasRows(report.counters)) return undefined;
    const plotted = report.counterSeries?.length ?? 0;
    return [
      tableView(report, report.counters, { thing: "counter" }),
      ...plots(report, report.counterSeries, counterStyle),
      plotted > 0 && plotted < report.counters.rows.length && note(`Only ${plotted} of the counters are plotted.`),
    ];
  },
};
