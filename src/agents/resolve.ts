import { type Agent, type AgentSettings, type DescribedAgent, isControl } from "../domain/agent.js";
import { digest } from "../domain/digest.js";
import { InputError } from "../domain/errors.js";
import { withRemedy } from "../domain/remedy.js";
import { unknownName } from "../domain/unknown-name.js";
import { chooseModel } from "../models/calls/model.js";
import { isSecretName } from "../models/redact.js";
import { commandVersion, errorPatternOf } from "./command.js";
import { grantedTo } from "./grants.js";
import type { AgentHost, AgentPorts } from "./host.js";
import { launchOf } from "./launch.js";
import { digestOfLent } from "./own-files.js";
import { probeCommand, probeHarness } from "./probe.js";
import { cannotSpeak, chooseProvider, providersOf, speaks } from "./providers.js";
import { COMMAND, harnessNamed } from "./registry.js";
import { defaultModel, settingsOf } from "./settings.js";
import { carriedFiles, readInstructions } from "./setup/carry.js";
import { checkSetup, programsOfSetup } from "./setup/named.js";
import { withoutTokens } from "./setup/needs.js";

/** Makes a name into an agent that can run here. Whatever would stop it is an `InputError` now, before any trial. */
export async function resolveAgent(name: string, ports: AgentPorts): Promise<Agent> {
  const agent = describeAgent(name, ports.agents);
  const files = await carriedFiles(name, agent, ports.agents);
  return identifyAgent({ ...agent, ...(files && { files }) }, ports);
}

/** The part of resolving that asks the program for its version. */
export async function identifyAgent(agent: DescribedAgent, ports: AgentPorts): Promise<Agent> {
  if (isControl(agent.harness)) return { ...agent, fingerprint: digest(agent.harness) };
  if (agent.provider !== undefined)
    for (const provider of providersOf(agent, ports.agents))
      await ports.agents.models.checkCredentials(provider, ports.signal);
  const version =
    agent.command === undefined
      ? await probeHarness(agent, harnessNamed(agent.harness), ports)
      : await probeCommand(agent, agent.command, ports);
  const fingerprint = await fingerprintOf({ ...agent, version }, ports.agents);
  // From here on the instructions go into a request, and into the store with each trial.
  const instructions = agent.instructionsText && {
    instructionsText: withoutTokens(agent.instructionsText, ports.agents.models.secrets),
  };
  return { ...agent, ...instructions, version, fingerprint };
}

/** The part of resolving that starts no program: it checks the name, the settings and the key. */
export function describeAgent(name: string, host: AgentHost): DescribedAgent {
  const settings = settingsOf(name, host);
  const { harness, command, errorPattern, instructions } = settings;
  if (harness !== undefined && isControl(harness)) {
    refuse(
      name,
      settings,
      Object.keys(settings).filter((key) => key !== "harness"),
      "a control",
    );
    return { name, harness };
  }
  if (errorPattern !== undefined) errorPatternOf(errorPattern);
  const agent = command?.trim() ? describeCommand(name, settings) : describeHarness(name, settings, host);
  providersOf(agent, host);
  if (settings.remedy !== "ask") refuse(name, settings, ["userModel"], "an agent that does not ask");
  if (settings.userModel !== undefined) chooseModel(settings.userModel, host.models, "The simulated user");
  checkSetup(agent, host);
  const instructionsText = readInstructions(name, instructions, host);
  return instructionsText === undefined ? agent : { ...agent, instructionsText };
}

function describeCommand(name: string, settings: AgentSettings): DescribedAgent {
  refuse(name, settings, ["harness", "effort", "flags", "version"], "a command");
  return { ...settings, name, harness: COMMAND };
}

function describeHarness(name: string, settings: AgentSettings, host: AgentHost): DescribedAgent {
  if (settings.harness === undefined)
    throw new InputError(
      `The agent ${JSON.stringify(name)} has nothing to run.`,
      "Give it a `harness` or a `command`.",
    );
  const harness = harnessNamed(settings.harness);
  refuse(name, settings, ["command", ...(harness.release ? [] : ["version", "flags"])], harness.name);
  if (settings.effort !== undefined && !harness.efforts.includes(settings.effort))
    throw unknownName(`effort for ${harness.name}`, settings.effort, harness.efforts);
  const wanted = settings.model ?? defaultModel(harness, host);
  const { model, provider } = chooseProvider(harness, { ...settings, model: wanted }, host);
  if (!/^\w[^\s{}]*$/.test(model))
    throw new InputError(
      `The agent ${JSON.stringify(name)} has the model ${JSON.stringify(model)}, which is no model's name.`,
      `Write it as its provider does, such as ${defaultModel(harness, host)}.`,
    );
  if (!speaks(harness, provider, host)) throw cannotSpeak(harness, model, provider);
  return {
    ...settings,
    name,
    harness: harness.name,
    model,
    provider,
    ...(settings.version && { pinned: true }),
  };
}

/** A setting that did nothing would make two identical agents look like a comparison. */
function refuse(name: string, settings: AgentSettings, keys: string[], kind: string): void {
  const key = keys.find((candidate) => candidate in settings);
  if (key === undefined) return;
  throw new InputError(
    `The agent ${JSON.stringify(name)} sets ${JSON.stringify(key)}, which means nothing to ${kind}.`,
    "Remove that setting.",
  );
}

/** The launch stands for the model, effort and flags, and for whatever we ourselves pass to the harness. */
async function fingerprintOf(agent: DescribedAgent, host: AgentHost): Promise<string> {
  const { harness, version, provider, errorPattern, instructionsText } = agent;
  const { paths, variables } = grantedTo(agent.name, host);
  const called = provider === undefined ? undefined : providersOf(agent, host)[0];
  const { workaround: _, ...launch } = launchOf(agent, "", called, "GATEWAY");
  return digest({
    harness,
    version,
    provider,
    errorPattern,
    instructionsText,
    remedy: agent.remedy && [withRemedy("", agent.remedy), agent.userModel],
    launch,
    setup: await setupDigest(agent, host),
    // Results under different caps are not comparable.
    caps: host.config.caps,
    granted: {
      paths,
      files: await digestOfLent(paths, host.models.providers),
      variables: variables.map((name) => [name, isSecretName(name) ? "" : host.env[name]]),
    },
  });
}

/** Undefined for an agent that has just what the repository had at each task's base. */
async function setupDigest(agent: DescribedAgent, host: AgentHost): Promise<string | undefined> {
  const { files, mcpServers, hooks, without } = agent;
  const programs = await programsOfSetup(agent, host);
  const parts = {
    files,
    mcpServers,
    hooks,
    without: without?.length ? without.toSorted() : undefined,
    none: [agent.instructions, agent.skills].includes("none")
      ? [agent.instructions === "none", agent.skills === "none"]
      : undefined,
    today: agent.agentFiles === "today" || undefined,
    programs: await commandVersion({ programs, scripts: [] }, host.models.providers),
  };
  return Object.values(parts).some((part) => part !== undefined) ? digest(parts) : undefined;
}
