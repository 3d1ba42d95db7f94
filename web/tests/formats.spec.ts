import { expect } from "@playwright/test";
import { join } from "node:path";
import { starpu, training } from "./inputs";
import { column, generated, openReport, root, scratch, sortBy, test, timeWindow, tracesum } from "./support";

function perfetto(): string {
  tracesum("convert", training(), "-o", scratch("trace.pftrace"));
  return scratch("trace.pftrace");
}

const formats: [format: string, input: () => string, sections: string[]][] = [
  ["Chrome JSON", () => join(root, "examples/compile.json.gz"), []],
  ["Kineto", () => generated("kineto", 3000), ["devices"]],
  ["Tracy", () => generated("tracy", 3000), []],
  ["rpd", () => generated("rpd", 3000), ["devices"]],
  ["Paje", starpu, ["workers"]],
  ["Perfetto", perfetto, []],
  ["a recording", () => join(root, "tests/data/pocl-v1.tsrec.gz"), ["devices"]],
];

for (const [format, input, sections] of formats) {
  test(`the report of ${format} sorts, searches and zooms`, async ({ page }) => {
    const path = input();
    await openReport(page, path);
    for (const id of ["overview", "names", "flame", "timeline", ...sections]) {
      await expect(page.locator(`#${id}`)).toBeVisible();
    }

    const rows = JSON.parse(tracesum("stats", path, "--format=json", "--sort=count")) as { count: number }[];
    await sortBy(page, "names", "count");
    await expect(column(page, "names", "count").first()).toHaveText(rows[0]?.count.toLocaleString("en-US") ?? "");

    const name = await page.locator(".flame g").nth(1).getAttribute("name");
    await page.getByLabel("Search the flame graph").fill(name ?? "");
    await expect(page.locator("#flame .status")).toContainText("Matches cover");
    await page.locator(".flame rect").nth(1).click();
    await expect(page.locator(".flame g.fade")).toHaveCount(1);

    const whole = await timeWindow(page);
    await page.getByRole("button", { name: "Zoom in" }).click();
    expect((await timeWindow(page)).length / whole.length).toBeCloseTo(0.5, 2);
  });
}
