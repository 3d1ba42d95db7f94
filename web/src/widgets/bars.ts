import { el, legend } from "../dom";
import { duration, percent } from "../format";
import type { Row } from "../rows";
import type { Picture } from "./table";

/** A box that covers `from` to `to` of its parent's width, both as fractions. */
export function stretch(from: number, to: number, colour: string): HTMLElement {
  const element = el("i", { class: colour });
  element.style.left = `${100 * from}%`;
  element.style.width = `${100 * (to - from)}%`;
  return element;
}

export function bar(fraction: number, colour = "blue"): HTMLElement {
  return el("div", { class: "bar" }, stretch(0, Math.min(fraction || 0, 1), colour));
}

export interface Part {
  label: string;
  colour: string;
  time: (row: Row) => number;
}

function stack(parts: Part[], row: Row): HTMLElement {
  const whole = parts.reduce((sum, part) => sum + part.time(row), 0);
  const element = el("div", { class: "bar stack", role: "img" });
  const labels: string[] = [];
  let at = 0;
  for (const part of parts.filter((each) => each.time(row) > 0)) {
    const share = part.time(row) / whole;
    const box = stretch(at, at + share, part.colour);
    box.title = `${part.label}: ${duration(part.time(row))}, ${percent(100 * share)}`;
    if (share >= 0.12) box.textContent = `${Math.round(100 * share)}%`;
    labels.push(box.title);
    element.append(box);
    at += share;
  }
  element.setAttribute("aria-label", labels.join("; "));
  return element;
}

/** A column of stacked bars, each the whole of its row's time. */
export function stackedBars(before: string, parts: Part[]): Picture {
  return {
    heading: "share of the time",
    before,
    wide: true,
    legend: legend(parts.map((part) => [part.label, part.colour])),
    draw: (row) => stack(parts, row),
  };
}
