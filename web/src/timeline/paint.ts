// Draws the lanes that are in view. Many items on one pixel cost one rectangle.
import { instant, ticks } from "../format";
import { themed } from "../theme";
import { NAME_COLOURS } from "./colours";
import { AXIS_HEIGHT, labelWidth, LANE_HEIGHT, TRACK_GAP, type Place } from "./layout";
import { firstReaching, type Item } from "./tracks";
import type { TimeWindow } from "./window";

const FONT = "11px system-ui, sans-serif";
const NARROWEST_LETTER = 3;

export interface Scene {
  width: number;
  height: number;
  scrollTop: number;
  window: TimeWindow;
  places: Place[];
  strings: string[];
  colours: Map<number, string>;
  /** The lanes that a folded track keeps. */
  folded: number;
  /** For each string, whether the search finds it. Absent without a search. */
  matches?: boolean[];
  chosen?: { place: Place; item?: Item };
  /** The times being dragged over. */
  selection?: [number, number];
}

export class Painter {
  private readonly left: number;
  private readonly scale: number;
  private readonly faint = themed("faint");

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly scene: Scene,
  ) {
    this.left = labelWidth(scene.width);
    this.scale = (scene.width - this.left) / scene.window.length;
  }

  paint(): void {
    const { context, scene } = this;
    context.font = FONT;
    context.textBaseline = "middle";
    this.fill("panel", 0, 0, scene.width, scene.height);
    const marks = ticks(scene.window.from, scene.window.to, (scene.width - this.left) / 110);
    for (const time of marks.values) this.fill("line", Math.round(this.xOf(time)), 0, 1, scene.height);
    for (const place of scene.places) {
      const y = this.yOf(place);
      if (y < 0 || y > scene.height) continue;
      this.paintLane(place, y);
      this.paintLabel(place, y);
    }
    this.paintChoice();
    this.fill("line", this.left - 1, 0, 1, scene.height);
    this.paintAxis(marks);
  }

  private xOf(time: number): number {
    return this.left + (time - this.scene.window.from) * this.scale;
  }

  private yOf(place: Place): number {
    return AXIS_HEIGHT + place.top - Math.round(this.scene.scrollTop);
  }

  /** Whole pixels, at least one, and never outside the plot. */
  private extent(item: Item): [number, number] {
    const from = Math.min(Math.max(Math.round(this.xOf(item.start)), this.left), this.scene.width - 1);
    return [from, Math.max(Math.min(Math.round(this.xOf(item.end)), this.scene.width), from + 1)];
  }

  private fill(variable: string, x: number, y: number, width: number, height: number): void {
    this.context.fillStyle = themed(variable);
    this.context.fillRect(x, y, width, height);
  }

  private colour(name: number): string {
    const { matches, colours } = this.scene;
    if (matches) return matches[name] ? (colours.get(name) ?? NAME_COLOURS[0]) : this.faint;
    return colours.get(name) ?? this.faint;
  }

  private paintLane({ lane }: Place, y: number): void {
    const { window, matches } = this.scene;
    let [paintedFrom, paintedTo, paintedMatch] = [0, 0, false];
    for (let at = firstReaching(lane, window.from); ; at++) {
      const item = lane.items[at];
      if (!item || item.start > window.to) return;
      if (item.end < window.from) continue;
      const [from, to] = this.extent(item);
      const isMatch = matches?.[item.name] === true;
      if (from === paintedFrom && to <= paintedTo && (paintedMatch || !isMatch)) continue;
      const start = paintedMatch && !isMatch && to > paintedTo ? Math.max(from, paintedTo) : from;
      this.paintItem(item, this.colour(item.name), start, to - start, y);
      [paintedFrom, paintedTo, paintedMatch] = [from, to, isMatch];
    }
  }

  /** A merged item is paler the less of it its spans cover, and has no label, as it has many names. */
  private paintItem(item: Item, colour: string, x: number, width: number, y: number): void {
    const { context } = this;
    context.globalAlpha = item.spans > 1 ? 0.45 + 0.0055 * Math.min(item.coveredPct, 100) : 1;
    context.fillStyle = colour;
    context.fillRect(x, y, width > 4 ? width - 1 : width, LANE_HEIGHT - 1);
    context.globalAlpha = 1;
    if (width < 32) return;
    context.fillStyle = colour === this.faint ? themed("muted") : "#14181f";
    const label = item.spans > 1 ? `(${item.spans} spans)` : (this.scene.strings[item.name] ?? "");
    context.fillText(this.fitted(label, width - 8), x + 4, y + LANE_HEIGHT / 2);
  }

  private fitted(text: string, room: number): string {
    let length = Math.min(text.length, Math.floor(room / NARROWEST_LETTER));
    for (;;) {
      const shown = length < text.length ? `${text.slice(0, length)}…` : text;
      const { width } = this.context.measureText(shown);
      if (width <= room || length <= 0) return shown;
      length = Math.min(length - 1, Math.floor((length * room) / width));
    }
  }

  /** The first lane has the track's own name, the second what it belongs to, and the last what is folded away. */
  private paintLabel({ track, level }: Place, y: number): void {
    if (level === 0) this.fill("line", 0, y - TRACK_GAP / 2 - 1, this.scene.width, 1);
    const hidden = track.lanes.length - track.shown;
    const slash = track.label.lastIndexOf(")/") + 1 || track.label.lastIndexOf("/");
    let text = "";
    if (level === 0) text = track.label.slice(slash + 1) || track.label;
    else if (level === track.shown - 1 && track.lanes.length > this.scene.folded)
      text = hidden > 0 ? `▸ ${hidden} more` : "▴ fewer";
    else if (level === 1) text = track.label.slice(0, Math.max(slash, 0));
    this.context.fillStyle = themed(level === 0 ? "text" : "muted");
    this.context.fillText(this.fitted(text, this.left - 18), 12, y + LANE_HEIGHT / 2);
    if (track.type === "queue") this.fill("device", 2, y, 4, LANE_HEIGHT);
  }

  private paintChoice(): void {
    const { chosen, selection, window, height } = this.scene;
    if (selection) this.fill("band", this.xOf(selection[0]), 0, (selection[1] - selection[0]) * this.scale, height);
    if (!chosen) return;
    const y = this.yOf(chosen.place);
    this.fill("text", this.left - 5, y, 3, LANE_HEIGHT - 1);
    if (!chosen.item || chosen.item.end < window.from || chosen.item.start > window.to) return;
    const [from, to] = this.extent(chosen.item);
    this.context.strokeStyle = themed("text");
    this.context.lineWidth = 2;
    this.context.strokeRect(from, y, to - from, LANE_HEIGHT - 1);
  }

  private paintAxis({ values, step }: ReturnType<typeof ticks>): void {
    const { context, scene } = this;
    this.fill("panel", 0, 0, scene.width, AXIS_HEIGHT);
    this.fill("line", 0, AXIS_HEIGHT - 1, scene.width, 1);
    for (const time of values) {
      const [x, label] = [Math.round(this.xOf(time)), instant(time, step)];
      this.fill("muted", x, AXIS_HEIGHT - 7, 1, 6);
      if (x + 4 + context.measureText(label).width < scene.width) context.fillText(label, x + 4, AXIS_HEIGHT / 2);
    }
  }
}
