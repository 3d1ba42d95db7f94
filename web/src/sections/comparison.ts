import { el, legend, note, type Child } from "../dom";
import { figure, percent } from "../format";
import { hasRows, largest, rowsOf, type Row } from "../rows";
import { stretch } from "../widgets/bars";
import { tableView } from "../widgets/table";
import type { Section } from "./section";

/** A change beyond this fills its half of the bar, so that one outlier does not flatten the others. */
const WIDEST_PCT = 100;
const verdictColours = new Map([
  ["slower", "orange"],
  ["faster", "blue"],
  ["new", "yellow"],
  ["gone", "yellow"],
]);

function colourOf(row: Row): string {
  return verdictColours.get(row.text("verdict")) ?? "grey";
}

function changeBar(row: Row, widest: number): Child {
  if (row.cell("delta_pct") === null) return null;
  const place = (column: string): number => 0.5 + Math.min(Math.max(row.number(column) / widest, -1), 1) / 2;
  const end = place("delta_pct");
  const hasInterval = row.cell("low_pct") !== null && row.cell("high_pct") !== null;
  return el(
    "div",
    { class: "bar change" },
    stretch(Math.min(end, 0.5), Math.max(end, 0.5), colourOf(row)),
    hasInterval && stretch(place("low_pct"), place("high_pct"), "interval"),
  );
}

function signed(column: string, format: (value: number) => string): (row: Row) => string {
  return (row) => (row.number(column) > 0 ? "+" : "") + format(row.number(column));
}

function probability(column: string): (row: Row) => string {
  return (row) => (row.number(column) < 0.001 ? "<0.001" : row.number(column).toFixed(3));
}

export const comparison: Section = {
  id: "comparison",
  title: "Comparison",
  build(report) {
    const { diff } = report;
    if (!hasRows(diff)) return undefined;
    const rows = rowsOf(report, diff);
    const reach = (row: Row): number =>
      largest(["delta_pct", "low_pct", "high_pct"], (name) => Math.abs(row.number(name)));
    const widest = Math.min(largest(rows, reach), WIDEST_PCT) || 1;
    const isCount = diff.columns.some(({ name, type }) => name === "delta_ns" && type !== "ns");
    const keys: [string, string][] = [
      ["faster", "blue"],
      ["slower", "orange"],
      ["no change shown", "grey"],
    ];
    if (rows.some((row) => row.cell("low_pct") !== null)) keys.push(["95% interval", "interval"]);
    const table = tableView(report, diff, {
      thing: "change",
      first: ["name", "kind", "verdict", "base_ns", "new_ns", "delta_ns", "delta_pct", "low_pct", "high_pct"],
      hide: ["size", "p_value"],
      picture: {
        heading: `±${Math.ceil(widest)}%`,
        before: "base_ns",
        legend: legend(keys),
        draw: (row) => changeBar(row, Math.ceil(widest)),
      },
      cells: {
        verdict: (row) => el("span", { class: `verdict ${colourOf(row)}` }, row.text("verdict")),
        delta_ns: signed("delta_ns", (value) => figure(value, isCount ? "real" : "ns")),
        delta_pct: signed("delta_pct", percent),
        low_pct: signed("low_pct", percent),
        high_pct: signed("high_pct", percent),
        adjusted_p: probability("adjusted_p"),
      },
    });
    return [table, note("The sections below describe the base runs.")];
  },
};
