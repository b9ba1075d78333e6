import { InputError } from "../domain/errors.js";
import { FORGES } from "../domain/pull-request.js";
import type { Connection, Forge, Target } from "./forge.js";

const TOKEN_SOURCES = {
  github: "for example to the output of `gh auth token`. It needs only to read",
  gitlab: "to a personal, project or group access token. It needs only the scope read_api",
};

/** Throws an InputError if there is no token for the target. */
export function connectionTo(
  target: Target,
  { env, emit, signal }: Pick<Connection, "env" | "emit" | "signal">,
): Connection {
  const tokenVariable = target.tokenVariables.find((name) => env[name]?.trim());
  if (tokenVariable === undefined) {
    throw new InputError(
      `${FORGES[target.forge].title}'s API needs a token, and ${target.tokenVariables.join(", ")} hold none.`,
      `Set ${target.tokenVariables[0]}, ${TOKEN_SOURCES[target.forge]}.`,
    );
  }
  const token = env[tokenVariable]?.trim() ?? "";
  // A header with any other character is refused in a message that quotes it.
  if (!/^[!-~]+$/.test(token)) {
    throw new InputError(
      `${tokenVariable} holds characters that no token has.`,
      "Set it to the token alone.",
    );
  }
  return { target, token, tokenVariable, env, emit, signal };
}

/** Loads the forge's client. It makes no call. */
export async function openForge(connection: Connection): Promise<Forge> {
  return connection.target.forge === "gitlab"
    ? (await import("./gitlab/gitlab.js")).gitlabForge(connection)
    : (await import("./github/github.js")).githubForge(connection);
}
