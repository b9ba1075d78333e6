import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { foldersAbove } from "../folders.js";
import type { Shipping } from "../language.js";
import { DEFINES_TESTS, roleOf, STAND_IN, TEST_FILE } from "./roles.js";

const IMPORT = /^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^()]*\)|.*)/gm;
const TEST_METHOD = /\bdef test_\w+\(self\)/;
const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg"];

export const shipping: Shipping = {
  isCollected: (path, text, tree) =>
    STAND_IN.test(path)
      ? !isPackage(posix.dirname(moduleOf(path.replace("__main__", "__init__"))), tree)
      : (TEST_FILE.test(path) ? DEFINES_TESTS : TEST_METHOD).test(text),
  importsOf,
  moduleOf,
  publishes,
};

function moduleOf(path: string): string {
  return path.replace(/(\/__init__)?\.pyi?$/, "");
}

function isPackage(folder: string, tree: Snapshot): boolean {
  return folder !== "." && tree.files.has(`${folder}/__init__.py`);
}

function importsOf(path: string, text: string): string[] {
  return [...text.matchAll(IMPORT)].flatMap(([, dots = "", from = "", names = ""]) => {
    const start = dots ? posix.join("/", path, "../".repeat(dots.length)) : "";
    return (names.match(/[\w.]+/g) ?? []).flatMap((name) => {
      // Each package on the way is loaded too.
      const parts = `${from}.${name}`.split(".").filter(Boolean);
      return parts.map((_, at) => posix.join(start, ...parts.slice(0, at + 1)));
    });
  });
}

/** A module is installed with the package that holds it. */
async function publishes(path: string, tree: Snapshot): ReturnType<Shipping["publishes"]> {
  const folders = foldersAbove(path);
  const outside = folders.findIndex((folder) => !isPackage(folder, tree));
  const top = folders[outside - 1];
  if (top === undefined || roleOf(`${top}/code.py`) === "test") return undefined;
  const dotted = posix.relative(posix.dirname(top), posix.dirname(path)).replaceAll("/", ".");
  const manifests = folders.flatMap((folder) => MANIFESTS.map((name) => posix.join(folder, name)));
  const settings = (await Promise.all(manifests.map((manifest) => tree.read(manifest)))).join("\n");
  const lists = (key: string): boolean =>
    [...settings.matchAll(new RegExp(`\\b${key}\\s*=\\s*[[(]([^\\])]*)`, "g"))].some(([, list = ""]) =>
      list.split(/["']/).some((name) => name.replace(/\.?\*$/, "") === dotted),
    );
  if (lists("exclude")) return undefined;
  // Projects list the package of their own tests too, and that is always called so.
  const isListed = lists("packages") && /(^|\.)test_?(util|helper)/.test(dotted);
  return isListed || STAND_IN.test(path) ? "names" : "along";
}
