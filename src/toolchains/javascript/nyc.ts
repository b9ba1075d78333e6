import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { isProgram } from "./runners/runner.js";
import { valuesOf } from "./settings.js";
import type { Package } from "./workspace.js";

const CONFIG_FILE = /^(\.nycrc(\.json|\.ya?ml)?|nyc\.config\.[cm]?js)$/;
/** A shared configuration that loads `@babel/register`. */
const BABEL_CONFIG = "@istanbuljs/nyc-config-babel";

/** The modules that nyc would load first, if it is among the words that come before a runner. */
export async function hooksOfNyc(words: string[], owner: Package, tree: Snapshot): Promise<string[]> {
  const start = words.findIndex((word) => isProgram(word, "nyc"));
  if (start < 0) return [];
  const flags = ` ${words.slice(start + 1).join(" ")}`;
  const files = [...tree.files.keys()].filter(
    (path) => posix.dirname(path) === owner.folder && CONFIG_FILE.test(posix.basename(path)),
  );
  const named = valuesOf([" --nycrc-path"], flags).map((path) => posix.join(owner.folder, path));
  const texts = await Promise.all((named.length > 0 ? named : files).map((path) => tree.read(path)));
  const settings = [JSON.stringify(owner.manifest.nyc), ...texts].join("\n").replace(/^\s*(#|\/\/).*/gm, "");
  const hooks = [
    ...(settings.includes(BABEL_CONFIG) ? ["@babel/register"] : []),
    ...valuesOf([String.raw`\brequire(?=['"]?\s*:)`], settings),
    ...valuesOf([" --require", " -i"], flags),
  ];
  return [...new Set(hooks)];
}
