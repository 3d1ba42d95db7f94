import type { ColumnType } from "./data";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const significant = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 6 });
const units = ["ns", "µs", "ms", "s"] as const;

export function count(value: number): string {
  return whole.format(value);
}

export function plural(value: number, thing: string): string {
  return `${count(value)} ${thing}${value === 1 ? "" : "s"}`;
}

export function percent(value: number): string {
  return `${value.toFixed(1)}%`;
}

export function real(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(2);
  return size >= 1e5 ? count(value) : significant.format(value);
}

function unitOf(ns: number): { scale: number; name: string } {
  let power = 0;
  while (power + 1 < units.length && Math.abs(ns) >= 999.95 * 1000 ** power) power++;
  return { scale: 1000 ** power, name: units[power] ?? "" };
}

/** Rounded as the terminal's tables are. */
export function duration(ns: number): string {
  const { scale, name } = unitOf(ns);
  const value = ns / scale;
  return `${value.toFixed(scale === 1 ? 0 : Math.abs(value) < 99.995 ? 2 : 1)} ${name}`;
}

/** A time with just enough digits to tell it from another that is `step` away. */
export function instant(ns: number, step: number): string {
  if (ns === 0) return "0";
  const { scale, name } = unitOf(ns);
  const digits = Math.ceil(Math.log10(scale / Math.max(step, 1)) - 1e-9);
  return `${(ns / scale).toFixed(Math.max(digits, 0))} ${name}`;
}

export function figure(value: number, type: Exclude<ColumnType, "text">): string {
  return { int: count, ns: duration, percent, real }[type](value);
}

/** Round values from `from` to `to`, at most `most` of them, and at least 1 apart. */
export function ticks(from: number, to: number, most: number): { values: number[]; step: number } {
  const least = Math.max((to - from) / Math.max(most, 1), 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step) - first + 1;
  return { values: Array.from({ length }, (_, i) => (first + i) * step), step };
}
