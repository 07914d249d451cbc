/** Fills `dist` with the client, and with the server from the built npm package. It runs in this folder. */

import { appendFileSync, copyFileSync, readdirSync, readFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

for (const name of ["lsp.cjs", "kubefit-command.wasm", "config.schema.json", "THIRD-PARTY-LICENSES.txt"]) {
  copyFileSync(`../../npm/dist/${name}`, `dist/${name}`);
}
copyFileSync("../../LICENSE", "LICENSE.txt");

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);
for (const folder of new Set(bundled)) {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const notice = `\n${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
  appendFileSync("dist/THIRD-PARTY-LICENSES.txt", notice);
}
