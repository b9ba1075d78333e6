import { createReadStream, existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { z } from "zod";
import { homeFolder, type Variables } from "../../config/folders.js";
import { openCodePrompts } from "./opencode-history.js";

export interface History {
  agent: string;
  path: string;
  /** The first thing that a person typed in each session. */
  read(): Promise<string[]>;
}

/** Those that exist. Nothing in them is read yet. */
export function findHistories(env: Variables): History[] {
  const home = homeFolder(env);
  const openCode = join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode", "opencode.db");
  return [
    logs(
      "Claude Code",
      join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), "projects"),
      /^[^/]+\/[^/]+\.jsonl$/,
      ClaudePrompt,
    ),
    logs(
      "Codex",
      join(env.CODEX_HOME || join(home, ".codex"), "sessions"),
      /(^|\/)rollout-[^/]*\.jsonl$/,
      CodexPrompt,
    ),
    logs(
      "Gemini CLI",
      join(env.GEMINI_CLI_HOME || home, ".gemini", "tmp"),
      /^[^/]+\/chats\/session-[^/]*\.jsonl$/,
      GeminiPrompt,
    ),
    { agent: "OpenCode", path: openCode, read: async () => openCodePrompts(openCode).filter(isTyped) },
  ].filter(({ path }) => existsSync(path));
}

/** Agents log what they add themselves as the user's words too, inside tags. A slash command is no request. */
function isTyped(text: string): boolean {
  return (
    text.trim() !== "" &&
    !/^\s*(<[a-z]+[_-][\w-]+>|\/[\w:-]+(\s|$)|Caveat: |\[Request interrupted|This session is being continued)/.test(
      text,
    )
  );
}

/** A string, or parts of which some are text. Tool results and images have none. */
const Content = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().optional() }))
    .transform((parts) => parts.flatMap(({ text = "" }) => (isTyped(text) ? text : [])).join("\n")),
]);

const ClaudePrompt = z
  .object({
    type: z.literal("user"),
    isMeta: z.literal(false).optional(),
    isSidechain: z.literal(false).optional(),
    message: z.object({ content: Content }),
  })
  .transform((row) => row.message.content);

const CodexPrompt = z
  .object({
    type: z.literal("event_msg"),
    payload: z.union([
      z
        .object({ item: z.object({ type: z.literal("UserMessage"), content: Content }) })
        .transform(({ item }) => item.content),
      z.object({ type: z.literal("user_message"), message: z.string() }).transform(({ message }) => message),
    ]),
  })
  .transform((row) => row.payload);

const GeminiPrompt = z.object({ type: z.literal("user"), content: Content }).transform((row) => row.content);

function logs(agent: string, path: string, session: RegExp, prompt: z.ZodType<string>): History {
  const read = async (): Promise<string[]> => {
    const prompts: string[] = [];
    for (const name of (await readdir(path, { recursive: true })).filter((file) => session.test(file)).sort())
      prompts.push(...(await firstPrompt(join(path, name), prompt)));
    return prompts;
  };
  return { agent, path, read };
}

/** A log can be hundreds of megabytes, so reading stops at the prompt. */
async function firstPrompt(path: string, prompt: z.ZodType<string>): Promise<string[]> {
  const input = createReadStream(path);
  try {
    for await (const line of createInterface({ input })) {
      const text = prompt.safeParse(rowOf(line)).data;
      if (text !== undefined && isTyped(text)) return [text];
    }
    return [];
  } finally {
    input.destroy();
  }
}

/** A session that is still open, or was killed, may end in half a line. */
function rowOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
