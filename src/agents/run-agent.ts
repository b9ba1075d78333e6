import type { Agent } from "../domain/agent.js";
import { messageOf } from "../domain/errors.js";
import { counted, duration, usd } from "../domain/figures.js";
import { INSIDE } from "../domain/inside.js";
import type { Service } from "../domain/service.js";
import type { Transcript } from "../domain/transcript.js";
import type { TrialResult, TrialSpec } from "../domain/trial.js";
import { type Gateway, openGateway, type Route } from "../models/gateway/gateway.js";
import type { Session, TrialBudget } from "../models/gateway/session.js";
import { redact } from "../models/redact.js";
import { lastWords, Output } from "../sandbox/output.js";
import type { Box, Command, Exit, Mount } from "../sandbox/sandbox.js";
import { type Conclusion, endingOf } from "./ending.js";
import { type Launch, SERVER_START_SECONDS } from "./harness.js";
import type { AgentPorts } from "./host.js";
import { commandFor, launchOf } from "./launch.js";
import { lentTo } from "./lent.js";
import { providersOf } from "./providers.js";
import { harnessOf } from "./registry.js";
import type { Offer } from "./setup/list-tools.inside.js";
import { scriptsOf } from "./setup/scripts.js";
import type { Setup } from "./setup/setup.js";
import { countUses } from "./setup/uses.js";

/** The most that is kept of any one text in a transcript, half from each end. */
const LONGEST_TEXT = 200_000;

export interface Work extends Pick<TrialSpec, "agent" | "caps"> {
  request: { text: string };
  setup: Setup;
}

/** Where the agent works. */
export interface Workplace {
  image?: string | undefined;
  tools: string[];
  mounts: Mount[];
  env: Record<string, string>;
  path: string[];
  services?: Record<string, Service>;
  /** Readies the tree and the services, in the box in which the agent will find them. */
  setUp?(box: Box): Promise<void>;
}

export interface RunPorts extends AgentPorts {
  budget?: TrialBudget | undefined;
  /** What else this trial's agent may call on its gateway. */
  routes?: Route[] | undefined;
}

export interface AgentRun
  extends Conclusion,
    Pick<TrialResult, "usage" | "seen" | "uses" | "trusted" | "notes"> {
  seconds: number;
  transcript: Transcript;
}

/** Runs an agent behind a gateway of its own. Rejects if it is interrupted or the budget runs out. */
export async function runAgent(spec: Work, place: Workplace, ports: RunPorts): Promise<AgentRun> {
  const { agent, setup } = spec;
  const { models } = ports.agents;
  const ownCap = harnessOf(agent)?.stepCap;
  await using folder = await ports.scratch.folder("gw");
  const gateway = await openGateway({
    access: models,
    budget: ports.budget,
    routes: ports.routes,
    folder: folder.path,
    providers: providersOf(agent, ports.agents),
    model: agent.model,
    effort: agent.effort,
    caps: { ...spec.caps, steps: Math.min(spec.caps.steps, ownCap ?? spec.caps.steps) },
  });
  const output = new Output();
  const { exit, seconds, offers } = await work(spec, place, gateway, output, ports).finally(
    gateway[Symbol.asyncDispose],
  );

  const { session } = gateway;
  const { stdout, stderr } = output.read();
  const [, broken] = harnessOf(agent)?.brokenBy?.exec(stdout) ?? [];
  const stop = broken
    ? { ending: "error" as const, detail: `${agent.harness} had no tools: ${broken}` }
    : session.stopped;
  if (stop instanceof Error) throw stop;
  const clean = (text: string): string => redact(text, models.secrets);
  const said = { stdout: clean(stdout), stderr: clean(stderr) };
  const { usage } = session.meter;
  const { seen } = session.conversations;
  const steps = mapTexts(session.meter.steps, (text) => clip(clean(text)));
  return {
    ...mapTexts({ ...endingOf({ agent, session, stop, exit, said }), usage, seen }, clean),
    seconds,
    uses: countUses(
      setup.parts,
      offers,
      session.meter.steps.flatMap(({ calls }) => calls),
    ),
    trusted: harnessOf(agent) && setup.trusted,
    notes: notesOn(agent, session, stdout).map(clean),
    transcript: { steps, stdout: clip(said.stdout), stderr: clip(said.stderr) },
  };
}

async function work(
  { agent, request, setup }: Work,
  place: Workplace,
  { socket, session }: Gateway,
  output: Output,
  ports: RunPorts,
): Promise<{ exit: Exit | undefined; seconds: number; offers: Offer[] }> {
  const lent = await lentTo(agent, ports);
  await using box = await ports.sandbox.open({
    image: place.image,
    tools: [...place.tools, ...lent.tools],
    mounts: [...lent.mounts, ...place.mounts],
    network: { mode: "gateway", socket },
    limits: ports.limits,
  });
  await place.setUp?.(box);
  const commandOf = (program: string, launch: Launch): Omit<Command, "timeoutSeconds"> => {
    const { argv, stdin } = commandFor(program, launch, place.path);
    const env = { ...place.env, ...lent.env };
    return {
      argv,
      services: place.services,
      stdin,
      cwd: INSIDE.workspace,
      env,
      signal: ports.signal,
    };
  };
  const offers = await askServers(setup, box, commandOf);
  const servers = setup.servers.filter(({ name, isNamed }) => {
    const failure = offers.find((offer) => offer.name === name)?.failure;
    const fault = `MCP server ${JSON.stringify(name)} did not start in the sandbox (${failure}).`;
    if (failure && isNamed) session.stop({ ending: "error", detail: `The ${fault}` });
    else if (failure) session.note(`The repository's ${fault} The agent ran without it.`);
    return !failure;
  });
  if (session.stopped) return { exit: undefined, seconds: 0, offers };

  const [provider] = providersOf(agent, ports.agents);
  const launch = launchOf(agent, request.text, provider, box.gatewayUrl ?? "", { ...setup, servers });
  using clock = session.startClock();
  const exit = await box
    .run({
      ...commandOf(lent.program, launch),
      // The gateway keeps the time cap, since it alone knows how long the provider kept the agent waiting.
      timeoutSeconds: 7 * 24 * 3600,
      onOutput: output.add,
      signal: AbortSignal.any([session.signal, ...(ports.signal ? [ports.signal] : [])]),
    })
    .catch((error: unknown) => {
      ports.signal?.throwIfAborted();
      session.stop({ ending: "error", detail: messageOf(error) });
      return undefined;
    });
  return { exit, seconds: clock.seconds, offers };
}

/** Harnesses go on without a server that fails, so each is tried first, where the agent will start it. */
async function askServers(
  setup: Setup,
  box: Box,
  commandOf: (program: string, launch: Launch) => Omit<Command, "timeoutSeconds">,
): Promise<Offer[]> {
  const { servers, files } = scriptsOf(setup);
  if (servers.length === 0) return [];
  const output = new Output();
  const { code } = await box.run({
    ...commandOf("node", {
      args: [`${INSIDE.programs}/list-tools.mjs`],
      files,
      stdin: JSON.stringify(servers),
    }),
    timeoutSeconds: 5 * SERVER_START_SECONDS,
    onOutput: output.add,
  });
  if (code !== 0) throw new Error(`The MCP servers could not be tried.${lastWords(output.read())}`);
  return JSON.parse(output.read().stdout);
}

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, part: unknown) =>
    typeof part === "string" ? change(part) : part,
  );
}

function clip(text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  const half = LONGEST_TEXT / 2;
  return `${text.slice(0, half)}\n[${text.length - LONGEST_TEXT} characters left out]\n${text.slice(-half)}`;
}

const FETCHING =
  /\b((curl|wget)\s[^\n]{0,200}?https?:\/\/(?!localhost|127\.)|git (clone|fetch|pull|ls-remote)\b|gh (pr|api|issue|repo)\b|npm (view|pack|info) \w|pip3? download\b)[^\n"\\]{0,80}/;
const NOTABLE_COST_GAP = 0.1;

/** What a reader of the trial should know of its model calls. */
function notesOn(agent: Agent, session: Session, stdout: string): string[] {
  const { meter, clock } = session;
  const notes = [...session.notes];
  const fetched = meter.steps
    .flatMap(({ calls }) => calls)
    .flatMap(({ input }) => FETCHING.exec(input)?.[0] ?? []);
  const { failure } = session.conversations;
  if (failure?.aside && !session.notes.has(failure.detail)) notes.push(failure.detail);
  if (fetched.length > 0)
    notes.push(`Tried to reach the network, which is closed: ${JSON.stringify(fetched[0])}.`);
  if (meter.estimated > 0)
    notes.push(
      `The provider gave no final count for ${counted(meter.estimated, "call")}, so those tokens are estimated from their size.`,
    );
  if (clock.pausedSeconds >= 1)
    notes.push(
      `Waited ${duration(clock.pausedSeconds)} for the provider, which is not counted as the agent's time.`,
    );

  const { cost } = meter.usage;
  const claimed = harnessOf(agent)?.reportedCost?.(stdout);
  if (cost !== null && claimed !== undefined && Math.abs(claimed - cost) > NOTABLE_COST_GAP * cost)
    notes.push(`${agent.harness} puts its cost at ${usd(claimed)}, and the gateway metered ${usd(cost)}.`);
  return notes;
}
