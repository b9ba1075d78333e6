// Prints the names that the installed dependencies define. Standard input describes the search.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Lookup } from "../../fairness/borrowed.js";
import { namePattern, parentsIn } from "../../fairness/source.js";
import { filesWithAny, librariesFor } from "../../workspace/installed-files.js";
import type { NameSearch } from "./dependency-names.js";

const DEEPEST_CLASS = 6;
const SOURCE = /\.([cm]?[jt]s|pyi?|go|rs)$/;
/** A package's own tests define all sorts of things. */
const TEST = /\/(tests?|testdata|examples?)\/[^/]*$|\/tests\/|_test\.go$/;

const { lookups, folders, extensions } = JSON.parse(readFileSync(0, "utf8")) as NameSearch;
const packages = folders.filter(existsSync);
const everywhere = [...packages, ...librariesFor(extensions).filter(existsSync)];
const textOf = (file: string): string => readFileSync(file, "utf8");
const isPython = (file: string): boolean => /\.pyi?$/.test(file);
const sourcesWith = (words: string[], places: string[]): string[] =>
  filesWithAny(words, places).filter((file) => SOURCE.test(file) && !TEST.test(file));
const naming = sourcesWith(
  lookups.map(({ name }) => name),
  everywhere,
);

function isDefined({ name, parents, interfacesOf, settingOf }: Lookup): boolean {
  const word = namePattern(name);
  const matching = (pattern: string): string[] =>
    naming.filter((file) => new RegExp(pattern, "m").test(textOf(file)));
  if (parents) {
    // Python's members lie one step in, where a function's own variables lie further.
    const inPython = matching(`^ {4}((async )?def ${word}\\(|${word}( = |: ))`).filter(isPython);
    const elsewhere = matching(
      `^[ \\t]+((async|static|readonly|protected) )*${word}\\??[(<:]|\\.prototype\\.${word} =`,
    );
    return inheritsFrom(parents, [...inPython, ...elsewhere.filter((file) => !isPython(file))]);
  }
  if (interfacesOf)
    return matching(`^\\t${word}\\(`).some((file) =>
      interfacesOf.includes(basename(dirname(file)).replace(/@.*/, "")),
    );
  return matching(`^[ \\t]*${word}\\??( ?= |: )|["']${word}["']|\\bsettings\\.${word}`).some(
    (file) =>
      // The language's own library has constants by the thousand, and reads no project's settings.
      packages.some((folder) => file.startsWith(folder)) &&
      (settingOf === "any" ||
        /.*(?:node_modules|site-packages)\/(?:@[^/]+\/)?([^/]+)/
          .exec(file)
          ?.slice(1)
          .some((one) => settingOf?.includes(one.toLowerCase()))),
  );
}

/** Whether one of the classes, or an ancestor, is defined in one of the files. */
function inheritsFrom(parents: string[], files: string[]): boolean {
  const seen = new Set<string>();
  for (
    let classes = parents, depth = 0;
    files.length > 0 && classes.length > 0 && depth < DEEPEST_CLASS;
    depth++
  ) {
    for (const name of classes) seen.add(name);
    const heading = new RegExp(
      `\\b(?:class|interface) (?:${classes.map(namePattern).join("|")})[^:{]{0,300}`,
      "g",
    );
    if (files.some((file) => textOf(file).match(heading))) return true;
    const holders = sourcesWith(
      classes.flatMap((name) => [`class ${name}`, `interface ${name}`]),
      everywhere,
    );
    const above = holders.flatMap((file) => textOf(file).match(heading) ?? []).flatMap(parentsIn);
    classes = [...new Set(above)].filter((name) => !seen.has(name));
  }
  return false;
}

process.stdout.write(
  lookups
    .filter(isDefined)
    .map(({ name }) => `${name}\n`)
    .join(""),
);
