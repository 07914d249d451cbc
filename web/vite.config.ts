import { defineConfig, type Plugin } from "vite";

/** Builds the service worker, and tells it which files make up the page. */
function serviceWorker(): Plugin {
  const fileName = "service-worker.js";
  return {
    name: "service-worker",
    apply: "build",
    enforce: "post",
    buildStart() {
      this.emitFile({ type: "chunk", id: `${import.meta.dirname}/src/service-worker.ts`, fileName });
    },
    generateBundle(_, bundle) {
      const worker = bundle[fileName];
      if (worker?.type !== "chunk") return this.error(`${fileName} was not built`);
      const assets = Object.keys(bundle).filter((name) => name.startsWith("assets/"));
      worker.code = `const ASSETS = ${JSON.stringify(assets.sort())};\n${worker.code}`;
    },
  };
}

export default defineConfig({
  // Relative addresses work under any sub-path.
  base: "./",
  plugins: [serviceWorker()],
  // One script, so that a page which has loaded never needs the network again.
  build: { chunkSizeWarningLimit: 1000, modulePreload: false, assetsInlineLimit: 0 },
});
