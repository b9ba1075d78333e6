import { availableParallelism } from "node:os";
import pLimit, { type LimitFunction } from "p-limit";
import { grantSettings } from "../agents/grants.js";
import type { AgentHost } from "../agents/host.js";
import { proveAgent } from "../agents/proof.js";
import { harnessOf } from "../agents/registry.js";
import { type AgentRun, type RunPorts, runAgent } from "../agents/run-agent.js";
import { agentFilesAt, settingsAt } from "../agents/setup/files.js";
import { findFixInSetup } from "../agents/setup/find-fix.js";
import { agentFilesWithoutTokens } from "../agents/setup/settings-file.js";
import { NO_SETUP, type Setup, setupOf } from "../agents/setup/setup.js";
import { type Agent, isControl } from "../domain/agent.js";
import { InputError, isDiskFull, messageOf } from "../domain/errors.js";
import { type Spend, withCall } from "../domain/launch.js";
import { withRemedy } from "../domain/remedy.js";
import type { Task } from "../domain/task.js";
import { writeTranscript } from "../domain/transcript.js";
import type { TrialResult, TrialSpec } from "../domain/trial.js";
import { NO_TOKENS } from "../domain/usage.js";
import { type Graded, gradePatch } from "../grading/grade.js";
import { Inspector } from "../grading/inspection/inspector.js";
import { BudgetExhausted, type TrialBudget } from "../models/gateway/session.js";
import { redact, redactValues, secretsIn } from "../models/redact.js";
import { simulatedUser } from "../requests/remedies/simulated-user.js";
import { lastWords } from "../sandbox/output.js";
import type { Box } from "../sandbox/sandbox.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import { applyReference } from "../workspace/reference.js";
import { prepareWorkspace, type Workspace } from "../workspace/workspace.js";
import { checkFreeDisk, whileDiskLasts } from "./capacity.js";
import type { Executor } from "./executor.js";
import { exposedFix, TaskCheck, type TaskCheckPorts } from "./task-check.js";

export interface RunnerOptions extends Omit<TaskCheckPorts, "grade"> {
  privateLoopback: boolean;
  /** Where environments and workspaces go. */
  cache: string;
}

/** One machine's share of the work, whether it is the user's own or a worker. */
export class TrialRunner {
  /** Agents mostly wait, but tests compute, and fail on time or on a taken port when too many run at once. */
  private readonly testing: LimitFunction;
  private readonly checks: TaskCheck;
  private readonly inspector = new Inspector();

  constructor(private readonly options: RunnerOptions) {
    this.testing = pLimit(options.privateLoopback ? availableParallelism() : 1);
    this.checks = new TaskCheck({ ...options, grade: (...job) => this.gradeInTurn(...job) });
  }

  async run(
    spec: TrialSpec,
    ports: WorkspacePorts & { agents: AgentHost; budget: TrialBudget },
  ): Promise<TrialResult> {
    checkFreeDisk(this.options.cache);
    await this.checks.ensure(spec.task, ports);
    await this.checks.ensureNoFixIsLent(spec, ports);
    return whileDiskLasts(this.options.cache, () => runTrial(spec, ports));
  }

  async grade(task: Task, patch: Buffer, machine: WorkspacePorts): Promise<Graded> {
    await this.checks.ensure(task, machine);
    const inspected = async (): Promise<Graded> =>
      this.inspector.inspected(await gradePatch(task, patch, machine), task, patch, machine);
    return this.testInTurn(inspected, machine.signal);
  }

  testInTurn<Result>(work: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
    return this.testing(() => {
      signal?.throwIfAborted();
      return whileDiskLasts(this.options.cache, work);
    });
  }

  private gradeInTurn(task: Task, patch: Buffer, machine: WorkspacePorts): Promise<Graded> {
    return this.testInTurn(() => gradePatch(task, patch, machine), machine.signal);
  }
}

export function localExecutor(
  runner: TrialRunner,
  portsOf: (task: Task) => WorkspacePorts & { agents: AgentHost },
  slots: number,
): Executor {
  return {
    slots: () => slots,
    prove: (agent, task) => proveOn(task, agent, portsOf(task)),
    run(spec, { launch, signal, onSpend, budgetLeft }) {
      let soFar = launch;
      const spend = (call: Spend): void => {
        soFar = withCall(soFar, call);
        onSpend(soFar);
      };
      const expect = (underWay: Spend): void => {
        soFar = { ...soFar, underWay };
        onSpend(soFar);
      };
      const allows = (): boolean => budgetLeft === undefined || budgetLeft() > 0;
      return runner.run(spec, { ...portsOf(spec.task), signal, budget: { spend, expect, allows } });
    },
    grade: (task, patch, signal) => runner.grade(task, patch, { ...portsOf(task), signal }),
  };
}

export type TrialPorts = WorkspacePorts & RunPorts;

const IDLE: AgentRun = {
  ending: "finished",
  usage: { tokens: NO_TOKENS, steps: 0, cost: 0, models: [] },
  notes: [],
  seconds: 0,
  transcript: { steps: [], stdout: "", stderr: "" },
};

/**
 * One agent's attempt at one request. A failure of ours or the provider's is a result that ends in `error`.
 * It rejects only for what ends a whole run: an interruption, `BudgetExhausted`, a full disk or unusable settings.
 */
export async function runTrial(spec: TrialSpec, ports: TrialPorts): Promise<TrialResult> {
  const control = isControl(spec.agent.harness);
  const seconds = { setup: 0, agent: 0, capture: 0 };
  let run = IDLE;
  let patch: Buffer | undefined;
  try {
    const began = performance.now();
    const setup = control ? NO_SETUP : await safeSetup(spec, ports);
    const options = {
      overlay: setup.overlay,
      secretive: control ? undefined : agentFilesWithoutTokens(ports.agents.models.secrets),
      debris: harnessOf(spec.agent)?.debris,
      bare: control,
    };
    await using workspace = await prepareWorkspace(spec.task, ports, options);
    seconds.setup = secondsSince(began);
    const setUp = async (box: Box): Promise<void> => {
      await workspace.setUp(box);
      seconds.setup = secondsSince(began);
    };
    run = await (control
      ? runControl(spec, workspace, ports)
      : runWithRemedy({ ...spec, setup }, { ...workspace, setUp }, ports));
    if (run.ending !== "error") {
      const stopped = performance.now();
      const captured = await workspace.capture();
      seconds.capture = secondsSince(stopped);
      patch = withoutGrantedSecrets(captured.patch, spec, ports);
      const redacted = patch.equals(captured.patch) ? [] : ["A granted secret was redacted from the patch."];
      run = { ...run, notes: [...run.notes, ...captured.notes, ...redacted] };
      if (patch.length === 0 && run.errorIfUnchanged)
        run = { ...run, ending: "error", detail: run.errorIfUnchanged };
    }
  } catch (error) {
    // A patch that was paid for is kept, though clearing its workspace away failed.
    if (patch === undefined) run = { ...run, ending: "error", detail: failureOf(error, ports) };
  }
  const { errorIfUnchanged: _, ...result } = run;
  return {
    ...result,
    seconds: { ...seconds, agent: run.seconds },
    network: control ? "none" : "gateway",
    patch: run.ending === "error" ? null : (patch?.toString("base64") ?? null),
    transcript: writeTranscript(run.transcript),
  };
}

/** What the agent is given besides the code, once that has been searched for the fix. */
async function safeSetup({ agent, task }: TrialSpec, { repository, agents }: TrialPorts): Promise<Setup> {
  const setup = setupOf(agent, task, await agentFilesAt(task.base, repository), agents.models.secrets);
  const leak = await findFixInSetup(setup, task, repository);
  if (leak) throw exposedFix(task, agent.name, leak);
  return setup;
}

/** The proof has the servers of this task, and none of the settings and hooks, which may rightly forbid its steps. */
async function proveOn(task: Task, agent: Agent, ports: TrialPorts): Promise<void> {
  const base = await agentFilesAt(task.base, ports.repository);
  const { servers, overlay } = setupOf(agent, task, base, ports.agents.models.secrets);
  for (const path of [...base.files.keys(), ...Object.keys(overlay)])
    if (settingsAt(path)) overlay[path] = null;
  const secretive = agentFilesWithoutTokens(ports.agents.models.secrets);
  const workplace = (): Promise<Workspace> => prepareWorkspace(task, ports, { overlay, secretive });
  await proveAgent(agent, { image: task.recipe.image, servers, workplace }, ports);
}

function runWithRemedy(
  spec: TrialSpec & { setup: Setup },
  workspace: Workspace,
  ports: TrialPorts,
): Promise<AgentRun> {
  const { agent, request } = spec;
  if (!agent.remedy) return runAgent(spec, workspace, ports);
  const user = agent.remedy === "ask" ? [simulatedUser(request, agent.userModel, ports.agents.models)] : [];
  const advised = { ...spec, request: { ...request, text: withRemedy(request.text, agent.remedy) } };
  return runAgent(advised, workspace, { ...ports, routes: [...(ports.routes ?? []), ...user] });
}

function failureOf(error: unknown, { signal, agents }: TrialPorts): string {
  signal?.throwIfAborted();
  if (error instanceof BudgetExhausted || error instanceof InputError || isDiskFull(error)) throw error;
  return redact(messageOf(error), agents.models.secrets);
}

/** The only place where a trial touches the fix. */
async function runControl(
  { agent, task }: TrialSpec,
  workspace: Workspace,
  ports: TrialPorts,
): Promise<AgentRun> {
  if (agent.harness !== "reference") return IDLE;
  const { code, seconds, ...said } = await applyReference(task, workspace, ports);
  if (code !== 0) throw new Error(`The human's fix does not apply to its base.${lastWords(said)}`);
  return { ...IDLE, seconds };
}

/** Only added lines change, so the patch still applies. Latin-1 carries every byte through as it is. */
function withoutGrantedSecrets(patch: Buffer, { agent }: TrialSpec, { agents }: TrialPorts): Buffer {
  const granted = grantSettings(agent.name, agents).variables ?? [];
  const secrets = secretsIn(Object.fromEntries(granted.map((name) => [name, agents.env[name]])));
  if (secrets.length === 0) return patch;
  return Buffer.from(
    patch.toString("latin1").replace(/^\+.*/gm, (line) => redactValues(line, secrets)),
    "latin1",
  );
}

function secondsSince(moment: number): number {
  return (performance.now() - moment) / 1000;
}
