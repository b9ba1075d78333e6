import { isUtf8 } from "node:buffer";
import { lstat, readdir, readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { INSIDE } from "../../domain/inside.js";
import { refuseSize } from "../../formats/files/limits.js";

/** The hidden tests' folder in the tree. */
export const TESTS = ".harbor-tests";
export const LOGS = "/tmp/logs";

/** An absolute path: no part of a longer path or an address, though it may be a default, as in `${DIR:-/app}`. */
const ABSOLUTE_PATH = /(?:(?<![\w./})~-])|(?<=:-))(?:\/[\w.-]*[\w-])+/g;

/** Our containers can be written in the workspace and /tmp alone, so Harbor's folders move there. */
export function relocated(text: string, workdir: string): string {
  const places: Record<string, string> = {
    "/tests": `${INSIDE.workspace}/${TESTS}`,
    "/logs": LOGS,
    [workdir]: INSIDE.workspace,
  };
  return text.replace(ABSOLUTE_PATH, (path) => {
    const from = Object.keys(places).find((folder) => `${path}/`.startsWith(`${folder}/`));
    return from ? places[from] + path.slice(from.length) : path;
  });
}

/** By their names in the folder. No link is followed, since one could lead to any file of this machine. */
export async function relocatedFiles(
  folder: string,
  workdir: string,
): Promise<Record<string, string | Buffer>> {
  const files: Record<string, string | Buffer> = {};
  let size = 0;
  const visit = async (name: string): Promise<void> => {
    const path = join(folder, name);
    const stats = await lstat(path);
    if (stats.isDirectory())
      for (const child of (await readdir(path)).sort()) await visit(posix.join(name, child));
    if (!stats.isFile()) return;
    size += stats.size;
    refuseSize(folder, size);
    const bytes = await readFile(path);
    files[name] = isUtf8(bytes) ? relocated(bytes.toString(), workdir) : bytes;
  };
  await visit("");
  return files;
}
