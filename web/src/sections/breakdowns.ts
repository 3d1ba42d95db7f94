// Devices, streams, markers and workers. The parts of each stacked bar never overlap.
import { el, note } from "../dom";
import { hasRows, largest, rowsOf, type Row } from "../rows";
import { bar, stackedBars, type Part } from "../widgets/bars";
import { tableView } from "../widgets/table";
import type { Section } from "./section";

function part(label: string, colour: string, column: string): Part {
  return { label, colour, time: (row) => row.number(column) };
}

function exposedCommunication(row: Row): number {
  return row.number("comm_ns") - row.number("comm_overlap_ns");
}

const deviceParts: Part[] = [
  part("compute", "blue", "compute_ns"),
  { label: "communication without compute", colour: "orange", time: exposedCommunication },
  {
    label: "only copies",
    colour: "yellow",
    time: (row) => row.number("busy_ns") - row.number("compute_ns") - exposedCommunication(row),
  },
  part("idle", "grey", "idle_ns"),
];

const streamParts = [
  part("busy", "blue", "busy_ns"),
  part("waiting for the host", "orange", "host_wait_ns"),
  part("between kernels", "yellow", "kernel_wait_ns"),
  part("other waits", "grey", "other_wait_ns"),
];

const workerParts = [
  part("executing", "blue", "exec_ns"),
  part("overhead", "orange", "overhead_ns"),
  part("fetching", "yellow", "fetch_ns"),
  part("idle", "grey", "idle_ns"),
];

export const devices: Section = {
  id: "devices",
  title: "Devices",
  build(report) {
    if (!hasRows(report.gpu)) return undefined;
    const table = tableView(report, report.gpu, { thing: "device", picture: stackedBars("ops", deviceParts) });
    if (!hasRows(report.streams)) return [table];
    const first = ["file", "device", "stream", "ops", "busy_ns"];
    return [
      table,
      el("h3", {}, "Streams, and why they were idle"),
      tableView(report, report.streams, { thing: "stream", first, picture: stackedBars("ops", streamParts) }),
    ];
  },
};

export const markers: Section = {
  id: "markers",
  title: "Markers",
  build(report) {
    if (!hasRows(report.markers)) return undefined;
    const busy = (row: Row): number => row.number("gpu_busy_ns");
    const most = largest(rowsOf(report, report.markers), busy);
    const picture = { heading: "gpu busy", before: "count", draw: (row: Row) => bar(busy(row) / most, "orange") };
    return [
      tableView(report, report.markers, { thing: "marker", picture }),
      note("The device work launched while each marker was open. An outer marker includes the inner ones."),
    ];
  },
};

export const workers: Section = {
  id: "workers",
  title: "Workers",
  build(report) {
    if (!hasRows(report.workers)) return undefined;
    const first = ["file", "worker", "exec_ns", "overhead_ns", "fetch_ns", "idle_ns"];
    return [tableView(report, report.workers, { thing: "row", first, picture: stackedBars("exec_ns", workerParts) })];
  },
};
