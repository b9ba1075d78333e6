import type { Agent } from "../domain/agent.js";
import { SERVICE_FAILED } from "../domain/inside.js";
import type { Ending } from "../domain/trial.js";
import type { EarlyEnding, Session } from "../models/gateway/session.js";
import { lastWords, type Said } from "../sandbox/output.js";
import type { Exit } from "../sandbox/sandbox.js";
import { errorPatternOf, missingScript } from "./command.js";

/** The shell's statuses for a program that is not there or cannot be started. */
const NOT_STARTED = [126, 127];

export interface EndingSigns {
  agent: Agent;
  session: Session;
  stop: EarlyEnding | undefined;
  /** Undefined when the gateway stopped the agent. */
  exit: Exit | undefined;
  /** Already redacted. */
  said: Said;
}

export interface Conclusion {
  ending: Ending;
  detail?: string | undefined;
  /** If the agent turns out to have changed nothing, the trial is this error instead. */
  errorIfUnchanged?: string | undefined;
}

/** An exit status alone proves nothing: harnesses exit 0 on an outage, and 1 on their own mistakes. */
export function endingOf(evidence: EndingSigns): Conclusion {
  const own = ownEnding(evidence);
  if (own.ending === "error") return own;
  const { agent, session, said } = evidence;
  const { failure } = session.conversations;
  const crashed = own.ending === "crashed";
  if (failure && (!failure.aside || crashed)) return { ending: "error", detail: failure.detail };

  const pattern = agent.errorPattern ? errorPatternOf(agent.errorPattern) : undefined;
  const match = pattern?.exec(said.stderr) ?? pattern?.exec(said.stdout);
  if (match) {
    const detail = `The agent's output matches its errorPattern: ${JSON.stringify(match[0].slice(0, 200))}.`;
    return { ending: "error", detail };
  }
  if (session.meter.steps.length === 0) return withoutModel(evidence, own);
  const onlyAside = own.ending !== "finished" && !session.conversations.reachedMain;
  return { ...own, errorIfUnchanged: failure?.detail ?? (onlyAside ? notStarted(evidence) : undefined) };
}

function ownEnding({ stop, exit, said }: EndingSigns): Conclusion {
  if (stop) return stop;
  if (exit?.stoppedAt)
    return { ending: "limit", detail: `Stopped at the sandbox's limit on ${exit.stoppedAt}.` };
  if (exit?.code === 0) return { ending: "finished" };
  return {
    ending: "crashed",
    detail: `The agent exited with ${exit?.code ?? "a signal"}.${lastWords(said)}`,
  };
}

/** Until a model has spoken, nothing that happens is its doing. Only a command may work without one. */
function withoutModel(evidence: EndingSigns, own: Conclusion): Conclusion {
  const { agent, exit, said } = evidence;
  const error = (detail: string): Conclusion => ({ ending: "error", detail });
  if (exit?.code === SERVICE_FAILED) return error(`A service did not start.${lastWords(said)}`);
  if (agent.command === undefined) return error(notStarted(evidence));

  const needsModel = agent.model !== undefined || agent.provider !== undefined;
  const script = own.ending === "crashed" && missingScript(agent.command, said.stderr);
  if (script)
    return error(
      `The sandbox has no ${JSON.stringify(script)}: it holds the repository as it was before the fix, and nothing of your HOME. Name the script by its absolute path, or put it on PATH.`,
    );
  if (NOT_STARTED.includes(exit?.code ?? 0))
    return error(`The command could not be started.${lastWords(said)}`);
  if (own.ending === "crashed" && needsModel) return error(notStarted(evidence));
  return own.ending === "finished" && !needsModel ? own : { ...own, errorIfUnchanged: notStarted(evidence) };
}

function notStarted(evidence: EndingSigns): string {
  const { agent, session, stop, exit, said } = evidence;
  const who = agent.command === undefined ? agent.harness : "The command";
  const cap = stop || exit?.stoppedAt ? [ownEnding(evidence).detail] : [];
  const which = session.conversations.anyAnswered ? "its main" : "any";
  const notes = [...cap, ...session.notes].map((note) => ` ${note}`);
  return `${who} ended before ${which} model answered it.${notes.join("")}${lastWords(said)}`;
}
