import type { ToolCall } from "../../domain/transcript.js";
import type { Offer } from "./list-tools.inside.js";

const SKILL_TOOL = /^(activate_)?skill$/i;

/**
 * How often the model used each skill, and each tool of each server, as `skill:NAME` and `mcp:SERVER/TOOL`.
 * What it was given and never used counts 0.
 */
export function countUses(parts: string[], offers: Offer[], calls: ToolCall[]): Record<string, number> {
  const skills = parts
    .filter((part) => part.startsWith("skill:"))
    .map((part) => [part, calls.filter((call) => opensSkill(call, part.slice("skill:".length))).length]);
  const tools = offers.flatMap(({ name, tools }) =>
    tools.map((tool) => [`mcp:${name}/${tool}`, calls.filter((call) => callsTool(call, name, tool)).length]),
  );
  return Object.fromEntries([...skills, ...tools]);
}

/** Some harnesses have a tool for it, and others leave the model to read the file. */
function opensSkill({ name, input }: ToolCall, skill: string): boolean {
  return input.includes(SKILL_TOOL.test(name) ? JSON.stringify(skill) : `/${skill}/SKILL.md`);
}

/** Each harness joins the two names in its own way, and some have the model call the tool from a script. */
function callsTool({ name, input }: ToolCall, server: string, tool: string): boolean {
  const loosely = (text: string): string => text.replace(/[^A-Za-z0-9]+/g, String.raw`[\W_]+`);
  const joined = String.raw`(mcp_+)?${loosely(server)}[\W_]+${loosely(tool)}`;
  return (
    new RegExp(`^${joined}$`).test(name) || new RegExp(String.raw`\btools\W+${joined}[\\"'\]]*\(`).test(input)
  );
}
