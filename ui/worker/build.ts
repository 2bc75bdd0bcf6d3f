import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build, type Plugin } from "vite";

/** Writes `sw.js`, which knows the build's files. It is bundled apart, to share no chunk with the page. */
export function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    async writeBundle({ dir = "dist" }, bundle) {
      const files = Object.keys(bundle)
        .map((name) => `/${name}`)
        .sort();
      // The other files have a hash of their content in their names.
      const page = await readFile(join(dir, "index.html"));
      const version = createHash("sha256").update(files.join()).update(page).digest("hex");
      const entry = join(import.meta.dirname, "sw.ts");
      await build({
        configFile: false,
        publicDir: false,
        logLevel: "warn",
        define: { BUILD: JSON.stringify({ version, files }) },
        build: {
          outDir: dir,
          emptyOutDir: false,
          lib: { entry, name: "sw", formats: ["iife"], fileName: () => "sw.js" },
        },
      });
    },
  };
}
