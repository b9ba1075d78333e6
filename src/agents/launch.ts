import { dirname } from "node:path";
import type { DescribedAgent } from "../domain/agent.js";
import { Api, type Provider } from "../domain/provider.js";
import type { Command } from "../sandbox/sandbox.js";
import { quoted } from "../toolchains/shell.js";
import { DUMMY_KEY, type InHome, type Launch } from "./harness.js";
import { refusesToolsOverChat } from "./harnesses/generation.js";
import { harnessNamed } from "./registry.js";
import { scriptsOf, VARIABLES_FILE } from "./setup/scripts.js";
import { NO_SETUP } from "./setup/setup.js";

/** The project's Node may be older than the agent needs. */
const UNDER_OWN_NODE = `[ "$(head -c 20 "$program" | tr -d '\\0')" != '#!/usr/bin/env node' ] || set -- "$node" "$@"`;

/** With -E, the Python of the script's virtualenv ignores PYTHONPATH, and still hands it to the agent's commands. */
const WITHOUT_PYTHONPATH = `python=$(dirname "$(readlink -f "$program")")/python; [ ! -x "$python" ] || set -- "$python" -E "$@"`;

/** Docker Desktop can show the workspace as root's, and git would then refuse it. */
const TRUST_WORKSPACE = "[safe]\ndirectory = *\n";

/** How the agent is started on a request, with the gateway at `url`. */
export function launchOf(
  agent: DescribedAgent,
  request: string,
  provider: Pick<Provider, "api" | "cloud"> | undefined,
  url: string,
  setup = NO_SETUP,
): Launch {
  const { command, model = "", effort, flags = [] } = agent;
  const env = {
    ANTHROPIC_BASE_URL: url,
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_BASE: `${url}/v1`,
    GOOGLE_GEMINI_BASE_URL: url,
    MERGERATE_GATEWAY: url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    OPENAI_API_KEY: DUMMY_KEY,
    GEMINI_API_KEY: DUMMY_KEY,
  };
  if (command !== undefined)
    return {
      args: ["-c", command],
      env: { ...env, ...(model && { MERGERATE_MODEL: model }) },
      stdin: request,
    };

  const harness = harnessNamed(agent.harness);
  const text = [
    harness.instructions || agent.without?.includes("instructions") ? undefined : agent.instructionsText,
    request,
  ]
    .filter(Boolean)
    .join("\n\n");
  const { files, servers, hooks } = scriptsOf(setup);
  const api = provider?.api ?? harness.apis[0];
  const firstParty = Api.safeParse(agent.provider).success;
  const launch = harness.launch({
    // Harnesses take a leading / or ! for a command of their own, and then never call the model.
    request: /^\s*[/!]/.test(text) ? `Request: ${text}` : text,
    model,
    effort,
    flags,
    url,
    api,
    cloud: provider?.cloud !== undefined,
    firstParty,
    chat: api === "openai" && !firstParty && !refusesToolsOverChat(model),
    version: agent.version,
    servers,
    hooks,
    hasHooks: setup.parts.some((part) => part.startsWith("hook:")),
    trusted: setup.trusted,
  });
  return {
    ...launch,
    env: { ...env, ...launch.env },
    ...(Object.keys(files).length > 0 && { files: { ...launch.files, ...files } }),
  };
}

/**
 * A shell line that writes the launch's files and becomes its program. The program is looked up before the
 * project's folders join PATH, since a copy among the project's dependencies would be another version.
 */
export function commandFor(program: string, launch: Launch, path: string[]): Pick<Command, "argv" | "stdin"> {
  const lines = [
    "set -e",
    ...(launch.stdinFile ? [`cat >${word({ inHome: launch.stdinFile })}`] : []),
    ...Object.entries({ ".gitconfig": TRUST_WORKSPACE, ...launch.files, ...launch.workaround?.files }).map(
      ([inHome, content]) =>
        `mkdir -p ${word({ inHome: dirname(inHome) })}; printf %s ${word(content)} >${word({ inHome })}`,
    ),
    ...Object.entries({ ...launch.env, ...launch.workaround?.env }).map(
      ([name, value]) => `export ${name}=${word(value)}`,
    ),
    `program=$(command -v ${word(program)}); node=$(command -v node)`,
    `PATH=${[...path.map(word), '"$PATH"'].join(":")}`,
    // Some harnesses run commands in a login shell, where /etc/profile resets PATH.
    `export MERGERATE_PATH="$PATH" SHELL="$(command -v bash || echo /bin/sh)"`,
    `echo 'PATH=$MERGERATE_PATH' | tee "$HOME/.zprofile" >"$HOME/.profile"`,
    // Claude Code and zsh would use /tmp, which Seatbelt does not let them write.
    'export CLAUDE_CODE_TMPDIR="$TMPDIR" TMPPREFIX="$TMPDIR/zsh"',
    `export -p >"$HOME/${VARIABLES_FILE}"`,
    `set -- "$program" ${launch.args.map(word).join(" ")}`,
    UNDER_OWN_NODE,
    ...(launch.python ? [WITHOUT_PYTHONPATH] : []),
    'exec "$@"',
  ];
  return { argv: ["sh", "-c", lines.join("\n")], stdin: launch.stdin };
}

function word(value: string | InHome): string {
  return typeof value === "string" ? quoted(value) : `"$HOME"/${quoted(value.inHome)}`;
}
