// The skills, servers and hooks that an agent's own settings name.

import { isAbsolute } from "node:path";
import { userConfigFile } from "../../config/folders.js";
import type { DescribedAgent } from "../../domain/agent.js";
import type { McpServer, SetupSettings } from "../../domain/agent-setup.js";
import { InputError } from "../../domain/errors.js";
import { listed } from "../../domain/phrases.js";
import { quoted } from "../../toolchains/shell.js";
import { type CommandParts, partsOf } from "../command.js";
import { grantedTo } from "../grants.js";
import type { Harness } from "../harness.js";
import type { AgentHost } from "../host.js";
import { HARNESSES, harnessOf } from "../registry.js";
import { type Need, needOfCommand, needOfServer } from "./needs.js";

const TAKEN_BY: Record<"skills" | "mcpServers" | "hooks", (harness: Harness | undefined) => boolean> = {
  skills: (harness) => harness?.reads?.skills !== undefined,
  mcpServers: (harness) => harness?.takes?.includes("mcpServers") ?? false,
  hooks: (harness) => harness?.takes?.includes("hooks") ?? false,
};

export function entriesOf<Entry>(setting: "none" | Record<string, Entry> | undefined): [string, Entry][] {
  return typeof setting === "object" ? Object.entries(setting) : [];
}

export function lineOf({ command = "", args = [] }: McpServer): string {
  return quoted(command, ...args);
}

export function commandsOf({ mcpServers, hooks }: SetupSettings): string[] {
  return [
    ...entriesOf(mcpServers).map(([, server]) => lineOf(server)),
    ...entriesOf(hooks).map(([, { command }]) => command),
  ];
}

/** The programs on PATH that they start. One that is named by its path needs a grant. */
export async function programsOfSetup(
  agent: SetupSettings,
  { env }: AgentHost,
): Promise<CommandParts["programs"]> {
  const { programs } = await partsOf(commandsOf(agent).join("\n"), env);
  return new Map([...programs].filter(([word]) => !isAbsolute(word)));
}

/** Refuses what the harness has no place for, and what cannot work in a sandbox. */
export function checkSetup(agent: DescribedAgent, host: AgentHost): void {
  const subject = `The agent ${JSON.stringify(agent.name)}`;
  for (const [key, takes] of Object.entries(TAKEN_BY)) {
    const setting = agent[key as keyof typeof TAKEN_BY];
    if (setting === undefined || setting === "none" || takes(harnessOf(agent))) continue;
    const able = HARNESSES.filter(takes).map(({ name }) => name);
    throw new InputError(
      `${subject} sets ${JSON.stringify(key)}, which ${harnessOf(agent)?.name ?? "a command"} cannot honour.`,
      `Remove that setting. It works with ${listed(able, able.length)}.`,
    );
  }
  const refuse = (part: string, need: Need | undefined): void => {
    if (need === undefined) return;
    throw new InputError(
      `${subject} has the ${part}, which needs ${need}. No agent's sandbox has that.`,
      need === "a token"
        ? `Take the token out. To let one in, write it as \${NAME}, and add NAME to grants.${agent.name}.variables in ${userConfigFile(host.env)}.`
        : "Remove it. If it only downloads its program, install that, and name it as the command.",
    );
  };
  for (const [name, server] of entriesOf(agent.mcpServers))
    refuse(`MCP server ${JSON.stringify(name)}`, needOfServer(server, grantedTo(agent.name, host).variables));
  for (const [name, { command }] of entriesOf(agent.hooks))
    refuse(`hook ${JSON.stringify(name)}`, needOfCommand(command));
}
