import type { Track } from "./tracks";

/** From Paul Tol's "light" scheme, which is made for colour-blind readers and for dark labels. */
export const NAME_COLOURS = ["#77aadd", "#ee8866", "#eedd88", "#44bb99", "#ffaabb", "#99ddff", "#bbcc33"] as const;
const IDLE_STATE = /^(Sleeping|Idle|Nothing)$/;

/** Colours go round in order of time taken, so that the names most seen differ. A worker's idle states get none. */
export function colourNames(tracks: Track[], strings: string[]): Map<number, string> {
  const times = new Map<number, number>();
  for (const { kind, items } of tracks.flatMap((track) => track.lanes)) {
    for (const { name, start, end } of items) {
      if (kind !== "state" || !IDLE_STATE.test(strings[name] ?? ""))
        times.set(name, (times.get(name) ?? 0) + end - start);
    }
  }
  const ranked = [...times].sort((a, b) => b[1] - a[1]);
  return new Map(ranked.map(([name], rank) => [name, NAME_COLOURS[rank % NAME_COLOURS.length] ?? NAME_COLOURS[0]]));
}
