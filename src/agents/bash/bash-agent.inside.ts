// The built-in agent. Caps and retries are the gateway's, so this loop has none.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync, unlinkSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { chat } from "../../models/protocols/chat.js";
import { gemini } from "../../models/protocols/gemini.js";
import { type Json, parseObject, text } from "../../models/protocols/json.js";
import { messages } from "../../models/protocols/messages.js";
import { emptyReply } from "../../models/protocols/protocol.js";
import { responses } from "../../models/protocols/responses.js";
import { DIALECTS } from "./dialects.js";
import type { BashJob } from "./job.js";

const job: BashJob = JSON.parse(await readText(process.stdin));
if (existsSync("AGENTS.md"))
  job.system += `\n\nThe repository's AGENTS.md:\n\n${readFileSync("AGENTS.md", "utf8")}`;
const dialect = DIALECTS[job.dialect];
const protocol = { anthropic: messages, openai: responses, chat, google: gemini }[job.dialect];

const history = [dialect.said(job.request)];
for (;;) {
  const answer = await post(dialect.request(job, history));
  const reply = emptyReply();
  protocol.absorb(reply, answer);
  if (reply.calls.length === 0) {
    process.stdout.write(`${reply.text}\n`);
    break;
  }
  const results = reply.calls.map(({ id, input }) => ({
    id,
    output: run(text(parseObject(input)?.command)),
  }));
  history.push(...dialect.turn(answer), ...dialect.results(results, answer));
}

/** Not `fetch`, which gives up on a reply after five minutes. */
async function post({ path, body }: { path: string; body: Json }): Promise<Json> {
  const headers = { "content-type": "application/json", "anthropic-version": "2023-06-01" };
  const sent = request(job.url + path, { method: "POST", headers, agent: false }).end(JSON.stringify(body));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const answer = await readText(response);
  if (response.statusCode === 200) return JSON.parse(answer);
  process.stderr.write(`The model call failed with ${response.statusCode}: ${answer}\n`);
  return process.exit(1);
}

/** Output goes to a file: a pipe would keep us waiting on whatever the command left running. */
function run(command: string): string {
  if (!command) return 'The tool takes {"command": "..."}.';
  const path = join(tmpdir(), "mergerate-output");
  const file = openSync(path, "w+");
  unlinkSync(path);
  const { status, error } = spawnSync("bash", ["-c", command.replaceAll("\0", "")], {
    stdio: ["ignore", file, file],
    timeout: job.commandSeconds * 1000,
    killSignal: "SIGKILL",
  });
  const output = endsOf(file);
  closeSync(file);
  if (!error) return `${output}\n[exit status ${status}]`;
  if (error.message.includes("ETIMEDOUT")) return `${output}\n[stopped after ${job.commandSeconds} seconds]`;
  return `${output}\n[${error.message}]`;
}

function endsOf(file: number): string {
  const read = (position: number, length: number): string => {
    const bytes = Buffer.alloc(length);
    readSync(file, bytes, { position });
    return bytes.toString();
  };
  const { size } = fstatSync(file);
  if (size <= job.longestOutput) return read(0, size);
  const half = job.longestOutput / 2;
  return `${read(0, half)}\n[${size - job.longestOutput} bytes left out]\n${read(size - half, half)}`;
}
