import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import license from "rollup-plugin-license";
import { defineConfig, type Rolldown, type UserConfig } from "tsdown";

function filesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(ending))
    .map((path) => join(folder, path));
}

/** The licences of the packages that a bundle holds, which must travel with it. */
function notices(file: string): UserConfig["plugins"] {
  return [license({ thirdParty: { output: `dist/${file}.licenses.txt` } })];
}

const inputOptions = { checks: { pluginTimings: false } };

const shared: UserConfig = {
  target: "node20.19",
  inputOptions,
  dts: false,
  deps: { onlyBundle: false },
};

/** An import's path from `src/`, which is also that of its module from `dist/`. */
function moduleName(specifier: string, importer: string): string {
  return relative("src", join(dirname(importer), specifier)).replace(/\.js$/, "");
}

/** Leaves each `import()` of our own code to `modules`. */
const loadWorkLater: Rolldown.Plugin = {
  name: "load-work-later",
  resolveDynamicImport(specifier, importer = "") {
    if (!specifier.startsWith(".")) return null;
    return { id: `./${moduleName(specifier, importer)}.js`, external: true };
  },
  // A second copy of a module would slow `--help` down, and its classes would fail `instanceof`.
  moduleParsed({ id }) {
    const isOurs = id.startsWith(resolve("src"));
    if (isOurs && !id.startsWith(resolve("src/cli"))) this.error(`A command must load ${id} with import().`);
  },
};

/** The flags and their help, in one file of CommonJS: starting Node's loader of ES modules takes as long as all of it. */
const commandLine: UserConfig = {
  ...shared,
  entry: { cli: "src/cli/main.ts" },
  format: "cjs",
  checks: { legacyCjs: false },
  outputOptions: { comments: false },
  plugins: [loadWorkLater, notices("cli")],
};

const loadedByCommands = filesIn("src/cli", ".ts").flatMap((file) => {
  const imports = readFileSync(file, "utf8").matchAll(/import\(\s*"(\.[^"]+)"/g);
  return Array.from(imports, ([, specifier = ""]) => moduleName(specifier, file));
});

const GRAMMARS = "node_modules/@vscode/tree-sitter-wasm";

/** The parser and the six grammars that `toolchains/parse.ts` loads. The package that has them is 22 MB. */
const grammars: Rolldown.Plugin = {
  name: "grammars",
  buildEnd() {
    const files = [
      ["runtime", "node_modules/web-tree-sitter/web-tree-sitter.wasm"],
      ...["tsx", "typescript", "python", "go", "rust", "java"].map((name) => [
        name,
        `${GRAMMARS}/wasm/tree-sitter-${name}.wasm`,
      ]),
    ];
    for (const [name, path = ""] of files)
      this.emitFile({
        type: "asset",
        fileName: `grammars/${name}.wasm.gz`,
        source: gzipSync(readFileSync(path)),
      });
    this.emitFile({
      type: "asset",
      fileName: "grammars/licenses.txt",
      source: readFileSync(`${GRAMMARS}/LICENSE`),
    });
  },
};

/** The library, and all that the commands load. */
const modules: UserConfig = {
  ...shared,
  entry: Object.fromEntries(["index", ...loadedByCommands].map((name) => [name, `src/${name}.ts`])),
  fixedExtension: false,
  // Development dependencies are bundled. zod is installed too, for its types, but its many files would slow each start.
  deps: { onlyBundle: false, alwaysBundle: ["zod"] },
  plugins: [grammars, notices("index")],
};

/** Each `NAME.inside.ts` runs in a sandbox, where no node_modules of ours exists, so it is bundled alone. */
const insidePrograms: UserConfig[] = filesIn("src", ".inside.ts").map((path) => ({
  ...shared,
  entry: { [basename(path, ".inside.ts")]: path },
  outDir: "dist/inside",
  // Mocha and tape load a reporter with `require`, through the project's compiler hooks, which garble a module.
  format: /(mocha|tape)-reporter/.test(path) ? "cjs" : "esm",
  checks: { legacyCjs: false },
  fixedExtension: true,
  // Each exported SWE-bench instance carries a copy of the grader.
  ...(path.endsWith("grade-task.inside.ts") && { minify: true, plugins: notices("inside/grade-task") }),
  deps: { onlyBundle: false, alwaysBundle: () => true },
}));

/** Each page is one script and its stylesheets, which `ui/document.ts` writes into its HTML. */
const pages: UserConfig[] = Object.entries({
  review: "src/review/page/main.tsx",
  report: "src/report/render/page/main.tsx",
}).map(([name, entry]) => ({
  entry: { [name]: entry },
  outDir: "dist/pages",
  platform: "browser",
  target: "es2023",
  format: "iife",
  outputOptions: { entryFileNames: "[name].js" },
  copy: ["src/ui/**/*.css", `${dirname(entry)}/*.css`],
  minify: true,
  inputOptions,
  plugins: notices(`pages/${name}`),
  dts: false,
  deps: { onlyBundle: false, alwaysBundle: () => true },
}));

export default defineConfig([commandLine, modules, ...insidePrograms, ...pages]);
