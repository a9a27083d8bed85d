// Bundles the page, the views in views/ and each game's _view/ into `_static` folders of the Python package.
// `node build.mjs WORD` builds only the bundles whose names hold that word.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const web = dirname(fileURLToPath(import.meta.url));
const games = join(web, "../src/oldbytes/games");
const page = join(web, "../src/oldbytes/studio/_static");

function entryIn(folder) {
  return ["index.tsx", "index.ts"].map((name) => join(folder, name)).find(existsSync);
}

function bundles() {
  const all = [
    ["page", join(web, "src/main.tsx"), join(page, "studio.js")],
    ...readdirSync(join(web, "views")).map((name) => [
      name,
      entryIn(join(web, "views", name)),
      join(page, "views", `${name}.js`),
    ]),
    ...readdirSync(games).map((name) => [
      name,
      entryIn(join(games, name, "_view")),
      join(games, name, "_static/view.js"),
    ]),
  ];
  return all.filter(([name, entry]) => entry && name.includes(process.argv[2] ?? ""));
}

async function bundle([, entry, outfile]) {
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome123", "firefox121", "safari17.5"],
    // Not tsconfig.json, whose paths lead to type declarations.
    tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
    alias: { "@oldbytes/studio": join(web, "src/kit/index.ts") },
    nodePaths: [join(web, "node_modules")],
    loader: { ".woff2": "file", ".png": "dataurl", ".svg": "dataurl" },
    assetNames: "[name]",
    logLevel: "warning",
  });
}

function writeLicences() {
  const { packages } = JSON.parse(readFileSync(join(web, "package-lock.json"), "utf8"));
  const texts = Object.entries(packages)
    .filter(([, { dev, optional }]) => !dev && !optional)
    .map(([folder]) => folder.replace(/^node_modules\//, ""))
    .filter((name) => name && name !== "esbuild")
    .map((name) => `${name}\n\n${readFileSync(join(web, "node_modules", name, "LICENSE"), "utf8")}`);
  writeFileSync(join(page, "LICENSES.txt"), texts.join(`\n${"-".repeat(80)}\n`));
}

// One broken view does not keep the others from being built. esbuild has printed its errors.
const results = await Promise.allSettled(bundles().map(bundle));
if (existsSync(join(page, "studio.js"))) {
  for (const name of ["index.html", "icon.svg"]) copyFileSync(join(web, "src", name), join(page, name));
  writeLicences();
}
process.exitCode = results.some((result) => result.status === "rejected") ? 1 : 0;
