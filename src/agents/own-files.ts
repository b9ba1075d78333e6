import { existsSync, realpathSync } from "node:fs";
import { readdir, readFile, readlink, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { digest } from "../domain/digest.js";
import { codeOf, InputError } from "../domain/errors.js";
import type { Provider } from "../domain/provider.js";
import { secretsOf } from "../models/providers.js";
import { UNMISTAKABLE_KEY } from "../models/redact.js";
import { installationOf } from "../sandbox/lending/installation.js";
import { systemPaths } from "../sandbox/lending/system.js";
import { isWithin } from "../sandbox/paths.js";

/** These change as a program is used, and not with what it does. They are searched for keys all the same. */
const BY_PRODUCT = /^(\.git|\.cache|__pycache__|\.(pytest|mypy|ruff)_cache|\.DS_Store|.*\.log)$/;
/** A larger file, such as a model's weights, counts by its size. */
const LARGEST_READ_BYTES = 256 * 2 ** 20;

export function isSystemPath(path: string): boolean {
  return systemPaths().some((folder) => isWithin(folder, realpathSync(path)));
}

/** The user put it there. The system's programs and Node are left out, like any toolchain. */
export function isOwnProgram(path: string): boolean {
  return basename(path) !== "node" && (path.startsWith("/usr/local/") || !isSystemPath(path));
}

/** The npm packages, virtualenv or Python packages that are lent with a program. */
export function packagesOf(program: string): string[] {
  return installationOf(program).paths.filter(
    (path) => /\/node_modules\/|-packages$/.test(path) || existsSync(join(path, "pyvenv.cfg")),
  );
}

/**
 * A digest of files and whole folders that an agent can read. It refuses a file that holds a provider's key,
 * since that is the one time that they are all read.
 */
export async function digestOfLent(paths: string[], providers: Provider[]): Promise<string> {
  const digests: string[] = [];
  for (const path of paths) digests.push(await digestOf(path, providers));
  return digest(digests);
}

async function digestOf(path: string, providers: Provider[]): Promise<string> {
  const found = await stat(path);
  if (found.isDirectory()) return digestOfFolder(path, providers);
  if (!found.isFile() || found.size > LARGEST_READ_BYTES) return String(found.size);
  const content = await readFile(path);
  const exposed = providers.find((provider) =>
    secretsOf(provider).some((key) => key.length >= UNMISTAKABLE_KEY && content.includes(key)),
  );
  if (!exposed) return digest(content);
  throw new InputError(
    `An agent could read ${JSON.stringify(path)}, which holds ${exposed.key && content.includes(exposed.key) ? `the key in ${exposed.keyVariable}` : `a credential for ${exposed.name}`}.`,
    "Take the key out of that file, or grant less. The agent needs none: the gateway adds it outside the sandbox.",
  );
}

async function digestOfFolder(folder: string, providers: Provider[]): Promise<string> {
  const parts = new Map<string, string>();
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    // They are compressed, so no key would be found in them.
    if (path.endsWith("/.git/objects")) continue;
    const reading = entry.isSymbolicLink() ? readlink(path) : digestOf(path, providers);
    const part = await reading.catch(asUnreadable);
    if (!BY_PRODUCT.test(entry.name)) parts.set(entry.name, part);
  }
  return digest(Object.fromEntries(parts));
}

/** What we may not read, or is gone by now, the agent cannot read either. */
function asUnreadable(error: unknown): string {
  if (codeOf(error) === "EACCES" || codeOf(error) === "ENOENT") return "unreadable";
  throw error;
}
