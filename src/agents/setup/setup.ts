import { posix } from "node:path";
import type { DescribedAgent } from "../../domain/agent.js";
import type { Hook } from "../../domain/agent-setup.js";
import type { Task } from "../../domain/task.js";
import { FILE_MODE } from "../../git/snapshot.js";
import { filesRunBy } from "../command.js";
import type { SettingsFile } from "../harness.js";
import { harnessOf } from "../registry.js";
import {
  type AgentFile,
  type AgentFiles,
  COMMON_INSTRUCTIONS,
  type CommittedFiles,
  isAgentFile,
  isInstructions,
  matcher,
  settingsAt,
  skillOf,
} from "./files.js";
import { entriesOf } from "./named.js";
import { needOfCommand, needOfServer, withoutTokens } from "./needs.js";
import { type FoundServer, SettingsDocument } from "./settings-file.js";

export interface AgentServer extends FoundServer {
  name: string;
  /** The user asked for it, so a trial without it is not the agent that they meant. */
  isNamed: boolean;
}

/** All that one agent is given on one task, besides the request and the code. */
export interface Setup {
  /** What differs from the base commit. Null takes a file away. */
  overlay: Record<string, AgentFile | null>;
  /** Its own and the repository's, which are handed to the harness in one way. */
  servers: AgentServer[];
  /** Its own. The repository's stay in their files, in the harness's own form. */
  hooks: (Hook & { name: string })[];
  /** The tree has skills or settings for this harness, which it must be told to trust. */
  trusted: boolean;
  /** What it has, as `ablate` names it. */
  parts: string[];
  /** What the repository has for it and it does not get, each with the reason. */
  leftOut: string[];
}

export const NO_SETUP: Setup = {
  overlay: {},
  servers: [],
  hooks: [],
  trusted: false,
  parts: [],
  leftOut: [],
};

type ChangedFiles = Pick<Task, "fixFiles" | "testFiles">;

const SETTING_OF = {
  instructions: "instructions",
  skill: "skills",
  mcp: "mcpServers",
  hook: "hooks",
} as const;

export function setupOf(
  agent: DescribedAgent,
  task: ChangedFiles,
  base: CommittedFiles,
  secrets: string[],
): Setup {
  const files = chosenFiles(agent, task, base);
  const setup: Setup = { ...structuredClone(NO_SETUP), ...namedParts(agent) };
  const reads = harnessOf(agent)?.reads;
  for (const [path, file] of files) {
    const source = file.content.toString();
    const settings = settingsAt(path);
    if (source.includes("\0") || !isAgentFile(path)) continue;
    const text = settings
      ? sift(agent, { path, source, settings }, files, setup)?.written(secrets)
      : withoutTokens(source, secrets);
    if (text === undefined) files.delete(path);
    else if (text !== source) files.set(path, { mode: file.mode, content: Buffer.from(text) });
  }
  const paths = [...files.keys()];
  const skills = paths
    .filter((path) => path.endsWith("/SKILL.md"))
    .flatMap((path) => skillOf(path, reads?.skills ?? []) ?? []);
  const parts = [
    ...(hasInstructions(agent, files) ? ["instructions"] : []),
    ...skills.map((name) => `skill:${name}`),
    ...setup.servers.map(({ name }) => `mcp:${name}`),
    ...setup.hooks.map(({ name }) => `hook:${name}`),
    ...setup.parts,
  ];
  const isOwn = matcher((reads?.folders ?? []).map((folder) => `${folder}/**`));
  return {
    ...setup,
    overlay: differences(files, base),
    trusted:
      skills.length > 0 || paths.some((path) => isOwn(path) || settingsAt(path, reads?.settings ?? [])),
    parts: [...new Set(parts)],
  };
}

function gets(agent: DescribedAgent, kind: keyof typeof SETTING_OF, name?: string): boolean {
  return agent[SETTING_OF[kind]] !== "none" && !agent.without?.includes(name ? `${kind}:${name}` : kind);
}

export function namedParts(agent: DescribedAgent): Pick<Setup, "servers" | "hooks"> {
  return {
    servers: entriesOf(agent.mcpServers)
      .filter(([name]) => gets(agent, "mcp", name))
      .map(([name, server]) => ({ ...server, name, options: {}, isNamed: true })),
    hooks: entriesOf(agent.hooks)
      .filter(([name]) => gets(agent, "hook", name))
      .map(([name, hook]) => ({ ...hook, name })),
  };
}

/** The agent files of the base or of today, with the agent's own laid over them, less what it goes without. */
function chosenFiles(agent: DescribedAgent, task: ChangedFiles, base: CommittedFiles): AgentFiles {
  const carried = Object.entries(agent.files ?? {});
  const replaced = new Set(carried.flatMap(([path]) => skillOf(path) ?? []));
  const kept = agent.agentFiles === "today" ? [] : [...base.files];
  const files = new Map(kept.filter(([path]) => !replaced.has(skillOf(path) ?? "")));
  for (const [path, { mode, base64 }] of carried)
    if (suits(path, task, base)) files.set(path, { mode, content: Buffer.from(base64, "base64") });
  if (agent.instructionsText !== undefined)
    for (const path of [COMMON_INSTRUCTIONS, harnessOf(agent)?.instructions ?? COMMON_INSTRUCTIONS])
      files.set(path, { mode: FILE_MODE.file, content: Buffer.from(agent.instructionsText) });
  const isWanted = (path: string, skill = skillOf(path)): boolean =>
    skill ? gets(agent, "skill", skill) : !isInstructions(path) || gets(agent, "instructions");
  return new Map([...files].filter(([path]) => isWanted(path)));
}

/** A script that the task itself changes is the work, and instructions for a folder yet to come would hint at it. */
function suits(path: string, { fixFiles, testFiles }: ChangedFiles, base: CommittedFiles): boolean {
  if (!isAgentFile(path)) return ![...fixFiles, ...testFiles].includes(path);
  const folder = posix.dirname(path);
  return (
    !isInstructions(path) ||
    folder.startsWith(".") ||
    base.paths.some((other) => other.startsWith(`${folder}/`))
  );
}

/** Takes the servers out of a settings file into `setup`, and with them whatever no agent may have. */
function sift(
  agent: DescribedAgent,
  { path, source, settings }: { path: string; source: string; settings: SettingsFile },
  files: AgentFiles,
  setup: Setup,
): SettingsDocument | undefined {
  const own = harnessOf(agent)?.reads?.settings ?? [];
  const isOwn = settingsAt(path, own) !== undefined;
  const leaveOut = (what: string): false => {
    if (isOwn) setup.leftOut.push(what);
    return false;
  };
  const document = SettingsDocument.read(path, source);
  if (!document) {
    leaveOut(`${path}, which cannot be read`);
    return undefined;
  }
  const servers = settings.servers ? document.takeServers(settings.servers) : [];
  const isWanted = (name: string): boolean =>
    isOwn &&
    gets(agent, "mcp", name) &&
    !isSwitchedOff(name, files) &&
    !setup.servers.some((other) => other.name === name);
  for (const [name, server] of servers.filter(([name]) => isWanted(name))) {
    const need = needOfServer(server);
    if (need) leaveOut(`the MCP server ${name}, which needs ${need}`);
    else setup.servers.push({ ...server, name, isNamed: false });
  }
  document.filterHooks(({ name, command = "", isRemote }) => {
    const script = filesRunBy(command).map((file) => files.get(file)?.content.toString() ?? "");
    const need = isRemote ? "the network" : needOfCommand(command, script.join("\n"));
    if (!gets(agent, "hook", name)) return false;
    if (need) return leaveOut(`the hook ${name}, which needs ${need}`);
    if (isOwn) setup.parts.push(`hook:${name}`);
    return true;
  });
  const overruled = [...(settings.overruled ?? []), ...(agent.effort ? (settings.effort ?? []) : [])];
  for (const key of document.remove(overruled)) leaveOut(`${key} of ${path}, which mergerate decides`);
  return document;
}

/** Claude Code keeps that apart from the server itself. */
function isSwitchedOff(server: string, files: AgentFiles): boolean {
  const path = ".claude/settings.json";
  const settings = SettingsDocument.read(path, files.get(path)?.content.toString() ?? "{}");
  return [settings?.value.disabledMcpjsonServers].flat().includes(server);
}

/** A harness's settings can point it at further files, such as AGENTS.md. */
function hasInstructions(agent: DescribedAgent, files: AgentFiles): boolean {
  if (agent.instructionsText !== undefined) return gets(agent, "instructions");
  const { instructions = [], settings = [] } = harnessOf(agent)?.reads ?? {};
  const isRead = matcher(instructions);
  const own = [...files]
    .flatMap(([path, { content }]) => (settingsAt(path, settings) ? [content] : []))
    .join("");
  return [...files.keys()].some(
    (path) => isInstructions(path) && (agent.command !== undefined || isRead(path) || own.includes(path)),
  );
}

/** Once anything differs, links become copies, so that a change to one name does not show under another. */
function differences(files: AgentFiles, base: CommittedFiles): Setup["overlay"] {
  const changed = [...files].filter(([path, file]) => {
    const before = base.files.get(path);
    return file.mode !== before?.mode || !file.content.equals(before.content);
  });
  const gone = [...base.files.keys()].filter((path) => !files.has(path));
  if (changed.length === 0 && gone.length === 0) return {};
  const isLinked = (path: string): boolean => base.links.some((link) => `${path}/`.startsWith(`${link}/`));
  return Object.fromEntries([
    ...[...base.links, ...gone.filter((path) => !isLinked(path))].map((path) => [path, null]),
    ...[...files].filter(([path]) => isLinked(path)),
    ...changed,
  ]);
}
