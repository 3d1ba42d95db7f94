import { el, note } from "../dom";
import { hasRows, largest, rowsOf, type Row } from "../rows";
import { bar } from "../widgets/bars";
import { tableView } from "../widgets/table";
import type { Section } from "./section";

export const ranks: Section = {
  id: "ranks",
  title: "Ranks",
  build(report) {
    if (!hasRows(report.ranks)) return undefined;
    const compute = (row: Row): number => row.number("compute_ns");
    const most = largest(rowsOf(report, report.ranks), compute);
    const draw = (row: Row): Node => bar(compute(row) / most, row.text("straggler") === "yes" ? "orange" : "blue");
    const content = [
      tableView(report, report.ranks, { thing: "rank", picture: { heading: "compute", before: "span_ns", draw } }),
    ];
    if (!hasRows(report.collectives)) return content;
    return [
      ...content,
      el("h3", {}, "Collectives"),
      tableView(report, report.collectives, { thing: "collective" }),
      note("The transfer is the kernel of the last rank to arrive. The wait is what the average rank spent beyond it."),
    ];
  },
};
