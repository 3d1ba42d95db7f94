import type { Timeline } from "../data";
import { button, el, note, onKeys, searchBox, status, toolbar, type Child } from "../dom";
import { count, duration, plural } from "../format";
import { addKeys, addPointer } from "../timeline/input";
import { tracksOf } from "../timeline/tracks";
import { TimelineView, type Match } from "../timeline/view";
import type { TimeWindow } from "../timeline/window";
import type { Section } from "./section";

const HELP =
  "Drag to pan. To zoom, use Ctrl and the wheel, drag along the axis, or double-click a span. " +
  "Keys: + − zoom, ← → pan, ↑ ↓ choose a line, comma and full stop a span, Enter zooms to it, Space unfolds, 0 shows all.";

function reduction({ resolution, spans, spansLeftOut }: Timeline): Child {
  const sentences = [
    resolution > 0 && `Neighbours that together last under ${duration(resolution)} are drawn as one.`,
    spansLeftOut > 0 && `There was no room for ${plural(spansLeftOut, "span")}.`,
  ].filter((sentence) => sentence !== false);
  if (sentences.length === 0) return null;
  const text = `This timeline of ${plural(spans, "span")} is reduced. ${sentences.join(" ")} The tables count every span.`;
  return el("p", { class: "reduced" }, text);
}

/** `--to` leaves its own instant out, so a window ends one nanosecond later. */
function convertCommand(start: string, window: TimeWindow): string {
  return `${start} --from ${Math.max(Math.floor(window.from), 0)}ns --to ${Math.floor(window.to) + 1}ns -o window.pftrace`;
}

function commandLine(command: HTMLElement): HTMLElement {
  const copy = (): void => {
    // The selection serves where the browser withholds the clipboard.
    getSelection()?.selectAllChildren(command);
    if (isSecureContext) navigator.clipboard.writeText(command.textContent).catch(() => undefined);
  };
  return el(
    "div",
    { class: "command" },
    el("span", {}, "Every span of this window, for Perfetto:"),
    command,
    button("Copy", copy),
  );
}

function spanSearch(view: TimelineView): [input: HTMLElement, result: HTMLElement] {
  const result = status();
  let found: Match[] = [];
  let next = 0;
  const input = searchBox("Search spans", (query) => {
    [found, next] = [view.search(query), 0];
    result.textContent =
      query && (found.length > 0 ? `${count(found.length)} found; Enter visits the longest` : "No match");
  });
  const visitNext = (): void => {
    if (next === 0) found.sort((a, b) => b.item.end - b.item.start - (a.item.end - a.item.start));
    const match = found[next];
    if (!match) return;
    view.visit(match);
    result.textContent = `${count(next + 1)} of ${count(found.length)}, by length`;
    next = (next + 1) % found.length;
  };
  onKeys(input, { Enter: visitNext });
  return [input, result];
}

export const timeline: Section = {
  id: "timeline",
  title: "Timeline",
  build(report) {
    const data = report.timeline;
    const tracks = data ? tracksOf(report, data) : [];
    if (!data || tracks.length === 0) return undefined;
    const command = el("code");
    const length = el("span", { class: "length" });
    const view = new TimelineView(report, data, tracks, (window) => {
      length.textContent = `${duration(window.length)} in view`;
      command.textContent = convertCommand(report.convertCommand ?? "", window);
    });
    addPointer(view);
    addKeys(view);
    const { window } = view.scene;
    const [spans, found] = spanSearch(view);
    const filterTracks = (query: string): void => {
      view.listTracks(query);
      spans.dispatchEvent(new Event("input")); // The matches are those of the tracks listed.
    };
    return [
      reduction(data),
      toolbar(
        tracks.length > 1 && searchBox(`Filter ${count(tracks.length)} tracks`, filterTracks),
        spans,
        found,
        length,
        button("Zoom in", () => window.zoom(0.5)),
        button("Zoom out", () => window.zoom(2)),
        button("Show all", () => window.showAll()),
      ),
      view.element,
      view.detail.element,
      report.convertCommand !== undefined && commandLine(command),
      note(HELP),
    ];
  },
};
