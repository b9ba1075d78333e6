import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheFolder } from "../config/folders.js";
import type { Agent } from "../domain/agent.js";
import { digest } from "../domain/digest.js";
import { InputError } from "../domain/errors.js";
import { INSIDE } from "../domain/inside.js";
import { writeWhole } from "../files/write-whole.js";
import { git } from "../git/git.js";
import { ModelAccess } from "../models/access.js";
import { callOf, type ScriptedRequest, shellCall } from "../models/scripted/request.js";
import { type ScriptedTurn, startScriptedModel } from "../models/scripted/server.js";
import { locate } from "../sandbox/lending/locate.js";
import { lastWords } from "../sandbox/output.js";
import { grantedTo } from "./grants.js";
import type { Harness } from "./harness.js";
import type { AgentHost, AgentPorts } from "./host.js";
import { launchOf } from "./launch.js";
import { installCommand } from "./pinned.js";
import { providersOf } from "./providers.js";
import { harnessOf } from "./registry.js";
import { type AgentRun, runAgent, type Workplace } from "./run-agent.js";
import { settingsAt } from "./setup/files.js";
import { type AgentServer, NO_SETUP } from "./setup/setup.js";

const CAPS = { usd: 1000, steps: 8, seconds: 600 };
const EDITED = "proof-of-edit.txt";
const WRITE_TOOL = /^(write|write_file)$/i;
/** A harness may connect to its servers while the model is already at work. */
const SERVER_SECONDS = 60;
/** How mini-swe-agent is told that the work is done. */
const SUBMIT = "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT";

/** Where the proof is made. Without `workplace`, that is a repository with just the agent's own files. */
export interface ProofPlace {
  image?: string | undefined;
  /** For an agent with servers, which may need the project's dependencies. */
  workplace?: () => Promise<Workplace & AsyncDisposable>;
  servers?: AgentServer[];
}

/**
 * Has a built-in harness edit a file, run a command and reach its servers, in the real sandbox and against a
 * scripted model. That costs nothing, and a pass is remembered. A failure is an `InputError`.
 */
export async function proveAgent(agent: Agent, place: ProofPlace, ports: AgentPorts): Promise<void> {
  const harness = harnessOf(agent);
  if (!harness) return;
  const { env, emit } = ports.agents;
  const { image, servers = [] } = place;
  const program = await locate(harness.program, env);
  const key = [
    launchOf(agent, "", providersOf(agent, ports.agents)[0], ""),
    [agent.version, grantedTo(agent.name, ports.agents), ports.sandbox.identity, image],
    // The folder's time changes when a program that it needs beside it comes or goes.
    program && [program, statSync(dirname(program)).mtimeMs],
    servers.length > 0 && [servers, agent.files],
  ];
  const passed = join(cacheFolder(env), "proofs", digest(key));
  if (existsSync(passed)) return;

  emit({ type: "stage", message: `Trying ${agent.name} against a scripted model, for free` });
  // A task whose dependencies cannot be installed says so in its own trials.
  const own = servers.length > 0 ? await place.workplace?.().catch(() => undefined) : undefined;
  await using workplace = own ?? (await emptyRepository(agent, image, ports));
  const secret = randomUUID();
  await using model = await startScriptedModel((request) => nextTurn(request, secret, servers.length));
  const setup = { ...NO_SETUP, servers: servers.map(recorded) };
  const run = await runAgent(
    { agent, request: { text: `Create ${EDITED}, and run one command.` }, caps: CAPS, setup },
    workplace,
    { ...ports, agents: callingOnly(model.url, agent, ports.agents) },
  );
  const tree = workplace.mounts.find(({ target }) => target === INSIDE.workspace)?.source ?? "";
  const fault = faultOf(run, { secret, servers, edited: existsSync(join(tree, EDITED)) });
  if (fault) throw failure(agent, harness, fault);
  writeWhole(passed, "");
}

async function emptyRepository(
  { files = {} }: Agent,
  image: string | undefined,
  { scratch }: AgentPorts,
): Promise<Workplace & AsyncDisposable> {
  const folder = await scratch.folder("proof");
  await git(["init", "--quiet", "--template="], { cwd: folder.path });
  for (const [path, { mode, base64 }] of Object.entries(files)) {
    if (settingsAt(path)) continue;
    await mkdir(dirname(join(folder.path, path)), { recursive: true });
    await writeFile(join(folder.path, path), base64, {
      encoding: "base64",
      mode: Number.parseInt(mode.slice(-3), 8),
    });
  }
  const mounts = [{ source: folder.path, target: INSIDE.workspace, mode: "write" as const }];
  return { image, tools: [], mounts, env: {}, path: [], [Symbol.asyncDispose]: folder[Symbol.asyncDispose] };
}

/** The agent's provider becomes the scripted model, and no key or other address is left. */
function callingOnly(url: string, agent: Agent, host: AgentHost): AgentHost {
  const providers = providersOf(agent, host).map(({ name, api }) => [
    name,
    { api, baseUrl: api === "openai" ? `${url}/v1` : url, keyVariable: "KEY" },
  ]);
  const config = { ...host.config, providers: Object.fromEntries(providers), outageSeconds: 0 };
  return { ...host, models: new ModelAccess(config, { KEY: "scripted-model" }, host.emit) };
}

/** Keeps what the harness sends to the server, which shows whether it ever asked for the tools. */
function recorded(server: AgentServer, at: number): AgentServer {
  const { command = "", args = [] } = server;
  return { ...server, command: "sh", args: ["-c", `tee -a ~/.proof-${at} | "$@"`, "sh", command, ...args] };
}

function nextTurn({ offered, turn, body }: ScriptedRequest, secret: string, servers: number): ScriptedTurn {
  if (offered.length === 0) return { text: editInWords(JSON.stringify(body)) };
  const writer = offered.find(({ name }) => WRITE_TOOL.test(name));
  // Our own trial of a server sends two such lines, or none to one that did not start and was left out.
  const reached = Array.from(
    { length: servers },
    (_, at) =>
      `for _ in $(seq ${SERVER_SECONDS}); do [ "$(grep -cE 'initialized|tools/list' ~/.proof-${at})" != 2 ] && echo reached-$((${at})). && break; sleep 1; done`,
  );
  // The output differs from the command, so that a harness which only repeats it does not pass.
  const command = [
    ...(writer ? [] : [`echo edited >${EDITED}`]),
    `echo ${secret}-$((1 + 1))`,
    ...reached,
  ].join("; ");
  const calls = [
    writer && callOf(writer, { file_path: EDITED, filePath: EDITED, path: EDITED, content: "edited\n" }),
    shellCall(offered, command),
    JSON.stringify(body).includes(SUBMIT) ? shellCall(offered, `echo ${SUBMIT}`) : undefined,
  ];
  const call = calls.filter((each) => each !== undefined)[turn];
  return call ? { call } : { text: "Done." };
}

/** Aider has no tools. Its formats for whole files and for pieces both make a file of the second form. */
function editInWords(prompt: string): string {
  return prompt.includes("diff -U0")
    ? `\`\`\`diff\n--- /dev/null\n+++ ${EDITED}\n@@ ... @@\n+edited\n\`\`\`\n`
    : `${EDITED}\n\`\`\`\n<<<<<<< SEARCH\n=======\nedited\n>>>>>>> REPLACE\n\`\`\`\n`;
}

function faultOf(
  { ending, detail, transcript }: AgentRun,
  { secret, servers, edited }: { secret: string; servers: AgentServer[]; edited: boolean },
): string | undefined {
  if (ending === "error" || ending === "crashed") return `it did not get through. ${detail}`;
  const calls = transcript.steps.flatMap((step) => step.calls);
  const said = (call: (typeof calls)[number] | undefined): string =>
    lastWords(call?.result ? { stdout: call.result, stderr: "" } : transcript);
  const command = calls.find(({ input }) => input.includes(secret));
  const output = command?.result ?? "";
  if (command && !output.includes(`${secret}-2`)) return `it could not run a command.${said(command)}`;
  if (!edited) return `it could not edit a file.${said(calls[0])}`;
  const missed = command && servers.find((_, at) => !output.includes(`reached-${at}.`));
  return (
    missed && `it did not connect to the MCP server ${JSON.stringify(missed.name)}.${lastWords(transcript)}`
  );
}

function failure({ name, version }: Agent, harness: Harness, fault: string): InputError {
  const reinstall = harness.release
    ? ` If those are right, install it afresh with ${installCommand(harness, version)}.`
    : "";
  return new InputError(
    `The agent ${JSON.stringify(name)} was tried against a scripted model, and ${fault}`,
    `Nothing was spent. Check its settings.${reinstall}`,
  );
}
