import type { Report, Series } from "../data";
import { button, el, note, type Child } from "../dom";
import { duration, instant, real } from "../format";
import { hasRows } from "../rows";
import { plotView, valueCount, type PlotStyle } from "../widgets/plot";
import { tableView } from "../widgets/table";
import type { Section } from "./section";

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 6 });

function counterTick(value: number): string {
  return Math.abs(value) >= 1e5 && Math.abs(value) < 1e15 ? compact.format(value) : real(value);
}

const frameStyle: PlotStyle = { height: 200, thing: "frame", format: duration, formatTick: instant, held: false };
const counterStyle: PlotStyle = { height: 140, thing: "value", format: real, formatTick: counterTick, held: true };

const FIRST_PLOTS = 6;

function plotGrid(report: Report, all: Series[], style: PlotStyle): Child[] {
  const draw = (some: Series[]): HTMLElement[] => some.map((series) => plotView(report, series, style));
  const grid = el("div", { class: "plots" }, ...draw(all.slice(0, FIRST_PLOTS)));
  const more = button(`Show all ${all.length} plots`, () => {
    const rest = draw(all.slice(FIRST_PLOTS));
    grid.append(...rest);
    more.remove();
    rest[0]?.querySelector<HTMLElement>("[tabindex]")?.focus();
  });
  return [grid, all.length > FIRST_PLOTS && more];
}

/** Those with the most values come first. */
function plots(report: Report, all: Series[] | undefined, style: PlotStyle): Child[] {
  const drawn = (all ?? []).filter((series) => series.points.length > 0).sort((a, b) => valueCount(b) - valueCount(a));
  if (drawn.length === 0) return [];
  const merged = drawn.some((series) => valueCount(series) > series.points.length);
  return [
    ...plotGrid(report, drawn, style),
    note(
      (merged ? `Where ${style.thing}s lie close together, a stroke runs from the least to the greatest. ` : "") +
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
