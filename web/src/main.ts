import type { Report } from "./data";
import { el, note } from "./dom";
import { devices, markers, workers } from "./sections/breakdowns";
import { comparison } from "./sections/comparison";
import { flame } from "./sections/flame";
import { names } from "./sections/names";
import { overview, problems } from "./sections/overview";
import { phases } from "./sections/phases";
import { ranks } from "./sections/ranks";
import { counters, frames } from "./sections/series";
import { timeline } from "./sections/timeline";
import "./style.css";
import { followSystemTheme, themeButton } from "./theme";

const sections = [
  comparison,
  ranks,
  overview,
  problems,
  names,
  flame,
  timeline,
  devices,
  markers,
  workers,
  frames,
  counters,
  phases,
];

function showReport(report: Report, main: HTMLElement): void {
  const links = el("nav", { "aria-label": "Sections" });
  for (const { id, title, build } of sections) {
    const content = build(report);
    if (!content) continue;
    links.append(el("a", { href: `#${id}` }, title));
    main.append(el("section", { id, "aria-label": title }, el("h2", {}, title), ...content));
  }
  if (!links.hasChildNodes()) main.append(note("There is nothing to show."));
  document.title = `${report.title} · tracesum`;
  main.before(el("header", {}, el("h1", { title: report.title }, report.title), links, themeButton()));
  document.querySelector("footer")?.prepend(note(`Written by tracesum ${report.version}.`));
}

followSystemTheme();
const data = document.getElementById("data")?.textContent ?? "";
showReport(JSON.parse(data) as Report, document.querySelector("main") ?? document.body);
