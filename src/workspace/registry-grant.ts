import { readFile } from "node:fs/promises";
import { basename, relative, resolve } from "node:path";
import { execa } from "execa";
import { homeFolder, userConfigFile, type Variables } from "../config/folders.js";
import type { Config } from "../config/schema.js";
import { InputError, MergerateError, messageOf } from "../domain/errors.js";
import type { Box } from "../sandbox/sandbox.js";

/** What installs are given to reach private registries. No build, test or agent gets any of it. */
export interface RegistryGrant {
  variables: Record<string, string>;
  /** Texts by their path under HOME. */
  files: Record<string, string>;
  /** The tokens and passwords among them. */
  secrets: string[];
}

export const NO_GRANT: RegistryGrant = { variables: {}, files: {}, secrets: [] };

const SHORTEST_SECRET = 8;
const URL_PASSWORD = /:\/\/(?:[^\s:/@]*:)?([^\s/@]+)@/g;
const SECRET_SETTING =
  /(?:token|_auth|authIdent|password|secret)["']?(?:\s*[=:>]\s*|[ \t]+)["']?([^\s"'<$][^\s"'<]*)/gi;
const NAMES_NO_SECRET = /(user(name)?|registry|url|index|proxy|private|sumdb|scope)$/i;

export async function readRegistryGrant(
  { registries }: Pick<Config, "registries">,
  env: Variables,
): Promise<RegistryGrant> {
  const home = homeFolder(env);
  const remedy = `Provide it, or take it out of \`registries\` in ${userConfigFile(env)}.`;
  const grant: RegistryGrant = { variables: {}, files: {}, secrets: [] };
  for (const name of registries.variables) {
    const value = env[name];
    if (!value)
      throw new InputError(
        `The variable ${JSON.stringify(name)} is granted to installs, and is not set.`,
        remedy,
      );
    grant.variables[name] = value;
    if (!NAMES_NO_SECRET.test(name) && !value.includes("://")) grant.secrets.push(value);
  }
  for (const file of registries.files) {
    const path = resolve(home, file.replace(/^~\//, ""));
    const place = relative(home, path).startsWith("..") ? basename(path) : relative(home, path);
    grant.files[place] = await readFile(path, "utf8").catch((error: unknown) => {
      throw new InputError(
        `${JSON.stringify(file)} is granted to installs, and cannot be read: ${messageOf(error)}`,
        remedy,
      );
    });
  }
  const texts = [...Object.values(grant.files), ...Object.values(grant.variables)].join("\n");
  const found = [...texts.matchAll(SECRET_SETTING), ...texts.matchAll(URL_PASSWORD)].map(
    ([, secret = ""]) => secret,
  );
  return {
    ...grant,
    // They are searched for by line, and an empty line would be found in every file.
    secrets: [...grant.secrets, ...found]
      .flatMap((secret) => secret.split(/\r?\n/))
      .filter((secret) => secret.length >= SHORTEST_SECRET),
  };
}

/** The box's HOME ends with the box, and is no part of the environment. */
export async function writeGrantedFiles(box: Box, { files }: RegistryGrant): Promise<void> {
  for (const [path, text] of Object.entries(files)) {
    const script = 'mkdir -p "$(dirname "$HOME/$0")" && cat > "$HOME/$0"';
    await box.run({ argv: ["sh", "-c", script, path], cwd: "/", stdin: text, timeoutSeconds: 60 });
  }
}

/** A file under `folders` that holds one of the secrets, as an install script could have left it. */
export async function fileWithSecret(
  folders: string[],
  { secrets }: RegistryGrant,
): Promise<string | undefined> {
  if (secrets.length === 0) return undefined;
  const { stdout, exitCode } = await execa("grep", ["-rlF", "--null", "-f", "-", ...folders], {
    input: secrets.join("\n"),
    env: { LC_ALL: "C" },
    reject: false,
  });
  // A search that Ctrl-C cut short has cleared nothing, and the install would be cached for agents to read.
  if (exitCode === undefined) {
    throw new MergerateError(
      "The search of the install for your registry's token did not finish.",
      "Check that grep is installed, and run the same command again.",
    );
  }
  return stdout.split("\0")[0] || undefined;
}
