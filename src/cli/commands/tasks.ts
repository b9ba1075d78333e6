import { type Command, Option } from "commander";
import { converse, perform } from "../perform.js";

const EXAMPLES = `
Examples:
  mergerate tasks
  mergerate tasks --rejected
  mergerate tasks show 3f2a9c1
  mergerate tasks show 3f2a9c1 --agent codex:gpt-6.2-sol
  mergerate tasks edit 3f2a9c1 --request "Keep the query string when joining URLs"
  mergerate tasks drop 3f2a9c1`;

export function registerTasks(program: Command): void {
  const tasks = program
    .command("tasks")
    .description("list, show, edit and drop the mined tasks")
    .addHelpText("after", EXAMPLES);

  tasks
    .command("list", { isDefault: true })
    .description("list the tasks")
    .option("--rejected", "list the rejected commits, each with its reason and log")
    .action((flags: { rejected?: boolean }, command: Command) =>
      perform(command, async (common) => {
        const { listTasks } = await import("../../app/tasks.js");
        const { tasksText, rejectedText } = await import("../../report/mining/tasks.js");
        const list = await listTasks(common);
        return {
          json: list,
          text: (terminal) =>
            flags.rejected ? rejectedText(list.rejected, terminal) : tasksText(list.tasks, terminal),
        };
      }),
    );

  tasks
    .command("show <task>")
    .description("show a task's request, fix, tests and trials")
    .option("--transcripts", "print what each agent was told, said and ran")
    .option(
      "--agent <name>",
      "this agent's patch beside the human's fix, with what failed and its transcript",
    )
    .action((task: string, flags: { transcripts?: boolean; agent?: string }, command: Command) =>
      perform(command, async (common) => {
        const { showTask } = await import("../../app/tasks.js");
        const { taskText } = await import("../../report/mining/tasks.js");
        const { trialsText } = await import("../../report/trials.js");
        const details = await showTask({ ...common, ...flags, task });
        return {
          json: details,
          text: (terminal) => `${taskText(details, terminal)}\n\n${trialsText(details, terminal)}`,
        };
      }),
    );

  tasks
    .command("edit <task>")
    .description("change a task's request, in $EDITOR or from standard input unless a flag gives it")
    .option("--request <text>", "the new request")
    .addOption(new Option("--file <file>", "a file that holds the new request").conflicts("request"))
    .action((task: string, flags: { request?: string; file?: string }, command: Command) =>
      converse(command, async (common) => {
        const { editTask } = await import("../../app/tasks.js");
        const { taskText } = await import("../../report/mining/tasks.js");
        const { editText } = await import("../editor.js");
        const details = await editTask({
          ...common,
          task,
          file: flags.file,
          request: flags.request ?? editText,
        });
        return { json: details, text: (terminal) => taskText(details, terminal) };
      }),
    );

  const verbs = { drop: "keep tasks out of runs and reports", restore: "bring dropped tasks back" };
  for (const [verb, description] of Object.entries(verbs)) {
    tasks
      .command(`${verb} <task...>`)
      .description(description)
      .action((names: string[], _flags: object, command: Command) =>
        perform(command, async (common) => {
          const { dropTasks } = await import("../../app/tasks.js");
          const { taskTable } = await import("../../report/mining/tasks.js");
          const changed = await dropTasks({ ...common, tasks: names, restore: verb === "restore" });
          return { json: changed, text: (terminal) => taskTable(changed.tasks, terminal) };
        }),
      );
  }
}
