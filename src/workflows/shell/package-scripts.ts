import { posix } from "node:path";
import { foldersWith } from "../../toolchains/folders.js";
import { calledScripts } from "../../toolchains/javascript/scripts.js";
import { jsonObject } from "../../toolchains/json.js";
import { quoted } from "../../toolchains/shell.js";
import { tableAt } from "../../toolchains/toml.js";
import { textOf } from "../documents.js";
import { flagValue } from "./launchers.js";
import { type Inner, pathFrom, type Shell, subshell } from "./shell.js";

const CALLER = /^(npm|pnpm|yarn|bun|node|run-[sp]|npm-run-all2?)$/;
const FOLDER_FLAG = /^(-C|--(prefix|cwd|dir))$/;
const PACKAGE_FLAG = /^(-[wF]|--filter|--workspace|workspace)$/;
/** Commands of pnpm and Yarn themselves. Any other word names a script or an installed program. */
const OWN_COMMAND =
  /^(-|(workspaces?|dlx|npm|audit|publish|pack|version|tests?|build|why|list|plugin|constraints)(:|$))/;

/** `npm run NAME` and its kin, in this package or in the one that a flag names. */
export async function openPackageScript(words: string[], shell: Shell): Promise<Inner[] | undefined> {
  if (!CALLER.test(words[0] ?? "")) return undefined;
  const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const isPlace = (word = ""): boolean =>
    [FOLDER_FLAG, PACKAGE_FLAG].some((flag) => flag.test(word.replace(/=.*/s, "")));
  const rest = words.filter(
    (word, at) =>
      at >= own.length || !(isPlace(word) || (isPlace(words[at - 1]) && !words[at - 1]?.includes("="))),
  );
  const cwd = await packageFolder(own, shell);
  if (cwd === undefined) return undefined;
  const source = posix.join(cwd, "package.json");
  const scripts = tableAt(jsonObject(await shell.tree.read(source)), "scripts");
  const called = calledScripts(rest, Object.keys(scripts));
  // `"jest": "yarn jest"` means the program.
  const isCircular = shell.source === source && called?.names.some((name) => shell.callers.includes(name));
  if (!called || isCircular || (rest[1] !== "run" && /^(install|ci)$/.test(called.names[0] ?? "")))
    return undefined;
  return called.names.flatMap((name) =>
    [`pre${name}`, name, `post${name}`].map((script) => ({
      text: `${textOf(scripts[script])} ${script === name ? quoted(...called.extra) : ""}`,
      shell: subshell(shell, { source, cwd, args: [], callers: [...shell.callers, script] }),
    })),
  );
}

async function packageFolder(words: string[], { tree, cwd }: Shell): Promise<string | undefined> {
  const name = flagValue(words, PACKAGE_FLAG)?.replace(/\.\.\.$/, "");
  const manifest = pathFrom(cwd, `${flagValue(words, FOLDER_FLAG) ?? "."}/package.json`);
  if (name === undefined) return foldersWith(["package.json"], manifest, tree)[0];
  if (tree.files.has(pathFrom(cwd, `${name}/package.json`))) return pathFrom(cwd, name);
  for (const path of [...tree.files.keys()].filter((file) => file.endsWith("/package.json"))) {
    const own = textOf(jsonObject(await tree.read(path))?.name);
    if (own === name || own.endsWith(`/${name}`)) return posix.dirname(path);
  }
  return undefined;
}

/** How many of the first words only start an installed program, as in `yarn sequelize`. */
export function withoutManager([manager = "", ...rest]: string[]): number {
  const length = rest[0] === "run" ? 2 : 1;
  const program = rest[length - 1];
  return /^(pnpm|yarn)$/.test(manager) && program !== undefined && !OWN_COMMAND.test(program) ? length : 0;
}
