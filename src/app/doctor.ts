import { installedAgents } from "../agents/catalog.js";
import { agentHost } from "../agents/host.js";
import { loadConfig } from "../config/load.js";
import { InputError, MergerateError } from "../domain/errors.js";
import { Repository } from "../git/repository.js";
import { hasKey, variableOf } from "../models/providers.js";
import { type CommonOptions, contextOf } from "../project/context.js";
import { openScratch, sandboxNeeds } from "../project/machine.js";
import type { DoctorResult } from "../report/doctor.js";
import { startBackEnd } from "../sandbox/back-ends.js";
import type { SandboxNeeds } from "../sandbox/needs.js";
import { proveIsolation } from "../sandbox/proof/prove-isolation.js";

/** Starts a real sandbox and proves its isolation, and lists the agents and keys at hand. It needs no repository. */
export async function doctor(options: CommonOptions = {}): Promise<DoctorResult> {
  const context = contextOf(options);
  const { directory, configFile, env } = context;
  const repository = await Repository.find(directory);
  const config = await loadConfig({ root: repository?.root, file: configFile, env });
  const host = agentHost({ ...context, config, ...(repository && { repository }) });
  await using scratch = await openScratch(env);
  return {
    ...(await examineSandbox(sandboxNeeds({ ...context, config, repository }, scratch))),
    repository: repository?.root ?? null,
    agents: await installedAgents(host),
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
): Promise<Pick<DoctorResult, "ok" | "sandbox" | "problem">> {
  try {
    const { name, sandbox } = await startBackEnd(needs);
    const checks = await proveIsolation(sandbox, needs);
    const { identity, privateLoopback } = sandbox;
    const ok = checks.every(({ outcome }) => outcome !== "broken");
    return { ok, sandbox: { name, identity, privateLoopback, checks }, problem: null };
  } catch (error) {
    needs.signal?.throwIfAborted();
    if (!(error instanceof MergerateError) || error instanceof InputError) throw error;
    return { ok: false, sandbox: null, problem: { message: error.message, next: error.next } };
  }
}
