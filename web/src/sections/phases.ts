// Each cluster has a line of its own, since thirty of them could not be told apart by colour.
import type { Phases } from "../data";
import { note, svg } from "../dom";
import { count } from "../format";
import { hasRows, type Row } from "../rows";
import { tableView } from "../widgets/table";
import type { Section } from "./section";

function strip({ clusters, regionsPerCell }: Phases, row: Row): SVGElement {
  const cluster = row.number("cluster");
  let path = "";
  for (let from = clusters.indexOf(cluster), to; from >= 0; from = clusters.indexOf(cluster, to)) {
    for (to = from; clusters[to] === cluster;) to++;
    path += `M${from} 2H${to}V8H${from}z`;
  }
  const chosen = (row.number("region") + 0.5) / regionsPerCell;
  return svg(
    "svg",
    { class: "strip", viewBox: `0 0 ${clusters.length} 10`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("path", { d: path }),
    svg("line", { x1: chosen, x2: chosen, y2: 10 }),
  );
}

export const phases: Section = {
  id: "phases",
  title: "Phases",
  build(report) {
    const profile = report.phases;
    if (!profile || !hasRows(profile.chosen)) return undefined;
    const picture = {
      heading: "its regions, from the start of the run to the end",
      before: "region",
      wide: true,
      draw: (row: Row) => strip(profile, row),
    };
    const merged = profile.regionsPerCell > 1 ? ` Each cell stands for ${count(profile.regionsPerCell)} regions.` : "";
    return [
      tableView(report, profile.chosen, { thing: "cluster", first: ["cluster", "region"], picture }),
      note(`The tall mark is the region chosen to stand for the cluster.${merged}`),
    ];
  },
};
