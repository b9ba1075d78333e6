import { posix } from "node:path";
import type { CheckKind } from "../domain/concern.js";
import type { Step } from "../domain/recipe.js";
import type { Snapshot } from "../git/snapshot.js";
import { foldersAbove, isWithin } from "../toolchains/folders.js";
import { type Run, runsByHand, runsInCi } from "./runs.js";
import type { Call } from "./shell/shell.js";
import { stepOf } from "./steps.js";

/** A command with which the project judges its code, besides its tests. */
export interface Check extends Step {
  kind: CheckKind;
  /** The program, as one would name it. */
  name: string;
}

const PROGRAMS: [CheckKind, RegExp][] = [
  ["format", /^(prettier|black|isort|oxfmt|dprint|(ruff|biome) format|(cargo|go|deno) fmt)(?= |$)/],
  ["types", /^(mypy|(based)?pyright|ty|pyrefly|(vue-)?tsc|tsgo|tsd|svelte-check|flow)(?= |$)/],
  [
    "lint",
    /^([\w-]*lint[\w-]*|ruff|flake8|biome|xo|standard|staticcheck|rubocop|shellcheck|go vet|cargo clippy)(?= |$)/,
  ],
];
/** These list files and exit 0, so each project wraps them in its own way. */
const GO_FORMATTER = /\b(gofmt|gofumpt|goimports) +-/;
const BY_HAND = [
  ...["lint", "format:check", "format", "typecheck", "type-check", "types"].map((name) => `npm run ${name}`),
  ...["lint", "fmt", "format", "typecheck"].map((name) => `make ${name}`),
];
/** pre-commit fetches its hooks, which a sandbox cannot. The project's own copy of the program stands in. */
const HOOKS: Record<string, [CheckKind, string]> = {
  ruff: ["lint", "ruff check ."],
  "ruff-check": ["lint", "ruff check ."],
  "ruff-format": ["format", "ruff format --check ."],
  black: ["format", "black --check ."],
  flake8: ["lint", "flake8"],
};
const MOST_CHECKS = 8;

/** The checks that bear on these paths: CI's, and the project's scripts for each kind that CI lacks. Formatters come last. */
export async function checksFor(paths: string[], tree: Snapshot): Promise<Check[]> {
  const folders = [...new Set([".", ...paths.flatMap(foldersAbove)])];
  const checksIn = (runs: Run[]): Check[] =>
    runs
      .filter(({ job }) => job.isRoutine)
      .flatMap(({ steps }) => steps.flat())
      .filter(({ cwd }) => cwd === "." || paths.some((path) => isWithin(cwd, path)))
      .flatMap((call) => checkOf(call, tree));
  const inCi = checksIn(await runsInCi(tree));
  const others = [...checksIn(await runsByHand(folders, tree, BY_HAND)), ...(await hooksOf(tree))];
  const all = [...inCi, ...others.filter(({ kind }) => !inCi.some((check) => check.kind === kind))];
  return [...new Map(all.map((check) => [`${check.cwd}\0${check.command}`, check])).values()]
    .slice(0, MOST_CHECKS)
    .sort((a, b) => Number(a.kind === "format") - Number(b.kind === "format"));
}

function checkOf(call: Call, tree: Snapshot): Check[] {
  const formatter = GO_FORMATTER.exec(call.text)?.[1];
  if (formatter)
    return [{ kind: "format", name: formatter, command: `! ${formatter} -l . | grep .`, cwd: call.cwd }];
  if (call.purpose !== "lint" && call.purpose !== "types") return [];
  const [program = "", ...rest] = call.words;
  const words = [posix.basename(program), ...rest.filter((word) => !/^[-+]/.test(word))].join(" ");
  const [kind, pattern] = PROGRAMS.find(([, known]) => known.test(words)) ?? [];
  const name = pattern?.exec(words)?.[0];
  return kind && name ? stepOf(call, [], tree).map(({ command, cwd }) => ({ kind, name, command, cwd })) : [];
}

async function hooksOf(tree: Snapshot): Promise<Check[]> {
  const ids = new Set((await tree.read(".pre-commit-config.yaml"))?.match(/(?<=^[ -]*id: +)[\w-]+/gm));
  return Object.entries(HOOKS)
    .filter(([id]) => ids.has(id))
    .map(([name, [kind, command]]) => ({ kind, name, command, cwd: "." }));
}
