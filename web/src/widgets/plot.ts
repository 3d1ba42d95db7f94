// A series over time, drawn by uPlot. The trace's texts stand in our own caption and never reach the library.
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Report, Series } from "../data";
import { el, onKeys, onWidth } from "../dom";
import { instant, plural } from "../format";
import { onTheme, themed } from "../theme";

export interface PlotStyle {
  height: number;
  /** What one value is, such as "frame". */
  thing: string;
  format: (value: number) => string;
  formatTick: (value: number, step: number) => string;
  /** A counter holds its value until the next. A length does not, and is shown from zero. */
  held: boolean;
}

const FONT = "11px system-ui, sans-serif";

function axis(label: (value: number, step: number) => string, rest: uPlot.Axis): uPlot.Axis {
  return {
    font: FONT,
    stroke: () => themed("muted"),
    grid: { stroke: () => themed("line"), width: 1 },
    ticks: { show: false },
    values: (_plot, splits, _axis, _space, step) => splits.map((value) => label(value, step)),
    // uPlot's own steps include 2.5, which would need one more digit than the labels have.
    incrs: Array.from({ length: 34 }, (_, power) =>
      [1, 2, 5].map((factor) => Number(`${factor}e${power - 12}`)),
    ).flat(),
    ...rest,
  };
}

/** An upright stroke from each point's least value to its greatest. */
const ranges: uPlot.Series.PathBuilder = (plot, _series, first, last) => {
  const stroke = new Path2D();
  const [times, greatest, least] = plot.data;
  for (let i = first; i <= last; i++) {
    const x = plot.valToPos(times[i] ?? 0, "x", true);
    stroke.moveTo(x, plot.valToPos(least?.[i] ?? 0, "y", true));
    stroke.lineTo(x, plot.valToPos(greatest?.[i] ?? 0, "y", true));
  }
  return { stroke };
};

function options(style: PlotStyle, width: number, onCursor: (index: number | null) => void): uPlot.Options {
  const stroke = (): string => themed("accent");
  const line: uPlot.Series = { stroke, width: 1.25, points: { size: 4, fill: stroke } };
  if (style.held) line.paths = uPlot.paths.stepped?.({ align: 1 });
  const extreme: uPlot.Series = { stroke, points: { show: false } };
  const fromZero: uPlot.Scale = { range: (_plot, _min, max) => [0, max * 1.08 || 1] };
  const aroundOne: uPlot.Scale["range"] = (_plot, min, max) => (min < max ? [min, max] : [min - 1e6, max + 1e6]);
  return {
    width,
    height: style.height,
    padding: [8, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false },
    scales: { x: { time: false, range: aroundOne }, y: style.held ? {} : fromZero },
    axes: [axis(instant, { space: 100, size: 26 }), axis(style.formatTick, { size: 72 })],
    series: [{}, { ...extreme, paths: ranges }, { ...extreme, paths: () => null }, line],
    hooks: { setCursor: [(plot) => onCursor(plot.cursor.idx ?? null)] },
  };
}

function describePoint([time, min, max, values]: Series["points"][number], style: PlotStyle): string {
  const range = min === max ? style.format(max) : `${style.format(min)} to ${style.format(max)}`;
  return `${range}${values > 1 ? ` in ${plural(values, style.thing)}` : ""} at ${instant(time, time / 1e4)}`;
}

function addKeys(area: HTMLElement, plot: uPlot, times: number[]): void {
  const [first, last] = [times[0] ?? 0, times.at(-1) ?? 0];
  let index = 0;
  const point = (): void => plot.setCursor({ left: plot.valToPos(times[index] ?? 0, "x"), top: 0 });
  const zoom = (factor: number): void => {
    const { min = first, max = last } = plot.scales.x ?? {};
    const width = Math.min(Math.max((max - min) * factor, 10), last - first);
    const from = Math.min(Math.max((times[index] ?? 0) - width / 2, first), last - width);
    plot.batch(() => plot.setScale("x", { min: from, max: from + width }));
    point();
  };
  const move = (by: number): void => {
    index = Math.min(Math.max(index + by, 0), times.length - 1);
    zoom(1);
  };
  onKeys(area, {
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    "+": () => zoom(0.5),
    "=": () => zoom(0.5),
    "-": () => zoom(2),
    "0": () => zoom(Infinity),
  });
}

export function valueCount(series: Series): number {
  return series.points.reduce((sum, point) => sum + point[3], 0);
}

export function plotView(report: Report, series: Series, style: PlotStyle): HTMLElement {
  const { points } = series;
  const name = report.strings[series.name] ?? "";
  const summary = plural(valueCount(series), style.thing);
  const reading = el("span", { class: "status" }, summary);
  const showReading = (index: number | null): void => {
    const point = points[index ?? -1];
    reading.textContent = point ? describePoint(point, style) : summary;
  };
  const area = el("div", { class: "plot", tabindex: 0, role: "application", "aria-label": `Plot of ${name}` });
  area.style.height = `${style.height}px`;
  area.addEventListener("focus", () => reading.setAttribute("aria-live", "polite"));
  const times = points.map((point) => point[0]);
  let plot: uPlot | undefined;
  onWidth(area, (width) => {
    if (plot) {
      plot.setSize({ width, height: style.height });
      return;
    }
    const values = (place: 1 | 2 | 4): number[] => points.map((point) => point[place]);
    const data: uPlot.AlignedData = [times, values(2), values(1), values(style.held ? 4 : 2)];
    plot = new uPlot(options(style, width, showReading), data, area);
    addKeys(area, plot, times);
  });
  onTheme(() => plot?.redraw(false));
  const track = el("span", { class: "track", title: report.strings[series.track] ?? "" }, report.strings[series.track]);
  return el("figure", {}, el("figcaption", {}, el("b", { title: name }, name), track, reading), area);
}
