import type { Api } from "../../domain/provider.js";
import type { ToolCall } from "../../domain/transcript.js";
import type { Tokens } from "../../domain/usage.js";
import type { Terms } from "../prices/prices.js";
import { count, type Json, object, wordsOf } from "./json.js";

/** What has been read of a reply so far. */
export interface Reply extends Terms {
  model?: string;
  text: string;
  reasoning: string;
  calls: ToolCall[];
  tokens?: Tokens;
  /** The provider said that the reply is over, so `tokens`, if any, are final. */
  complete: boolean;
  /** An error that arrived inside a reply whose status was 200. */
  error?: Json;
}

/** What a request adds to the conversation since the model last spoke. */
export interface News {
  prompt: string;
  /** Tool results, each with the id of its call. */
  results: [id: string, result: string][];
}

export interface Protocol {
  api: Api;
  /** The paths that it serves. A group named `model` names the model, and one named `free` marks a token count. */
  route: RegExp;
  /** What in a request would have the provider reach the web or run tools of its own. */
  reachesOut(request: Json): string | undefined;
  news(request: Json): News;
  /** Reads one event of a stream, or a whole reply. */
  absorb(reply: Reply, event: Json): void;
}

export function emptyReply(): Reply {
  return { text: "", reasoning: "", calls: [], complete: false };
}

/** The items after the last one that the model wrote. */
export function sinceModelSpoke(items: Json[], isModels: (item: Json) => boolean): Json[] {
  return items.slice(items.findLastIndex(isModels) + 1);
}

/** What the user's messages among these say. */
export function userWords(items: Json[]): string {
  const said = items.filter(({ role }) => role === "user").map(({ content }) => wordsOf(content));
  return said.filter(Boolean).join("\n");
}

/** For APIs whose input count includes the cached tokens. */
export function disjoint(total: number, cacheRead: number, cacheWrite: number, output: number): Tokens {
  return { input: Math.max(0, total - cacheRead - cacheWrite), cacheRead, cacheWrite, output };
}

/** OpenRouter's way, which other proxies follow. With the user's own key at the maker, its `cost` is only its fee. */
export function statedCost({ cost, is_byok, cost_details }: Json): number | undefined {
  if (typeof cost !== "number") return undefined;
  return count(cost) + (is_byok ? count(object(cost_details).upstream_inference_cost) : 0);
}
