import { installedAgents } from "../agents/catalog.js";
import { type AgentHost, type AgentPorts, agentHost } from "../agents/host.js";
import { proveAgent } from "../agents/proof.js";
import { harnessOf } from "../agents/registry.js";
import { resolveAgent } from "../agents/resolve.js";
import { namedParts } from "../agents/setup/setup.js";
import type { Agent } from "../domain/agent.js";
import { InputError, MergerateError } from "../domain/errors.js";
import { hasKey, variableOf } from "../models/providers.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { openScratch, sandboxNeeds } from "../project/machine.js";
import { findSettings } from "../project/open.js";
import type { AgentProof, DoctorResult } from "../report/doctor.js";
import { startBackEnd } from "../sandbox/back-ends.js";
import type { SandboxNeeds } from "../sandbox/needs.js";
import { proveIsolation } from "../sandbox/proof/prove-isolation.js";
import type { Sandbox } from "../sandbox/sandbox.js";

const LACKS_PACKAGE = /MCP server.*(Cannot find (module|package) '[^/]|No module named)/;

/** Starts a real sandbox and proves its isolation, tries the agents in it for free, and lists the keys. It needs no repository. */
export async function doctor(options: CommonOptions = {}): Promise<DoctorResult> {
  const context = contextOf(options);
  const { env } = context;
  const { config, repository, listing } = await findSettings(options);
  const folder = listing && { root: listing.root, checkouts: listing.repositories.map(({ path }) => path) };
  const host = agentHost({
    ...context,
    config,
    ...(repository && { repository }),
    ...(folder && { folder }),
  });
  await using scratch = await openScratch(env);
  const { started, ...examined } = await examineSandbox(
    sandboxNeeds({ ...context, config, repository }, scratch),
  );
  const agents = await installedAgents(host);
  // A pinned release is installed, and tried, by the first run that needs it.
  const configured = Object.entries(config.agents).filter(
    ([, { harness = "", version }]) => harnessOf({ harness }) && !version,
  );
  const proofs: AgentProof[] = [];
  if (started && examined.ok) {
    const ports = {
      agents: withAnyKeys(host),
      sandbox: started,
      scratch,
      limits: config.limits,
      signal: context.signal,
    };
    for (const name of [...agents.map(({ name }) => name), ...configured.map(([name]) => name)])
      proofs.push({ agent: name, ...(await tryAgent(name, ports)) });
  }
  return {
    ...examined,
    ok: examined.ok && proofs.every(({ outcome }) => outcome !== "broken"),
    repository: repository?.root ?? null,
    agents,
    proofs,
    providers: host.models.providers.map((provider) => ({
      name: provider.name,
      cloud: provider.cloud ?? null,
      keyVariable: variableOf(provider) ?? null,
      hasKey: hasKey(provider),
    })),
  };
}

async function examineSandbox(
  needs: SandboxNeeds,
): Promise<Pick<DoctorResult, "ok" | "sandbox" | "problem"> & { started?: Sandbox }> {
  try {
    const { name, sandbox } = await startBackEnd(needs);
    const checks = await proveIsolation(sandbox, needs);
    const { identity, privateLoopback } = sandbox;
    const ok = checks.every(({ outcome }) => outcome !== "broken");
    return { ok, sandbox: { name, identity, privateLoopback, checks }, problem: null, started: sandbox };
  } catch (error) {
    needs.signal?.throwIfAborted();
    if (!(error instanceof MergerateError) || error instanceof InputError) throw error;
    return { ok: false, sandbox: null, problem: { message: error.message, next: error.next } };
  }
}

/** No provider is called, so an agent is tried whether or not its key is set. */
function withAnyKeys(host: AgentHost): AgentHost {
  const missing = host.models.providers.flatMap((provider) =>
    hasKey(provider) ? [] : [[provider.keyVariable, "none"]],
  );
  return {
    ...host,
    models: agentHost({ ...host, env: { ...host.env, ...Object.fromEntries(missing) } }).models,
  };
}

/** One that cannot even be started is unproven, with the reason. One that starts without its tools is broken. */
async function tryAgent(name: string, ports: AgentPorts): Promise<Omit<AgentProof, "agent">> {
  let agent: Agent | undefined;
  try {
    agent = await resolveAgent(name, ports);
    await proveAgent(agent, { servers: namedParts(agent).servers }, ports);
    return { outcome: "holds", detail: null };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return LACKS_PACKAGE.test(error.message)
      ? {
          outcome: "unproven",
          detail: `${error.message} A run tries it again, among the project's dependencies.`,
        }
      : { outcome: agent ? "broken" : "unproven", detail: `${error.message} ${error.next}` };
  }
}
