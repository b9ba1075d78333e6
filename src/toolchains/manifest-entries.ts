import { TEST_SUPPORT } from "./file-kinds.js";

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
  [
    /\.gradle(\.kts)?$/,
    /^(?:\w*[iI]mplementation|api|\w+Only)[ (]+["']?(?!project\b)([\w.-]+(?::[\w.-]+)?)/g,
  ],
];
const BARE_REQUIREMENT = /(?:^|[[,] *)["']([A-Za-z][\w.-]*)["'](?= *(?:[,\]]|$))/g;
const LIST_OF_REQUIREMENTS = /^(dependencies|install_requires) *= *\[/;
const SETTINGS = /(^|[_-])version$|^(edition|resolver|node|npm|pnpm|yarn|python|requires-python|minversion)$/;

const NOT_THE_PRODUCT = /(^|\/)(docs?|examples?|scripts?|bench\w*|node_modules)\//;

/** Whether the file lists packages of the product, and not those of an example or a fixture. */
export function listsPackages(path: string): boolean {
  return (
    ENTRIES.some(([manifest]) => manifest.test(path)) &&
    !TEST_SUPPORT.test(path) &&
    !NOT_THE_PRODUCT.test(path)
  );
}

/** The packages, in lower case, that some trimmed lines of a manifest name. `context` is the lines around them. */
export function packagesIn(path: string, lines: string[], context: string[]): string[] {
  if (!listsPackages(path)) return [];
  const entries = ENTRIES.filter(([manifest]) => manifest.test(path)).map(([, entry]) => entry);
  const lists = [...context, ...lines].filter((line) => /= *\[/.test(line));
  const isList = lists.length > 0 && lists.every((line) => LIST_OF_REQUIREMENTS.test(line));
  const patterns = isList ? [...entries, BARE_REQUIREMENT] : entries;
  return lines
    .flatMap((line) => patterns.flatMap((entry) => [...line.matchAll(entry)]))
    .map(([, name = ""]) => name.toLowerCase())
    .filter((name) => !SETTINGS.test(name));
}
