// Where tracks and lanes stand, in pixels from the top of the first.
import type { Lane, Track } from "./tracks";

export const AXIS_HEIGHT = 24;
export const LANE_HEIGHT = 17;
export const TRACK_GAP = 6;
export const MOST_HEIGHT = 620;
const FEWEST_LANES = 3;

export interface Place {
  track: Track;
  lane: Lane;
  /** The lane's index in its track. */
  level: number;
  top: number;
}

export function placeLanes(tracks: Track[]): { places: Place[]; height: number } {
  const places: Place[] = [];
  let height = 0;
  for (const track of tracks) {
    height += TRACK_GAP / 2;
    for (const [level, lane] of track.lanes.slice(0, track.shown).entries()) {
      places.push({ track, lane, level, top: height });
      height += LANE_HEIGHT;
    }
    height += TRACK_GAP / 2;
  }
  return { places, height };
}

/** How many lanes a folded track keeps: as many as let every track be seen at once, so that no deep stack hides a queue. */
export function foldedLanes(tracks: Track[]): number {
  const heightWith = (lanes: number): number =>
    tracks.reduce((sum, track) => sum + TRACK_GAP + LANE_HEIGHT * Math.min(track.lanes.length, lanes), AXIS_HEIGHT);
  let lanes = Math.floor(MOST_HEIGHT / LANE_HEIGHT);
  while (lanes > FEWEST_LANES && heightWith(lanes) > MOST_HEIGHT) lanes--;
  return lanes;
}

export function labelWidth(width: number): number {
  return Math.round(Math.min(210, width / 4));
}
