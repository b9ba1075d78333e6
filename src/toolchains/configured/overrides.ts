import picomatch from "picomatch";
import { digest } from "../../domain/digest.js";
import { INSIDE, toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Suite } from "../../domain/recipe.js";
import { isCode } from "../file-kinds.js";
import { blobsOf } from "../folders.js";
import { quoted } from "../shell.js";
import type { Change, Detection } from "../toolchain.js";
import { CONFIGURED, configured, OUTPUT_REPORT } from "./configured.js";

export interface Overrides {
  install?: string | undefined;
  installFiles?: string[] | undefined;
  installFolders?: string[] | undefined;
  build?: string | undefined;
  test?: string | undefined;
  testReports?: string | undefined;
}

const USUAL_FOLDERS = ["vendor", "deps"];
/** Words that may stand before a command's program. */
const PREAMBLE = /^(\w+=.*|if|then|else|do|exec)$/;
/** The shell's own words, and programs that every sandbox has. */
const ALWAYS_THERE = /^(for|done|fi|cd|echo|export|exit|sh|mkdir|cp|rm|cat)$/;

/** What the toolchains detected, with the configured commands in place of theirs. */
export function withOverrides(detected: Detection[], change: Change, overrides: Overrides): Detection[] {
  const [first, ...rest] = withTestCommand(detected, change, overrides);
  if (!first) return [];
  // A configured command is for the whole repository, so it runs once, with the first toolchain.
  const lead = { ...first, dependencies: installedBy(first, change, overrides) };
  const { build } = overrides;
  if (build === undefined) return [lead, ...rest];
  return [
    { ...lead, build: build ? [{ command: build, cwd: "." }] : [], otherBuilds: [] },
    ...rest.map((detection) => ({ ...detection, build: [], otherBuilds: [] })),
  ];
}

/** A command that no toolchain understands replaces all their suites, and still needs their dependencies. */
function withTestCommand(detected: Detection[], change: Change, overrides: Overrides): Detection[] {
  const { test, testReports } = overrides;
  const tested = detected.filter(({ changedSuites }) => changedSuites.length > 0);
  if (test === undefined || tested.some(({ usesTestCommand }) => usesTestCommand)) return tested;
  const changed = change.testPaths.filter((path) => change.after.files.has(path) && isRunnable(path));
  const others = testsLike(changed, change);
  const own: Detection = {
    dependencies: ownDependencies(change, overrides),
    build: [],
    changedSuites: [suiteOf(test, changed, testReports)],
    otherSuites: test.includes("{files}") && others.length > 0 ? [suiteOf(test, others, testReports)] : [],
    testPaths: [],
  };
  return [...detected.map((one) => ({ ...one, changedSuites: [], otherSuites: [] })), own];
}

function installedBy(
  { dependencies, tooling = [], finishing = [] }: Detection,
  { after }: Change,
  { install: command, installFiles = [], installFolders = [] }: Overrides,
): DependencySet {
  if (command === undefined && installFiles.length + installFolders.length === 0) return dependencies;
  const isWanted = picomatch(installFiles, { dot: true });
  const words = command?.split(/[\s=;]+/).map((word) => word.replace(/^\.\//, "")) ?? [];
  const isNamed = (path: string): boolean => words.includes(path) && /\.(txt|in|lock)$/.test(path);
  const added = blobsOf(
    [...after.files.keys()].filter((path) => isWanted(path) || isNamed(path)),
    after,
  );
  return {
    ...dependencies,
    key: digest([dependencies.key, command, added, installFolders, tooling, finishing]),
    files: { ...dependencies.files, ...added },
    install: command === undefined ? dependencies.install : [...tooling, { command, cwd: "." }, ...finishing],
    folders: [...new Set([...dependencies.folders, ...installFolders])],
  };
}

function ownDependencies({ after }: Change, { install, build, test }: Overrides): DependencySet {
  const paths = [...after.files.keys()];
  const files = blobsOf(
    paths.filter((path) => configured.roleOf(path) === "manifest"),
    after,
  );
  const home = toolchainHome(CONFIGURED);
  return {
    toolchain: CONFIGURED,
    key: digest(files),
    tools: [],
    // The programs that the commands start may lie outside the system's folders, as a version manager's do.
    optionalTools: programsIn([install, build, test].join("\n")),
    files,
    install: [],
    folders: USUAL_FOLDERS.filter((folder) => !paths.some((path) => path.startsWith(`${folder}/`))),
    env: { MERGERATE_ENV: home },
    path: [`${home}/bin`, `${INSIDE.workspace}/vendor/bin`],
  };
}

function programsIn(script: string): string[] {
  const programs = script.split(/[;&|\n]/).flatMap((command) => {
    const words = command.trim().split(/\s+/);
    const program = words.find((word) => !PREAMBLE.test(word)) ?? "";
    return /^[a-z][\w.+-]*$/.test(program) && !ALWAYS_THERE.test(program) ? [program] : [];
  });
  return [...new Set(programs)];
}

function isRunnable(path: string): boolean {
  return isCode(path) || /\.(t|bats)$/.test(path);
}

/** The unchanged files that are named as tests in the way that a changed one is, such as `*_spec.rb` or `test_*.sh`. */
function testsLike(changed: string[], { after }: Change): string[] {
  const formOf = (path: string): string | undefined =>
    /\/(test[_-])?[^/]*?((?:[._-](?:tests?|spec)|Tests?)?\.\w+)$/.exec(`/${path}`)?.slice(1).join("*");
  const forms = new Set(changed.map(formOf));
  return [...after.files.keys()].filter(
    (path) => configured.roleOf(path) === "test" && forms.has(formOf(path)) && !changed.includes(path),
  );
}

function suiteOf(test: string, files: string[], reports: string | undefined): Suite {
  const output = `"$MERGERATE_REPORTS/${OUTPUT_REPORT}"`;
  const lines = [
    `(\n${test.replaceAll("{files}", () => quoted(...files))}\n) > ${output}`,
    "status=$?",
    `cat ${output}`,
  ];
  if (reports !== undefined) {
    const found = `find . -type f -path ${quoted(`./${reports.replace(/^\.\//, "").replaceAll("**/", "*")}`)}`;
    // A report that a patch brought with it must not pass for a fresh one.
    lines.unshift(`${found} -delete`);
    lines.push(`${found} | tar -cf - -T - | tar -xf - -C "$MERGERATE_REPORTS"`);
  }
  return { runner: CONFIGURED, cwd: ".", command: [...lines, "exit $status"].join("\n") };
}
