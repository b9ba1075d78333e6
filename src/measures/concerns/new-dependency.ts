import { TEST_SUPPORT } from "../../toolchains/file-kinds.js";
import { type ChangedFile, isComment, type Lines, type Rule } from "./change.js";

const TOML_ENTRY = /^([\w-]+)(?:\.workspace *=| *= *(?:"[\^~=<>]*[\d*]|\{.*\b(?:version|git|workspace) *=))/g;
const PYTHON_REQUIREMENT = /["']([A-Za-z][\w.-]*)(?:\[[\w, -]*\])? *(?:[<>=~!]=|[<>]) *\d/g;

/** A patch shows too little of a manifest to parse, so an entry is known by its form. The first group is its name. */
const ENTRIES: [manifest: RegExp, entry: RegExp][] = [
  [
    /(^|\/)package\.json$/,
    /"([@\w./-]+)": *"(?:[\^~<>=]*\d+(?:\.[\dx*]|")|\*"|latest"|(?:npm|git\+\w+|github|catalog):)/g,
  ],
  [/(^|\/)requirements[^/]*(\/[^/]+)?\.(txt|in)$/, /^([A-Za-z][\w.-]*)/g],
  [/(^|\/)(pyproject\.toml|setup\.py)$/, PYTHON_REQUIREMENT],
  [/(^|\/)setup\.cfg$/, /^([A-Za-z][\w.-]*) *(?:[<>=~!]=|[<>]) *\d/g],
  [/(^|\/)(Cargo\.toml|Pipfile|pyproject\.toml)$/, TOML_ENTRY],
  [/(^|\/)go\.mod$/, /^(?:require )?(\S+\.\S+) v\d\S*$/g],
  [/(^|\/)pom\.xml$/, /<artifactId>([^<]+)(?<!-plugin)</g],
  [/\.gradle(\.kts)?$/, /^(?:\w*[iI]mplementation|api|\w+Only)[ (]+["']?([\w.-]+(?::[\w.-]+)?)/g],
];
const BARE_REQUIREMENT = /(?:^|[[,] *)["']([A-Za-z][\w.-]*)["'](?= *(?:[,\]]|$))/g;
const LIST_OF_REQUIREMENTS = /^(dependencies|install_requires) *= *\[/;
const SETTINGS = /(^|[_-])version$|^(edition|resolver|node|npm|pnpm|yarn|python|requires-python|minversion)$/;

/** A package that the human's fix did without. */
export const newDependency: Rule = ({ files, fix }) => {
  const known = new Set([
    ...fix.flatMap((file) => namesIn(file, "added")),
    ...files.flatMap((file) => namesIn(file, "removed")),
  ]);
  return files.flatMap((file) =>
    [...new Set(namesIn(file, "added"))]
      .filter((name) => !known.has(name))
      .map((name) => `adds ${name} to ${file.path}`),
  );
};

function namesIn({ path, hunks }: ChangedFile, side: keyof Lines): string[] {
  const entries = ENTRIES.filter(([manifest]) => manifest.test(path)).map(([, entry]) => entry);
  if (
    entries.length === 0 ||
    TEST_SUPPORT.test(path) ||
    /(^|\/)(docs?|examples?|scripts?|bench\w*|node_modules)\//.test(path)
  )
    return [];
  return hunks
    .flatMap((hunk) => {
      const lists = [...hunk.context, ...hunk[side]].filter((line) => /= *\[/.test(line));
      const isList = lists.length > 0 && lists.every((line) => LIST_OF_REQUIREMENTS.test(line));
      const patterns = isList ? [...entries, BARE_REQUIREMENT] : entries;
      return hunk[side]
        .filter((line) => !isComment(line))
        .flatMap((line) => patterns.flatMap((entry) => [...line.matchAll(entry)]));
    })
    .map(([, name = ""]) => name.toLowerCase())
    .filter((name) => !SETTINGS.test(name));
}
