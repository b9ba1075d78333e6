import { posix } from "node:path";
import { INSIDE } from "../../domain/inside.js";
import { quoted } from "../../toolchains/shell.js";
import { tableAt, tomlTable, valueAt } from "../../toolchains/toml.js";
import { listOf, textOf } from "../documents.js";
import { flagValue } from "./launchers.js";
import { exportAll, type Inner, pathFrom, type Shell, subshell, UNKNOWN } from "./shell.js";

/** The lines of one of an environment's settings. */
type Settings = (name: string) => string[];

/** The commands of the environment that tox is asked for, or of its base environment. */
export async function openTox([program = "", ...args]: string[], outer: Shell): Promise<Inner[] | undefined> {
  if (posix.basename(program) !== "tox") return undefined;
  if (args.includes("--notest")) return [];
  const [name = ""] = (flagValue(args, /^-e$/) ?? outer.variables.get("TOXENV")?.value ?? "").split(",");
  const found = await settingsOf(name, outer);
  if (!found) return undefined;
  const { source, settings } = found;
  const extra = args.includes("--") ? quoted(...args.slice(args.indexOf("--") + 1)) : "";
  const filled = (line: string): string =>
    line
      .replace(/\{posargs(?::([^{}]*))?\}/g, (_all, usual = "") => extra || usual)
      .replace(/\{(toxinidir|tox_root)\}/g, posix.join(INSIDE.workspace, outer.cwd))
      .replace(/\{env_?python\}/g, "python")
      .replace(/\{env_?bin_?dir\}\//g, "")
      .replace(
        /\{env:(\w+)(?::([^{}]*))?\}/g,
        (_all, variable, usual = "") => outer.variables.get(variable)?.value ?? usual,
      )
      .replace(/\{[^{}]*\}/g, UNKNOWN);
  const cwd = pathFrom(outer.cwd, filled(settings("change_?dir")[0] ?? "."));
  const shell = subshell(outer, { source, cwd, callers: [...outer.callers, name] });
  for (const line of settings("set_?env")) {
    const [, variable, value = ""] = /^(\w+)\s*=\s*(.*)/.exec(line) ?? [];
    if (variable) exportAll([{ name: variable, value: filled(value), source }], shell);
  }
  return [...settings("commands_pre"), ...settings("commands")].map((line) => ({
    text: filled(line.replace(/^[-!]\s*/, "")),
    shell,
  }));
}

async function settingsOf(
  name: string,
  { tree, cwd }: Shell,
): Promise<{ source: string; settings: Settings } | undefined> {
  const ini = await tree.read(pathFrom(cwd, "tox.ini"));
  if (ini !== undefined) return { source: pathFrom(cwd, "tox.ini"), settings: iniSettings(ini, name) };
  for (const [file = "", ...keys] of [["tox.toml"], ["pyproject.toml", "tool", "tox"]]) {
    const source = pathFrom(cwd, file);
    const table = tableAt(tomlTable(await tree.read(source)), ...keys);
    if (typeof table.legacy_tox_ini === "string")
      return { source, settings: iniSettings(table.legacy_tox_ini, name) };
    const environment = { ...tableAt(table, "env_run_base"), ...tableAt(table, "env", name) };
    if (environment.commands !== undefined) return { source, settings: (key) => tomlLines(environment, key) };
  }
  return undefined;
}

/** A line may start with the factors of the environments that it is for, as in `py312,!pypy: pytest`. */
function iniSettings(text: string, name: string): Settings {
  const sections = text
    .replace(/\\\r?\n/g, " ")
    .replace(/^[ \t]*[#;].*/gm, "")
    .split(/^(?=\[)/m);
  const own = [`[testenv:${name}]`, "[testenv]"].flatMap((title) =>
    sections.filter((one) => one.startsWith(title)),
  );
  const isMet = (factor: string): boolean =>
    name.split("-").includes(factor.replace("!", "")) !== factor.startsWith("!");
  return (key) => {
    const pattern = new RegExp(`^${key}[ \\t]*=(.*(?:\\r?\\n(?!\\S).*)*)`, "m");
    const value = own.map((section) => pattern.exec(section)?.[1]).find((one) => one !== undefined) ?? "";
    return value.split("\n").flatMap((written) => {
      const [, condition, line = ""] = /^(?:([\w!{},.-]+):\s+)?(.*)/.exec(written.trim()) ?? [];
      const applies = condition?.split(",").some((factors) => factors.split("-").every(isMet)) ?? true;
      return applies && line !== "" ? [line] : [];
    });
  };
}

function tomlLines(environment: Record<string, unknown>, key: string): string[] {
  const value = Object.entries(environment).find(([name]) => new RegExp(`^${key}$`).test(name))?.[1];
  if (!Array.isArray(value))
    return typeof value === "string"
      ? [value]
      : Object.entries(tableAt(value)).map(([name, one]) => `${name}=${textOf(one)}`);
  // A table among a command's words stands for the arguments that tox is given.
  const wordOf = (word: unknown): string => {
    if (typeof word !== "string") return `{posargs:${listOf(valueAt(word, "default")).join(" ")}}`;
    return word.includes("{") ? word : quoted(word);
  };
  return value.map((command) => listOf(command).map(wordOf).join(" "));
}
