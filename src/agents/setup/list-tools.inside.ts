// Starts each MCP server that standard input lists, as a harness would, and prints what each one offers.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
import { count, type Json, object, objects, parseObject, text } from "../../models/protocols/json.js";
import { SERVER_START_SECONDS } from "../harness.js";

export interface Offer {
  name: string;
  tools: string[];
  /** Why it did not answer. */
  failure?: string;
}

const [INITIALIZE, LIST] = [1, 2];
const GREETING = {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "mergerate", version: "1" },
};

function ask({ name, command, args }: { name: string; command: string; args: string[] }): Promise<Offer> {
  return new Promise((resolve) => {
    const server = spawn(command, args);
    let said = "";
    const fail = (how: string): void =>
      resolve({
        name,
        tools: [],
        failure: `${how}: ${said.trim().slice(0, 400).replace(/\s+/g, " ") || "it said nothing"}`,
      });
    const send = (message: Json): boolean =>
      server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    setTimeout(
      () => fail(`it did not answer in ${SERVER_START_SECONDS} seconds`),
      SERVER_START_SECONDS * 1000,
    );
    server.on("close", (code) => fail(`it exited with ${code}`));
    server.stdin.on("error", () => {});
    server.stderr.on("data", (chunk) => {
      said += chunk;
    });
    createInterface(server.stdout).on("line", (line) => {
      const { id, method, result } = parseObject(line) ?? {};
      if (method !== undefined) return;
      if (count(id) === INITIALIZE) {
        send({ method: "notifications/initialized" });
        send({ id: LIST, method: "tools/list", params: {} });
      }
      if (count(id) === LIST)
        resolve({ name, tools: objects(object(result).tools).map((tool) => text(tool.name)) });
    });
    send({ id: INITIALIZE, method: "initialize", params: GREETING });
  });
}

const offers = await Promise.all(JSON.parse(await readText(process.stdin)).map(ask));
process.stdout.write(JSON.stringify(offers), () => process.exit(0));
