import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { pathsWithin } from "../folders.js";
import { listAt, stringsAt, type Table, tableAt, valueAt } from "../toml.js";
import { inPipfile } from "./pipfile.js";
import { normalName, type Project } from "./project.js";
import { inSetupCfg, inSetupPy, inToxIni, withoutComments } from "./setup-files.js";
import { forTests } from "./test-groups.js";

/** A requirement, or an index that has some. Other options name files that the install does not have. */
const USABLE = /^\w|^(-i|--(extra-)?index-url|-f|--find-links)[= ]\s*https?:/;

/** What a project that neither uv nor Poetry locks asks for in order to run its tests, from wherever it says so. */
export async function requirementsOf({ tree, folder, pyproject }: Project): Promise<string[]> {
  const read = async (name: string): Promise<string> => (await tree.read(posix.join(folder, name))) ?? "";
  const setupPy = await read("setup.py");
  const setupCfg = await read("setup.cfg");
  const inFiles = await Promise.all(
    requirementFiles(folder, tree).map((path) => linesOf(path, tree, new Set())),
  );
  const declaredName =
    valueAt(pyproject, "project", "name") ?? /\bname\s*=\s*["']?([\w.-]+)/.exec(setupPy + setupCfg)?.[1];
  const ownName = typeof declaredName === "string" ? declaredName : "unnamed-project";
  const extras = tableAt(pyproject, "project", "optional-dependencies");
  const groups = tableAt(pyproject, "dependency-groups");

  // A project may name itself to reuse an extra. A release of it must never be installed.
  const withoutSelf = (line: string, seen: string[] = []): string[] => {
    if (normalName(line) !== normalName(ownName)) return [line];
    return extrasNamedIn(line)
      .filter((name) => !seen.includes(name))
      .flatMap((name) => stringsAt(extras, name).flatMap((inner) => withoutSelf(inner, [...seen, name])));
  };
  const usable = (lines: string[]): string[] =>
    lines.flatMap((line) => withoutSelf(line)).filter((line) => USABLE.test(line));
  const elsewhere = usable([
    ...stringsAt(pyproject, "project", "dependencies"),
    ...forTests(Object.keys(extras)).flatMap((name) => stringsAt(extras, name)),
    ...forTests(Object.keys(groups)).flatMap((name) => groupLines(groups, name, [])),
    ...inSetupPy(setupPy),
    ...inSetupCfg(setupCfg),
    ...inToxIni(await read("tox.ini")),
    ...inFiles.flat().map((line) => line.replace(/^(-e\s+)?\.(?=\[|$)/, ownName)),
  ]);
  // Pipenv's versions stand, since a requirements.txt that was once exported from them may be out of date.
  const pipenv = usable(inPipfile(await read("Pipfile"), await read("Pipfile.lock")));
  const chosen = new Set(pipenv.map(normalName));
  return [...new Set([...pipenv, ...elsewhere.filter((line) => !chosen.has(normalName(line)))])];
}

function extrasNamedIn(requirement: string): string[] {
  const names = /\[(.*?)\]/.exec(requirement)?.[1]?.split(",") ?? [];
  return names.map((name) => name.trim());
}

function groupLines(groups: Table, name: string, seen: string[]): string[] {
  if (seen.includes(name)) return [];
  return listAt(groups, name).flatMap((item) =>
    typeof item === "string"
      ? [item]
      : groupLines(groups, String(valueAt(item, "include-group")), [...seen, name]),
  );
}

function requirementFiles(folder: string, tree: Snapshot): string[] {
  const pattern = /^(?:(?:(\w+)[-_/])?requirements|requirements[-_/](\w+))\.txt$/;
  const found = pathsWithin(folder, tree).flatMap((path) => {
    const match = pattern.exec(posix.relative(folder, path));
    return match ? [{ path, purpose: match[1] ?? match[2] ?? "base" }] : [];
  });
  const wanted = ["base", "common", ...forTests(found.map(({ purpose }) => purpose))];
  return found.filter(({ purpose }) => wanted.includes(purpose)).map(({ path }) => path);
}

async function linesOf(path: string, tree: Snapshot, seen: Set<string>): Promise<string[]> {
  if (seen.has(path)) return [];
  seen.add(path);
  const text = (await tree.read(path)) ?? "";
  const joined = text.replace(/\\\r?\n/g, " ");
  const lines: string[] = [];
  for (const raw of withoutComments(joined).split("\n")) {
    const line = raw.replace(/\s--hash[= ]\S+/g, "").trim();
    const included = /^(?:-r|--requirement)[= ]?\s*(\S+)/.exec(line)?.[1];
    if (included) lines.push(...(await linesOf(posix.join(posix.dirname(path), included), tree, seen)));
    else lines.push(line);
  }
  return lines;
}
