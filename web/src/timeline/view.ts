// The timeline's state and canvas. The canvas is only as tall as what is seen, and stays put while the tracks scroll.
import type { Report, Timeline } from "../data";
import { el, onWidth } from "../dom";
import { duration, instant, plural } from "../format";
import { onTheme } from "../theme";
import { detailLine, type Description } from "../widgets/tooltip";
import { colourNames } from "./colours";
import { AXIS_HEIGHT, foldedLanes, labelWidth, LANE_HEIGHT, MOST_HEIGHT, placeLanes, type Place } from "./layout";
import { Painter, type Scene } from "./paint";
import { itemNear, type Item, type Track } from "./tracks";
import { TimeWindow } from "./window";

const POINTER_SLACK = 3;

export interface Match {
  track: Track;
  level: number;
  item: Item;
}

export class TimelineView {
  readonly canvas = el("canvas");
  readonly detail = detailLine();
  readonly scene: Scene;
  private readonly content = el("div", {}, this.canvas);
  readonly element = el(
    "div",
    { class: "timeline", tabindex: 0, role: "application", "aria-label": "Timeline" },
    this.content,
  );
  private listed: Track[];
  private isPaintDue = false;

  constructor(
    report: Report,
    timeline: Timeline,
    private readonly tracks: Track[],
    onWindow: (window: TimeWindow) => void,
  ) {
    const window: TimeWindow = new TimeWindow(timeline.from, timeline.to, () => {
      onWindow(window);
      this.repaint();
    });
    const folded = foldedLanes(tracks);
    for (const track of tracks) track.shown = Math.min(track.shown, folded);
    this.listed = tracks;
    this.scene = {
      width: 0,
      height: 0,
      scrollTop: 0,
      window,
      places: [],
      strings: report.strings,
      colours: colourNames(tracks, report.strings),
      folded,
    };
    this.layOut();
    onWindow(window);
    onWidth(this.element, () => this.repaint());
    onTheme(() => this.repaint());
    this.element.addEventListener("scroll", () => this.repaint());
  }

  repaint(): void {
    if (this.isPaintDue) return;
    this.isPaintDue = true;
    requestAnimationFrame(() => {
      this.isPaintDue = false;
      this.paint();
    });
  }

  listTracks(query: string): void {
    this.listed = this.tracks.filter((track) => track.label.toLowerCase().includes(query));
    this.layOut();
  }

  toggleFold(track: Track): void {
    track.shown = track.shown < track.lanes.length ? track.lanes.length : Math.min(track.shown, this.scene.folded);
    this.layOut();
  }

  /** Dims every other name, and returns the items found. */
  search(query: string): Match[] {
    const matches = query ? this.scene.strings.map((text) => text.toLowerCase().includes(query)) : undefined;
    this.scene.matches = matches;
    this.repaint();
    const found: Match[] = [];
    if (!matches) return found;
    for (const track of this.listed) {
      for (const [level, { items }] of track.lanes.entries()) {
        for (const item of items) if (matches[item.name]) found.push({ track, level, item });
      }
    }
    return found;
  }

  /** Chooses an item and zooms to it, even if it was folded away. */
  visit({ track, level, item }: Match): void {
    if (level >= track.shown) this.toggleFold(track);
    const place = this.scene.places.find((each) => each.track === track && each.level === level);
    if (place) this.choose(place, item);
    this.zoomTo(item);
  }

  choose(place: Place, item?: Item): void {
    this.scene.chosen = { place, item };
    this.detail.show(this.describe(place, item));
    const lowest = place.top + LANE_HEIGHT + AXIS_HEIGHT - this.scene.height;
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), place.top);
    this.repaint();
  }

  zoomTo(item: Item): void {
    const margin = (item.end - item.start) / 8 || this.scene.window.length / 20;
    this.scene.window.show(item.start - margin, item.end + margin);
  }

  describe({ track, lane }: Place, item?: Item): Description {
    if (!item) return { name: track.label, facts: [track.type === "other" ? "track" : track.type] };
    const name = this.scene.strings[item.name] ?? "";
    const length = item.end - item.start;
    const when = `${duration(length)} from ${instant(item.start, length / 100)}`;
    if (item.spans === 1) return { name, facts: [when, `${lane.kind} on ${track.label}`] };
    const merged = `the longest of ${plural(item.spans, "merged span")}, which cover ${item.coveredPct}% of ${when}`;
    return { name, facts: [merged, `on ${track.label}`] };
  }

  get nsPerPixel(): number {
    return this.scene.window.length / (this.scene.width - labelWidth(this.scene.width));
  }

  /** What lies under the pointer. */
  locate(event: MouseEvent): { time: number; onLabel: boolean; place?: Place; item?: Item } {
    const box = this.canvas.getBoundingClientRect();
    const x = event.clientX - box.left - labelWidth(this.scene.width);
    const y = event.clientY - box.top - AXIS_HEIGHT;
    const time = this.scene.window.from + Math.max(x, 0) * this.nsPerPixel;
    const down = y + this.element.scrollTop;
    const place = y < 0 ? undefined : this.scene.places.find(({ top }) => down >= top && down < top + LANE_HEIGHT);
    const item = place && x >= 0 ? itemNear(place.lane, time, POINTER_SLACK * this.nsPerPixel) : undefined;
    return { time, onLabel: x < 0, place, item };
  }

  private layOut(): void {
    const { scene } = this;
    const { places, height } = placeLanes(this.listed);
    const { chosen } = scene;
    const place = chosen && places.find(({ lane }) => lane === chosen.place.lane);
    scene.chosen = place && { place, item: chosen.item };
    if (!place) this.detail.show();
    scene.places = places;
    scene.height = Math.min(height + AXIS_HEIGHT, MOST_HEIGHT);
    this.content.style.height = `${height + AXIS_HEIGHT}px`;
    this.element.style.height = this.canvas.style.height = `${scene.height}px`;
    this.repaint();
  }

  private paint(): void {
    const { canvas, scene } = this;
    scene.width = this.element.clientWidth;
    scene.scrollTop = this.element.scrollTop;
    canvas.width = Math.round(scene.width * devicePixelRatio);
    canvas.height = Math.round(scene.height * devicePixelRatio);
    const context = canvas.getContext("2d");
    if (!context || scene.width === 0) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    new Painter(context, scene).paint();
  }
}
