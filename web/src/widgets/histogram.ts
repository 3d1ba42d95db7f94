// How the durations of one name are spread, on a logarithmic axis.
import type { Bin } from "../data";
import { svg } from "../dom";
import { count, duration, plural } from "../format";
import { largest } from "../rows";

const LARGE = { width: 720, height: 120, margin: 44, axis: 20 };
const AXIS_LABELS = 6;
const FEWEST_BINS_ACROSS = 12;

interface Box {
  x: number;
  width: number;
  height: number;
  bin: Bin;
}

function logRange(bins: Bin[]): [number, number] {
  const low = Math.log1p(bins[0]?.[0] ?? 0);
  const high = Math.log1p(bins.at(-1)?.[1] ?? 1);
  // A few bins would otherwise fill the picture, and look like the widest spread of all.
  const widest = largest(bins, (bin) => Math.log1p(bin[1]) - Math.log1p(bin[0]));
  const room = Math.max(FEWEST_BINS_ACROSS * widest - (high - low), 0) / 2;
  return [low - room, high + room];
}

/** No bar is too low to see: the rare slow span is often the one that matters. */
function layOut(bins: Bin[], width: number, height: number): Box[] {
  const [low, high] = logRange(bins);
  const xOf = (ns: number): number => (width * (Math.log1p(ns) - low)) / (high - low || 1);
  const most = largest(bins, (bin) => bin[2]);
  return bins.map((bin) => ({
    x: xOf(bin[0]),
    width: Math.max(xOf(bin[1]) - xOf(bin[0]) - 0.6, 1),
    height: Math.max((height * bin[2]) / most, 1.5),
    bin,
  }));
}

export function smallHistogram(bins: Bin[]): SVGElement {
  const [width, height] = [96, 16];
  const d = layOut(bins, width, height).map((box) => `M${box.x} ${height}v${-box.height}h${box.width}V${height}z`);
  return svg("svg", { class: "histogram", width, height, "aria-hidden": "true" }, svg("path", { d: d.join("") }));
}

function axisLabels(boxes: Box[]): SVGElement[] {
  const last = boxes.at(-1);
  const edges = boxes.map((box) => ({ x: box.x, ns: box.bin[0] }));
  if (last) edges.push({ x: last.x + last.width, ns: last.bin[1] });
  let free = 0;
  return edges.flatMap(({ x, ns }) => {
    if (x < free) return [];
    free = x + LARGE.width / (AXIS_LABELS + 1);
    return svg("text", { x, y: LARGE.height + 15, "text-anchor": "middle" }, duration(ns));
  });
}

export function largeHistogram(bins: Bin[]): SVGElement {
  const { width, height, margin, axis } = LARGE;
  const boxes = layOut(bins, width, height);
  const tallest = boxes.find((box) => box.height >= height - 1e-6);
  const labels = bins.map(([low, high, spans]) => `${duration(low)} to ${duration(high)}: ${plural(spans, "span")}`);
  const bars = boxes.flatMap((box, i) => [
    svg(
      "rect",
      { x: box.x, y: height - box.height, width: box.width, height: box.height },
      svg("title", {}, labels[i]),
    ),
    (box === tallest || box.width >= 6.5 * count(box.bin[2]).length) &&
      svg("text", { x: box.x + box.width / 2, y: height - box.height - 3, "text-anchor": "middle" }, count(box.bin[2])),
  ]);
  const viewBox = `${-margin} ${-axis} ${width + 2 * margin} ${height + 2 * axis}`;
  return svg(
    "svg",
    { class: "histogram large", viewBox, role: "img", "aria-label": labels.join("; ") },
    svg("line", { x2: width, y1: height, y2: height }),
    ...bars,
    ...axisLabels(boxes),
  );
}
