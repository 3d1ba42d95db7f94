import { expect } from "@playwright/test";
import { chromeTrace, openReport, pointAt, scratch, shell, span, test, timeWindow, tracesum } from "./support";

const threeSpans = (): string => chromeTrace([span("a", 0, 200), span("b", 400, 200), span("c", 800, 200)]);

test("the pointer hovers, zooms and pans", async ({ page }) => {
  await openReport(page, threeSpans());
  await pointAt(page, 0.5);
  await expect(page.getByRole("tooltip")).toContainText("b200.0 µs from 400 µs");
  await pointAt(page, 0.3);
  await expect(page.getByRole("tooltip")).toBeHidden();

  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -200);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await timeWindow(page)).length).toBeLessThan(500_000);
  const zoomed = await timeWindow(page);
  expect((300_000 - zoomed.from) / zoomed.length).toBeCloseTo(0.3, 2);

  await page.mouse.down();
  await pointAt(page, 0.1);
  await page.mouse.up();
  expect(((await timeWindow(page)).from - zoomed.from) / zoomed.length).toBeCloseTo(0.2, 2);
});

test("the window that is dragged over is the one that its command cuts", async ({ page }) => {
  await openReport(page, threeSpans());
  await page.keyboard.down("Shift");
  await pointAt(page, 0.3);
  await page.mouse.down();
  await pointAt(page, 0.7);
  await page.mouse.up();
  shell(await page.locator(".command code").innerText());
  expect(JSON.parse(tracesum("stats", scratch("window.pftrace"), "--format=json"))).toMatchObject([{ name: "b" }]);
  await expect(page.locator(".reduced")).toHaveCount(0);
});

test("the keys choose spans and zoom, but never leave the trace", async ({ page }) => {
  await openReport(page, threeSpans());
  const [timeline, whole] = [page.locator(".timeline"), await timeWindow(page)];
  for (const key of ["ArrowDown", ".", "Enter"]) await timeline.press(key);
  await expect(page.locator("#timeline .detail b")).toHaveText("b");
  expect(await timeWindow(page)).toMatchObject({ from: 375_000, to: 625_001 });
  await timeline.press("ArrowRight");
  expect((await timeWindow(page)).from).toBe(425_000);
  for (const key of ["-", "-", "-", "ArrowLeft"]) await timeline.press(key);
  expect(await timeWindow(page)).toEqual(whole);
});

test("a large trace is reduced, says so, and can still be searched", async ({ page }) => {
  const events = Array.from({ length: 200_000 }, (_, i) => span(`f${i % 6000}`, 10 * i, 5, { tid: i % 8 }));
  await openReport(page, chromeTrace([...events, span("needle", 2_000_000, 9000)]));
  await expect(page.locator(".reduced")).toContainText("200,001 spans is reduced");
  await expect(page.locator("#names")).toContainText("no room in this page for 3,001 more rows");
  await page.getByLabel("Search spans").fill("needle");
  await page.getByLabel("Search spans").press("Enter");
  await expect(page.locator("#timeline .detail")).toContainText("needle · 9.00 ms");
  expect((await timeWindow(page)).length).toBeLessThan(12_000_000);
});
