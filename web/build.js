// usage: node build.js [--check]
// Bundles src/ into dist/report.html, which the program embeds. With --check, only says whether that file is current.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const target = "dist/report.html";

/** @param {string} text */
function hashSource(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

/** The licence of every package that went into the bundle. @param {string[]} inputs */
function notices(inputs) {
  const packages = new Set(inputs.flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? []));
  const texts = [...packages].sort().map((name) => {
    const file = readdirSync(`node_modules/${name}`).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    return `== ${name} ==\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8").trim()}`;
  });
  return texts.join("\n\n").replaceAll("\r", "").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

const { outputFiles, metafile } = await build({
  entryPoints: ["src/main.ts"],
  outdir: "dist",
  write: false,
  bundle: true,
  minify: true,
  metafile: true,
  target: "es2022",
  legalComments: "none",
  lineLimit: 500,
});

/** @param {string} suffix */
function output(suffix) {
  const text = outputFiles.find((file) => file.path.endsWith(suffix))?.text;
  if (!text || /<!--|<\/script|<\/style/i.test(text)) throw new Error(`the ${suffix} output cannot be inlined`);
  return text;
}

const script = output(".js");
const style = output(".css");
const policy = [
  "default-src 'none'",
  `script-src ${hashSource(script)}`,
  `style-src ${hashSource(style)}`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
];
const parts = new Map([
  ["policy", policy.join("; ")],
  ["style", `<style>${style}</style>`],
  ["script", `<script>${script}</script>`],
  ["notices", notices(Object.keys(metafile.inputs))],
]);
const page = readFileSync("src/page.html", "utf8").replace(
  /\{\{(\w+)\}\}/g,
  (_, name) => parts.get(String(name)) ?? "",
);
if (page.split("__TRACESUM_DATA__").length !== 2) throw new Error("the data's place must be marked exactly once");

if (!process.argv.includes("--check")) {
  mkdirSync("dist", { recursive: true });
  writeFileSync(target, page);
} else if (readFileSync(target, "utf8") !== page) {
  console.error(`web/${target} is out of date: run 'make web' and commit it.`);
  process.exitCode = 1;
}
