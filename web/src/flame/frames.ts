// Turns the rows of `tree` into the nested frames of a flame graph.
import type { Row } from "../rows";

/** The library walks the tree by recursion, and draws every level. */
export const MOST_LEVELS = 200;

export interface Weighting {
  label: string;
  host: boolean;
  device: boolean;
}

export interface Frame {
  name: string;
  /** Absent for the root. */
  row?: Row;
  /** The times at and below this frame. */
  host: number;
  device: number;
  /** Its width: those of the times that the weighting counts. */
  value: number;
  children: Frame[];
}

function newFrame(name: string, row?: Row): Frame {
  return { name, row, host: row?.number("total_ns") ?? 0, device: row?.number("gpu_ns") ?? 0, value: 0, children: [] };
}

/** A span that never ends has no time of its own, yet must be as wide as its children. */
function weigh(frame: Frame, weighting: Weighting): void {
  let [host, device] = [0, 0];
  for (const child of frame.children) {
    weigh(child, weighting);
    host += child.host;
    device += child.device;
  }
  frame.host = Math.max(frame.host, host);
  frame.device = Math.max(frame.device, device);
  frame.value = (weighting.host ? frame.host : 0) + (weighting.device ? frame.device : 0);
  frame.children = frame.children.filter((child) => child.value > 0).sort((a, b) => b.value - a.value);
}

export function buildFrames(rows: Row[], weighting: Weighting): Frame {
  const root = newFrame("all");
  const top = rows[0]?.number("depth") ?? 0;
  const ancestors = [root];
  for (const row of rows) {
    const level = row.number("depth") - top;
    if (level >= MOST_LEVELS) continue;
    const frame = newFrame(row.text("name"), row);
    ancestors[level]?.children.push(frame);
    ancestors[level + 1] = frame;
  }
  weigh(root, weighting);
  return root;
}

export function isDeviceWork(frame: Frame): boolean {
  return frame.host === 0 && frame.device > 0;
}

export function matches(frame: Frame, query: string): boolean {
  return frame.row !== undefined && frame.name.toLowerCase().includes(query);
}

/** The width that the matches cover. One inside another counts once. */
export function matchedValue(frame: Frame, query: string): number {
  if (matches(frame, query)) return frame.value;
  return frame.children.reduce((sum, child) => sum + matchedValue(child, query), 0);
}
