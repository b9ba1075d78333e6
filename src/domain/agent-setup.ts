import { z } from "zod";

const Name = z.string().regex(/^[A-Za-z0-9][\w-]*$/, "Expected a name of letters, digits, - and _");
const None = z.literal("none");

/** In the form of `.mcp.json`, so that an entry can be pasted. One with a `url` is read only to be refused. */
export const McpServer = z.strictObject({
  command: z.string().min(1).optional(),
  args: z.array(z.coerce.string()).optional(),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.coerce.string()).optional(),
  type: z.string().optional(),
  url: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
});
export type McpServer = z.infer<typeof McpServer>;

export const Hook = z.strictObject({
  on: z.enum(["start", "beforeCommand", "afterCommand", "beforeEdit", "afterEdit", "stop"]),
  command: z.string().min(1),
});
export type Hook = z.infer<typeof Hook>;

/** One part of a set-up, as `ablate` names it. */
export const Part = z
  .string()
  .regex(/^(instructions|(skill|mcp|hook):.+)$/, "Expected instructions, skill:NAME, mcp:NAME or hook:NAME");

/** What a team gives its agents. Skills, servers and hooks join the repository's own, and `none` takes those away. */
export const SetupSettings = z.strictObject({
  /** A text file, relative to the repository's root, that is laid over the repository's instructions, or `none`. */
  instructions: z.string().optional(),
  /** Folders that hold a SKILL.md, or folders of such folders. */
  skills: z.union([None, z.array(z.string().min(1)).min(1)], "Give a list of folders, or none").optional(),
  mcpServers: z.union([None, z.record(Name, McpServer)]).optional(),
  hooks: z.union([None, z.record(Name, Hook)]).optional(),
  /** The repository's agent files as they were at each task's base, which is the default, or as they are today. */
  agentFiles: z.enum(["base", "today"]).optional(),
  without: z.array(Part).optional(),
});
export type SetupSettings = z.infer<typeof SetupSettings>;

/** Files of today that are laid in every workspace, by path. */
export const CarriedFiles = z.record(z.string(), z.object({ mode: z.string(), base64: z.string() }));
export type CarriedFiles = z.infer<typeof CarriedFiles>;

const LESS = "+no-";

export function nameWithout(agent: string, part: string): string {
  return `${agent}${LESS}${part}`;
}

/** `opus+no-skill:review` is the agent `opus` less that part. */
export function splitWithout(name: string): { whole: string; part: string | undefined } {
  const at = name.lastIndexOf(LESS);
  const part = at > 0 ? Part.safeParse(name.slice(at + LESS.length)).data : undefined;
  return { whole: part ? name.slice(0, at) : name, part };
}

/** "the skill review", for `skill:review`. */
export function describePart(part: string): string {
  return `the ${part.replace(/^mcp:/, "MCP server ").replace(/^(skill|hook):/, "$1 ")}`;
}
