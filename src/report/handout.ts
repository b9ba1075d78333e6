import { counted } from "../domain/figures.js";
import type { HandedOut, HandedOutTask } from "../exchange/handout/hand-out.js";
import { quoted } from "../toolchains/shell.js";
import type { RunResult } from "../trials/summary.js";
import { blocks, plainTable, printable, type Terminal } from "./terminal.js";

export function handoutText({ agent, folder, tasks, waiting }: HandedOut): string {
  if (tasks.length === 0) return printable(`${agent} has tried every task. Next: \`mergerate report\`.`);
  const later =
    waiting > 0
      ? `\nThen \`mergerate handout --agent ${quoted(agent)} --out ${quoted(folder)}\` gives the next of ${counted(waiting, "further task")}.`
      : "";
  return printable(
    blocks(
      ...tasks.map(taskText),
      `Open the workspace in ${agent}, in a new conversation, and give it the request. Keep it away from your own\nrepository and its remote, which hold the answer.`,
      `Next: \`mergerate collect ${quoted(folder)}\`.${later}`,
    ),
  );
}

function taskText({ id, workspace, request, install, services }: HandedOutTask): string {
  return [
    `Task ${id}`,
    `  Workspace  ${workspace}`,
    `  Request    ${request}`,
    `  Install    ${install.join(" && ") || "as you would in a fresh clone"}`,
    ...(services.length > 0 ? [`  Its tests need these servers: ${services.join(", ")}.`] : []),
  ].join("\n");
}

export function collectText({ trials }: RunResult, terminal: Terminal): string {
  if (trials.length === 0) return "Nothing was collected.";
  const rows = trials.map(({ task, agent, outcome, reason }) => [
    task,
    agent,
    `${outcome ?? "to review"}${reason ? `: ${reason}` : ""}`,
  ]);
  return blocks(
    plainTable(["Task", "Agent", "Outcome"], rows, terminal, 3),
    "Next: the same `mergerate handout` for another task, or `mergerate report`.",
  );
}
