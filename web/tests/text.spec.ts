import { expect } from "@playwright/test";
import { chromeTrace, column, kernel, launch, openReport, pointAt, shell, span, test } from "./support";

const names = [
  "</script><script>alert(1)</script>",
  "<img src=x onerror=alert(1)><!--",
  `"double" 'single' \`back\` &amp; \\ (*[`,
  "__TRACESUM_DATA__ $& {{script}} __proto__",
];

for (const name of names) {
  test(`${name} stays text`, async ({ page }) => {
    const events = [
      { ph: "M", name: "thread_name", pid: 1, tid: 1, args: { name } },
      span(name, 0, 1000, { cat: "user_annotation" }),
      launch(10, 1),
      kernel(name, 100, 300, 1),
      ...[0, 500].map((ts) => ({ ph: "C", name, ts, pid: 1, tid: 1, args: { value: ts } })),
    ];
    const file = `${name.replaceAll("/", "")}.json`;
    const path = chromeTrace(events, file);
    await openReport(page, path, "--vs", path);

    await expect(page.locator("h1")).toHaveText(file);
    await expect(page.locator("#overview")).toContainText(name);
    for (const section of ["names", "markers", "comparison", "counters"]) {
      await expect(column(page, section, "name").filter({ hasText: name }).first()).toBeVisible();
    }
    await expect(page.locator("figcaption b")).toContainText(name);

    await page.getByLabel("Search the flame graph").fill(name);
    await expect(page.locator("#flame .status")).toContainText("100.0%");
    await expect(page.locator(".d3-flame-graph-label").nth(1)).toHaveText(name);
    await page.locator(".flame rect").nth(1).click();
    await expect(page.locator("#flame .detail b")).toHaveText(name);

    await pointAt(page, 0.25);
    await expect(page.getByRole("tooltip").locator("b")).toHaveText(name);
    shell(await page.locator(".command code").innerText());

    await expect(page.locator("img")).toHaveCount(0);
    await expect(page.locator("script")).toHaveCount(2);
  });
}

test("a very long name keeps its start and its end, in whole letters", async ({ page }) => {
  await openReport(page, chromeTrace([span(`start${"é".repeat(600)}end`, 0, 1)]));
  await expect(column(page, "names", "name")).toHaveText(/^starté{187}…é{58}end$/);
});
