import type { Agent } from "../domain/agent.js";
import { SERVICE_FAILED } from "../domain/inside.js";
import type { Ending } from "../domain/trial.js";
import type { Session, Stop } from "../models/gateway/session.js";
import { lastWords, type Said } from "../sandbox/output.js";
import type { Exit } from "../sandbox/sandbox.js";
import { errorPatternOf, missingScript } from "./command.js";

/** The shell's statuses for a program that is not there or cannot be started. */
const NOT_STARTED = [126, 127];

export interface Evidence {
  agent: Agent;
  session: Session;
  stop: Stop | undefined;
  /** Undefined when the gateway stopped the agent. */
  exit: Exit | undefined;
  /** Already redacted. */
  said: Said;
}

/** An exit status alone proves nothing: harnesses exit 0 on an outage, and 1 on their own mistakes. */
export function endingOf(evidence: Evidence): { ending: Ending; detail?: string } {
  const { stop, exit, said } = evidence;
  if (stop?.ending === "error") return stop;
  const detail = provenFailure(evidence);
  if (detail !== undefined) return { ending: "error", detail };
  if (stop) return stop;
  if (exit?.stoppedAt)
    return { ending: "limit", detail: `Stopped at the sandbox's limit on ${exit.stoppedAt}.` };
  if (exit?.code === 0) return { ending: "finished" };
  return {
    ending: "crashed",
    detail: `The agent exited with ${exit?.code ?? "a signal"}.${lastWords(said)}`,
  };
}

function provenFailure({ agent, session, stop, exit, said }: Evidence): string | undefined {
  if (session.unmendedFailure !== undefined) return session.unmendedFailure;
  const pattern = agent.errorPattern ? errorPatternOf(agent.errorPattern) : undefined;
  const match = pattern?.exec(said.stderr) ?? pattern?.exec(said.stdout);
  if (match) return `The agent's output matches its errorPattern: ${JSON.stringify(match[0].slice(0, 200))}.`;

  // Until a model has spoken, nothing that happens is its doing.
  if (session.ledger.steps.length > 0 || stop) return undefined;
  if (exit?.code === SERVICE_FAILED) return `A service did not start.${lastWords(said)}`;
  const refusals = [...session.notes].map((note) => ` ${note}`).join("");
  const unanswered = `${agent.harness} ended before any model answered it.${refusals}${lastWords(said)}`;
  if (agent.command === undefined) return unanswered;

  // A command need call no model, so its own failure is told from a broken set-up.
  if (exit?.code === 0 || exit?.stoppedAt) return undefined;
  const script = missingScript(agent.command, said.stderr);
  if (script)
    return `The sandbox has no ${JSON.stringify(script)}: it holds the repository as it was before the fix, and nothing of your HOME. Name the script by its absolute path, or put it on PATH.`;
  if (NOT_STARTED.includes(exit?.code ?? 0)) return `The command could not be started.${lastWords(said)}`;
  return agent.model === undefined && agent.provider === undefined ? undefined : `The ${unanswered}`;
}
