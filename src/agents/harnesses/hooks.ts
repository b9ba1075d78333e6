import type { Hook } from "../../domain/agent-setup.js";
import type { Json } from "../../models/protocols/json.js";

/** What a harness calls each moment, and its tools for commands and for edits. */
export type HookNames = Record<"start" | "before" | "after" | "stop" | "commands" | "edits", string>;

export const CLAUDE_EVENTS = {
  start: "SessionStart",
  before: "PreToolUse",
  after: "PostToolUse",
  stop: "Stop",
};

/** Hooks in the form that Claude Code began and the others took up. */
export function hookGroups(hooks: Hook[], names: HookNames): Json {
  const groups: Record<string, Json[]> = {};
  for (const { on, command } of hooks) {
    const [event, matcher] = {
      start: [names.start] as const,
      beforeCommand: [names.before, names.commands] as const,
      afterCommand: [names.after, names.commands] as const,
      beforeEdit: [names.before, names.edits] as const,
      afterEdit: [names.after, names.edits] as const,
      stop: [names.stop] as const,
    }[on];
    groups[event] = [...(groups[event] ?? []), { matcher, hooks: [{ type: "command", command }] }];
  }
  return groups;
}
