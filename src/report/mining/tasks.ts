import type { Flag } from "../../domain/fairness.js";
import { counted } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import type { Step } from "../../domain/recipe.js";
import { originalRequest } from "../../domain/request.js";
import type { Task } from "../../domain/task.js";
import type { RejectedCommit, TaskSummary } from "../../mining/summary.js";
import { attentionText, flagLines } from "../requests/flags.js";
import { blocks, indented, legendText, printable, type Terminal, table } from "../terminal.js";

const MOST_LISTED = 20;

export function taskTable(tasks: TaskSummary[], terminal: Terminal): string {
  const isNamed = tasks.some(({ repository }) => repository !== undefined);
  const rows = tasks.map((task) => [
    task.id,
    ...(isNamed ? [printable(task.repository ?? "")] : []),
    task.date.slice(0, 10),
    String(task.fixLines),
    task.gradedBy === "review" ? "review" : String(task.failToPass.length),
    task.gradedBy === "review" ? "" : `${task.passToPassCount}${task.baseline === "pending" ? "+" : ""}`,
    `${task.dropped ? `(${standing(task)}) ` : ""}${task.flags.length > 0 ? "(unfair) " : ""}${printable(task.title)}`,
  ]);
  const figures = ["lines", "to fix", "to keep"].map((title) => ({ title, align: "right" as const }));
  const printed = table(
    [
      { title: "task" },
      ...(isNamed ? [{ title: "repository" }] : []),
      { title: "date" },
      ...figures,
      { title: "title" },
    ],
    rows,
    terminal,
  );
  const tested = tasks.filter(({ gradedBy }) => gradedBy !== "review");
  const legend = sentences(
    "lines: the size of the human's fix.",
    tested.length > 0 &&
      "to fix: the tests that must go from failing to passing. to keep: those that must keep passing.",
    tested.some(({ baseline }) => baseline === "pending") &&
      "+: so must the project's other tests, which are counted when the task is first run.",
    tested.length < tasks.length && "review: people grade it, since no test can.",
  );
  return `${printed}\n${legendText(legend, terminal)}`;
}

function standing({ sameAs, agedOut }: Pick<Task, "sameAs" | "agedOut">): string {
  if (agedOut) return "aged out";
  return sameAs === undefined ? "dropped" : `same as ${sameAs}`;
}

export function rejectionTable(rejected: RejectedCommit[], terminal: Terminal): string {
  const rows = rejected.map((one) => [commitName(one), one.reason, printable(one.title)]);
  return table([{ title: "rejected" }, { title: "reason" }, { title: "title" }], rows, terminal);
}

function commitName({ commit, repository }: Pick<RejectedCommit, "commit" | "repository">): string {
  return `${commit.slice(0, 10)}${repository === undefined ? "" : ` in ${printable(repository)}`}`;
}

export function tasksText(tasks: TaskSummary[], terminal: Terminal): string {
  if (tasks.length === 0) return "There are no tasks yet. `mergerate mine` finds them.";
  const count = (isKind: (task: TaskSummary) => unknown): number => tasks.filter(isKind).length;
  const [dropped, twins] = [count((task) => task.dropped && !task.sameAs), count((task) => task.sameAs)];
  const aged = count((task) => task.agedOut);
  const total = `${counted(tasks.length - dropped - twins, "task")}${dropped > 0 ? `, and ${dropped} dropped` : ""}${aged > 0 ? `, ${aged} of them by \`maxTaskAgeDays\`` : ""}.${twins > 0 ? ` ${counted(twins, "other repeats", "others repeat")} the change of one of them.` : ""}`;
  return blocks(
    taskTable(tasks, terminal),
    attentionText(tasks, terminal),
    `${total} \`mergerate tasks show ID\` shows one.`,
  );
}

export function rejectedText(rejected: RejectedCommit[], { colors }: Terminal): string {
  const entries = rejected.map(({ reason, title, detail, log, ...one }) =>
    [
      `${commitName(one)}  ${colors.bold(reason)}  ${printable(title)}`,
      indented(detail),
      ...(log ? [colors.dim(indented(log))] : []),
    ].join("\n"),
  );
  return entries.join("\n") || "No commit has been rejected.";
}

export function taskText({ task, flags }: { task: Task; flags: Flag[] }, terminal: Terminal): string {
  const { colors } = terminal;
  const section = (title: string, lines: string[]): string => {
    const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
    return lines.length === 0
      ? ""
      : `${colors.bold(title)}\n${indented([...lines.slice(0, MOST_LISTED), ...more].join("\n"))}`;
  };
  const commands = (steps: Step[]): string[] =>
    steps.map(({ command, cwd }) => `${cwd === "." ? "" : `in ${cwd}: `}${abridged(command)}`);
  const facts = [
    task.date.slice(0, 10),
    task.type,
    task.package,
    task.gradedBy === "review" && "graded by review",
    task.dropped && standing(task),
  ];
  return [
    `${colors.bold(`${task.id}  ${printable(task.title)}`)}\n${task.base.slice(0, 10)}..${task.commit.slice(0, 10)}, ${printable(facts.filter(Boolean).join(", "))}`,
    section(task.requestSource ? `Request (${printable(task.requestSource)})` : "Request", [
      originalRequest(task).text,
    ]),
    section("Unfair, so left out of runs unless --task names it", flagLines(flags)),
    section("Graded by review, since its tests cannot judge it", task.untested ? [task.untested] : []),
    section(`The human's fix, ${counted(task.fixLines, "line")}`, task.fixFiles),
    section("Hidden tests", task.testFiles),
    section(
      `Must go from failing to passing, while ${counted(task.passToPass.length, "other test")} keep passing`,
      task.failToPass,
    ),
    task.baseline === "pending" &&
      "The project's other tests must keep passing too. They are counted when the task is first run or exported.",
    section(
      "Set aside: flaky, failing even with the fix, or named after the date or the human's own code",
      task.flaky,
    ),
    section("Not guarded", task.unguarded ?? []),
    section("Build", commands(task.recipe.build)),
    section("Set-up", commands(task.recipe.setup ?? [])),
    section("Tests", commands(task.recipe.suites)),
    section("The rest of the project's test command", commands(task.recipe.otherSuites ?? [])),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function abridged(command: string): string {
  return command.length > 400 ? `${command.slice(0, 400)}… (--json has it whole)` : command;
}
