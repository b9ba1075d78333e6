import { forTests } from "./test-groups.js";

/** `name = [...]`, `"name": [...]`, or either with a variable in place of the list. */
const PYTHON_SETTING =
  /(?:\b(\w+)\s*=|["']([\w-]+)["']\s*:)\s*(?:\[((?:"[^"]*"|'[^']*'|[^[\]"'])*)\]|([A-Za-z_]\w*))/g;
const PYTHON_STRING = /"([^"]*)"|'([^']*)'/g;
const OPTIONS_SECTIONS = /^\[options(\.extras_require)?\].*(\r?\n(?!\[).*)*/gm;
const TESTENV_SECTION = /^\[testenv\].*(\r?\n(?!\[).*)*/gm;
/** A value goes on over indented, empty and comment lines. */
const INI_SETTING = /^([\w-]+)[ \t]*=(.*(?:\r?\n(?:[ \t#].*|$))*)/gm;

/** setup.py cannot be run without the project's code, so its literal lists are read, through variables too. */
export function inSetupPy(source: string): string[] {
  const matches = withoutComments(source).matchAll(PYTHON_SETTING);
  const settings = [...matches].map(([, name, key, list = "", variable]) => ({
    name: name ?? key ?? "",
    items: [...list.matchAll(PYTHON_STRING)].map(([, double, single]) => double ?? single ?? ""),
    variable,
  }));
  const wanted = new Set(wantedAmong(settings.map(({ name }) => name)));
  for (const { name, variable } of settings) if (variable && wanted.has(name)) wanted.add(variable);
  return settings.filter(({ name }) => wanted.has(name)).flatMap(({ items }) => items);
}

export function inSetupCfg(text: string): string[] {
  const settings = iniSettings(text, OPTIONS_SECTIONS);
  return wantedAmong([...settings.keys()])
    .flatMap((name) => settings.get(name) ?? [])
    .filter((line) => !line.startsWith("file:"));
}

/** A line with a factor or a substitution is for one of tox's environments, and not for all. */
export function inToxIni(text: string): string[] {
  const lines = iniSettings(text, TESTENV_SECTION).get("deps") ?? [];
  return lines.filter((line) => !/[:{]/.test(line));
}

export function withoutComments(text: string): string {
  return text.replace(/(^|[ \t])#.*/gm, "");
}

function wantedAmong(names: string[]): string[] {
  return ["install_requires", "tests_require", ...forTests(names)];
}

function iniSettings(text: string, sections: RegExp): Map<string, string[]> {
  const settings = new Map<string, string[]>();
  const body = (text.match(sections) ?? []).join("\n");
  for (const [, name = "", value = ""] of body.matchAll(INI_SETTING)) {
    const lines = withoutComments(value).split("\n");
    settings.set(
      name,
      lines.map((line) => line.trim()),
    );
  }
  return settings;
}
