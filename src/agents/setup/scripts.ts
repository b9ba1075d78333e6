// Each server and hook is started by a script in HOME, since harnesses differ in the variables, folder and quoting
// that they would give it.

import { INSIDE } from "../../domain/inside.js";
import { quoted } from "../../toolchains/shell.js";
import type { Order } from "../harness.js";
import { VARIABLE } from "./needs.js";
import type { AgentServer, Setup } from "./setup.js";

/** Where in HOME the launch leaves its variables. */
export const VARIABLES_FILE = ".mergerate-variables";

const PRELUDE = `. ~/${VARIABLES_FILE}
export CLAUDE_PROJECT_DIR=${INSIDE.workspace} GEMINI_PROJECT_DIR=${INSIDE.workspace}
workspaceFolder=${INSIDE.workspace}
cd ${INSIDE.workspace}`;

export function scriptsOf({
  servers,
  hooks,
}: Setup): Pick<Order, "servers" | "hooks"> & { files: Record<string, string> } {
  const files: Record<string, string> = {};
  const script = (path: string, lines: string): string => {
    files[path] = `${PRELUDE}\n${lines}\n`;
    return `. ~/${path}`;
  };
  return {
    files,
    servers: servers.map((server, at) => ({
      name: server.name,
      options: server.options,
      command: "sh",
      args: ["-c", script(`.mergerate/server-${at}`, startOf(server))],
    })),
    hooks: hooks.map(({ on, command }, at) => ({
      on,
      command: `sh -c '${script(`.mergerate/hook-${at}`, command)}'`,
    })),
  };
}

function startOf({ command = "", args = [], env = {}, cwd }: AgentServer): string {
  return [
    ...Object.entries(env).map(([name, value]) => `export ${name}=${expanding(value)}`),
    ...(cwd ? [`cd ${expanding(cwd)}`] : []),
    `exec ${[command, ...args].map(expanding).join(" ")}`,
  ].join("\n");
}

/** One word for the shell, in which the variables are the sandbox's. */
function expanding(text: string): string {
  let word = "";
  let done = 0;
  for (const { 0: whole, 1: name, 2: fallback = "", index } of text.matchAll(VARIABLE)) {
    word += `${quoted(text.slice(done, index))}"\${${name}:-${fallback.replace(/["$`\\]/g, "\\$&")}}"`;
    done = index + whole.length;
  }
  return word + quoted(text.slice(done));
}
