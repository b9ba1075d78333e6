import { z } from "zod";

/** A family of wire protocols. `openai` covers Responses and chat, which many other providers speak too. */
export const Api = z.enum(["anthropic", "openai", "google"]);
export type Api = z.infer<typeof Api>;

export const CloudName = z.enum(["bedrock", "bedrock-mantle", "vertex", "foundry", "azure"]);
export type CloudName = z.infer<typeof CloudName>;

export const ProviderSettings = z.strictObject({
  api: Api.optional(),
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** The variable that holds the key. The key itself is never written in a file. */
  keyVariable: z.string().optional(),
  /** The cloud whose paths and credentials it has. */
  cloud: CloudName.optional(),
  region: z
    .string()
    .regex(/^[a-z0-9-]+$/, "Expected a region such as us-east-1 or global")
    .optional(),
  /** A Google Cloud project. */
  project: z.string().optional(),
  /** Sent with every call. `$NAME` in a value stands for that variable. */
  headers: z.record(z.string().regex(/^[\w-]+$/, "Expected a header's name"), z.string()).optional(),
  /** By the name that agents use, the provider's own name for a model, such as a deployment's. */
  models: z.record(z.string(), z.string().min(1)).optional(),
});
export type ProviderSettings = z.infer<typeof ProviderSettings>;

const Rate = z.number().nonnegative();

/** US dollars for a million tokens. A cache rate that is left out is the input rate. */
export const Price = z.strictObject({
  input: Rate,
  output: Rate,
  cacheRead: Rate.optional(),
  cacheWrite: Rate.optional(),
  /** For writes that are kept for an hour or longer. Without it they cost `cacheWrite`. */
  cacheWriteHour: Rate.optional(),
});
export type Price = z.infer<typeof Price>;

export interface Provider
  extends Pick<ProviderSettings, "cloud" | "region" | "project" | "headers" | "models"> {
  name: string;
  api: Api;
  /** As that API's own SDK takes it: OpenAI's includes `/v1`, and the others do not. A cloud's is its root. */
  baseUrl: string;
  /** Undefined for a server that takes no key, and for a cloud that the user is signed in to. */
  keyVariable: string | undefined;
  key: string | undefined;
  /** Those of its headers and its cloud. */
  secrets?: string[];
  /** A variable without which it cannot be called, and the setting that would do as well. */
  lacks?: { variable: string; setting?: string } | undefined;
}
