import { type Json, object, objects, parseObject, text } from "../protocols/json.js";
import type { ScriptedCall, WireName } from "./wire.js";

const PATHS: [WireName, RegExp][] = [
  ["messages", /\/messages/],
  ["responses", /\/responses/],
  ["chat", /\/chat\//],
  ["gemini", /\/models\/.*:/],
];

const SHELL_TOOL = /^(bash|shell|run_shell_command|exec_command|shell_command)$/i;
/** Codex's newer models reach every other tool through JavaScript that they give to this one. */
const CODE_TOOL = "exec";
const PATIENCE = { yield_time_ms: 30_000 };

export interface OfferedTool {
  name: string;
  /** The JSON Schema of its input. */
  schema: Json;
}

/** What a scripted model needs to know of a request, whatever its protocol. */
export interface ScriptedRequest {
  protocol: WireName | undefined;
  body: Json;
  model: string;
  streams: boolean;
  /** A token count, which is no turn. */
  counts: boolean;
  offered: OfferedTool[];
  /** The model's earlier replies in this conversation. */
  turn: number;
}

export function readRequest(path: string, raw: string): ScriptedRequest {
  const body = parseObject(raw) ?? {};
  const items = objects(body.messages ?? body.input ?? body.contents);
  const byModel = items.map(
    ({ role, type }) => /^(assistant|model)$/.test(text(role)) || /_call$/.test(text(type)),
  );
  return {
    body,
    protocol: PATHS.find(([, pattern]) => pattern.test(path))?.[0],
    model: text(body.model) || (/models\/(.*):/.exec(path)?.[1] ?? ""),
    streams: Boolean(body.stream) || path.includes(":stream"),
    counts: /count_tokens|countTokens/.test(path),
    offered: [body, ...items]
      .flatMap((holder) => objects(holder.tools))
      .flatMap((tool) => objects(tool.functionDeclarations ?? tool.tools ?? tool))
      .map(offeredTool),
    turn: byModel.filter((is, index) => is && !byModel[index - 1]).length,
  };
}

function offeredTool(declared: Json): OfferedTool {
  const tool = object(declared.function ?? declared);
  return {
    name: text(tool.name ?? tool.type ?? Object.keys(tool)[0]),
    schema: object(tool.input_schema ?? tool.parameters ?? tool.parametersJsonSchema),
  };
}

/** A call of whichever shell tool is on offer. */
export function shellCall(offered: OfferedTool[], command: string): ScriptedCall | undefined {
  const tool = offered.find(({ name }) => SHELL_TOOL.test(name));
  if (tool) return callOf(tool, { command, cmd: command, description: "Run a command", ...PATIENCE });
  if (!offered.some(({ name }) => name === CODE_TOOL)) return undefined;
  const input = JSON.stringify({ cmd: command, ...PATIENCE });
  return { name: CODE_TOOL, input: `text((await tools.exec_command(${input})).output)` };
}

/** Gives the tool those of the values that it takes. */
export function callOf({ name, schema }: OfferedTool, values: Json): ScriptedCall {
  const taken = Object.entries(values).filter(([key]) => key in object(schema.properties));
  return { name, input: Object.fromEntries(taken) };
}
