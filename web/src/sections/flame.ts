import { button, el, legend, note, searchBox, toolbar } from "../dom";
import { buildFrames, MOST_LEVELS, type Weighting } from "../flame/frames";
import { Graph } from "../flame/graph";
import { hasRows, rowsOf } from "../rows";
import { tableNotes } from "../widgets/table";
import type { Section } from "./section";

const both: Weighting = { label: "Host + device", host: true, device: true };
const weightings = [both, { label: "Host", host: true, device: false }, { label: "Device", host: false, device: true }];

function weightingChoice(choose: (weighting: Weighting) => void): HTMLElement {
  const choices = weightings.map((weighting) => {
    const input = el("input", { type: "radio", name: "weighting" });
    input.checked = weighting === both;
    input.addEventListener("change", () => choose(weighting));
    return el("label", {}, input, weighting.label);
  });
  return el("span", { class: "choice", role: "radiogroup", "aria-label": "Width shows the time on" }, ...choices);
}

export const flame: Section = {
  id: "flame",
  title: "Flame graph",
  build(report) {
    if (!hasRows(report.tree)) return undefined;
    const rows = rowsOf(report, report.tree);
    const root = buildFrames(rows, both);
    if (root.value === 0) return undefined;
    const graph = new Graph(root);
    const hasBoth = root.host > 0 && root.device > 0;
    const top = rows[0]?.number("depth") ?? 0;
    return [
      toolbar(
        searchBox("Search the flame graph", (query) => graph.search(query)),
        hasBoth && weightingChoice((weighting) => graph.show(buildFrames(rows, weighting))),
        hasBoth &&
          legend([
            ["host", "host"],
            ["device work, under its launch", "device"],
          ]),
        graph.found,
        button("Show all", () => graph.reset()),
      ),
      graph.element,
      graph.detail.element,
      note("Threads are merged. Click a frame to zoom. Keys: the arrows choose a frame, Enter zooms, Esc shows all."),
      rows.some((row) => row.number("depth") - top >= MOST_LEVELS) &&
        note(`Only the first ${MOST_LEVELS} levels are drawn.`),
      ...tableNotes(report.tree),
    ];
  },
};
