import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Report } from "../src/data";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const build = process.env.TRACESUM_BUILD ?? join(root, "build");

/** Every test fails if its page logs anything, throws, opens a dialog or asks for anything but itself. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("console", (message) => faults.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => faults.push(`error: ${error.message}`));
    page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`));
    page.on("request", (request) => {
      if (!request.isNavigationRequest() || !request.url().startsWith("file:")) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export function scratch(name: string, content?: string | Buffer): string {
  const path = test.info().outputPath(name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

export function tracesum(...args: string[]): string {
  return execFileSync(join(build, "tracesum"), [...args, "-q"], { encoding: "utf8", maxBuffer: 1 << 28 });
}

/** Runs a command line that the page gave, in the test's folder. */
export function shell(command: string): void {
  const env = { ...process.env, PATH: `${build}:${process.env.PATH ?? ""}` };
  execFileSync("sh", ["-c", command], { cwd: scratch(""), env, stdio: "pipe" });
}

export function generated(format: string, spans: number): string {
  const args = [format, String(spans), scratch("answer")];
  return scratch(format, execFileSync(join(build, "bench", "generate"), args, { maxBuffer: 1 << 28 }));
}

export function chromeTrace(events: object[], name = "trace.json"): string {
  return scratch(name, JSON.stringify({ traceEvents: events }));
}

/** Times are in microseconds. */
export function span(name: string, ts: number, dur: number, rest: object = {}): object {
  return { ph: "X", name, ts, dur, pid: 1, tid: 1, ...rest };
}

export function launch(ts: number, correlation: number): object {
  return span("cudaLaunchKernel", ts, 10, { cat: "cuda_runtime", args: { correlation } });
}

export function kernel(name: string, ts: number, dur: number, correlation: number, stream = 7): object {
  return span(name, ts, dur, { cat: "kernel", pid: 0, tid: stream, args: { correlation, device: 0, stream } });
}

export async function openReport(page: Page, ...args: string[]): Promise<void> {
  tracesum("report", ...args, "-o", scratch("report.html"));
  await page.goto(pathToFileURL(scratch("report.html")).href);
}

/** Opens the page on data that the test states in full. */
export async function openData(page: Page, data: Partial<Report>): Promise<void> {
  const report: Report = { version: "0", title: "data", problems: [], strings: [], ...data };
  const template = readFileSync(join(root, "web/dist/report.html"), "utf8");
  const html = template.replace("__TRACESUM_DATA__", () => JSON.stringify(report));
  await page.goto(pathToFileURL(scratch("data.html", html)).href);
}

export function column(page: Page, section: string, name: string): Locator {
  return page.locator(`#${section} td[data-column="${name}"]`);
}

export async function sortBy(page: Page, section: string, name: string): Promise<void> {
  await page.locator(`#${section} th[data-column="${name}"] button`).click();
}

/** The timeline's window in nanoseconds, as its command gives it. */
export async function timeWindow(page: Page): Promise<{ from: number; to: number; length: number }> {
  const match = /--from (\d+)ns --to (\d+)ns/.exec(await page.locator(".command code").innerText());
  const [from, to] = [Number(match?.[1]), Number(match?.[2])];
  return { from, to, length: to - from };
}

/** Points at the timeline's first lane, a fraction of the way along the window. */
export async function pointAt(page: Page, fraction: number): Promise<void> {
  const canvas = page.locator(".timeline canvas");
  await canvas.scrollIntoViewIfNeeded();
  const { x = 0, y = 0, width = 0 } = (await canvas.boundingBox()) ?? {};
  await expect(canvas).toHaveAttribute("width", String(Math.round(width)));
  await page.mouse.move(x + 210 + fraction * (width - 210), y + 35);
}
