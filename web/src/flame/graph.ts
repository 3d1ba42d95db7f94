// The flame graph. Its tooltip and search are ours, as the library's would take names for markup and patterns.
import flamegraph, { type FlameGraph, type FlameNode } from "d3-flame-graph";
import { select } from "d3-selection";
import { el, onKeys, onWidth, status } from "../dom";
import { duration, percent, plural } from "../format";
import { detailLine, hideTooltip, showTooltip, type Description } from "../widgets/tooltip";
import { isDeviceWork, matchedValue, matches, type Frame } from "./frames";

const HOST_COLOURS = ["#8fbde8", "#a3cbef", "#7fb2e3", "#b4d6f3"];
const DEVICE_COLOURS = ["#f2b04c", "#f5bf6b", "#eea236"];
const UNMATCHED_COLOUR = "#c9ced6";
const MATCHED_COLOUR = "#f0e442";

/** The same shade for the same name. */
function shadeOf(name: string, shades: string[]): string {
  let hash = 2166136261;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 16777619);
  return shades[(hash >>> 8) % shades.length] ?? "";
}

type Node = FlameNode<Frame>;

export class Graph {
  readonly element = el("div", { class: "flame", tabindex: 0, role: "application", "aria-label": "Flame graph" });
  readonly found = status();
  readonly detail = detailLine();
  private chart?: FlameGraph<Frame>;
  private chosen?: Node;
  private query = "";

  constructor(private root: Frame) {
    onWidth(this.element, (width) => {
      if (this.chart) this.chart.width(width).update();
      else this.show(this.root);
    });
    onKeys(this.element, {
      ArrowUp: () => this.move((node) => node.parent),
      ArrowDown: () => this.move((node) => node.children?.find((child) => child.x1 > child.x0)),
      ArrowLeft: () => this.move((node) => sibling(node, -1)),
      ArrowRight: () => this.move((node) => sibling(node, 1)),
      Enter: () => this.chosen && this.chart?.zoomTo(this.chosen),
      Escape: () => this.reset(),
    });
  }

  show(root: Frame): void {
    this.root = root;
    const show = (event: MouseEvent, node: Node): void => showTooltip(event, this.describe(node.data));
    this.chart = flamegraph<Frame>()
      .width(this.element.clientWidth)
      .cellHeight(19)
      .minFrameSize(1.5)
      .inverted(true)
      .resetHeightOnZoom(true)
      .transitionDuration(0)
      .getName((node) => node.data.name)
      .tooltip(Object.assign(() => undefined, { show, hide: hideTooltip }))
      .setColorMapper((node) => this.colour(node.data))
      .onClick((node) => this.choose(node));
    const holder = el("div");
    this.element.replaceChildren(holder);
    this.chart(select(holder).datum(root));
    this.chosen = this.chart.findById(0);
    this.detail.show();
    this.sayFound();
  }

  search(query: string): void {
    this.query = query;
    this.chart?.update();
    this.sayFound();
  }

  reset(): void {
    this.chart?.resetZoom();
  }

  private sayFound(): void {
    const value = matchedValue(this.root, this.query);
    const text = value > 0 ? `Matches cover ${duration(value)}, ${this.share(value)}` : "No match";
    this.found.textContent = this.query && text;
  }

  private share(value: number): string {
    return `${percent((100 * value) / this.root.value)} of the graph`;
  }

  private colour(frame: Frame): string {
    if (this.query) return matches(frame, this.query) ? MATCHED_COLOUR : UNMATCHED_COLOUR;
    if (!frame.row) return UNMATCHED_COLOUR;
    return shadeOf(frame.name, isDeviceWork(frame) ? DEVICE_COLOURS : HOST_COLOURS);
  }

  private describe(frame: Frame): Description {
    const { name, row, host, device, value } = frame;
    const calls = row?.number("count") ?? 0;
    const own =
      row && calls > 0 ? `host ${duration(row.number("total_ns"))}, self ${duration(row.number("self_ns"))}` : "";
    const facts = [
      host > 0 && (own || `host ${duration(host)} in the spans below`),
      device > 0 && `device ${duration(device)}`,
      calls > 0 && plural(calls, "span"),
      this.share(value),
    ];
    return { name, facts: facts.filter((fact) => fact !== false) };
  }

  private move(step: (node: Node) => Node | null | undefined): void {
    if (this.chosen) this.choose(step(this.chosen) ?? this.chosen)?.scrollIntoView({ block: "nearest" });
  }

  /** Returns the frame's box, unless it is too narrow to be drawn. */
  private choose(node: Node): Element | null {
    this.chosen = node;
    this.detail.show(this.describe(node.data));
    select(this.element)
      .selectAll("g")
      .attr("data-chosen", (other) => (other === node ? "" : null));
    return this.element.querySelector("[data-chosen]");
  }
}

/** Those that a zoom has hidden have no width, and are passed over. */
function sibling(node: Node, step: number): Node | undefined {
  const siblings = node.parent?.children?.filter((other) => other.x1 > other.x0) ?? [];
  return siblings[siblings.indexOf(node) + step];
}
