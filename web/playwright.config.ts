import { defineConfig } from "@playwright/test";
import { execSync } from "node:child_process";

export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  timeout: 60_000,
  reporter: "list",
  use: {
    viewport: { width: 1300, height: 900 },
    // The system's browser, so that Playwright downloads none.
    launchOptions: { executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim() },
  },
});
