// What the program writes into the page. Times are nanoseconds; points in time count from the trace's zero.
// Every text comes from a trace, so it must only ever be shown as text.

/** An index into `Report.strings`. */
export type StringId = number;

export type ColumnType = "text" | "int" | "ns" | "real" | "percent";

/** A command's answer, with the columns that docs/ gives for it. A text cell holds a StringId; null is empty. */
export interface Table {
  columns: { name: string; type: ColumnType }[];
  rows: (number | null)[][];
  notes: string[];
  /** Rows that did not fit the page's budget. */
  leftOut: number;
}

/** The spans that last from `low` up to, but not including, `high`. */
export type Bin = [low: number, high: number, count: number];

/** One line of a track: a depth of its stack, or the spans of one kind that do not nest. */
export interface TimelineRow {
  kind: string;
  depth: number;
  /**
   * Five numbers an item, in order of start: the start less that of the item before, the length, the name, the number
   * of spans, and the percentage of the length that they cover. An item of several spans has the longest one's name.
   */
  items: number[];
}

export interface TimelineTrack {
  label: StringId;
  type: "thread" | "queue" | "worker" | "other";
  rows: TimelineRow[];
}

export interface Timeline {
  from: number;
  to: number;
  tracks: TimelineTrack[];
  /** Neighbours that together last less than this were merged; 0 if every span is there. */
  resolution: number;
  spans: number;
  /** In tracks, or at depths, for which there was no room. */
  spansLeftOut: number;
}

/** Values over time. A point stands for the `count` values of one short stretch, and has the first one's time. */
export interface Series {
  name: StringId;
  track: StringId;
  points: [time: number, min: number, max: number, count: number, last: number][];
}

/** A basic-block profile, cut into regions. */
export interface Phases {
  /** `regions select`. */
  chosen: Table;
  /** For each region, or each run of `regionsPerCell` regions, its `cluster` in that table. */
  clusters: number[];
  regionsPerCell: number;
}

/** A part that does not apply is absent, or has no rows. */
export interface Report {
  version: string;
  title: string;
  /** A shell command, to which the page adds `--from`, `--to` and `-o`. Absent if the input was a pipe. */
  convertCommand?: string;
  /** The warnings met while reading. */
  problems: string[];
  overview?: Table;
  /** `stats --self`. */
  stats?: Table;
  /** For each row of `stats`, its bins that are not empty, in order. */
  histograms?: Bin[][];
  /** `tree`, without `path`: each row comes before its children. */
  tree?: Table;
  timeline?: Timeline;
  /** `gpu`, `gpu --by stream` and `markers`. */
  gpu?: Table;
  streams?: Table;
  markers?: Table;
  workers?: Table;
  /** `ranks` and `ranks --by collective`, if there are several files. */
  ranks?: Table;
  collectives?: Table;
  /** The lengths of frames and of profiler steps. */
  frames?: Series[];
  counters?: Table;
  /** The first few dozen counters. */
  counterSeries?: Series[];
  phases?: Phases;
  diff?: Table;
  strings: string[];
}
