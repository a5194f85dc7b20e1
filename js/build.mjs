// Bundles the front end into the Python package. The result is committed, so installs need no Node.
import { readFileSync } from "node:fs";
import { build } from "esbuild";

const licence = `/*! Includes gl-matrix.\n${readFileSync("node_modules/gl-matrix/LICENSE.md", "utf8")}*/`;

await build({
  entryPoints: [
    { in: "src/index.ts", out: "widget" },
    { in: "src/ui/style.css", out: "widget" },
  ],
  outdir: process.argv[2] ?? "../shadow_widget/static",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } }, // Bare declarations would only add bytes.
  footer: { js: licence },
});
