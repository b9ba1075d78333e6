import { posix } from "node:path";
import { quoted } from "../../toolchains/shell.js";
import { flagValue, operands } from "./launchers.js";
import { Makefile } from "./makefile.js";
import { exportAll, type Inner, pathFrom, type Shell, subshell, UNKNOWN } from "./shell.js";

const FILES = ["GNUmakefile", "makefile", "Makefile"];
const FOLDER_FLAG = /^(-C|--directory)$/;
const FILE_FLAG = /^(-f|--(make)?file)$/;
/** The target through which make itself is asked for prerequisites that we cannot work out. */
const NEEDED = "prerequisites";

/** The lines that `make TARGET` runs, those of its prerequisites first. */
export async function openMake(
  [program = "", ...args]: string[],
  outer: Shell,
): Promise<Inner[] | undefined> {
  if (!/^g?make$/.test(posix.basename(program)) || args.at(-1) === NEEDED) return undefined;
  const cwd = pathFrom(outer.cwd, flagValue(args, FOLDER_FLAG) ?? ".");
  const named = flagValue(args, FILE_FLAG);
  const source = (named ? [named] : FILES)
    .map((name) => pathFrom(cwd, name))
    .find((path) => outer.tree.files.has(path));
  if (source === undefined) return undefined;
  const words = operands(args, /^(-[Cf]|--(directory|(make)?file))$/).found.filter(
    (word) => !/^\d+$/.test(word),
  );
  const settings = words.filter((word) => word.includes("="));
  const given = new Map(settings.map((word) => word.split(/=(.*)/s, 2) as [string, string]));
  const shell = subshell(outer, { cwd, args: [] });
  const makefile = new Makefile(shell, given);
  await makefile.read(source);
  const targets = words.filter((word) => !settings.includes(word));
  if (targets.length === 0) {
    const first = [...makefile.rules.keys()].find((target) => !/^\.|%/.test(target));
    targets.push(makefile.words("$(.DEFAULT_GOAL)")[0] ?? first ?? "");
  }
  if (!targets.every((target) => makefile.rules.has(target))) return undefined;

  const made = new Set<string>();
  const scriptsOf = (target: string, parents: string[]): Inner[] => {
    const rule = makefile.rules.get(target);
    if (!rule || made.has(target)) return [];
    made.add(target);
    for (const assignment of rule.assignments) makefile.assign(assignment);
    const callers = [...parents, target];
    const start = (text: string): Inner => {
      const inner = subshell(shell, { source: rule.source, callers });
      const names = [...makefile.exported, ...given.keys()].filter((name) => /^[A-Za-z_]\w*$/.test(name));
      const values = names.map((name) => ({
        name,
        value: makefile.expand(`$(${name})`),
        source: rule.source,
      }));
      exportAll(
        values.filter(({ value }) => !value.includes("$")),
        inner,
      );
      return { text, shell: inner };
    };
    const needed = makefile.words(rule.prerequisites.join(" "));
    const earlier = needed.flatMap((name) => scriptsOf(name, callers));
    // These are made by pattern rules, or named by functions.
    const written = rule.prerequisites.flatMap((text) => text.match(/\$[({].*[)}]\S*|\S+/g) ?? []);
    const isKnown = (name: string): boolean =>
      makefile.rules.has(name) || outer.tree.files.has(pathFrom(cwd, name));
    const unknown = written.filter((text) => !makefile.words(text).every(isKnown)).join(" ");
    const rest = [".SECONDEXPANSION:", `${NEEDED}: ${unknown.replaceAll("$", "$$$$")}`].map(
      (line) => `--eval=${line}`,
    );
    if (unknown !== "")
      earlier.push(start(quoted("make", "-f", posix.relative(cwd, source), ...rest, NEEDED)));
    const automatic = {
      "@": target,
      "<": needed[0] ?? UNKNOWN,
      "^": needed.join(" "),
      "@D": posix.dirname(target),
    };
    const lines = rule.recipe.map((line) => makefile.expand(line, automatic).replace(/^[\s@+-]+/, ""));
    return [...earlier, ...(makefile.isOneShell ? [lines.join("\n")] : lines).map(start)];
  };
  return targets.flatMap((target) => scriptsOf(target, outer.callers));
}
