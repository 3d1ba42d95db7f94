// The timeline's items, unpacked so that those of a window can be found by bisection.
import type { Report, Timeline, TimelineRow, TimelineTrack } from "../data";

const NUMBERS_AN_ITEM = 5;

export interface Item {
  start: number;
  end: number;
  name: number;
  spans: number;
  coveredPct: number;
  /** The latest end of this item and those before it in its lane, since items may overlap. */
  reach: number;
}

export interface Lane {
  kind: string;
  items: Item[];
}

export interface Track {
  label: string;
  type: TimelineTrack["type"];
  lanes: Lane[];
  /** How many of its lanes are drawn. */
  shown: number;
}

function unpack({ kind, items: numbers }: TimelineRow): Lane {
  const items: Item[] = [];
  let [start, reach] = [0, -Infinity];
  for (let at = 0; at < numbers.length; at += NUMBERS_AN_ITEM) {
    start += numbers[at] ?? 0;
    const end = start + (numbers[at + 1] ?? 0);
    reach = Math.max(reach, end);
    items.push({
      start,
      end,
      name: numbers[at + 2] ?? 0,
      spans: numbers[at + 3] ?? 1,
      coveredPct: numbers[at + 4] ?? 100,
      reach,
    });
  }
  return { kind, items };
}

export function tracksOf(report: Report, timeline: Timeline): Track[] {
  return timeline.tracks
    .map(({ label, type, rows }) => {
      const lanes = rows.map(unpack).filter((lane) => lane.items.length > 0);
      return { label: report.strings[label] ?? "", type, lanes, shown: lanes.length };
    })
    .filter((track) => track.lanes.length > 0);
}

/** The index of the first item that could reach `time`, or the number of items if none does. */
export function firstReaching({ items }: Lane, time: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((items[middle]?.reach ?? 0) < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The item at `time`, or else the nearest within `slack`. Of several, the one that is drawn on top. */
export function itemNear(lane: Lane, time: number, slack: number): Item | undefined {
  let best: Item | undefined;
  for (let at = firstReaching(lane, time - slack), least = slack; ; at++) {
    const item = lane.items[at];
    if (!item || item.start > time + least) return best;
    const distance = Math.max(item.start - time, time - item.end, 0);
    if (distance <= least) [best, least] = [item, distance];
  }
}
