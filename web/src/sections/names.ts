import type { Bin } from "../data";
import { note } from "../dom";
import { hasRows, type Row } from "../rows";
import { largeHistogram, smallHistogram } from "../widgets/histogram";
import { tableView } from "../widgets/table";
import type { Section } from "./section";

export const names: Section = {
  id: "names",
  title: "Names",
  build(report) {
    if (!hasRows(report.stats)) return undefined;
    const bins = (row: Row): Bin[] => report.histograms?.[row.index] ?? [];
    return [
      tableView(report, report.stats, {
        thing: "name",
        first: ["name", "kind", "count", "total_ns", "share_pct", "self_ns", "outer_ns"],
        picture: { heading: "durations", before: "mean_ns", draw: (row) => smallHistogram(bins(row)) },
        details: (row) => largeHistogram(bins(row)),
      }),
      note("Press a heading to sort, or a name for its histogram. Each histogram has its own logarithmic axis."),
    ];
  },
};
