// What the pointer and the keys do on the timeline.
import { onKeys } from "../dom";
import { hideTooltip, showTooltip } from "../widgets/tooltip";
import { AXIS_HEIGHT } from "./layout";
import { firstReaching, itemNear } from "./tracks";
import type { TimelineView } from "./view";

/** A press that moves less than this many pixels is a click. */
const LEAST_DRAG = 4;
const KEY_PAN = 0.2;

interface Drag {
  x: number;
  time: number;
  selects: boolean;
  moved: boolean;
}

function hover(view: TimelineView, event: MouseEvent): void {
  const { place, item, onLabel } = view.locate(event);
  if (place && (item || onLabel)) showTooltip(event, view.describe(place, item));
  else hideTooltip();
}

function click(view: TimelineView, event: MouseEvent): void {
  const { place, item, onLabel } = view.locate(event);
  if (place && onLabel) view.toggleFold(place.track);
  else if (place) view.choose(place, item);
}

function continueDrag(view: TimelineView, drag: Drag, event: MouseEvent): void {
  drag.moved ||= Math.abs(event.clientX - drag.x) >= LEAST_DRAG;
  if (!drag.moved) return;
  hideTooltip();
  const { time } = view.locate(event);
  if (drag.selects) view.scene.selection = [Math.min(drag.time, time), Math.max(drag.time, time)];
  else view.scene.window.pan(drag.time - time);
  view.repaint();
}

/** The plain wheel is left to scroll the tracks and the page. A pinch arrives as the wheel with Ctrl. */
function turnWheel(view: TimelineView, event: WheelEvent): void {
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  const { window } = view.scene;
  hideTooltip();
  if (event.ctrlKey || event.metaKey) window.zoom(Math.exp((event.deltaY * pixels) / 250), view.locate(event).time);
  else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
    window.pan((event.deltaX || event.deltaY) * pixels * view.nsPerPixel);
  else return;
  event.preventDefault();
}

export function addPointer(view: TimelineView): void {
  const { canvas, scene } = view;
  let drag: Drag | undefined;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const selects = event.shiftKey || event.offsetY < AXIS_HEIGHT;
    drag = { x: event.clientX, time: view.locate(event).time, selects, moved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (drag) continueDrag(view, drag, event);
    else hover(view, event);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (scene.selection) scene.window.show(...scene.selection);
    else if (drag && !drag.moved) click(view, event);
  });
  canvas.addEventListener("lostpointercapture", () => {
    drag = scene.selection = undefined;
    view.repaint();
  });
  canvas.addEventListener("pointerleave", hideTooltip);
  canvas.addEventListener("dblclick", (event) => {
    const { item } = view.locate(event);
    if (item) view.zoomTo(item);
  });
  canvas.addEventListener("wheel", (event) => turnWheel(view, event), { passive: false });
}

function stepLane(view: TimelineView, step: number): void {
  const { places, chosen, window } = view.scene;
  const place = places[chosen ? places.indexOf(chosen.place) + step : 0];
  const from = Math.max(chosen?.item?.start ?? window.from, window.from);
  const to = Math.min(chosen?.item?.end ?? window.from, window.to);
  if (place) view.choose(place, itemNear(place.lane, (from + to) / 2, window.length));
}

function stepItem(view: TimelineView, step: number): void {
  const { places, chosen, window } = view.scene;
  const place = chosen?.place ?? places[0];
  if (!place) return;
  const { items } = place.lane;
  const item = items[chosen?.item ? items.indexOf(chosen.item) + step : firstReaching(place.lane, window.from)];
  if (!item) return;
  view.choose(place, item);
  if (item.end < window.from || item.start > window.to) window.pan(item.start - (window.from + window.to) / 2);
}

export function addKeys(view: TimelineView): void {
  const { scene } = view;
  const { window } = scene;
  const zoom = (factor: number) => (): void => {
    const item = scene.chosen?.item;
    const middle = item && (item.start + item.end) / 2;
    window.zoom(factor, middle !== undefined && middle >= window.from && middle <= window.to ? middle : undefined);
  };
  const pan = (share: number) => (): void => window.pan(share * window.length);
  onKeys(view.element, {
    "+": zoom(0.5),
    "=": zoom(0.5),
    w: zoom(0.5),
    "-": zoom(2),
    s: zoom(2),
    ArrowLeft: pan(-KEY_PAN),
    a: pan(-KEY_PAN),
    ArrowRight: pan(KEY_PAN),
    d: pan(KEY_PAN),
    "0": () => window.showAll(),
    Escape: () => window.showAll(),
    ArrowUp: () => stepLane(view, -1),
    ArrowDown: () => stepLane(view, 1),
    ",": () => stepItem(view, -1),
    ".": () => stepItem(view, 1),
    Enter: () => scene.chosen?.item && view.zoomTo(scene.chosen.item),
    " ": () => scene.chosen && view.toggleFold(scene.chosen.place.track),
  });
}
