import { expect } from "@playwright/test";
import { starpu, training } from "./inputs";
import { chromeTrace, column, kernel, openData, openReport, scratch, sortBy, span, test } from "./support";

test("a table sorts, searches and turns pages", async ({ page }) => {
  await openReport(page, chromeTrace(Array.from({ length: 45 }, (_, i) => span(`Job ${i + 1}`, 100 * i, i + 1))));
  const first = column(page, "names", "name").first();
  await expect(first).toHaveText("Job 45");
  await sortBy(page, "names", "name");
  await expect(column(page, "names", "name").nth(1)).toHaveText("Job 2");
  await page.getByRole("button", { name: "Next" }).click();
  await expect(first).toHaveText("Job 21");
  await sortBy(page, "names", "name");
  await page.getByLabel("Search names").fill("jOB 3");
  await expect(first).toHaveText("Job 39");
  await expect(page.locator("#names .status")).toHaveText("11 names");
  await expect(column(page, "names", "total_ns").first()).toHaveText("39.00 µs");
  await first.getByRole("button").press("Enter");
  await expect(page.locator(".histogram.large")).toHaveAccessibleName(/^3[89]\.\d+ µs to 39\.\d+ µs: 1 span$/);
});

test("the flame graph has device time under its launch, and follows the keys", async ({ page }) => {
  await openReport(page, training());
  await page.getByLabel("Device", { exact: true }).check();
  const [graph, detail] = [page.locator(".flame"), page.locator("#flame .detail")];
  for (let i = 0; i < 2; i++) await graph.press("ArrowDown");
  await expect(detail).toHaveText(
    "forward · host 200.0 µs, self 190.0 µs · device 300.0 µs · 1 span · 60.0% of the graph",
  );
  for (const key of ["ArrowRight", "Enter", "ArrowDown", "ArrowDown"]) await graph.press(key);
  await expect(detail).toHaveText("ncclAllReduce · device 200.0 µs · 1 span · 40.0% of the graph");
  await expect(graph.locator('[name="gemm"]')).toHaveCount(0);
  await graph.press("Escape");
  await expect(graph.locator('[name="gemm"]')).toHaveCount(1);
  await page.getByLabel("Host", { exact: true }).check();
  await expect(graph.locator('[name="gemm"]')).toHaveCount(0);
});

test("a very deep stack is cut, and the page says so", async ({ page }) => {
  await openReport(page, chromeTrace(Array.from({ length: 4000 }, (_, i) => span("f", i, 8000 - 2 * i))));
  await expect(page.locator(".flame g")).toHaveCount(201);
  await expect(page.locator("#flame")).toContainText("Only the first 200 levels");
});

test("a device's bar counts overlapping work once", async ({ page }) => {
  await openReport(page, training());
  const expected = "compute: 300.0 µs, 75.0%; communication without compute: 100.0 µs, 25.0%";
  await expect(page.locator("#devices .stack").first()).toHaveAccessibleName(expected);
});

test("a worker's bar has its classes", async ({ page }) => {
  await openReport(page, starpu());
  const expected = "executing: 600.0 ms, 60.0%; overhead: 100.0 ms, 10.0%; idle: 300.0 ms, 30.0%";
  await expect(page.locator("#workers .stack").first()).toHaveAccessibleName(expected);
  await expect(page.locator("#devices")).toHaveCount(0);
});

test("a burst of frames or values keeps its detail in a long trace", async ({ page }) => {
  const steps = [10, 30, 20].map((dur, i) => span(`ProfilerStep#${i}`, 50 * i, dur, { cat: "user_annotation" }));
  const values = [7, -2].map((value, ts) => ({ ph: "C", name: "queue", ts, pid: 1, args: { value } }));
  await openReport(page, chromeTrace([...steps, ...values, span("late", 1e8, 1)]));
  for (const [section, reading] of [
    ["frames", "30.00 µs at 50.000 µs"],
    ["counters", "-2 at 1.000 µs"],
  ] as const) {
    await expect(page.locator(`#${section} canvas`)).toBeVisible();
    await page.locator(`#${section} .plot`).press("ArrowRight");
    await page.locator(`#${section} .plot`).press("+");
    await expect(page.locator(`#${section} figcaption .status`)).toHaveText(reading);
  }
});

test("the comparison gives each verdict", async ({ page }) => {
  const run = (name: string, slow: number, other: string): string =>
    chromeTrace([span("slow", 0, slow), span("steady", 200, 50), span(other, 300, 10)], name);
  await openReport(page, run("a.json", 100, "old"), "--vs", run("b.json", 150, "young"));
  await sortBy(page, "comparison", "name");
  await expect(column(page, "comparison", "verdict")).toHaveText(["gone", "slower", "same", "new"]);
  await expect(column(page, "comparison", "delta_pct")).toHaveText(["-100.0%", "+50.0%", "0.0%", ""]);
});

test("each cluster's line has its regions", async ({ page }) => {
  const columns = [
    { name: "region", type: "int" },
    { name: "cluster", type: "int" },
    { name: "weight", type: "real" },
  ] as const;
  const chosen = {
    columns: [...columns],
    rows: [
      [1, 0, 0.75],
      [2, 1, 0.25],
    ],
    notes: [],
    leftOut: 0,
  };
  await openData(page, { phases: { chosen, clusters: [0, 0, 1, 0], regionsPerCell: 1 } });
  await expect(page.locator("nav a")).toHaveText(["Phases"]);
  await expect(page.locator(".strip path").first()).toHaveAttribute("d", "M0 2H2V8H0zM3 2H4V8H3z");
  await expect(page.locator(".strip line").last()).toHaveAttribute("x1", "2.5");
});

test("problems are listed", async ({ page }) => {
  await openReport(page, scratch("cut.json", `{"traceEvents":[${JSON.stringify(span("a", 0, 5))},{"ph":"X","na`));
  await expect(page.locator("#problems li").first()).toContainText("cut.json");
});

test("the theme follows the system until it is switched", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await openReport(page, training());
  // Read from a copy, as Chromium warns of a canvas that is read twice.
  const corner = (): Promise<number | undefined> =>
    page.locator(".timeline canvas").evaluate((canvas: HTMLCanvasElement) => {
      const copy = new OffscreenCanvas(2, 2).getContext("2d");
      copy?.drawImage(canvas, 0, 0);
      return copy?.getImageData(1, 1, 1, 1).data[0];
    });
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect.poll(corner).toBe(0x1b);
  await page.getByRole("button", { name: "Light / dark" }).press("Enter");
  await expect.poll(corner).toBe(0xff);
});

test("a job's report leads with its ranks and collectives", async ({ page }) => {
  const files = [100, 101, 300].map((computes, rank) => {
    const traceEvents = [kernel("gemm", 10, computes, 1), kernel("ncclAllReduce", 10 + computes, 320 - computes, 2)];
    return scratch(`rank${rank}.json`, JSON.stringify({ distributedInfo: { rank }, traceEvents }));
  });
  await openReport(page, ...files);
  await expect(page.locator("nav a").first()).toHaveText("Ranks");
  await expect(page.locator("#ranks tbody tr").first()).toContainText("yes");
  await expect(page.locator("#ranks table").last()).toContainText("ncclAllReduce");
});
