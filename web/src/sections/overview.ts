import { el } from "../dom";
import { count, duration, percent } from "../format";
import { hasRows, rowsOf, type Row } from "../rows";
import { bar } from "../widgets/bars";
import { tableNotes } from "../widgets/table";
import type { Section } from "./section";

function line(row: Row): HTMLElement {
  const name = row.text("name");
  if (row.cell("total_ns") === null) {
    const text = row.text("text");
    const value = text.startsWith("tracesum ") ? el("code", {}, text) : text;
    return el("div", { class: "fact" }, el("dt", {}, name), el("dd", {}, value));
  }
  const show = (column: string, format: (value: number) => string): HTMLElement =>
    el("dd", { class: "figure" }, row.cell(column) !== null && format(row.number(column)));
  return el(
    "div",
    { class: "measure" },
    el("dt", { title: name }, name),
    show("count", (spans) => `${count(spans)}×`),
    show("total_ns", duration),
    show("share_pct", percent),
    el("dd", {}, row.cell("share_pct") !== null && bar(row.number("share_pct") / 100)),
    row.text("text") && el("dd", { class: "remark" }, row.text("text")),
  );
}

export const overview: Section = {
  id: "overview",
  title: "Overview",
  build(report) {
    if (!hasRows(report.overview)) return undefined;
    const lists = new Map<string, HTMLElement>();
    for (const row of rowsOf(report, report.overview)) {
      const list = lists.get(row.text("section")) ?? el("dl");
      lists.set(row.text("section"), list);
      list.append(line(row));
    }
    const cards = [...lists].map(([title, list]) => el("div", { class: "card" }, el("h3", {}, title), list));
    return [el("div", { class: "cards" }, ...cards), ...tableNotes(report.overview)];
  },
};

export const problems: Section = {
  id: "problems",
  title: "Problems",
  build(report) {
    if (report.problems.length === 0) return undefined;
    return [el("ul", { class: "problems" }, ...report.problems.map((problem) => el("li", {}, problem)))];
  },
};
