import { posix } from "node:path";
import { parseEnv } from "node:util";
import type { StatedVariable } from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";
import { variablesIn, withReferences } from "./documents.js";

const EXAMPLE = ["example", "sample", "template", "dist", "defaults"];
const FOR_TESTS = ["test", "testing", "ci"].flatMap((name) => [
  `.env.${name}`,
  ...EXAMPLE.map((ending) => `.env.${name}.${ending}`),
]);
const FOR_ALL = [
  ".env",
  ...EXAMPLE.flatMap((word) => [`.env.${word}`, `.env-${word}`, `env.${word}`, `${word}.env`]),
];
/** A developer's file names the mode for running the application. Test runners set their own. */
const MODE = /^(NODE|APP|RAILS|RACK|MIX)_ENV$/;

export async function readEnvFile(path: string, tree: Snapshot): Promise<StatedVariable[]> {
  const text = (await tree.read(path)) ?? "";
  // The parser sorts by name, and a value may use one from an earlier line.
  const line = (name: string): number => text.indexOf(`${name}=`);
  const variables = variablesIn(parseEnv(text), path).filter(({ name }) => /^[A-Za-z_]\w*$/.test(name));
  return withReferences(variables.sort((a, b) => line(a.name) - line(b.name)));
}

/** What a developer would fill `.env` with before testing, from committed files in the nearest of `folders` first. */
export async function exampleVariables(folders: string[], tree: Snapshot): Promise<StatedVariable[]> {
  const found = new Map<string, StatedVariable>();
  for (const name of [...FOR_TESTS, ...FOR_ALL]) {
    for (const folder of folders) {
      for (const variable of await readEnvFile(posix.join(folder, name), tree)) {
        const isMeant = variable.value !== "" && (FOR_TESTS.includes(name) || !MODE.test(variable.name));
        if (isMeant && !found.has(variable.name)) found.set(variable.name, variable);
      }
    }
  }
  return [...found.values()];
}
